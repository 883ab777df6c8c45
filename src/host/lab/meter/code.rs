//! Which of a DOS program's loops and routines the CPU's work goes on, from samples of where it is.

use std::collections::BTreeMap;

use super::retraces::Work;
use crate::Time;
use crate::cpu;
use crate::guest::FarPointer;
use crate::lab::{HotSpot, Stretch, loops};

const MOST_LISTED: usize = 20;
/// Far more instructions than a real program keeps warm. Samples of further ones are dropped.
const MOST_SITES: usize = 100_000;

/// CS, IP and the first two bytes there, since programs and overlays are loaded over one another.
type Key = (u16, u16, [u8; 2]);

/// An instruction that has been sampled.
struct Site {
    code: Stretch,
    text: String,
    seconds: f64,
    in_stretches: Sums,
}

/// Over stretches of work. One that was on time weighs as much as it is long, so that scraps between two waits do not
/// pass for frames.
#[derive(Default)]
struct Sums {
    late: f64,
    on_time: f64,
}

impl Sums {
    fn add(&mut self, work: Work, amount: f64) {
        *if let Work::Late = work { &mut self.late } else { &mut self.on_time } += amount;
    }
}

#[derive(Default)]
pub struct Profiler {
    sites: BTreeMap<Key, Site>,
    /// The seconds that have been charged since the guest last rested.
    recent: BTreeMap<Key, f64>,
    /// The weights of the stretches so far.
    stretches: Sums,
}

impl Profiler {
    pub fn sample(&mut self, at: FarPointer, bytes: &[u8], time: Time) {
        let Some(first_bytes) = bytes.first_chunk() else { return };
        let key = (at.segment, at.offset, [bytes[0], bytes[1]]);
        if self.sites.len() == MOST_SITES && !self.sites.contains_key(&key) {
            return;
        }
        let new = || Site {
            code: loops::enclosing(bytes, at),
            text: cpu::decode::disassemble(first_bytes, at.offset).0,
            seconds: 0.0,
            in_stretches: Sums::default(),
        };
        self.sites.entry(key).or_insert_with(new).seconds += time.as_secs_f64();
        *self.recent.entry(key).or_default() += time.as_secs_f64();
    }

    /// A stretch of work is over.
    pub fn rest(&mut self, work: Work) {
        let recent = std::mem::take(&mut self.recent);
        let weight = match work {
            Work::SetUp => return,
            Work::OnTime => recent.values().sum(),
            Work::Late => 1.0,
        };
        self.stretches.add(work, weight);
        for (key, seconds) in recent {
            self.sites.entry(key).and_modify(|site| site.in_stretches.add(work, weight * seconds));
        }
    }

    /// For all the work, and for what the late stretches had more of than the others.
    pub fn figures(&self) -> [Vec<HotSpot>; 2] {
        let mean = |sum: f64, weight: f64| if weight > 0.0 { sum / weight } else { 0.0 };
        let extra = |Site { in_stretches: own, .. }: &Site| {
            mean(own.late, self.stretches.late) - mean(own.on_time, self.stretches.on_time)
        };
        [self.hottest(|site| site.seconds), self.hottest(extra)]
    }

    fn hottest(&self, time_of: impl Fn(&Site) -> f64) -> Vec<HotSpot> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (&(segment, offset, _), site) in &self.sites {
            groups.entry((segment, site.code.last)).or_default().push((offset, site));
        }
        let with_total = |sites: Vec<_>| (sites.iter().map(|&(_, site)| time_of(site)).sum::<f64>(), sites);
        let mut groups: Vec<_> =
            groups.into_values().map(with_total).filter(|(total, _)| *total > 0.0).collect();
        groups.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        let whole: f64 = groups.iter().map(|(total, _)| total).sum();
        let spot = |(total, sites): &(f64, Vec<(u16, &Site)>)| {
            let &(offset, site) =
                sites.iter().max_by(|(_, one), (_, other)| time_of(one).total_cmp(&time_of(other)))?;
            let first = sites.iter().map(|(_, site)| site.code.first).min()?;
            let (share, instruction) = (total / whole, site.text.clone());
            Some(HotSpot { code: Stretch { first, ..site.code }, share, offset, instruction })
        };
        groups.iter().take(MOST_LISTED).filter_map(spot).collect()
    }
}
