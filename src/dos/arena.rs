//! Conventional memory: a chain of blocks, each behind a paragraph that gives its owner and its size.

use super::call::Call;
use super::error::{Answer, DosError};
use super::{functions, rom};
use crate::hardware::bus::linear;

const FIRST: u16 = 0x0100;
/// The last paragraph below the video window is where a chain of upper memory would begin.
const END: u16 = 0x9FFF;
const MORE: u8 = b'M';
const LAST: u8 = b'Z';
const FREE: u16 = 0;
/// The owner of a block that is on its way to a new program.
pub const SYSTEM: u16 = 8;

#[derive(Clone, Copy)]
struct Block {
    /// The header's own paragraph.
    header: u16,
    owner: u16,
    size: u16,
    is_last: bool,
}

impl Block {
    fn store(self, call: &mut Call) {
        let ([owner, size], kind) =
            ([self.owner, self.size].map(u16::to_le_bytes), if self.is_last { LAST } else { MORE });
        call.bios.write_bytes(linear(self.header, 0), &[&[kind][..], &owner, &size].concat());
    }

    /// Keeps `size` paragraphs, and returns the rest as a block that is free.
    fn split(&mut self, size: u16) -> Option<Block> {
        let rest = Block {
            header: self.header + 1 + size,
            owner: FREE,
            size: (self.size - size).checked_sub(1)?,
            ..*self
        };
        (self.size, self.is_last) = (size, false);
        Some(rest)
    }

    fn swallow(&mut self, next: Block) {
        (self.size, self.is_last) = (self.size + 1 + next.size, next.is_last);
    }
}

pub fn install(call: &mut Call) {
    Block { header: FIRST, owner: FREE, size: END - FIRST - 1, is_last: true }.store(call);
    call.bios.write(rom::LISTS.linear() - 2, FIRST);
}

fn block_at(call: &mut Call, header: u16) -> Option<Block> {
    let (address, kind) = (linear(header, 0), call.bios.read(linear(header, 0)));
    let block = Block {
        header,
        owner: call.bios.read(address + 1),
        size: call.bios.read(address + 3),
        is_last: kind == LAST,
    };
    header.checked_add(block.size)?.checked_add(1).filter(|_| matches!(kind, MORE | LAST)).map(|_| block)
}

/// Every block, with free neighbours joined.
fn chain(call: &mut Call) -> Answer<Vec<Block>> {
    let (mut blocks, mut header) = (Vec::<Block>::new(), FIRST);
    while !blocks.last().is_some_and(|block| block.is_last) {
        let block = block_at(call, header).ok_or(DosError::ArenaDamaged)?;
        header += 1 + block.size;
        match blocks.last_mut() {
            Some(before) if before.owner == FREE && block.owner == FREE => before.swallow(block),
            _ => blocks.push(block),
        }
    }
    Ok(blocks)
}

pub fn largest(call: &mut Call) -> Answer<u16> {
    Ok(chain(call)?.iter().filter(|block| block.owner == FREE).map(|block| block.size).max().unwrap_or(0))
}

pub fn allocate(call: &mut Call, size: u16, owner: u16) -> Answer<u16> {
    let mut fitting = chain(call)?.into_iter().filter(|block| block.owner == FREE && block.size >= size);
    let (block, from_top) = match call.dos.strategy & 0x3F {
        0 => (fitting.next(), false),
        1 => (fitting.min_by_key(|block| block.size), false),
        _ => (fitting.next_back(), true),
    };
    let mut block = block.ok_or(DosError::OutOfMemory)?;
    if let Some(mut rest) =
        block.split(if from_top && block.size > size { block.size - size - 1 } else { size })
    {
        if from_top {
            std::mem::swap(&mut block, &mut rest);
        }
        rest.store(call);
    }
    Block { owner, ..block }.store(call);
    Ok(block.header + 1)
}

pub fn set_owner(call: &mut Call, segment: u16, owner: u16) -> Answer {
    let block = block_at(call, segment.wrapping_sub(1)).ok_or(DosError::InvalidBlock)?;
    Block { owner, ..block }.store(call);
    Ok(())
}

/// Makes a block as near to `size` as it can be, and says how large that is.
pub fn resize(call: &mut Call, segment: u16, size: u16) -> Answer<u16> {
    let mut block = block_at(call, segment.wrapping_sub(1)).ok_or(DosError::InvalidBlock)?;
    while !block.is_last
        && let Some(next) = block_at(call, segment + block.size).filter(|next| next.owner == FREE)
    {
        block.swallow(next);
    }
    if let Some(rest) = block.split(size.min(block.size)) {
        rest.store(call);
    }
    Block { owner: call.dos.processes.current, ..block }.store(call);
    Ok(block.size)
}

pub fn free_all_of(call: &mut Call, owner: u16) -> Answer {
    let owned = chain(call)?.into_iter().filter(|block| block.owner == owner);
    owned.for_each(|block| Block { owner: FREE, ..block }.store(call));
    Ok(())
}

pub fn serve(call: &mut Call) -> Answer {
    let regs = call.regs;
    match (regs.ah(), regs.al()) {
        (0x48, _) => match allocate(call, regs.bx, call.dos.processes.current) {
            Ok(segment) => call.regs.ax = segment,
            Err(error) => {
                call.regs.bx = largest(call)?;
                return Err(error);
            }
        },
        (0x49, _) => set_owner(call, regs.es, FREE)?,
        (0x4A, _) => {
            call.regs.bx = resize(call, regs.es, regs.bx)?;
            call.regs.ax = Some(regs.es).filter(|_| call.regs.bx == regs.bx).ok_or(DosError::OutOfMemory)?;
        }
        (_, 0) => call.regs.ax = call.dos.strategy,
        (_, 1) => call.dos.strategy = regs.bx,
        // There is no upper memory to link in.
        (_, 2) => call.regs.set_al(0),
        (_, 3) => return Err(DosError::InvalidFunction),
        _ => return Err(functions::unsupported(call)),
    }
    Ok(())
}
