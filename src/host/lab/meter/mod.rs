//! Turning a run's stream into figures, in memory that does not grow with it.

mod code;
mod cpu;
mod flashes;
mod keys;
mod retraces;
mod sound;
mod tally;
mod tears;
mod updates;

use std::io;

use super::{Frames, Stats};
use crate::hardware::vga::Timing;
use crate::{Event, EventKind, Frame, Interest, Machine, Observer, Profile, Signal, Time};
pub(super) use sound::Stream;
use updates::Change;

const VERSION: u32 = 1;
/// Of the tears, and of the late stretches.
const MOST_LISTED: usize = 10_000;

/// An [`Observer`] that measures a run.
pub struct Meter {
    profile: Profile,
    start: Time,
    now: Time,
    timing: Timing,
    frames: u64,
    /// When the first and the latest of those ended.
    ends: Option<(Time, Time)>,
    cpu: cpu::Cpu,
    code: code::Profiler,
    pub(super) updates: updates::Updates,
    pub(super) tears: tears::Tears,
    keys: keys::Keyboard,
    sound: sound::Card,
    pub(super) flashes: flashes::Eye,
    /// Kept until a tear has its picture, because a tear can be found after its frame has ended.
    last_frame: Option<Frame>,
    /// The picture that was longest in coming, and the number of the monitor frame that first has it.
    pub(super) slowest_frame: Option<Frame>,
    slowest_due: u64,
}

impl Meter {
    /// Measures `machine` from now on.
    pub fn new(machine: &Machine) -> Meter {
        let start = machine.time();
        Meter {
            profile: machine.profile(),
            start,
            now: start,
            timing: machine.bus().raster().timing,
            frames: 0,
            ends: None,
            cpu: cpu::Cpu::new(start),
            code: Default::default(),
            updates: Default::default(),
            tears: Default::default(),
            keys: Default::default(),
            sound: Default::default(),
            flashes: Default::default(),
            last_frame: None,
            slowest_frame: None,
            slowest_due: 0,
        }
    }

    /// The figures so far.
    pub fn stats(&self) -> Stats {
        let (time, interrupts) = self.cpu.figures(self.now - self.start);
        let (first, last) = self.ends.unwrap_or_default();
        let frame_time = self.updates.times.spread();
        let [hot_code, late_code] = self.code.figures();
        Stats {
            version: VERSION,
            machine: self.profile.to_string(),
            seconds: (self.now - self.start).as_secs_f64(),
            frames: Frames {
                monitor: self.frames,
                monitor_per_second: tally::rate(self.frames, last - first),
                guest: self.updates.count,
                guest_per_second: if frame_time.count == 0 { 0.0 } else { 1e3 / frame_time.mean_ms },
                time: frame_time,
                missed_retraces: self.updates.retraces.missed,
                late: self.updates.retraces.list.clone(),
                longest_late: self.updates.retraces.longest,
                torn: self.tears.count,
                tears: self.tears.list.clone(),
            },
            time,
            hot_code,
            late_code,
            interrupts,
            keys: self.keys.figures(),
            sound: self.sound.figures(),
            flashes: self.flashes.figures(),
        }
    }

    fn change(&mut self, event: &Event, change: Change) {
        let Some(place) = self.updates.change(event, &change, self.cpu.clocks(), &self.timing) else {
            return;
        };
        if place == updates::Place::AfterSlowest {
            self.slowest_due = event.beam.frame + 2;
        }
        if place != updates::Place::Within {
            self.tears.begin_update();
        }
        if let EventKind::VideoWrite { changed: Some(rows), instruction, .. } = &event.kind
            && !self.updates.is_setting_up()
        {
            self.tears.write(event.beam, rows, instruction.map(Into::into), self.last_frame.as_ref());
        }
        self.keys.change(|| change.shows_at(event, &self.timing));
    }
}

impl Observer for Meter {
    fn interest(&self) -> Interest {
        Interest { frames: true, traffic: true, timing: true, sound: true, ..Interest::default() }
    }

    fn event(&mut self, event: &Event) -> io::Result<()> {
        self.cpu.event(event);
        self.keys.event(event);
        match event.kind {
            EventKind::SoundQueued(ahead) => self.sound.latency.add(ahead),
            EventKind::Running { instruction, time, ref code } => {
                self.code.sample(instruction.into(), code, time)
            }
            _ => {}
        }
        self.updates.access(event, self.cpu.clocks(), &self.timing);
        if let Some(change) = Change::of(event) {
            self.change(event, change);
        }
        if let Some(work) = self.updates.retraces.ended.take() {
            self.code.rest(work);
        }
        Ok(())
    }

    fn frame(&mut self, frame: &Frame) -> io::Result<()> {
        (self.timing, self.frames) = (frame.timing, self.frames + 1);
        self.ends.get_or_insert((frame.time(), frame.time())).1 = frame.time();
        self.tears.frame(frame);
        self.flashes.frame(frame);
        if frame.number() <= self.slowest_due {
            self.slowest_frame = Some(frame.clone());
        }
        self.last_frame = self.tears.example.is_none().then(|| frame.clone());
        Ok(())
    }

    fn sound(&mut self, signals: &[Signal], until: Time) -> io::Result<()> {
        self.now = until;
        self.cpu.catch_up(until);
        self.keys.catch_up(until);
        self.sound.hear(signals);
        Ok(())
    }
}

impl std::fmt::Debug for Meter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Meter(from {} to {})", self.start, self.now)
    }
}
