//! Holding virtual time to the host's clock.
//!
//! Every deadline is worked out from one fixed pair of instants, so that late wake-ups never add up.

use std::fmt;
use std::time::{Duration, Instant};

use crate::Time;

/// Lateness up to this is made up. Beyond it the host has stalled, and that time is written off.
const MOST_LATENESS: Duration = Duration::from_millis(50);
/// A display that is slower than the guest's is to cost pictures, not time: beyond this lateness, up to so many in a row.
const SKIPPING_LATENESS: Duration = Duration::from_millis(14);
const MOST_SKIPPED: u8 = 3;

pub struct Pace {
    origin: (Instant, Time),
    /// The speed is 4 to this power.
    gear: i32,
    pub paused: bool,
    /// How long the last picture took to show.
    pub showing: Duration,
    skipped: u8,
}

impl Pace {
    pub fn new(now: Instant, time: Time) -> Pace {
        Pace { origin: (now, time), gear: 0, paused: false, showing: Duration::ZERO, skipped: 0 }
    }

    pub fn restart(&mut self, now: Instant, time: Time) {
        self.origin = (now, time);
    }

    pub fn speed(&self) -> f64 {
        4f64.powi(self.gear)
    }

    pub fn is_real_time(&self) -> bool {
        self.gear == 0 && !self.paused
    }

    pub fn cycle_slow(&mut self) {
        (self.gear, self.paused) = ((self.gear.min(0) - 1) % 3, false);
    }

    pub fn cycle_fast(&mut self) {
        (self.gear, self.paused) = ((self.gear.max(0) + 1) % 3, false);
    }

    /// How long from `now` until the machine should be at `target`.
    pub fn wait_for(&mut self, now: Instant, target: Time) -> Duration {
        if self.paused {
            return Duration::MAX;
        }
        let due = self.due(target);
        if now.saturating_duration_since(due) > MOST_LATENESS {
            self.restart(now, target);
        }
        due.saturating_duration_since(now)
    }

    /// Whether the machine, which is at `time`, had better run on without being shown.
    pub fn skips_picture(&mut self, now: Instant, time: Time) -> bool {
        let is_late = self.showing > SKIPPING_LATENESS / 2
            && self.is_real_time()
            && now.saturating_duration_since(self.due(time)) > SKIPPING_LATENESS;
        self.skipped = if is_late && self.skipped < MOST_SKIPPED { self.skipped + 1 } else { 0 };
        self.skipped > 0
    }

    fn due(&self, time: Time) -> Instant {
        self.origin.0 + Duration::from_secs_f64((time - self.origin.1).as_secs_f64() / self.speed())
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.gear {
            _ if self.paused => write!(f, "paused"),
            0 => write!(f, "normal speed"),
            ..0 => write!(f, "slow motion 1/{}", self.speed().recip()),
            _ => write!(f, "fast forward x{}", self.speed()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    #[test]
    fn a_late_wake_up_is_made_up_and_a_stall_is_not() {
        let start = Instant::now();
        let mut pace = Pace::new(start, Time::ZERO);
        assert_eq!(pace.wait_for(start + ms(19), Time::from_millis(28)), ms(9));
        assert_eq!(pace.wait_for(start + ms(60), Time::from_millis(42)), ms(0));
        assert_eq!(pace.wait_for(start + ms(61), Time::from_millis(70)), ms(9));
        assert_eq!(pace.wait_for(start + ms(5000), Time::from_millis(84)), ms(0));
        assert_eq!(pace.wait_for(start + ms(5000), Time::from_millis(98)), ms(14));
    }

    #[test]
    fn a_display_that_takes_25_ms_a_picture_does_not_slow_the_guest() {
        let start = Instant::now();
        let (mut pace, mut now, mut shown) = (Pace::new(start, Time::ZERO), start, 0);
        for time in (1..=100).map(|frame| Time::from_millis(14 * frame)) {
            now += pace.wait_for(now, time);
            if !pace.skips_picture(now, time) {
                (now, shown, pace.showing) = (now + ms(25), shown + 1, ms(25));
            }
        }
        assert!(now - start < ms(1400 + 50) && shown >= 1400 / 28, "{:?} {shown}", now - start);

        // Nothing is gained where it is the machine that is slow.
        pace.showing = ms(2);
        assert!(!pace.skips_picture(now + ms(40), Time::from_millis(1400)));
    }

    #[test]
    fn each_speed_key_goes_round_back_to_normal() {
        let mut pace = Pace::new(Instant::now(), Time::ZERO);
        let mut after = |key: fn(&mut Pace)| {
            key(&mut pace);
            pace.speed()
        };
        assert_eq!([Pace::cycle_slow as fn(&mut Pace); 3].map(&mut after), [0.25, 0.0625, 1.0]);
        assert_eq!([Pace::cycle_fast as fn(&mut Pace); 3].map(&mut after), [4.0, 16.0, 1.0]);
    }
}
