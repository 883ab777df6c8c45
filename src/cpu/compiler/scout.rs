//! Running ahead of the program, on a copy of its registers, to see what is worth compiling.
//!
//! The scout changes nothing, and may be wrong: a region is right whatever its notes say of paths and memory.

use std::collections::BTreeMap;

use super::frame::Habits;
use super::notes::{Notes, Sighting, Spot, Way, Ways};
use crate::cpu::cache::Cache;
use crate::cpu::execute::{Then, execute};
use crate::cpu::instruction::Size;
use crate::cpu::interpreter::{Pins, Run};
use crate::cpu::state::State;
use crate::hardware::bus::Direct;
use crate::hardware::high_memory::HighMemory;
use crate::hardware::ram::{self, Cells};
use crate::hardware::vga::{Aperture, Plainly};
use crate::time::Time;

const LONGEST_BURST: u32 = 1024;

/// Memory as it would be, with the writes kept to one side.
struct Sandbox<'a> {
    cells: &'a Cells,
    high: &'a HighMemory,
    video: Plainly,
    written: BTreeMap<u32, u8>,
    reads: Ways,
    writes: Ways,
    /// It has needed something that only the bus knows.
    is_lost: bool,
    /// A repeated string instruction can make thousands in one step.
    accesses: usize,
}

impl Sandbox<'_> {
    fn way(&mut self, address: u32, size: Size, writes: bool) -> Way {
        self.accesses += 1;
        let is_video = (Aperture::START..Aperture::START + Aperture::BYTES).contains(&address.into());
        match ram::load(self.cells, address.into(), size.bytes() as usize) {
            Some(_) if !writes || ram::is_unmarked(self.cells, address.into(), size.bytes() as usize) => {
                Way::Ram
            }
            _ if !writes && HighMemory::is_upper(address.into(), size.bytes()) => Way::Upper,
            _ if is_video && if writes { self.video.is_chained } else { self.video.is_readable } => {
                Way::Chained
            }
            _ if writes && is_video && self.video.is_planar => Way::Planar,
            _ => Way::Slow,
        }
    }
}

impl Pins for Sandbox<'_> {
    fn read(&mut self, address: u32, size: Size) -> u64 {
        let way = self.way(address, size, false);
        self.reads.add(way);
        if way == Way::Upper {
            return self.high.load(address, size.bytes() as u32);
        }
        let byte = |address: u32| {
            self.written
                .get(&address)
                .map_or(ram::load(self.cells, address.into(), 1).unwrap_or(0), |&byte| byte.into())
        };
        (0..size.bytes()).map(|place| byte(address.wrapping_add(place as u32)) << (8 * place)).sum()
    }

    fn write(&mut self, address: u32, size: Size, value: u64) {
        let way = self.way(address, size, true);
        self.writes.add(way);
        self.written.extend((address..u32::MAX).zip(value.to_le_bytes()).take(size.bytes() as usize));
    }

    fn read_port(&mut self, _: u16, _: Size) -> u32 {
        self.is_lost = true;
        0
    }

    fn write_port(&mut self, _: u16, _: Size, _: u32) {}

    fn time_stamp(&mut self) -> u64 {
        0
    }

    fn burst(&mut self, _: Time, _: Size, _: Option<u32>, _: Option<u32>) -> u32 {
        LONGEST_BURST
    }

    fn write_run(&mut self, _: Run, _: u32, _: Size, _: u32) -> bool {
        true
    }
}

/// Takes notes on up to `steps` instructions, and returns the path. It keeps to those that have been decoded, because RAM tells of
/// changes to no others. `reaches_video` is false while somebody watches each write to video memory.
pub fn explore(
    notes: &mut Notes,
    cache: &Cache,
    mut state: State,
    direct: &Direct,
    reaches_video: bool,
    steps: usize,
) -> Vec<Spot> {
    let aperture = Aperture::open(direct.card, 0..0).filter(|_| reaches_video).unwrap_or(Aperture::SHUT);
    let sandbox = &mut Sandbox {
        cells: direct.cells,
        high: direct.high,
        video: aperture.plainly(),
        written: BTreeMap::new(),
        reads: Ways::default(),
        writes: Ways::default(),
        is_lost: false,
        accesses: 0,
    };
    let mut path = Vec::with_capacity(steps);
    while path.len().max(sandbox.accesses) < steps {
        let Some((op, fields)) = cache.instruction(state.code()) else { break };
        path.push(op.at.into());
        let habits = Habits::of(&state);
        let (then, _) = execute(&mut state, sandbox, op);
        let sighting = Sighting {
            habits,
            reads: std::mem::take(&mut sandbox.reads),
            writes: std::mem::take(&mut sandbox.writes),
            rounding: state.fpu.rounding(),
            goes_on: then == Then::Next,
            target: (then == Then::Elsewhere).then(|| state.code().into()),
        };
        notes.add(op, fields, sighting);
        if sandbox.is_lost || state.halted || !matches!(then, Then::Next | Then::Elsewhere) {
            break;
        }
    }
    path
}
