//! The bus as a service sees it: with a meter on it.

use super::regs::{self, FarPointer, Regs};
use super::{Reply, vector};
use crate::hardware::bus::{Bus, Value};
use crate::hardware::event::Unsupported;
use crate::hardware::port;
use crate::time::Time;

pub struct Bios<'a> {
    pub bus: &'a mut Bus,
    pub cost: Time,
}

impl Bios<'_> {
    pub fn new(bus: &mut Bus) -> Bios<'_> {
        Bios { bus, cost: Time::ZERO }
    }

    pub fn work(&mut self, clocks: u64) {
        self.cost += self.bus.costs.work * clocks;
    }

    pub fn read<T: Value>(&mut self, address: u32) -> T {
        self.cost += self.bus.book_memory(address, self.bus.read_cost::<T>(address));
        self.bus.read(address)
    }

    pub fn write<T: Value>(&mut self, address: u32, value: T) {
        let cost = self.bus.write_cost::<T>(address);
        self.cost += self.bus.book_memory(address, cost);
        self.bus.write(address, value);
    }

    pub fn write_bytes(&mut self, address: u32, bytes: &[u8]) {
        let cost = self.bus.copy_cost(address) * bytes.len().div_ceil(4) as u64;
        self.cost += self.bus.book_memory(address, cost);
        self.bus.write_bytes(address, bytes);
    }

    pub fn read_bytes(&mut self, address: u32, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        let cost = self.bus.read_cost::<u32>(address) * length.div_ceil(4) as u64;
        self.cost += self.bus.book_memory(address, cost);
        self.bus.read_bytes(address, &mut bytes);
        bytes
    }

    /// Copies as if through a buffer.
    pub fn copy(&mut self, from: u32, to: u32, length: u32) {
        let bytes = self.read_bytes(from, length as usize);
        self.write_bytes(to, &bytes);
    }

    /// Sets or clears bits of a byte in memory. Returns whether any of them was set before.
    pub fn set_bits(&mut self, address: u32, bits: u8, on: bool) -> bool {
        let before: u8 = self.read(address);
        self.write(address, if on { before | bits } else { before & !bits });
        before & bits != 0
    }

    pub fn read_port(&mut self, port: u16) -> u8 {
        self.cost += self.bus.book_port(self.bus.costs.port_read);
        self.bus.read_port(port, 0xFF)
    }

    pub fn write_port(&mut self, port: u16, value: u8) {
        self.cost += self.bus.book_port(self.bus.costs.port_write);
        self.bus.write_port(port, value);
    }

    /// Writes a register of a chip whose data port follows its index port.
    pub fn write_register(&mut self, index_port: u16, register: usize, value: u8) {
        self.cost += self.bus.book_port(self.bus.costs.port_write_word);
        self.bus.write_port_word(index_port, regs::word(value, register as u8));
    }

    pub fn read_register(&mut self, index_port: u16, register: usize) -> u8 {
        self.write_port(index_port, register as u8);
        self.read_port(index_port + 1)
    }

    pub fn vector(&mut self, vector: u8) -> FarPointer {
        self.read::<u32>(vector::address(vector)).into()
    }

    pub fn set_vector(&mut self, vector: u8, target: FarPointer) {
        self.write(vector::address(vector), u32::from(target));
    }

    pub fn end_interrupt(&mut self) -> Reply {
        self.write_port(port::PIC1_COMMAND, port::END_OF_INTERRUPT);
        Reply::Done
    }

    pub fn end_slave_interrupt(&mut self) -> Reply {
        self.write_port(port::PIC2_COMMAND, port::END_OF_INTERRUPT);
        self.end_interrupt()
    }

    pub fn unsupported(&mut self, vector: u8, regs: &Regs) {
        let subfunction = match (vector, regs.ah()) {
            (vector::VIDEO, 0x10 | 0x11 | 0x1A | 0x4F)
            | (vector::KEYS, 0x03)
            | (vector::MOUSE | vector::MULTIPLEX, _)
            | (vector::DOS, 0x33 | 0x44 | 0x4B | 0x58 | 0x65) => Some(regs.al()),
            (vector::VIDEO, 0x12) => Some(regs.bl()),
            _ => None,
        };
        self.bus.report(Unsupported::Service { vector, function: regs.ah(), subfunction });
    }
}
