//! Noticing that the guest has polled for the retrace and caught it, however short the wait and whatever else its
//! loop does.

use crate::time::Time;

/// A slower loop could miss the whole of a retrace, which is two scan lines.
const LONGEST_TURN: Time = Time::from_micros(64);
/// Edges that are closer than this are the start and the end of one retrace.
const ONE_RETRACE: Time = Time::from_millis(1);

#[derive(Clone, Copy)]
struct Polling {
    began: Time,
    latest: Time,
    in_retrace: bool,
}

#[derive(Clone, Default)]
pub(super) struct Vigil {
    polling: Option<Polling>,
    /// The soonest that another retrace can be caught.
    next: Time,
}

impl Vigil {
    /// Takes a read of the VGA's status. If that has caught a retrace, returns when the polling began.
    pub fn read(&mut self, now: Time, in_retrace: bool) -> Option<Time> {
        let before = self.polling.filter(|before| now <= before.latest + LONGEST_TURN);
        let began = before.map_or(now, |before| before.began);
        self.polling = Some(Polling { began, latest: now, in_retrace });
        before.filter(|before| before.in_retrace != in_retrace && now >= self.next)?;
        self.next = now + ONE_RETRACE;
        Some(began)
    }

    /// This time does not make a turn longer: it went on a handler, or on turns that were skipped.
    pub fn excuse(&mut self, time: Time) {
        self.polling.iter_mut().for_each(|polling| polling.latest += time);
    }

    /// A guest that draws or writes to a port between its reads is at work.
    #[inline]
    pub fn end(&mut self) {
        self.polling = None;
    }
}
