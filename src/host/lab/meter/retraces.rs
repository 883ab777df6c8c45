//! Retraces that go by while the guest is still at work.

use std::ops::Range;

use super::MOST_LISTED;
use super::cpu::Clocks;
use crate::Time;
use crate::lab::Late;

/// What a stretch of work turned out to be.
#[derive(Clone, Copy)]
pub enum Work {
    SetUp,
    OnTime,
    Late,
}

/// Watches each stretch of work from one rest to the next.
#[derive(Default)]
pub struct Retraces {
    /// When the stretch began, unless the guest is still setting up.
    since: Option<Time>,
    /// When the present wait began, and the stopwatches then.
    wait: Option<(Time, Clocks)>,
    has_rested: bool,
    pub missed: u64,
    pub list: Vec<Late>,
    pub longest: Option<Late>,
    /// What has just ended. It is for the taking.
    pub ended: Option<Work>,
}

impl Retraces {
    pub fn wait(&mut self, now: Time, waiting: bool, clocks: Clocks, period: Time) {
        if waiting {
            self.wait = Some((now, clocks));
        } else if let Some((then, before)) = self.wait.take()
            && clocks.has_rested_since(before)
        {
            self.rest(then..now, period);
        }
    }

    /// Polling for the retrace is a rest even if it was too short or too busy to be found to be a wait.
    pub fn catch(&mut self, polling: Range<Time>, period: Time) {
        match &mut self.wait {
            Some((then, _)) => *then = polling.start.min(*then),
            None => self.rest(polling, period),
        }
    }

    fn rest(&mut self, time: Range<Time>, period: Time) {
        let Some(since) = self.since else { return };
        self.end_stretch(since, time.start.max(since), period);
        (self.since, self.has_rested) = (Some(time.end), true);
    }

    /// For a guest that never rests, each of its frames is a stretch.
    pub fn begin_frame(&mut self, now: Time, period: Time) {
        let is_over = !std::mem::take(&mut self.has_rested) && self.wait.is_none();
        if is_over || self.since.is_none() {
            match self.since.replace(now) {
                Some(since) => self.end_stretch(since, now, period),
                None => self.ended = Some(Work::SetUp),
            }
        }
    }

    pub fn begin_set_up(&mut self) {
        self.since = None;
    }

    fn end_stretch(&mut self, start: Time, end: Time, period: Time) {
        let missed = (end - start) / period;
        if missed == 0 {
            self.ended = Some(Work::OnTime);
            return;
        }
        (self.missed, self.ended) = (self.missed + missed, Some(Work::Late));
        let late = Late { start_seconds: start.as_secs_f64(), end_seconds: end.as_secs_f64(), missed };
        if self.list.len() < MOST_LISTED {
            self.list.push(late);
        }
        if self.longest.is_none_or(|longest| late.millis() > longest.millis()) {
            self.longest = Some(late);
        }
    }
}
