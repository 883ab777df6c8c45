//! One counting element of the 8254.
//!
//! [`Counter::clock`] is the datasheet's account of a single clock. Everything else skips the clocks
//! on which the counter merely counts down.

use crate::hardware::bit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    InterruptOnTerminalCount,
    OneShot,
    RateGenerator,
    SquareWave,
    SoftwareStrobe,
    HardwareStrobe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// Waiting for a count or a trigger.
    Idle,
    /// The next clock loads the count.
    Loading,
    Counting,
    /// Past zero in a mode that fires once. The count rolls on, to no effect.
    Expired,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counter {
    mode: Mode,
    bcd: bool,
    state: State,
    /// The count register, once it has been written in this mode.
    count: Option<u32>,
    /// The count register holds a value that has not been loaded.
    null_count: bool,
    /// Clocks to zero; for the square wave, to the end of the half period.
    left: u32,
    /// The square wave is in the high half of an odd count, which lasts one clock longer.
    long_half: bool,
    gate: bool,
    out: bool,
}

impl Counter {
    pub fn new(control: u8, gate: bool) -> Counter {
        let mode = match control >> 1 & 7 {
            0 => Mode::InterruptOnTerminalCount,
            1 => Mode::OneShot,
            2 | 6 => Mode::RateGenerator,
            3 | 7 => Mode::SquareWave,
            4 => Mode::SoftwareStrobe,
            _ => Mode::HardwareStrobe,
        };
        Counter {
            mode,
            bcd: bit(control, 0),
            state: State::Idle,
            count: None,
            null_count: true,
            left: 0,
            long_half: false,
            gate,
            out: mode != Mode::InterruptOnTerminalCount,
        }
    }

    /// The count stops where it is. Programs use that in place of a latch.
    pub fn set_mode(&mut self, control: u8) {
        *self = Counter { left: self.element(), ..Counter::new(control, self.gate) };
    }

    /// The first byte of a two-byte count has arrived.
    pub fn begin_count(&mut self) {
        if self.mode == Mode::InterruptOnTerminalCount {
            (self.state, self.out) = (State::Idle, false);
        }
    }

    pub fn set_count(&mut self, written: u16) {
        self.begin_count();
        let count = match self.bcd {
            true => [12, 8, 4, 0].iter().fold(0, |sum, shift| sum * 10 + u32::from(written >> shift & 15)),
            false => written.into(),
        };
        self.count = Some(match count {
            0 => self.modulus(),
            // The datasheet forbids 1 here.
            1 if self.is_periodic() => 2,
            count => count,
        });
        self.null_count = true;
        // A running wave finishes its period first, and the gated modes wait for their trigger.
        let restarts = matches!(self.mode, Mode::InterruptOnTerminalCount | Mode::SoftwareStrobe);
        if restarts || self.is_periodic() && self.state == State::Idle {
            self.state = State::Loading;
        }
    }

    pub fn set_gate(&mut self, high: bool) {
        let triggered = high && !self.gate && self.count.is_some();
        if triggered && (self.is_periodic() || self.is_triggered()) {
            self.state = State::Loading;
        }
        self.gate = high;
        self.out |= !high && self.is_periodic();
    }

    pub fn out(&self) -> bool {
        self.out
    }

    pub fn null_count(&self) -> bool {
        self.null_count
    }

    /// What the counting element holds. The square wave counts by two.
    fn element(&self) -> u32 {
        match (self.mode, self.state) {
            (Mode::SquareWave, State::Counting) => 2 * (self.left - u32::from(self.long_half)),
            _ => self.left,
        }
    }

    /// The count as a program reads it.
    pub fn value(&self) -> u16 {
        let value = self.element() % self.modulus();
        match self.bcd {
            true => [1000, 100, 10, 1].iter().fold(0, |sum, unit| sum << 4 | (value / unit % 10) as u16),
            false => value as u16,
        }
    }

    pub fn advance(&mut self, mut clocks: u64) {
        while let Some(quiet) = self.quiet_clocks().filter(|&quiet| quiet < clocks) {
            self.count_down(quiet);
            self.clock();
            clocks -= quiet + 1;
            if let Some(period) = self.count.filter(|_| self.is_periodic() && self.gate && !self.null_count) {
                clocks %= u64::from(period);
            }
        }
        self.count_down(clocks);
    }

    /// Clocks until the output next changes to `level`.
    pub fn clocks_to_edge(mut self, level: bool) -> Option<u64> {
        let mut clocks = 0;
        loop {
            let (quiet, before) = (self.quiet_clocks()?, self.out);
            self.count_down(quiet);
            self.clock();
            clocks += quiet + 1;
            if self.out == level && before != level {
                return Some(clocks);
            }
        }
    }

    fn is_periodic(&self) -> bool {
        matches!(self.mode, Mode::RateGenerator | Mode::SquareWave)
    }

    fn is_triggered(&self) -> bool {
        matches!(self.mode, Mode::OneShot | Mode::HardwareStrobe)
    }

    fn is_strobing(&self) -> bool {
        matches!(self.mode, Mode::SoftwareStrobe | Mode::HardwareStrobe) && !self.out
    }

    fn is_running(&self) -> bool {
        matches!(self.state, State::Counting | State::Expired) && (self.gate || self.is_triggered())
    }

    fn modulus(&self) -> u32 {
        if self.bcd { 10_000 } else { 65_536 }
    }

    /// How many clocks from now do nothing but count down. `None` is all of them.
    fn quiet_clocks(&self) -> Option<u64> {
        match self.state {
            _ if self.is_strobing() => Some(0),
            State::Loading => Some(0),
            State::Counting if self.is_running() => {
                let last = if self.mode == Mode::RateGenerator { 2 } else { 1 };
                Some(self.left.saturating_sub(last).into())
            }
            _ => None,
        }
    }

    fn count_down(&mut self, clocks: u64) {
        if self.is_running() {
            let (left, modulus) = (u64::from(self.left), u64::from(self.modulus()));
            self.left =
                left.checked_sub(clocks).unwrap_or_else(|| modulus - 1 - (clocks - left - 1) % modulus)
                    as u32;
        }
    }

    fn clock(&mut self) {
        self.out |= self.is_strobing();
        if self.state == State::Loading {
            self.out = !matches!(self.mode, Mode::InterruptOnTerminalCount | Mode::OneShot);
            return self.load();
        }
        self.count_down(1);
        if self.state != State::Counting || !self.is_running() {
            return;
        }
        match (self.mode, self.left) {
            (Mode::RateGenerator, 1) => self.out = false,
            (Mode::RateGenerator | Mode::SquareWave, 0) => {
                self.out = !self.out;
                self.load();
            }
            // The level modes go high for good, and the strobes go low for one clock.
            (_, 0) => (self.out, self.state) = (!self.out, State::Expired),
            _ => {}
        }
    }

    fn load(&mut self) {
        let count = self.count.unwrap_or(self.modulus());
        self.long_half = self.out && count % 2 == 1;
        self.left = if self.mode == Mode::SquareWave { count / 2 + u32::from(self.long_half) } else { count };
        (self.state, self.null_count) = (State::Counting, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_word_freezes_the_count_as_it_read() {
        let mut counter = Counter::new(0x36, true);
        counter.set_count(50_000);
        counter.advance(1 + 1000);
        counter.set_mode(0x36);
        counter.advance(77);
        assert_eq!(counter.value(), 48_000);
    }

    #[test]
    fn skipping_clocks_equals_taking_them_one_by_one() {
        for control in 0..16 {
            for (first, second) in [(1, 0x12), (2, 3), (5, 4), (0x18, 7), (0, 9)] {
                let mut skipped = Counter::new(control, true);
                let mut stepped = skipped;
                let actions: [&dyn Fn(&mut Counter); 5] = [
                    &|c| c.set_count(first),
                    &|c| c.set_gate(false),
                    &|c| c.set_gate(true),
                    &|c| c.set_count(second),
                    &|_| {},
                ];
                for (action, clocks) in actions.into_iter().zip([6, 3, 37, 100, 70_001]) {
                    action(&mut skipped);
                    action(&mut stepped);
                    skipped.advance(clocks);
                    (0..clocks).for_each(|_| stepped.clock());
                    assert_eq!(skipped, stepped);
                }
            }
        }
    }
}
