//! Decoded instructions, each kept once, in runs that go straight on from where some jump has landed.
//!
//! RAM notes any change to a byte that was decoded. An instruction that has been patched is mended in its
//! place, so code that modifies itself in a loop stays quick.

use std::ops::Range;

use super::decode::{Bytes, Decoded, Fields, LONGEST_INSTRUCTION, decode};
use super::interpreter::quick::{MOST_OPS, Op, rare};
use crate::bios::regs::FarPointer;
use crate::hardware::bus::Bus;
use crate::hardware::high_memory::{EXTENDED, HighMemory};
use crate::hardware::ram::{self, Mark};

const LONGEST_RUN: usize = 64;
/// A longer change is new code, not a patch.
pub const LONGEST_PATCH: usize = 8;

#[derive(Default)]
pub struct Cache {
    /// For each address in the first megabyte, the place of the instruction that starts there, or 0.
    places: Vec<u32>,
    /// Each run has an end mark after it. The first is an instruction that is not kept.
    ops: Vec<Op>,
    fields: Vec<Fields>,
    /// Addresses whose instructions are left to the full interpreter.
    breakpoints: Vec<u32>,
}

/// A copy starts empty: nothing in a cache can be seen from outside.
impl Clone for Cache {
    fn clone(&self) -> Cache {
        Cache::default()
    }
}

/// The bytes at an address, which wrap round its segment.
pub fn fetch(bus: &Bus, at: FarPointer) -> Bytes {
    let plain = bus
        .ram
        .bytes()
        .get(at.linear() as usize..)
        .and_then(|rest| rest.first_chunk().filter(|_| at.offset < 0xFFF0));
    let byte = |place| bus.peek_byte(bus.through_a20_gate(at.plus(place as u16).linear()));
    plain.copied().unwrap_or_else(|| std::array::from_fn(byte))
}

/// Where an instruction's bytes are, if they are in one piece, and in RAM or ROM.
fn lasting_bytes(op: &Op) -> Option<Range<u32>> {
    let (start, end) = (op.at.linear(), FarPointer { offset: op.operands.next, ..op.at }.linear());
    let lasts = end <= ram::SIZE as u32 || HighMemory::is_rom(start) && HighMemory::is_rom(end);
    (start < end && lasts).then_some(start..end)
}

/// Which bytes of an instruction are among some that have changed. It must start before their end.
pub fn overlap(changed: &Range<u32>, start: u32, length: u16) -> Range<usize> {
    changed.start.saturating_sub(start) as usize..(changed.end - start).min(length.into()) as usize
}

impl Cache {
    pub fn set_breakpoints(&mut self, breakpoints: Vec<u32>) {
        if breakpoints != self.breakpoints {
            *self = Cache { breakpoints, ..Cache::default() };
        }
    }

    #[inline(always)]
    fn place(&self, at: FarPointer) -> Option<usize> {
        let place = *self.places.get(at.linear() as usize)? as usize;
        if place == 0 || self.ops.get(place)?.at.segment != at.segment {
            std::hint::cold_path();
            return None;
        }
        Some(place)
    }

    /// The instructions from an address on, if they are there. No code may have changed since [`Cache::load`].
    #[inline(always)]
    pub fn find(&self, at: FarPointer) -> Option<&[Op]> {
        self.ops.get(self.place(at)?..)
    }

    /// The instructions from an address on. Any change to code must have been [revised](Cache::revise).
    #[inline]
    pub fn load(&mut self, bus: &mut Bus, at: FarPointer) -> &[Op] {
        let place = self.place(at).unwrap_or_else(|| self.add(bus, at));
        &self.ops[place..]
    }

    #[cfg(feature = "compiler")]
    pub fn instruction(&self, at: FarPointer) -> Option<(&Op, Fields)> {
        self.place(at).map(|place| (&self.ops[place], self.fields[place]))
    }

    fn decode(&self, bus: &Bus, at: FarPointer) -> Decoded {
        let mut decoded = decode(&fetch(bus, at), at, &bus.costs);
        if self.breakpoints.contains(&at.linear()) {
            decoded.op.code = rare(decoded.op.code.full);
        }
        decoded
    }

    #[cold]
    fn add(&mut self, bus: &mut Bus, start: FarPointer) -> usize {
        let mut next = self.decode(bus, start);
        if self.ops.is_empty() || self.ops.len() + LONGEST_RUN >= MOST_OPS {
            (self.places, self.ops, self.fields) =
                (vec![0; EXTENDED as usize], vec![next.op; 2], vec![next.fields; 2]);
        }
        let first = self.ops.len();
        while let Some(bytes) = lasting_bytes(&next.op) {
            // The same bytes may have been reached through another segment.
            self.retire(bytes.start);
            self.places[bytes.start as usize] = self.ops.len() as u32;
            bus.ram.mark(bytes, Mark::Code, true);
            self.ops.push(next.op);
            self.fields.push(next.fields);
            let following = next.op.after().at;
            if next.ends_run || self.ops.len() - first == LONGEST_RUN || self.place(following).is_some() {
                break;
            }
            next = self.decode(bus, following);
        }
        let Some(last) = self.ops[first..].last() else {
            // Code in video, expanded or high memory is decoded each time that it is run.
            self.ops[..2]
                .copy_from_slice(&[Op { code: rare(next.op.code.full), ..next.op }, next.op.after()]);
            return 0;
        };
        self.ops.push(last.after());
        self.fields.push(Fields::default());
        first
    }

    /// Puts an end mark in the place of the instruction at an address.
    fn retire(&mut self, address: u32) {
        if let place @ 1.. = std::mem::take(&mut self.places[address as usize]) as usize {
            self.ops[place] = self.ops[place].instead();
        }
    }

    pub fn revise(&mut self, bus: &mut Bus, changed: Range<u32>) {
        let mut is_code = false;
        for start in changed.start.saturating_sub(LONGEST_INSTRUCTION as u32 - 1)..changed.end {
            let Some(place @ 1..) = self.places.get(start as usize).map(|&place| place as usize) else {
                continue;
            };
            let op = &mut self.ops[place];
            let (at, next) = (op.at, op.operands.next);
            let own = overlap(&changed, start, next - at.offset);
            if own.is_empty() {
                continue;
            }
            if changed.len() > LONGEST_PATCH {
                self.retire(start);
                continue;
            }
            is_code = true;
            if self.fields[place].patch(&mut op.operands, &bus.ram.bytes()[start as usize..], own).is_none() {
                match self.decode(bus, at) {
                    new if new.op.operands.next == next => {
                        (self.ops[place], self.fields[place]) = (new.op, new.fields)
                    }
                    _ => self.retire(start),
                }
            }
        }
        bus.ram.mark(changed, Mark::Code, is_code);
    }
}
