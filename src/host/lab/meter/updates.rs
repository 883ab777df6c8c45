//! Finding the guest's own frames. No program announces them, so they are inferred from when it changes the
//! picture and when it waits.

use std::ops::RangeInclusive;

use super::cpu::Clocks;
use super::tally::{Curve, Tally};
use crate::hardware::vga::Timing;
use crate::hardware::vga::crtc::{CURSOR_LOCATION_HIGH, CURSOR_START, START_ADDRESS_HIGH};
use crate::hardware::vga::sequencer::MAP_MASK;
use crate::lab::millis;
use crate::{Event, EventKind, Target, Time};

/// A wait that ends a frame. It is longer than the waits for a scan line that raster bars make.
const REST: Time = Time::from_micros(100);
/// A guest that has worked this long without a rest is running free, and other signs must serve.
const RUNNING_FREE: Time = Time::from_millis(250);
/// For such a guest, this much work away from the card ends a frame,
const PAUSE: Time = Time::from_millis(2);
/// and so does a jump of this many bytes, once as many have been written.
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
    start: (Time, Clocks),
    /// The sweep of the beam that first shows it, counted from the end of the picture before.
    sweep: u64,
    /// The stopwatches at the latest change.
    changed: Clocks,
    flipped: Option<Time>,
    bytes: u32,
    /// The signs of a guest that runs free say that it is over.
    looks_over: bool,
}

#[derive(Default)]
pub struct Updates {
    present: Option<Update>,
    /// The stopwatches at the last rest, and at the last write to the card with its address.
    rested: Option<Clocks>,
    written: (Clocks, u32),
    /// The map mask leaves out plane 0, so a new sweep is for the same frame.
    is_on_later_plane: bool,
    mode_set: Option<Time>,
    pub count: u64,
    pub missed_retraces: u64,
    pub times: Tally,
    pub curve: Curve,
}

impl Updates {
    /// Takes every event, for the writes that change nothing in view are signs too.
    pub fn access(&mut self, event: &Event, clocks: Clocks) {
        let (address, length) = match event.kind {
            EventKind::ModeSet(_) => return (self.present, self.mode_set) = (None, Some(event.time)),
            EventKind::PortWrite { target: Target::Sequencer(index), value, .. }
                if usize::from(index) == MAP_MASK =>
            {
                return self.is_on_later_plane = value & 1 == 0;
            }
            EventKind::VideoWrite { address, length, .. } => (address, length),
            EventKind::PortWrite { changes_picture: true, .. } => (self.written.1, 0),
            _ => return,
        };
        let (then, next) = std::mem::replace(&mut self.written, (clocks, address + length));
        if clocks.waiting - then.waiting >= REST {
            self.rested = Some(clocks);
        }
        if let Some(update) = &mut self.present {
            let starts_again = address.abs_diff(next).min(update.bytes) >= SWEEP && !self.is_on_later_plane;
            // A guest that flips pages says itself when a frame is ready.
            update.looks_over |=
                update.flipped.is_none() && (starts_again || clocks.working - then.working >= PAUSE);
            update.bytes = update.bytes.saturating_add(length);
        }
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
            _ => clocks.waiting - update.changed.waiting >= REST || is_free && update.looks_over,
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
        let new = Update {
            start: (now, clocks),
            sweep,
            changed: clocks,
            flipped: None,
            bytes: 0,
            looks_over: false,
        };
        let Some(Update { start: (then, before), .. }) = self.present.replace(new) else {
            return Place::First;
        };
        let (length, longest) = (now - then, self.times.max);
        let work = length - (clocks.waiting - before.waiting);
        self.missed_retraces += work / timing.time_for_lines(timing.total_lines);
        self.times.add(length);
        self.curve.add(now, millis(length));
        if length > longest { Place::AfterSlowest } else { Place::First }
    }
}
