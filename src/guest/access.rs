//! Memory and ports, at the profile's cost. Interrupts come in between accesses.

use super::Pc;
use crate::hardware::bus::{Bus, Value};
use crate::time::Time;

impl Pc<'_> {
    /// An access takes effect as its bus cycle ends.
    #[inline]
    fn access<T>(&mut self, cost: Time, effect: impl FnOnce(&mut Bus) -> T) -> T {
        self.spend(cost);
        let result = effect(self.bus());
        self.take_interrupts();
        result
    }

    /// Reads a byte, word or doubleword at a linear address.
    #[inline]
    pub fn read<T: Value>(&mut self, address: u32) -> T {
        let cost = self.bus().read_cost::<T>(address);
        self.bus().book_memory(address, cost);
        self.access(cost, |bus| bus.read(address))
    }

    /// Writes a byte, word or doubleword at a linear address.
    #[inline]
    pub fn write<T: Value>(&mut self, address: u32, value: T) {
        let cost = self.bus().write_cost::<T>(address);
        self.bus().book_memory(address, cost);
        self.access(cost, |bus| bus.write(address, value));
    }

    /// Copies bytes into the machine's memory, like `REP MOVSD`. The beam moves on meanwhile, so a
    /// copy to the screen can tear, and interrupts break into it.
    pub fn write_bytes(&mut self, address: u32, bytes: &[u8]) {
        self.string(address, bytes.len(), Bus::copy_cost, |bus, address, part| {
            bus.write_bytes(address, &bytes[part])
        });
    }

    /// Sets `length` bytes to one value, like `REP STOSD`.
    pub fn fill(&mut self, address: u32, length: usize, value: u8) {
        let mut run = Vec::new();
        self.string(address, length, Bus::copy_cost, |bus, address, part| {
            run.resize(part.len(), value);
            bus.write_bytes(address, &run);
        });
    }

    /// Copies bytes out of the machine's memory, like `REP MOVSD`.
    pub fn read_bytes(&mut self, address: u32, bytes: &mut [u8]) {
        let cost = |bus: &mut Bus, address| bus.read_cost::<u32>(address).max(bus.costs.copy);
        self.string(address, bytes.len(), cost, |bus, address, part| {
            bus.read_bytes(address, &mut bytes[part])
        });
    }

    fn string(
        &mut self,
        start: u32,
        length: usize,
        doubleword_cost: impl Fn(&mut Bus, u32) -> Time,
        mut transfer: impl FnMut(&mut Bus, u32, std::ops::Range<usize>),
    ) {
        let mut done = 0;
        while done < length {
            let (bus, address) = (self.bus(), start.saturating_add(done as u32));
            let each = doubleword_cost(bus, address);
            let count = (4 * bus.burst(each)).min(length - done);
            // Where a burst ends depends on the beam, so no two turns of a polling loop are alike.
            bus.disturb();
            transfer(bus, address, done..done + count);
            let cost = bus.book_memory(address, each * count.div_ceil(4) as u64);
            self.access(cost, |_| {});
            done += count;
        }
    }

    /// Reads a port, like `IN AL,DX`.
    pub fn read_port(&mut self, port: u16) -> u8 {
        self.read_port_bits(port, 0xFF)
    }

    /// Reads a port and keeps only `bits`. In [`Pc::wait_until`] this lets the machine skip changes
    /// of the other bits.
    pub fn read_port_bits(&mut self, port: u16, bits: u8) -> u8 {
        let cost = self.bus().costs.port_read;
        self.bus().book_port(cost);
        self.access(cost, |bus| bus.read_port_for_guest(port, bits))
    }

    /// Writes a port, like `OUT DX,AL`.
    pub fn write_port(&mut self, port: u16, value: u8) {
        let cost = self.bus().costs.port_write;
        self.bus().book_port(cost);
        self.access(cost, |bus| bus.write_port(port, value));
    }

    /// Writes the low byte to `port` and the high byte to the next, like `OUT DX,AX`.
    pub fn write_port_word(&mut self, port: u16, value: u16) {
        let cost = self.bus().costs.port_write_word;
        self.bus().book_port(cost);
        self.access(cost, |bus| bus.write_port_word(port, value));
    }
}
