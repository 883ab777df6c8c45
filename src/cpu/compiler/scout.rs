//! Running ahead of the program, on a copy of its registers, to see what is worth compiling.
//!
//! The scout changes nothing, and may be wrong: a region is right whatever its notes say of paths and memory.

use std::collections::BTreeMap;

use super::notes::{Notes, Way, Ways};
use crate::cpu::cache::Cache;
use crate::cpu::execute::{Then, execute};
use crate::cpu::instruction::Size;
use crate::cpu::interpreter::{Pins, Run};
use crate::cpu::state::State;
use crate::hardware::bus::Direct;
use crate::hardware::ram::{self, Cells};
use crate::hardware::vga::{Aperture, Plainly};
use crate::time::Time;

const LONGEST_BURST: u32 = 1024;

/// Memory as it would be, with the writes kept to one side.
struct Sandbox<'a> {
    cells: &'a Cells,
    video: Plainly,
    written: BTreeMap<u32, u8>,
    reads: Ways,
    writes: Ways,
    /// It has needed something that only the bus knows.
    is_lost: bool,
}

impl Sandbox<'_> {
    fn way(&self, address: u32, size: Size, writes: bool) -> Way {
        let is_within =
            |bytes: u64| u64::from(address).checked_sub(Aperture::START).is_some_and(|first| first < bytes);
        match ram::load(self.cells, address.into(), size.bytes() as usize) {
            Some(_) if !writes || ram::is_unmarked(self.cells, address.into(), size.bytes() as usize) => {
                Way::Ram
            }
            _ if is_within(if writes { self.video.chained } else { self.video.readable }) => Way::Chained,
            _ if writes && is_within(self.video.planar) => Way::Planar,
            _ => Way::Slow,
        }
    }
}

impl Pins for Sandbox<'_> {
    fn read(&mut self, address: u32, size: Size) -> u64 {
        self.reads.add(self.way(address, size, false));
        let byte = |address: u32| {
            self.written
                .get(&address)
                .map_or(ram::load(self.cells, address.into(), 1).unwrap_or(0), |&byte| byte.into())
        };
        (0..size.bytes()).map(|place| byte(address.wrapping_add(place as u32)) << (8 * place)).sum()
    }

    fn write(&mut self, address: u32, size: Size, value: u64) {
        self.writes.add(self.way(address, size, true));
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

/// Takes notes on up to `steps` instructions. It keeps to those that have been decoded, because RAM tells of
/// changes to no others. `reaches_video` is false while somebody watches each write to video memory.
pub fn explore(
    notes: &mut Notes,
    cache: &Cache,
    mut state: State,
    direct: &Direct,
    reaches_video: bool,
    steps: usize,
) {
    let aperture = Aperture::open(direct.card, 0..0).filter(|_| reaches_video).unwrap_or(Aperture::SHUT);
    let sandbox = &mut Sandbox {
        cells: direct.cells,
        video: aperture.plainly(),
        written: BTreeMap::new(),
        reads: Ways::default(),
        writes: Ways::default(),
        is_lost: false,
    };
    for _ in 0..steps {
        let Some((op, fields)) = cache.instruction(state.code()) else { return };
        let (note, (then, _)) = (notes.on(op, fields), execute(&mut state, sandbox, op));
        note.reads.join(std::mem::take(&mut sandbox.reads));
        note.writes.join(std::mem::take(&mut sandbox.writes));
        match then {
            _ if sandbox.is_lost || state.halted => return,
            Then::Next => note.goes_on = true,
            Then::Elsewhere => note.add_target(state.code().into()),
            _ => return,
        }
    }
}
