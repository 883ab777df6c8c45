//! Decoded instructions, in blocks that run straight on from where some jump has landed.
//!
//! RAM notes any change to a byte that was decoded. An instruction that has been patched is decoded again
//! in its place, so code that modifies itself in a loop stays quick.

use std::ops::Range;

use super::decode::{Bytes, Decoded, decode};
use super::interpreter::quick::{Op, rare};
use crate::bios::regs::FarPointer;
use crate::hardware::bus::Bus;
use crate::hardware::high_memory::{EXTENDED, HighMemory};
use crate::hardware::ram::{self, Mark};

const LONGEST_BLOCK: usize = 48;
/// When there are more than this, everything is forgotten. They take some 14 MB.
const MOST_OPS: usize = 200_000;
const MOST_BLOCKS: usize = 50_000;
/// Blocks in RAM are listed by the stretches of this many bytes that they touch.
const STRETCH: u32 = 256;
/// A longer change is new code, not a patch.
const LONGEST_PATCH: usize = 8;

struct Block {
    start: FarPointer,
    bytes: Range<u32>,
    /// With an end mark after them. There are none in a block that has been dropped.
    ops: Box<[Op]>,
}

#[derive(Default)]
pub struct Cache {
    /// For each address in the first megabyte, the last block that started there. Block 0 is for code
    /// that is not kept.
    starts: Vec<u16>,
    blocks: Vec<Block>,
    stretches: Vec<Vec<u16>>,
    op_count: usize,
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
    std::array::from_fn(|place| bus.peek_byte(bus.through_a20_gate(at.plus(place as u16).linear())))
}

/// Where an instruction's bytes are, if they are in one piece, and in RAM or ROM.
fn lasting_bytes(segment: u16, op: &Op) -> Option<Range<u32>> {
    let [start, end] = [op.ip, op.operands.next].map(|offset| FarPointer { segment, offset }.linear());
    let lasts = end <= ram::SIZE as u32 || HighMemory::is_rom(start) && HighMemory::is_rom(end);
    (start < end && lasts).then_some(start..end)
}

fn stretches_of(bytes: &Range<u32>) -> Range<usize> {
    let end = bytes.end.min(ram::SIZE as u32).div_ceil(STRETCH);
    (bytes.start / STRETCH).min(end) as usize..end as usize
}

fn overlap(first: &Range<u32>, second: &Range<u32>) -> bool {
    first.start < second.end && second.start < first.end
}

impl Cache {
    pub fn set_breakpoints(&mut self, breakpoints: Vec<u32>) {
        if breakpoints != self.breakpoints {
            *self = Cache { breakpoints, ..Cache::default() };
        }
    }

    #[inline(always)]
    pub fn find(&self, at: FarPointer) -> Option<&[Op]> {
        let block = self.blocks.get(usize::from(*self.starts.get(at.linear() as usize)?))?;
        (block.start.segment == at.segment && !block.bytes.is_empty()).then_some(&block.ops)
    }

    /// The instructions from an address on.
    #[inline]
    pub fn block(&mut self, bus: &mut Bus, at: FarPointer) -> &[Op] {
        if let Some(changed) = bus.ram.changed_code.take() {
            self.revise(bus, changed);
        }
        let number =
            if self.find(at).is_some() { self.starts[at.linear() as usize] } else { self.add(bus, at) };
        &self.blocks[usize::from(number)].ops
    }

    fn decode(&self, bus: &Bus, at: FarPointer) -> Decoded {
        let mut decoded = decode(&fetch(bus, at), at.offset, &bus.costs);
        if self.breakpoints.contains(&at.linear()) {
            decoded.op.code = rare(decoded.op.code.full);
        }
        decoded
    }

    fn clear(&mut self) {
        (self.starts, self.op_count) = (vec![0; EXTENDED as usize], 0);
        self.stretches = vec![Vec::new(); ram::SIZE / STRETCH as usize];
        self.blocks = vec![Block { start: 0.into(), bytes: 0..0, ops: Box::new([]) }];
    }

    #[cold]
    fn add(&mut self, bus: &mut Bus, start: FarPointer) -> u16 {
        if self.blocks.is_empty() || self.blocks.len() > MOST_BLOCKS || self.op_count > MOST_OPS {
            self.clear();
        }
        let (mut ops, mut bytes) = (Vec::<Op>::new(), start.linear()..start.linear());
        loop {
            let Decoded { op, ends_block } = self.decode(bus, start.plus(bytes.len() as u16));
            match lasting_bytes(start.segment, &op) {
                Some(own) => bytes.end = own.end,
                None if ops.is_empty() => {
                    // Code in video, expanded or high memory is decoded each time that it is run.
                    let op = Op { code: rare(op.code.full), ..op };
                    self.blocks[0].ops = Box::new([op, op.after()]);
                    return 0;
                }
                None => break,
            }
            ops.push(op);
            if ends_block || ops.len() == LONGEST_BLOCK {
                break;
            }
        }
        ops.push(ops[ops.len() - 1].after());
        let number = self.blocks.len() as u16;
        bus.ram.mark(bytes.clone(), Mark::Code, true);
        self.stretches[stretches_of(&bytes)].iter_mut().for_each(|listed| listed.push(number));
        self.op_count += ops.len();
        // The same bytes may have been reached through another segment.
        let replaced = std::mem::replace(&mut self.starts[start.linear() as usize], number);
        self.blocks.push(Block { start, bytes, ops: ops.into() });
        self.drop_block(replaced);
        number
    }

    fn drop_block(&mut self, number: u16) {
        let block = &mut self.blocks[usize::from(number)];
        let bytes = std::mem::take(&mut block.bytes);
        block.ops = Box::new([]);
        self.stretches[stretches_of(&bytes)]
            .iter_mut()
            .for_each(|listed| listed.retain(|&other| other != number));
    }

    #[cold]
    fn revise(&mut self, bus: &mut Bus, changed: Range<u32>) {
        let listed = self.stretches.get(stretches_of(&changed)).into_iter().flatten().flatten().copied();
        let touched: Vec<u16> =
            listed.filter(|&number| overlap(&self.blocks[usize::from(number)].bytes, &changed)).collect();
        bus.ram.mark(changed.clone(), Mark::Code, false);
        for number in touched {
            if changed.len() <= LONGEST_PATCH && self.patch(bus, number, &changed).is_some() {
                bus.ram.mark(changed.clone(), Mark::Code, true);
            } else {
                self.drop_block(number);
            }
        }
    }

    /// Decodes the changed instructions of a block again, unless any has changed its length.
    fn patch(&mut self, bus: &Bus, number: u16, changed: &Range<u32>) -> Option<()> {
        let number = usize::from(number);
        let segment = self.blocks[number].start.segment;
        for place in 0..self.blocks[number].ops.len().checked_sub(1)? {
            let old = &self.blocks[number].ops[place];
            if overlap(&lasting_bytes(segment, old)?, changed) {
                let new = self.decode(bus, FarPointer { segment, offset: old.ip }).op;
                self.blocks[number].ops[place] =
                    Some(new).filter(|_| new.operands.next == old.operands.next)?;
            }
        }
        Some(())
    }
}
