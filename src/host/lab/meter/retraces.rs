//! Retraces that go by while the guest is still at work.

use super::cpu::Clocks;
use super::updates::REST;
use crate::Time;
use crate::lab::Late;

const MOST_LISTED: usize = 10_000;

/// Watches each stretch of work from one rest to the next.
#[derive(Default)]
pub struct Retraces {
    /// When the stretch began, unless the guest is still setting up.
    since: Option<Time>,
    /// When the present wait began, and the waiting before it.
    wait: Option<(Time, Time)>,
    has_rested: bool,
    pub missed: u64,
    pub list: Vec<Late>,
    pub longest: Option<Late>,
    /// A stretch or the setting up has just ended, late or not. It is for the taking.
    pub ended: Option<bool>,
}

impl Retraces {
    pub fn wait(&mut self, now: Time, waiting: bool, clocks: Clocks, period: Time) {
        if waiting {
            self.wait = Some((now, clocks.waiting));
        } else if let Some((then, before)) = self.wait.take()
            && clocks.waiting - before >= REST
            && let Some(since) = self.since
        {
            self.end_stretch(since, then, period);
            (self.since, self.has_rested) = (Some(now), true);
        }
    }

    /// For a guest that never rests, each of its frames is a stretch.
    pub fn begin_frame(&mut self, now: Time, period: Time) {
        let is_over = !std::mem::take(&mut self.has_rested) && self.wait.is_none();
        if is_over || self.since.is_none() {
            let since = self.since.replace(now).unwrap_or(now);
            self.end_stretch(since, now, period);
        }
    }

    pub fn begin_set_up(&mut self) {
        self.since = None;
    }

    fn end_stretch(&mut self, start: Time, end: Time, period: Time) {
        let missed = (end - start) / period;
        (self.missed, self.ended) = (self.missed + missed, Some(missed > 0));
        let late = Late { start_seconds: start.as_secs_f64(), end_seconds: end.as_secs_f64(), missed };
        if missed > 0 && self.list.len() < MOST_LISTED {
            self.list.push(late);
        }
        if missed > 0 && self.longest.is_none_or(|longest| late.millis() > longest.millis()) {
            self.longest = Some(late);
        }
    }
}
