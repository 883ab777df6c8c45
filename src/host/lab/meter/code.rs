//! Which of a DOS program's loops and routines the CPU's work goes on, from samples of where it is.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::loops;
use crate::Time;
use crate::cpu;
use crate::guest::FarPointer;
use crate::lab::{HotSpot, Stretch};

const MOST_LISTED: usize = 20;
/// Far more instructions than a real program keeps warm. Time at further ones counts only in the whole.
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
    /// The latest sample, and the work that had been done when it was last charged.
    present: Option<Key>,
    charged: Time,
    /// What has been charged since the guest last rested.
    recent: BTreeMap<Key, Time>,
}

impl Profiler {
    /// `work` is all the time so far that was not waiting.
    pub fn sample(&mut self, at: FarPointer, bytes: &[u8], work: Time) {
        self.charge(work);
        let key = (at.segment, at.offset, bytes.first_chunk().copied().unwrap_or_default());
        if self.sites.len() < MOST_SITES {
            self.sites.entry(key).or_insert_with(|| {
                let (first, last) = loops::enclosing(bytes, at.offset);
                let text = bytes
                    .first_chunk()
                    .map(|bytes| cpu::decode::disassemble(bytes, at.offset).0)
                    .unwrap_or_default();
                Site {
                    code: Stretch { segment: at.segment, first, last },
                    text,
                    time: Time::ZERO,
                    late_time: Time::ZERO,
                }
            });
        }
        self.present = self.sites.contains_key(&key).then_some(key);
    }

    fn charge(&mut self, work: Time) {
        let time = work - std::mem::replace(&mut self.charged, work);
        if let Some((key, site)) = self.present.and_then(|key| Some((key, self.sites.get_mut(&key)?))) {
            site.time += time;
            *self.recent.entry(key).or_default() += time;
        }
    }

    /// A stretch of work is over.
    pub fn rest(&mut self, work: Time, was_late: bool) {
        self.charge(work);
        for (key, time) in std::mem::take(&mut self.recent).into_iter().filter(|_| was_late) {
            self.sites.entry(key).and_modify(|site| site.late_time += time);
        }
    }

    /// Where the CPU was last seen.
    pub fn present(&self) -> Option<Stretch> {
        Some(self.sites.get(&self.present?)?.code)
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
