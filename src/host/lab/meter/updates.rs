//! Finding the guest's own frames. No program announces them, so they are inferred from when it changes the
//! picture and when it waits.

use std::ops::{Range, RangeInclusive};

use super::cpu::{Clocks, REST};
use super::retraces::Retraces;
use super::tally::{Curve, Tally};
use crate::hardware::vga::Timing;
use crate::hardware::vga::crtc::{CURSOR_LOCATION_HIGH, CURSOR_START, START_ADDRESS_HIGH};
use crate::hardware::vga::sequencer::MAP_MASK;
use crate::lab::millis;
use crate::{Event, EventKind, Target, Time};

/// A guest that has worked this long without a rest is running free, and other signs must serve.
const RUNNING_FREE: Time = Time::from_millis(250);
/// For such a guest, this much work away from the card ends a frame, unless it goes on within a few rows.
const PAUSE: Time = Time::from_millis(2);
const FEW_ROWS: u32 = 1000;
/// So does a jump of this many bytes once as many have been written, or coming back to the first after a few rows.
const SWEEP: u32 = 12_000;

pub enum Change {
    /// The top scan lines of the first and last rows that changed.
    Rows(RangeInclusive<u16>),
    /// The start address.
    Flip,
    /// A colour, or another register that acts at once.
    Register,
}

impl Change {
    pub fn of(event: &Event) -> Option<Change> {
        match &event.kind {
            EventKind::VideoWrite { changed, .. } => changed.clone().map(Change::Rows),
            EventKind::PortWrite { changes_picture: true, target, .. } => match *target {
                Target::Crtc(index) => match usize::from(index & !1) {
                    START_ADDRESS_HIGH => Some(Change::Flip),
                    CURSOR_START | CURSOR_LOCATION_HIGH => None,
                    _ => Some(Change::Register),
                },
                _ => Some(Change::Register),
            },
            _ => None,
        }
    }

    /// When the beam first draws it, to the nearest line.
    pub fn shows_at(&self, event: &Event, timing: &Timing) -> Time {
        let (line, total) = (event.beam.line, timing.total_lines);
        let target = match self {
            Change::Rows(rows) if u32::from(*rows.end()) > line => u32::from(*rows.start()).max(line),
            Change::Rows(rows) => total + u32::from(*rows.start()),
            Change::Flip if line >= timing.retrace.0 => 2 * total,
            Change::Register if line < timing.shown_lines => line,
            Change::Flip | Change::Register => total,
        };
        event.time + timing.time_for_lines(target.saturating_sub(line))
    }
}

/// Where a change falls among the guest's frames.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Within,
    First,
    /// First in its frame, after the longest so far.
    AfterSlowest,
}

struct Update {
    start: Time,
    /// The sweep of the beam that first shows it, counted from the end of the picture before.
    sweep: u64,
    /// The stopwatches at the latest change.
    changed: Clocks,
    flipped: Option<Time>,
    first_address: u32,
    bytes: u32,
    /// It is the first in its mode, and may include any amount of loading.
    is_set_up: bool,
    /// The signs of a guest that runs free say that it is over.
    looks_over: bool,
}

#[derive(Default)]
pub struct Updates {
    present: Option<Update>,
    /// The stopwatches at the last rest, and at the last write to the card with its addresses.
    rested: Option<Clocks>,
    written: (Clocks, Range<u32>),
    /// The map mask leaves out plane 0, so a new sweep is for the same frame.
    is_on_later_plane: bool,
    mode_set: Option<Time>,
    pub count: u64,
    pub retraces: Retraces,
    pub times: Tally,
    pub curve: Curve,
}

impl Updates {
    /// Takes every event, for waits and the writes that change nothing in view are signs too.
    pub fn access(&mut self, event: &Event, clocks: Clocks, timing: &Timing) {
        match event.kind {
            EventKind::ModeSet(_) => {
                (self.present, self.mode_set) = (None, Some(event.time));
                self.retraces.begin_set_up();
            }
            EventKind::Waiting(waiting) => self.retraces.wait(event.time, waiting, clocks, timing.period()),
            EventKind::RetraceCaught { since } => self.retraces.catch(since..event.time, timing.period()),
            EventKind::PortWrite { target: Target::Sequencer(index), value, .. }
                if usize::from(index) == MAP_MASK =>
            {
                self.is_on_later_plane = value & 1 == 0;
            }
            EventKind::VideoWrite { address, length, .. } => self.write(address..address + length, clocks),
            EventKind::PortWrite { changes_picture: true, .. } => {
                self.write(self.written.1.end..self.written.1.end, clocks)
            }
            _ => {}
        }
    }

    fn write(&mut self, addresses: Range<u32>, clocks: Clocks) {
        let (then, before) = std::mem::replace(&mut self.written, (clocks, addresses.clone()));
        if clocks.has_rested_since(then) {
            self.rested = Some(clocks);
        }
        let Some(update) = &mut self.present else { return };
        let jumps = addresses.start.abs_diff(before.end).min(update.bytes) >= SWEEP;
        let comes_back = update.bytes >= FEW_ROWS && addresses.contains(&update.first_address);
        let goes_on = !addresses.is_empty() && addresses.start.wrapping_sub(before.end) < FEW_ROWS;
        let has_paused = clocks.working - then.working >= PAUSE && !goes_on;
        // A guest that flips pages says itself when a frame is ready.
        update.looks_over |=
            update.flipped.is_none() && (has_paused || (jumps || comes_back) && !self.is_on_later_plane);
        update.bytes = update.bytes.saturating_add(addresses.len() as u32);
    }

    /// Gives nothing for what the BIOS does as it sets a mode.
    pub fn change(
        &mut self,
        event: &Event,
        change: &Change,
        clocks: Clocks,
        timing: &Timing,
    ) -> Option<Place> {
        if self.mode_set == Some(event.time) {
            return None;
        }
        let (now, sweep) = (event.time, event.beam.frame + u64::from(event.beam.line >= timing.shown_lines));
        let is_free = self.rested.is_none_or(|then| clocks.working - then.working >= RUNNING_FREE);
        let is_over = self.present.as_ref().is_none_or(|update| match (change, update.flipped) {
            (Change::Flip, Some(flipped)) => now - flipped >= REST,
            // Raster bars, and the panning and colours that go with a flip.
            (Change::Register, _) if sweep <= update.sweep => false,
            _ => clocks.has_rested_since(update.changed) || is_free && update.looks_over,
        });
        let place = if is_over { self.begin(now, sweep, clocks, timing) } else { Place::Within };
        let update = self.present.as_mut()?;
        update.changed = clocks;
        if let Change::Flip = change {
            (update.flipped, update.sweep) = (Some(now), event.beam.frame + 1);
        }
        Some(place)
    }

    fn begin(&mut self, now: Time, sweep: u64, clocks: Clocks, timing: &Timing) -> Place {
        self.count += 1;
        let is_set_up = self.present.is_none() && self.mode_set.is_some();
        let Range { start: first_address, end } = self.written.1;
        let before = self.present.replace(Update {
            start: now,
            sweep,
            changed: clocks,
            flipped: None,
            first_address,
            bytes: end - first_address,
            is_set_up,
            looks_over: false,
        });
        if !is_set_up {
            self.retraces.begin_frame(now, timing.period());
        }
        let Some(before) = before.filter(|before| !before.is_set_up) else { return Place::First };
        let (length, longest) = (now - before.start, self.times.max);
        self.times.add(length);
        self.curve.add(now, millis(length));
        if length > longest { Place::AfterSlowest } else { Place::First }
    }

    pub fn is_setting_up(&self) -> bool {
        self.present.as_ref().is_some_and(|update| update.is_set_up)
    }
}
