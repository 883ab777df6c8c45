//! The one virtual clock, and how each chip's crystal is read off it.

use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Sub};

pub(crate) const PICOS_PER_SECOND: u64 = 1_000_000_000_000;

/// Virtual time in whole picoseconds: an instant counted from power-on, or a length.
///
/// Arithmetic saturates.
///
/// ```
/// use mode13::Time;
/// assert_eq!((Time::from_secs(1) + Time::from_millis(250)).to_string(), "1.25s");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(u64);

impl Time {
    /// Power-on.
    pub const ZERO: Time = Time(0);
    /// The longest that a machine can run: 200 days.
    pub const LIMIT: Time = Time::from_secs(200 * 24 * 60 * 60);
    /// The due time of something that is not going to happen.
    pub(crate) const NEVER: Time = Time(u64::MAX);

    /// That many picoseconds.
    pub const fn from_picos(picos: u64) -> Time {
        Time(picos)
    }

    /// That many nanoseconds.
    pub const fn from_nanos(nanos: u64) -> Time {
        Time(nanos.saturating_mul(1_000))
    }

    /// That many microseconds.
    pub const fn from_micros(micros: u64) -> Time {
        Time(micros.saturating_mul(1_000_000))
    }

    /// That many milliseconds.
    pub const fn from_millis(millis: u64) -> Time {
        Time(millis.saturating_mul(1_000_000_000))
    }

    /// That many seconds.
    pub const fn from_secs(secs: u64) -> Time {
        Time(secs.saturating_mul(PICOS_PER_SECOND))
    }

    /// The exact value.
    pub const fn as_picos(self) -> u64 {
        self.0
    }

    /// The value in seconds, for figures that people read.
    pub fn as_secs_f64(self) -> f64 {
        self.0 as f64 / PICOS_PER_SECOND as f64
    }
}

impl Add for Time {
    type Output = Time;
    fn add(self, other: Time) -> Time {
        Time(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Time) {
        *self = *self + other;
    }
}

impl Sub for Time {
    type Output = Time;
    fn sub(self, other: Time) -> Time {
        Time(self.0.saturating_sub(other.0))
    }
}

impl Mul<u64> for Time {
    type Output = Time;
    fn mul(self, times: u64) -> Time {
        Time(self.0.saturating_mul(times))
    }
}

/// How many whole lengths fit.
impl Div for Time {
    type Output = u64;
    fn div(self, length: Time) -> u64 {
        self.0 / length.0
    }
}

/// Seconds with every digit that is needed, so that the text parses back to the same instant.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}.{:012}", self.0 / PICOS_PER_SECOND, self.0 % PICOS_PER_SECOND);
        f.pad(&format!("{}s", text.trim_end_matches('0').trim_end_matches('.')))
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A crystal: exactly `cycles` of it pass in `picos`. Counts are derived from the time and never
/// accumulated, so no remainder is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clock {
    cycles: u64,
    picos: u64,
}

impl Clock {
    pub const fn from_hz(hz: u64) -> Clock {
        Clock::new(hz, Time::from_secs(1))
    }

    pub const fn new(cycles: u64, time: Time) -> Clock {
        let (mut divisor, mut rest) = (time.0, cycles);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let clock = Clock { cycles: cycles / divisor, picos: time.0 / divisor };
        assert!(clock.cycles.checked_mul(clock.picos).is_some(), "the conversions would overflow");
        clock
    }

    /// The cycles completed by `time`.
    #[inline]
    pub const fn count_at(self, time: Time) -> u64 {
        time.0 / self.picos * self.cycles + time.0 % self.picos * self.cycles / self.picos
    }

    /// The first instant at which `count` cycles are complete.
    #[inline]
    pub const fn time_of(self, count: u64) -> Time {
        let whole = (count / self.cycles).saturating_mul(self.picos);
        Time(whole.saturating_add((count % self.cycles * self.picos).div_ceil(self.cycles)))
    }
}

/// Where a step ends: at a time, a count of frames or a count of scan lines, whichever comes first.
/// The counts stay counts because a guest can change the video timing on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Goal {
    pub time: Time,
    pub frame: Option<u64>,
    pub line: Option<u64>,
}

impl Goal {
    pub const NEVER: Goal = Goal::time(Time::NEVER);

    pub const fn time(time: Time) -> Goal {
        Goal { time, frame: None, line: None }
    }

    pub const fn frame(frame: u64) -> Goal {
        Goal { frame: Some(frame), ..Goal::NEVER }
    }

    pub const fn line(line: u64) -> Goal {
        Goal { line: Some(line), ..Goal::NEVER }
    }

    /// Whichever of the two comes first.
    pub fn or(self, other: Goal) -> Goal {
        let first = |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).min();
        Goal {
            time: self.time.min(other.time),
            frame: first(self.frame, other.frame),
            line: first(self.line, other.line),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crystal_does_not_drift_in_200_days() {
        for hz in [32_768, 1_193_182, 25_175_000, 28_322_000] {
            let clock = Clock::from_hz(hz);
            assert_eq!(clock.count_at(Time::LIMIT), hz * 200 * 86_400);
            for count in [1, 65_537, hz * 200 * 86_400 - 1] {
                let due = clock.time_of(count);
                assert_eq!(clock.count_at(due), count);
                assert_eq!(clock.count_at(due - Time::from_picos(1)), count - 1);
            }
        }
    }
}
