//! The CPU's pins, on the machine's bus.

use std::ops::Range;

use super::Breakpoint;
use super::instruction::Size;
use super::interpreter::{Pins, Run};
use crate::hardware::bus::Bus;
use crate::hardware::ram;
use crate::time::Time;

pub struct Socket<'a> {
    pub bus: &'a mut Bus,
    /// What the present instruction's accesses to video memory and to ports have taken.
    pub bus_time: Time,
    pub used_video: bool,
    breakpoints: &'a [Breakpoint],
    pub hit: Option<Breakpoint>,
}

impl<'a> Socket<'a> {
    pub fn new(bus: &'a mut Bus, breakpoints: &'a [Breakpoint]) -> Socket<'a> {
        Socket { bus, bus_time: Time::ZERO, used_video: false, breakpoints, hit: None }
    }

    #[inline]
    fn check(&mut self, places: Range<u32>, breakpoint: fn(u32) -> Breakpoint) {
        if !self.breakpoints.is_empty() {
            self.hit = self.hit.or(places.map(breakpoint).find(|it| self.breakpoints.contains(it)));
        }
    }

    fn check_ports(&mut self, port: u16, size: Size) {
        self.check(port.into()..u32::from(port) + size.bytes() as u32, |port| Breakpoint::Port(port as u16));
    }

    #[inline]
    fn read_cost(&self, address: u32, size: Size) -> Time {
        if Bus::is_video(address) { self.bus.costs.video_read[(size as usize).min(2)] } else { Time::ZERO }
    }

    #[inline]
    fn write_cost(&mut self, address: u32, size: Size) -> Time {
        if !Bus::is_video(address) {
            return Time::ZERO;
        }
        self.bus.set_waiting(false);
        self.bus.video_write_costs()[(size as usize).min(2)]
    }

    /// The x87's quadwords take two cycles.
    #[inline]
    fn spend(&mut self, address: u32, cost: Time, size: Size) {
        self.used_video |= cost > Time::ZERO;
        self.bus_time += self.bus.book_memory(address, if size == Size::Qword { cost + cost } else { cost });
    }
}

impl Pins for Socket<'_> {
    fn read(&mut self, address: u32, size: Size) -> u64 {
        let (address, mut bytes) = (self.bus.through_a20_gate(address), [0; 8]);
        self.spend(address, self.read_cost(address, size), size);
        match size {
            Size::Byte => self.bus.read::<u8>(address).into(),
            Size::Word => self.bus.read::<u16>(address).into(),
            _ => {
                self.bus.read_bytes(address, &mut bytes[..size.bytes() as usize]);
                u64::from_le_bytes(bytes)
            }
        }
    }

    fn write(&mut self, address: u32, size: Size, value: u64) {
        let address = self.bus.through_a20_gate(address);
        self.check(address..address.saturating_add(size.bytes() as u32), Breakpoint::Write);
        let cost = self.write_cost(address, size);
        self.spend(address, cost, size);
        match size {
            Size::Byte if Bus::is_video(address) => self.bus.write_video(address, &[value as u8]),
            _ => self.bus.write_bytes(address, &value.to_le_bytes()[..size.bytes() as usize]),
        }
    }

    fn read_port(&mut self, port: u16, size: Size) -> u32 {
        self.check_ports(port, size);
        self.bus_time += self.bus.book_port(self.bus.costs.port_read * size.bytes().div_ceil(2));
        let byte = |place: u16| {
            u32::from(self.bus.read_port_for_guest(port.wrapping_add(place), 0xFF)) << (8 * place)
        };
        (0..size.bytes() as u16).map(byte).sum()
    }

    fn write_port(&mut self, port: u16, size: Size, value: u32) {
        self.check_ports(port, size);
        let costs = &self.bus.costs;
        let cost =
            if size == Size::Byte { costs.port_write } else { costs.port_write_word * (size.bytes() / 2) };
        self.bus.set_waiting(false);
        self.bus_time += self.bus.book_port(cost);
        for (place, byte) in (0..size.bytes() as u16).zip(value.to_le_bytes()) {
            self.bus.write_port(port.wrapping_add(place), byte);
        }
    }

    fn time_stamp(&mut self) -> u64 {
        self.bus.disturb();
        self.bus.now() / self.bus.costs.clock
    }

    fn burst(&mut self, each: Time, size: Size, from: Option<u32>, to: Option<u32>) -> u32 {
        // Where a burst ends depends on the beam, so no two turns of a polling loop are alike.
        self.bus.disturb();
        let read = from.map_or(Time::ZERO, |from| self.read_cost(from, size));
        let write = to.map_or(Time::ZERO, |to| self.write_cost(to, size));
        self.bus.burst(each.max(read + write)) as u32
    }

    fn write_run(&mut self, run: Run, to: u32, size: Size, elements: u32) -> bool {
        let (width, to) = (size.bytes() as usize, self.bus.through_a20_gate(to));
        let length = width * elements as usize;
        let bytes = match run {
            Run::Fill(value) => value.to_le_bytes()[..width].repeat(elements as usize),
            // A copy onto its own tail repeats a pattern, and one from video memory goes through the latches.
            Run::CopyFrom(from) if (to.wrapping_sub(from) as usize) < length => return false,
            Run::CopyFrom(from) if from as usize + length > ram::SIZE => return false,
            Run::CopyFrom(from) => self.bus.ram.bytes()[from as usize..][..length].to_vec(),
        };
        self.check(to..to.saturating_add(length as u32), Breakpoint::Write);
        let cost = self.write_cost(to, size) * elements.into();
        self.bus_time = self.bus.book_memory(to, cost);
        self.bus.write_bytes(to, &bytes);
        true
    }
}
