//! Whether the sound card's samples came on time.

use std::ops::Range;

use super::tally::Tally;
use crate::lab::Sound;
use crate::{Signal, SignalKind, Time};

/// Rates are whole hertz, so a sample can seem this late.
const SLACK: Time = Time::from_micros(1);
/// After this long, the sound is taken to have ended and another to begin.
const LONGEST_GAP: Time = Time::from_millis(100);

/// The samples that DMA has brought with no break.
#[derive(Default)]
pub struct Stream {
    /// From the first to when the next is due.
    pub run: Option<Range<Time>>,
    samples: u64,
}

impl Stream {
    /// Returns the run before, if this signal starts another.
    pub fn hear(&mut self, signal: &Signal) -> Option<Range<Time>> {
        let SignalKind::Dac { rate: Some(rate @ 1..), .. } = signal.kind else { return None };
        let due = signal.time + Time::from_picos(Time::from_secs(1).as_picos() / u64::from(rate));
        let ended = self.run.take_if(|run| signal.time > run.end + SLACK);
        self.run.get_or_insert(signal.time..due).end = due;
        self.samples += 1;
        ended
    }
}

#[derive(Default)]
pub struct Card {
    stream: Stream,
    gaps: Tally,
    pub latency: Tally,
}

impl Card {
    pub fn hear(&mut self, signals: &[Signal]) {
        for signal in signals {
            if let Some(run) = self.stream.hear(signal).filter(|run| signal.time - run.end < LONGEST_GAP) {
                self.gaps.add(signal.time - run.end);
            }
        }
    }

    pub fn figures(&self) -> Sound {
        Sound { samples: self.stream.samples, gaps: self.gaps.spread(), latency: self.latency.spread() }
    }
}
