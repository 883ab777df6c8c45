//! The figures of a run. docs/lab.md defines each, and says which are inferred.

use std::io::{self, Write};

use serde::Serialize;

/// All that a [`Meter`](super::Meter) has found. It prints as a short summary.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The version of the JSON's layout.
    pub version: u32,
    /// The machine's profile.
    pub machine: String,
    /// The virtual time that was watched.
    pub seconds: f64,
    /// The guest's frames and the monitor's.
    pub frames: Frames,
    /// Where the time went.
    pub time: Shares,
    /// The loops and routines of a DOS program that most of the work went on, hottest first.
    pub hot_code: Vec<HotSpot>,
    /// The same for the extra time in work that missed a retrace, over what each took in work that did not.
    pub late_code: Vec<HotSpot>,
    /// Each IRQ that was served.
    pub interrupts: Vec<Irq>,
    /// What became of the keys.
    pub keys: Keys,
    /// How the sound card was fed.
    pub sound: Sound,
    /// Large changes of brightness.
    pub flashes: Flashes,
}

/// How some lengths of time were spread, to three digits. All are 0 if there were none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// How many there were.
    pub count: u64,
    /// The shortest.
    pub min_ms: f64,
    /// The middle one.
    pub median_ms: f64,
    /// Their mean.
    pub mean_ms: f64,
    /// 99 in 100 were no longer.
    pub p99_ms: f64,
    /// The longest.
    pub max_ms: f64,
}

/// The guest's frames, as inferred from its changes to the picture, and the monitor's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Frames {
    /// The frames that the beam finished.
    pub monitor: u64,
    /// Those in a second.
    pub monitor_per_second: f64,
    /// The frames that the guest drew.
    pub guest: u64,
    /// Those in a second, from the first to the last.
    pub guest_per_second: f64,
    /// From the start of one to the start of the next.
    pub time: Spread,
    /// Whole monitor frames that went by while the guest worked without a rest.
    pub missed_retraces: u64,
    /// The first 10,000 stretches of work that did so.
    pub late: Vec<Late>,
    /// The longest of them all.
    pub longest_late: Option<Late>,
    /// Monitor frames that showed part of a guest's frame and not the rest.
    pub torn: u64,
    /// The first 10,000 of those.
    pub tears: Vec<Tear>,
}

/// A torn frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tear {
    /// The monitor frame's [number](crate::Frame::number).
    pub frame: u64,
    /// The scan line at which old and new first met.
    pub line: u16,
    /// The instruction of a DOS program whose write the beam crossed.
    pub code: Option<Stretch>,
}

/// Work that went on past a retrace.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Late {
    /// When it began, from power-on.
    pub start_seconds: f64,
    /// When it ended.
    pub end_seconds: f64,
    /// The retraces that it missed.
    pub missed: u64,
}

impl Late {
    /// How long it took.
    pub fn millis(&self) -> f64 {
        1e3 * (self.end_seconds - self.start_seconds)
    }
}

/// A loop, a routine, or an instruction that takes long by itself. It prints as `01A8:0165..0171`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stretch {
    /// Its CS.
    pub segment: u16,
    /// The offset of its first instruction.
    pub first: u16,
    /// That of its last.
    pub last: u16,
}

/// Code that much time went on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HotSpot {
    /// Where it is.
    pub code: Stretch,
    /// Its part of that time, without the loops inside it and the routines that it calls.
    pub share: f64,
    /// The offset of the instruction that the CPU was most often found at.
    pub offset: u16,
    /// That instruction.
    pub instruction: String,
}

/// Parts of the whole time, which add up to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shares {
    /// The main line's work, with its accesses to RAM.
    pub computing: f64,
    /// Its accesses to video memory.
    pub video_bus: f64,
    /// Its accesses to ports.
    pub ports: f64,
    /// All IRQ handlers, whatever they did.
    pub interrupts: f64,
    /// Halted or only polling.
    pub waiting: f64,
}

/// One IRQ.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Irq {
    /// From 0 to 15.
    pub irq: u8,
    /// How often the CPU took it.
    pub count: u64,
    /// That in a second, from the first to the last.
    pub per_second: f64,
    /// Its handler's part of the whole time, without the handlers that interrupted it.
    pub share: f64,
    /// From the chip's request until the CPU took it.
    pub latency: Spread,
}

/// What became of the keys. Shift, Ctrl, Alt and the locks are left out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Keys {
    /// How many went down.
    pub pressed: u64,
    /// From a press until the guest read it.
    pub to_read: Spread,
    /// From a press until the beam drew the first change that the guest made after reading it.
    pub to_screen: Spread,
    /// Keystrokes that found the keyboard's own buffer full.
    pub lost_in_keyboard: u64,
    /// Keystrokes that found the BIOS's ring full.
    pub lost_in_bios: u64,
    /// Other presses that the guest was not seen to read.
    pub unread: u64,
}

/// How the sound card was fed by DMA.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sound {
    /// The frames that it played.
    pub samples: u64,
    /// How late samples came, for those that did.
    pub gaps: Spread,
    /// From a store into the buffer that is playing until DMA reached it.
    pub latency: Spread,
}

/// Changes of brightness there and back, over a quarter of the screen or more.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Flashes {
    /// How many there were.
    pub count: u64,
    /// The most in any one second.
    pub peak_per_second: u64,
    /// When that second ended.
    pub peak_at_seconds: f64,
    /// What to tell people, if there were more than three in a second.
    pub warning: Option<String>,
}

impl Stats {
    /// Writes the figures as JSON.
    pub fn write_json(&self, mut output: impl Write) -> io::Result<()> {
        output.write_all((serde_json::to_string_pretty(self)? + "\n").as_bytes())
    }

    /// The figures of one IRQ, if it was ever served.
    pub fn irq(&self, irq: u8) -> Option<&Irq> {
        self.interrupts.iter().find(|it| it.irq == irq)
    }
}
