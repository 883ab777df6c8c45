//! The XMS 3.0 driver: the high memory area, the A20 gate, and blocks of extended memory.

use std::collections::BTreeMap;
use std::ops::Range;

use super::call::Call;
use super::ems;
use crate::bios::regs::{FarPointer, word};
use crate::cpu::instruction::{AX, BX, CX, DX, Size};
use crate::hardware::bus::linear;
use crate::hardware::event::Unsupported;
use crate::hardware::high_memory;

const MOST_HANDLES: u16 = 128;
/// Where real mode's addresses end.
const REACH: u32 = 0x10_FFF0;

#[derive(Clone, Copy)]
enum Failure {
    Function = 0x80,
    AreaInUse = 0x91,
    AreaNotInUse = 0x93,
    OutOfMemory = 0xA0,
    NoMoreHandles = 0xA1,
    Handle = 0xA2,
    Length = 0xA7,
    NotLocked = 0xAA,
    Locked = 0xAB,
    NoUpperMemory = 0xB1,
}

#[derive(Clone)]
struct Block {
    bytes: Range<u32>,
    locks: u8,
}

#[derive(Clone, Default)]
pub struct Xms {
    blocks: BTreeMap<u16, Block>,
    is_area_taken: bool,
    /// How many more times the gate has been opened than closed.
    a20_users: u16,
}

impl Xms {
    fn block(&mut self, handle: u16) -> Result<&mut Block, Failure> {
        self.blocks.get_mut(&handle).ok_or(Failure::Handle)
    }

    fn gaps(&self) -> Vec<Range<u32>> {
        let mut taken: Vec<_> =
            self.blocks.values().map(|block| block.bytes.clone()).filter(|bytes| !bytes.is_empty()).collect();
        taken.sort_by_key(|bytes| bytes.start);
        let starts = [ems::END].into_iter().chain(taken.iter().map(|bytes| bytes.end));
        starts
            .zip(taken.iter().map(|bytes| bytes.start).chain([high_memory::END]))
            .map(|(start, end)| start..end)
            .collect()
    }

    fn place(&mut self, handle: u16, kilobytes: u32) -> Result<u32, Failure> {
        let gap = self
            .gaps()
            .into_iter()
            .find(|gap| gap.len() >> 10 >= kilobytes as usize)
            .ok_or(Failure::OutOfMemory)?;
        self.blocks.insert(handle, Block { bytes: gap.start..gap.start + (kilobytes << 10), locks: 0 });
        Ok(gap.start)
    }

    fn take_unlocked(&mut self, handle: u16) -> Result<Block, Failure> {
        if self.block(handle)?.locks > 0 {
            Err(Failure::Locked)
        } else {
            self.blocks.remove(&handle).ok_or(Failure::Handle)
        }
    }
}

pub fn serve(call: &mut Call) {
    call.bios.bus.disturb();
    call.bios.work(200);
    let number = call.regs.ah();
    call.regs.ax = 1;
    if let Err(failure) = function(call, number) {
        call.regs.ax = 0;
        call.regs.set_bl(failure as u8);
    }
    call.load_registers(call.regs);
}

/// Those from 88h up are the older ones with 32-bit sizes.
fn function(call: &mut Call, number: u8) -> Result<(), Failure> {
    let (regs, xms, handle) = (&mut call.regs, &mut call.dos.xms, call.cpu.word(DX));
    let size = if number < 0x80 { Size::Word } else { Size::Dword };
    match number {
        0x00 => (regs.ax, regs.bx, regs.dx) = (0x0300, 0x0300, 1),
        0x01 if xms.is_area_taken => return Err(Failure::AreaInUse),
        0x02 if !xms.is_area_taken => return Err(Failure::AreaNotInUse),
        0x01 | 0x02 => xms.is_area_taken = number == 0x01,
        0x03..=0x06 => {
            xms.a20_users = xms.a20_users.saturating_add_signed(if number % 2 == 1 { 1 } else { -1 });
            call.bios.bus.set_a20(xms.a20_users > 0);
            regs.set_bl(0);
        }
        0x07 => (regs.ax, regs.bx) = (call.bios.bus.is_a20_open().into(), regs.bx & 0xFF00),
        0x08 | 0x88 => {
            let sizes = xms.gaps().into_iter().map(|gap| (gap.len() >> 10) as u16);
            (regs.ax, regs.dx) = (sizes.clone().max().unwrap_or(0), sizes.sum());
            regs.set_bl(if regs.dx == 0 { Failure::OutOfMemory as u8 } else { 0 });
            if number == 0x88 {
                regs.cx = (high_memory::END - 1) as u16;
                [(AX, 0), (DX, 0), (CX, high_memory::END - 1)]
                    .into_iter()
                    .for_each(|(register, value)| call.cpu.set(register, size, value));
            }
        }
        0x09 | 0x89 => {
            let handle = (1..=MOST_HANDLES)
                .find(|handle| !xms.blocks.contains_key(handle))
                .ok_or(Failure::NoMoreHandles)?;
            xms.place(handle, call.cpu.get(DX, size))?;
            regs.dx = handle;
        }
        0x0A => _ = xms.take_unlocked(handle)?,
        0x0B => copy(call)?,
        0x0C => {
            let block = xms.block(handle)?;
            block.locks = block.locks.saturating_add(1);
            (regs.dx, regs.bx) = ((block.bytes.start >> 16) as u16, block.bytes.start as u16);
        }
        0x0D => {
            xms.block(handle)?.locks = xms.block(handle)?.locks.checked_sub(1).ok_or(Failure::NotLocked)?
        }
        0x0E | 0x8E => {
            let (free_handles, block) = (MOST_HANDLES - xms.blocks.len() as u16, xms.block(handle)?);
            (regs.bx, regs.dx) = (word(block.locks, free_handles as u8), (block.bytes.len() >> 10) as u16);
            if number == 0x8E {
                regs.cx = free_handles;
                call.cpu.set(DX, size, 0);
            }
        }
        0x0F | 0x8F => {
            let (old, kilobytes) = (xms.take_unlocked(handle)?, call.cpu.get(BX, size));
            let start =
                xms.place(handle, kilobytes).inspect_err(|_| _ = xms.blocks.insert(handle, old.clone()))?;
            call.bios.copy(old.bytes.start, start, (old.bytes.len() as u32).min(kilobytes << 10));
        }
        0x10 => {
            regs.dx = 0;
            return Err(Failure::NoUpperMemory);
        }
        _ => {
            call.bios.bus.report(Unsupported::XmsFunction(number));
            return Err(Failure::Function);
        }
    }
    Ok(())
}

/// The request holds a length, and a handle and an offset for each end. Handle 0 makes the offset a far pointer.
fn copy(call: &mut Call) -> Result<(), Failure> {
    let request = linear(call.regs.ds, call.regs.si);
    let length: u32 = call.bios.read(request);
    let [from, to] = [request + 4, request + 10].map(|at| {
        let (start, end) = match (call.bios.read::<u16>(at), call.bios.read::<u32>(at + 2)) {
            (0, pointer) => (FarPointer::from(pointer).linear(), REACH),
            (handle, offset) => call
                .dos
                .xms
                .block(handle)
                .map(|block| (block.bytes.start.saturating_add(offset), block.bytes.end))?,
        };
        Some(start).filter(|start| start.saturating_add(length) <= end).ok_or(Failure::Length)
    });
    call.bios.copy(from?, to?, length);
    Ok(())
}
