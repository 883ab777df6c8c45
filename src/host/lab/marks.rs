//! Where the beam was at each write and interrupt of the last sweep.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use super::{irq_name, irq_of};
use crate::{Beam, Event, EventKind, Key, Target};

/// Writes to one target that are closer than this many dots share a mark.
const GRAIN: u32 = 2;

/// What a mark stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Key(Key),
    Irq(u8),
    VideoMemory,
    Register(Target),
}

impl Subject {
    fn of(event: &Event) -> Option<Subject> {
        Some(match event.kind {
            EventKind::KeyDown(key) => Subject::Key(key),
            EventKind::Interrupt(vector) => Subject::Irq(irq_of(vector)),
            EventKind::VideoWrite { .. } => Subject::VideoMemory,
            EventKind::PortWrite { target, .. } => Subject::Register(target),
            _ => return None,
        })
    }

    pub fn color(self) -> u32 {
        match self {
            Subject::Key(_) => 0xFF_FFFF,
            Subject::Irq(_) => 0xFF_5050,
            Subject::VideoMemory => 0x40_E070,
            Subject::Register(Target::Color(_)) => 0xFF_E040,
            Subject::Register(Target::Fm(_) | Target::Mixer(_)) => 0xFF_70FF,
            Subject::Register(Target::Port(_)) => 0xFF_A050,
            Subject::Register(_) => 0x50_D0FF,
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Subject::Key(key) => write!(f, "key {key}"),
            Subject::Irq(irq) => f.write_str(&irq_name(*irq)),
            Subject::VideoMemory => f.write_str("bytes of video memory"),
            Subject::Register(target) => target.fmt(f),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Mark {
    pub beam: Beam,
    pub subject: Subject,
    /// How many bytes or interrupts.
    pub count: u64,
}

/// A line of the legend: everything about one subject, or about a run of the DAC's or the FM chip's registers.
pub struct Entry {
    pub first: Mark,
    last: Mark,
    count: u64,
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, last) = (self.first.beam, self.last.beam);
        write!(
            f,
            "{:>6} {:>4}:{:<4}{:>4}:{:<4}{}",
            self.count, first.line, first.dot, last.line, last.dot, self.first.subject
        )?;
        match self.last.subject {
            subject if subject == self.first.subject => Ok(()),
            Subject::Register(Target::Color(index)) => write!(f, " to {index}"),
            _ => f.write_str(" and others"),
        }
    }
}

#[derive(Default)]
pub struct Marks(VecDeque<Mark>);

impl Marks {
    pub fn add(&mut self, event: &Event) {
        let Some(subject) = Subject::of(event) else { return };
        let (beam, place) = (event.beam, |beam: Beam| (beam.frame, beam.line, beam.dot / GRAIN));
        while self.0.pop_front_if(|mark| !is_in_sweep_before(mark.beam, beam)).is_some() {}
        let count = if let EventKind::VideoWrite { length, .. } = event.kind { length.into() } else { 1 };
        match self.0.back_mut() {
            Some(last) if last.subject == subject && place(last.beam) == place(beam) => last.count += count,
            _ => self.0.push_back(Mark { beam, subject, count }),
        }
    }

    /// Whether there has never been one.
    pub fn is_new(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that the beam, which is now at `beam`, has not yet passed over again. Oldest first.
    pub fn before(&self, beam: Beam) -> impl Iterator<Item = &Mark> {
        self.0.iter().filter(move |mark| is_in_sweep_before(mark.beam, beam))
    }

    pub fn legend(&self, beam: Beam) -> Vec<Entry> {
        let mut entries = BTreeMap::new();
        for &mark in self.before(beam) {
            let family = match mark.subject {
                Subject::Register(Target::Color(_)) => Subject::Register(Target::Color(0)),
                Subject::Register(Target::Fm(_)) => Subject::Register(Target::Fm(0)),
                other => other,
            };
            let entry = entries.entry(family).or_insert(Entry { first: mark, last: mark, count: 0 });
            (entry.last, entry.count) = (mark, entry.count + mark.count);
        }
        entries.into_values().collect()
    }
}

fn is_in_sweep_before(then: Beam, now: Beam) -> bool {
    (then.frame + 1, then.line, then.dot) >= (now.frame, now.line, now.dot)
}
