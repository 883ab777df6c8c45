//! INT 67h: expanded memory, as LIM 4.0 has it, in 16K pages that are shown in the frame at E000h.

use std::collections::BTreeMap;
use std::ops::Range;

use super::call::Call;
use crate::bios::regs::FarPointer;
use crate::hardware::bus::linear;
use crate::hardware::high_memory::{PAGE_BYTES, PAGE_FRAME};

pub const VECTOR: u8 = 0x67;
pub const DEVICE: &str = "EMMXXXX0";
/// The pages are in extended memory, from above the high memory area up to the XMS driver's share.
const FIRST: u32 = 0x11_0000;
const PAGES: u16 = 448;
pub const END: u32 = FIRST + PAGES as u32 * PAGE_BYTES;
const MOST_HANDLES: u16 = 255;
const UNMAP: u16 = 0xFFFF;

type Frame = [Option<u32>; 4];

#[derive(Clone, Copy)]
enum Failure {
    Handle = 0x83,
    Function = 0x84,
    NoMoreHandles = 0x85,
    MoreThanExist = 0x87,
    MoreThanFree = 0x88,
    NoPages = 0x89,
    LogicalPage = 0x8A,
    PhysicalPage = 0x8B,
    AlreadySaved = 0x8D,
    NotSaved = 0x8E,
    Length = 0x96,
}

#[derive(Clone, Default)]
struct Owner {
    /// Each logical page's address.
    pages: Vec<u32>,
    saved: Option<Frame>,
    name: [u8; 8],
}

#[derive(Clone)]
pub struct Ems {
    owners: BTreeMap<u16, Owner>,
}

/// Handle 0 is the operating system's.
impl Default for Ems {
    fn default() -> Ems {
        Ems { owners: BTreeMap::from([(0, Owner::default())]) }
    }
}

impl Ems {
    fn owner(&mut self, handle: u16) -> Result<&mut Owner, Failure> {
        self.owners.get_mut(&handle).ok_or(Failure::Handle)
    }

    fn free_pages(&self) -> Vec<u32> {
        let mut is_free = [true; PAGES as usize];
        self.owners
            .values()
            .flat_map(|owner| &owner.pages)
            .for_each(|page| is_free[((page - FIRST) / PAGE_BYTES) as usize] = false);
        (FIRST..END)
            .step_by(PAGE_BYTES as usize)
            .zip(is_free)
            .filter_map(|(page, is_free)| is_free.then_some(page))
            .collect()
    }

    fn resize(&mut self, handle: u16, count: u16) -> Result<(), Failure> {
        let (free, pages) = (self.free_pages(), &mut self.owner(handle)?.pages);
        let shortage = if count > PAGES { Failure::MoreThanExist } else { Failure::MoreThanFree };
        pages.extend(free.get(..usize::from(count).saturating_sub(pages.len())).ok_or(shortage)?);
        pages.truncate(count.into());
        Ok(())
    }

    fn allocate(&mut self, count: u16) -> Result<u16, Failure> {
        let handle = (1..MOST_HANDLES)
            .find(|handle| !self.owners.contains_key(handle))
            .ok_or(Failure::NoMoreHandles)?;
        self.owners.insert(handle, Owner::default());
        self.resize(handle, count).inspect_err(|_| _ = self.owners.remove(&handle))?;
        Ok(handle)
    }
}

pub fn serve(call: &mut Call) {
    call.bios.bus.disturb();
    call.bios.work(200);
    let status = function(call).map_or_else(|failure| failure as u8, |()| 0);
    call.regs.set_ah(status);
}

fn map(call: &mut Call, physical: u16, logical: u16) -> Result<(), Failure> {
    let (pages, mut frame) = (&call.dos.ems.owner(call.regs.dx)?.pages, call.bios.bus.page_frame());
    let page = (logical != UNMAP)
        .then(|| pages.get(usize::from(logical)).copied().ok_or(Failure::LogicalPage))
        .transpose()?;
    *frame.get_mut(usize::from(physical)).ok_or(Failure::PhysicalPage)? = page;
    call.bios.bus.map_page_frame(frame);
    Ok(())
}

fn segment_of(physical: u16) -> u16 {
    ((PAGE_FRAME + u32::from(physical) * PAGE_BYTES) >> 4) as u16
}

fn write_words(call: &mut Call, words: impl IntoIterator<Item = u16>) {
    let bytes: Vec<u8> = words.into_iter().flat_map(u16::to_le_bytes).collect();
    call.bios.write_bytes(linear(call.regs.es, call.regs.di), &bytes);
}

fn function(call: &mut Call) -> Result<(), Failure> {
    let (regs, ems, frame) = (call.regs, &mut call.dos.ems, call.bios.bus.page_frame());
    let (handle, source) = (regs.dx, linear(regs.ds, regs.si));
    match (regs.ah(), regs.al()) {
        (0x40, _) => {}
        (0x41, _) => call.regs.bx = segment_of(0),
        (0x42, _) | (0x59, 1) => (call.regs.bx, call.regs.dx) = (ems.free_pages().len() as u16, PAGES),
        (0x43, _) if regs.bx == 0 => return Err(Failure::NoPages),
        (0x43 | 0x5A, _) => call.regs.dx = ems.allocate(regs.bx)?,
        (0x44, physical) => map(call, physical.into(), regs.bx)?,
        (0x45, _) => _ = ems.owners.remove(&handle).ok_or(Failure::Handle)?,
        (0x46, _) => call.regs.set_al(0x40),
        (0x47, _) if ems.owner(handle)?.saved.is_some() => return Err(Failure::AlreadySaved),
        (0x47, _) => ems.owner(handle)?.saved = Some(frame),
        (0x48, _) => call.bios.bus.map_page_frame(ems.owner(handle)?.saved.take().ok_or(Failure::NotSaved)?),
        (0x4B, _) => call.regs.bx = ems.owners.len() as u16,
        (0x4C, _) => call.regs.bx = ems.owner(handle)?.pages.len() as u16,
        (0x4D, _) => {
            let words: Vec<u16> =
                ems.owners.iter().flat_map(|(&handle, owner)| [handle, owner.pages.len() as u16]).collect();
            call.regs.bx = words.len() as u16 / 2;
            write_words(call, words);
        }
        // The frame is saved as a word for each page: its place in extended memory, or 0.
        (0x4E, 3) => call.regs.set_al(8),
        (0x4E, what @ 0..=2) => {
            let page = |place: u32| {
                Some(u32::from(call.bios.read::<u16>(source + 2 * place)) * PAGE_BYTES)
                    .filter(|page| (FIRST..END).contains(page))
            };
            let new = [0, 1, 2, 3].map(page);
            if what != 1 {
                write_words(call, frame.map(|page| (page.unwrap_or(0) / PAGE_BYTES) as u16));
            }
            call.bios.bus.map_page_frame(if what == 0 { frame } else { new });
        }
        (0x50, by_segment @ (0 | 1)) => {
            for entry in (source..).step_by(4).take(regs.cx.into()) {
                let [logical, place] = [entry, entry + 2].map(|address| call.bios.read::<u16>(address));
                let physical = if by_segment == 0 {
                    place
                } else {
                    place.wrapping_sub(segment_of(0)) / (PAGE_BYTES >> 4) as u16
                };
                map(call, physical, logical)?;
            }
        }
        (0x51, _) => ems.resize(handle, regs.bx)?,
        (0x53, 0) => call.bios.write_bytes(linear(regs.es, regs.di), &ems.owner(handle)?.name),
        (0x53, 1) => ems.owner(handle)?.name.copy_from_slice(&call.bios.read_bytes(source, 8)),
        (0x57, exchanges @ (0 | 1)) => move_region(call, source, exchanges == 1)?,
        (0x58, lists @ (0 | 1)) => {
            write_words(
                call,
                (0..4).filter(|_| lists == 0).flat_map(|physical| [segment_of(physical), physical]),
            );
            call.regs.cx = 4;
        }
        // That is the answer to asking whether VCPI is there.
        (0xDE, 0) => return Err(Failure::Function),
        _ => {
            call.bios.unsupported(VECTOR, &regs);
            return Err(Failure::Function);
        }
    }
    Ok(())
}

/// The stretches of memory that make up a region, from its kind, its handle, its offset and its segment or page.
fn region(call: &mut Call, at: u32, length: u32) -> Result<Vec<Range<u32>>, Failure> {
    let (is_expanded, handle) = (call.bios.read::<u8>(at) != 0, call.bios.read(at + 1));
    let start = FarPointer::from(call.bios.read::<u32>(at + 3));
    if !is_expanded {
        return Ok(vec![start.linear()..start.linear() + length; 1]);
    }
    let (pages, first) =
        (&call.dos.ems.owner(handle)?.pages, u32::from(start.segment) * PAGE_BYTES + u32::from(start.offset));
    let stretch = |number: u32| {
        let (page, own) = (*pages.get(number as usize)?, number * PAGE_BYTES);
        Some(page + first.saturating_sub(own)..page + (first + length - own).min(PAGE_BYTES))
    };
    (first / PAGE_BYTES..(first + length).div_ceil(PAGE_BYTES))
        .map(stretch)
        .collect::<Option<_>>()
        .ok_or(Failure::LogicalPage)
}

fn move_region(call: &mut Call, request: u32, exchanges: bool) -> Result<(), Failure> {
    let length =
        Some(call.bios.read::<u32>(request)).filter(|&length| length <= 1 << 20).ok_or(Failure::Length)?;
    let regions = [region(call, request + 4, length)?, region(call, request + 11, length)?];
    let [from, to] = regions.each_ref().map(|region| {
        region.iter().map(|run| call.bios.read_bytes(run.start, run.len())).collect::<Vec<_>>().concat()
    });
    for (region, mut bytes) in
        [(&regions[1], &from[..]), (&regions[0], &to[..])].into_iter().take(1 + usize::from(exchanges))
    {
        region.iter().for_each(|run| {
            call.bios.write_bytes(run.start, bytes.split_off(..run.len()).unwrap_or_default())
        });
    }
    Ok(())
}
