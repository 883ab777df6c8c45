//! The Intel 8254 programmable interval timer: three counters on a 1,193,182 Hz clock.
//!
//! All six modes, BCD counting, the latch and the read-back command are modelled.

mod counter;

use super::bit;
use crate::time::{Clock, Time};
use counter::Counter;

pub const CLOCK: Clock = Clock::from_hz(1_193_182);
/// The longest count, which the BIOS uses for its 18.2 Hz tick.
pub const CLOCKS_PER_TICK: u64 = 65_536;
/// Counter 1's divisor: one memory refresh every 15 µs.
pub const CLOCKS_PER_REFRESH: u64 = 18;

const READ_BACK: usize = 3;

/// Which bytes of the count the data port carries: bits 5-4 of the control word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Access {
    Low,
    High,
    LowThenHigh,
}

/// A counter with the byte-wide interface in front of it.
#[derive(Clone, Debug)]
struct Channel {
    counter: Counter,
    /// The clock that the counter has caught up to.
    clocks: u64,
    control: u8,
    written_low: Option<u8>,
    read_low: bool,
    latched_count: Option<u16>,
    latched_status: Option<u8>,
}

impl Channel {
    fn new(control: u8, count: u16, gate: bool) -> Channel {
        let mut counter = Counter::new(control, gate);
        counter.set_count(count);
        Channel {
            counter,
            clocks: 0,
            control,
            written_low: None,
            read_low: false,
            latched_count: None,
            latched_status: None,
        }
    }

    fn access(&self) -> Access {
        match self.control >> 4 & 3 {
            1 => Access::Low,
            2 => Access::High,
            _ => Access::LowThenHigh,
        }
    }

    fn program(&mut self, control: u8) {
        self.counter.set_mode(control);
        self.control = control & 0x3F;
        (self.written_low, self.read_low) = (None, false);
        (self.latched_count, self.latched_status) = (None, None);
    }

    /// A second latch is ignored until the first has been read.
    fn latch_count(&mut self) {
        self.latched_count.get_or_insert(self.counter.value());
    }

    fn latch_status(&mut self) {
        let flags = u8::from(self.counter.out()) << 7 | u8::from(self.counter.null_count()) << 6;
        self.latched_status.get_or_insert(flags | self.control);
    }

    fn read(&mut self) -> u8 {
        if let Some(status) = self.latched_status.take() {
            return status;
        }
        let [low, high] = self.latched_count.unwrap_or(self.counter.value()).to_le_bytes();
        self.read_low = self.access() == Access::LowThenHigh && !self.read_low;
        if !self.read_low {
            self.latched_count = None;
        }
        if self.read_low || self.access() == Access::Low { low } else { high }
    }

    fn write(&mut self, value: u8) {
        match (self.access(), self.written_low.take()) {
            (Access::Low, _) => self.counter.set_count(value.into()),
            (Access::High, _) => self.counter.set_count(u16::from(value) << 8),
            (Access::LowThenHigh, Some(low)) => self.counter.set_count(u16::from_le_bytes([low, value])),
            (Access::LowThenHigh, None) => {
                self.written_low = Some(value);
                self.counter.begin_count();
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Pit {
    channels: [Channel; 3],
}

impl Pit {
    /// The timer as a BIOS leaves it. A program can start anywhere in a tick; here it starts half
    /// way, so a test that steps whole ticks never stops in the middle of the tick's handler.
    pub fn new() -> Pit {
        let mut tick = Channel::new(0x36, 0, true);
        tick.counter.advance(1 + CLOCKS_PER_TICK / 2);
        let refresh = Channel::new(0x14, CLOCKS_PER_REFRESH as u16, true);
        let beep = Channel::new(0x36, 1331, false);
        Pit { channels: [tick, refresh, beep] }
    }

    fn channel(&mut self, now: Time, number: usize) -> &mut Channel {
        let channel = &mut self.channels[number];
        let clocks = CLOCK.count_at(now);
        channel.counter.advance(clocks - channel.clocks);
        channel.clocks = clocks;
        channel
    }

    pub fn read_count(&mut self, now: Time, number: usize) -> u8 {
        self.channel(now, number).read()
    }

    pub fn write_count(&mut self, now: Time, number: usize, value: u8) {
        self.channel(now, number).write(value);
    }

    pub fn write_control(&mut self, now: Time, word: u8) {
        match usize::from(word >> 6) {
            READ_BACK => {
                for number in (0..3).filter(|&number| bit(word, number + 1)) {
                    let channel = self.channel(now, number.into());
                    // Both selectors are active low.
                    if !bit(word, 5) {
                        channel.latch_count();
                    }
                    if !bit(word, 4) {
                        channel.latch_status();
                    }
                }
            }
            number if word & 0x30 == 0 => self.channel(now, number).latch_count(),
            number => self.channel(now, number).program(word),
        }
    }

    pub fn set_gate(&mut self, now: Time, number: usize, high: bool) {
        self.channel(now, number).counter.set_gate(high);
    }

    pub fn out(&mut self, now: Time, number: usize) -> bool {
        self.channel(now, number).counter.out()
    }

    /// Catches a counter up, telling of each change of its output on the way.
    pub fn edges(&mut self, now: Time, number: usize, mut changed: impl FnMut(Time, bool)) {
        let (channel, end) = (&mut self.channels[number], CLOCK.count_at(now));
        while let Some(clocks) = channel
            .counter
            .clocks_to_edge(!channel.counter.out())
            .filter(|&clocks| channel.clocks + clocks <= end)
        {
            channel.counter.advance(clocks);
            channel.clocks += clocks;
            changed(CLOCK.time_of(channel.clocks), channel.counter.out());
        }
    }

    /// When the counter's output next goes from low to high.
    pub fn next_rise(&mut self, now: Time, number: usize) -> Time {
        let channel = self.channel(now, number);
        channel
            .counter
            .clocks_to_edge(true)
            .map_or(Time::NEVER, |clocks| CLOCK.time_of(channel.clocks + clocks))
    }
}
