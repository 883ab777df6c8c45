//! Which of a DOS program's loops and routines the CPU's work goes on, from samples of where it is.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::loops;
use crate::Time;
use crate::cpu;
use crate::guest::FarPointer;
use crate::lab::{HotSpot, Stretch};

const MOST_LISTED: usize = 20;
/// Far more instructions than a real program keeps warm. Samples of further ones are dropped.
const MOST_SITES: usize = 100_000;

/// CS, IP and the first two bytes there, since programs and overlays are loaded over one another.
type Key = (u16, u16, [u8; 2]);

/// An instruction that has been sampled.
struct Site {
    code: Stretch,
    text: String,
    time: Time,
    late_time: Time,
}

#[derive(Default)]
pub struct Profiler {
    sites: BTreeMap<Key, Site>,
    /// What has been charged since the guest last rested.
    recent: BTreeMap<Key, Time>,
}

impl Profiler {
    pub fn sample(&mut self, at: FarPointer, bytes: &[u8], time: Time) {
        let Some(first_bytes) = bytes.first_chunk() else { return };
        let key = (at.segment, at.offset, [bytes[0], bytes[1]]);
        if self.sites.len() == MOST_SITES && !self.sites.contains_key(&key) {
            return;
        }
        let new = || {
            let ((first, last), (text, _)) =
                (loops::enclosing(bytes, at.offset), cpu::decode::disassemble(first_bytes, at.offset));
            Site {
                code: Stretch { segment: at.segment, first, last },
                text,
                time: Time::ZERO,
                late_time: Time::ZERO,
            }
        };
        self.sites.entry(key).or_insert_with(new).time += time;
        *self.recent.entry(key).or_default() += time;
    }

    /// A stretch of work is over.
    pub fn rest(&mut self, was_late: bool) {
        for (key, time) in std::mem::take(&mut self.recent).into_iter().filter(|_| was_late) {
            self.sites.entry(key).and_modify(|site| site.late_time += time);
        }
    }

    /// For all the work, and for the late stretches alone.
    pub fn figures(&self) -> [Vec<HotSpot>; 2] {
        [self.hottest(|site| site.time), self.hottest(|site| site.late_time)]
    }

    fn hottest(&self, time_of: fn(&Site) -> Time) -> Vec<HotSpot> {
        let total =
            |sites: &[(u16, &Site)]| sites.iter().map(|(_, site)| time_of(site).as_picos()).sum::<u64>();
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (&(segment, offset, _), site) in self.sites.iter().filter(|(_, site)| time_of(site) > Time::ZERO)
        {
            groups.entry((segment, site.code.last)).or_default().push((offset, site));
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_cached_key(|sites| Reverse(total(sites)));
        let whole: u64 = groups.iter().map(|sites| total(sites)).sum();
        let spot = |sites: &Vec<(u16, &Site)>| {
            let &(offset, site) = sites.iter().max_by_key(|(_, site)| time_of(site))?;
            let first = sites.iter().map(|(_, site)| site.code.first).min()?;
            let (share, instruction) = (total(sites) as f64 / whole as f64, site.text.clone());
            Some(HotSpot { code: Stretch { first, ..site.code }, share, offset, instruction })
        };
        groups.iter().take(MOST_LISTED).filter_map(spot).collect()
    }
}
