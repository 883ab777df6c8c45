//! Retraces that go by while the guest is still at work.

use super::cpu::Clocks;
use super::updates::REST;
use crate::Time;

/// Watches each stretch of work from one rest to the next.
#[derive(Default)]
pub struct Retraces {
    /// When the stretch began, unless the guest is still setting up.
    since: Option<Time>,
    /// When the present wait began, and the waiting before it.
    wait: Option<(Time, Time)>,
    has_rested: bool,
    pub missed: u64,
}

impl Retraces {
    pub fn wait(&mut self, now: Time, waiting: bool, clocks: Clocks, period: Time) {
        if waiting {
            self.wait = Some((now, clocks.waiting));
        } else if let Some((then, before)) = self.wait.take()
            && clocks.waiting - before >= REST
            && let Some(since) = &mut self.since
        {
            self.missed += (then - std::mem::replace(since, now)) / period;
            self.has_rested = true;
        }
    }

    /// For a guest that never rests, each of its frames is a stretch.
    pub fn begin_frame(&mut self, now: Time, period: Time) {
        let since = self.since.get_or_insert(now);
        if !std::mem::take(&mut self.has_rested) && self.wait.is_none() {
            self.missed += (now - std::mem::replace(since, now)) / period;
        }
    }

    pub fn begin_set_up(&mut self) {
        self.since = None;
    }
}
