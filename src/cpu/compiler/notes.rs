//! What has been learnt about each instruction that may be compiled, and what becomes of that when code changes.

use std::collections::BTreeMap;
use std::ops::Range;

use super::frame::Habits;
use crate::bios::regs::FarPointer;
use crate::cpu::cache::{LONGEST_PATCH, overlap};
use crate::cpu::decode::{Fields, LONGEST_INSTRUCTION};
use crate::cpu::instruction::Constant;
use crate::cpu::interpreter::quick::Op;

/// A jump that has gone to more places leaves its region for the others.
const MOST_TARGETS: usize = 6;
/// An instruction that has been made into another more often than this is left to the interpreter.
const MOST_REWRITES: u8 = 3;

/// An address in the order of memory. The same bytes mean something else through another segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub linear: u32,
    pub segment: u16,
}

impl From<FarPointer> for Spot {
    fn from(at: FarPointer) -> Spot {
        Spot { linear: at.linear(), segment: at.segment }
    }
}

impl Spot {
    pub fn offset(self) -> u16 {
        (self.linear - 16 * u32::from(self.segment)) as u16
    }
}

/// What an access has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Ram,
    /// ROM and the EMS frame, for reading.
    Upper,
    /// Video memory, as in mode 13h.
    Chained,
    /// Video memory, some planes at a time.
    Planar,
    /// Anything that needs the bus.
    Slow,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ways(u8);

impl Ways {
    pub fn add(&mut self, way: Way) {
        self.0 |= 1 << way as u8;
    }

    /// Those that can be compiled. An access that has not been seen is taken to be to RAM.
    pub fn quick(self) -> Vec<Way> {
        let seen = if self.0 == 0 { 1 } else { self.0 };
        [Way::Ram, Way::Upper, Way::Chained, Way::Planar]
            .into_iter()
            .filter(|&way| seen >> way as u8 & 1 != 0)
            .collect()
    }

    fn is_only_slow(self) -> bool {
        self.0 == 1 << Way::Slow as u8
    }
}

/// One run of an instruction.
pub struct Sighting {
    pub habits: Habits,
    pub reads: Ways,
    pub writes: Ways,
    pub goes_on: bool,
    pub target: Option<Spot>,
    pub rounding: u8,
}

pub struct Note {
    pub op: Op,
    pub fields: Fields,
    /// When anything was last learnt of it, by [`Notes::lessons`].
    pub learnt: u64,
    pub habits: Habits,
    pub reads: Ways,
    pub writes: Ways,
    /// Whether it has gone on to the next instruction, and where it has jumped to.
    pub goes_on: bool,
    pub targets: Vec<Spot>,
    /// The x87's, after it.
    pub rounding: u8,
    /// The constants that the program patches. Compiled code reads them from the instruction's own bytes.
    pub patched: Vec<Constant>,
    /// The program keeps patching some other part of it.
    is_unstable: bool,
}

impl Note {
    pub fn is_compilable(&self) -> bool {
        self.op.code.emit.is_some()
            && !(self.is_unstable || self.reads.is_only_slow() || self.writes.is_only_slow())
    }

    pub fn next(&self) -> Spot {
        self.op.after().at.into()
    }

    fn length(&self) -> u16 {
        self.op.operands.next.wrapping_sub(self.op.at.offset)
    }
}

/// Every instruction of every region has a note, and RAM tells of any change to a noted instruction's bytes.
#[derive(Default)]
pub struct Notes {
    notes: BTreeMap<Spot, Note>,
    /// How often each instruction has been patched other than in a constant.
    rewrites: BTreeMap<Spot, u8>,
    /// Counts what has been learnt.
    pub lessons: u64,
}

impl Notes {
    pub fn len(&self) -> usize {
        self.notes.len() + self.rewrites.len()
    }

    pub fn get(&self, spot: Spot) -> Option<&Note> {
        self.notes.get(&spot)
    }

    pub fn add(&mut self, op: &Op, fields: Fields, seen: Sighting) {
        let note = self.notes.entry(op.at.into()).or_insert_with(|| Note {
            op: *op,
            fields,
            learnt: 0,
            habits: seen.habits,
            reads: Ways::default(),
            writes: Ways::default(),
            goes_on: false,
            targets: Vec::new(),
            rounding: seen.rounding,
            patched: Vec::new(),
            is_unstable: self.rewrites.get(&op.at.into()).is_some_and(|&count| count > MOST_REWRITES),
        });
        let gist = |note: &Note| (note.reads, note.writes, note.goes_on, note.targets.len());
        let before = gist(note);
        note.habits = note.habits.shared_with(seen.habits);
        (note.reads.0, note.writes.0) = (note.reads.0 | seen.reads.0, note.writes.0 | seen.writes.0);
        note.goes_on |= seen.goes_on;
        note.targets
            .extend(seen.target.filter(|target| before.3 < MOST_TARGETS && !note.targets.contains(target)));
        if gist(note) != before {
            self.lessons += 1;
            note.learnt = self.lessons;
        }
    }

    /// Notes that an instruction has been come to with other habits than it had.
    pub fn add_habits(&mut self, spot: Spot, habits: Habits) {
        self.notes.entry(spot).and_modify(|note| note.habits = note.habits.shared_with(habits));
    }

    /// Takes a change to some bytes of code, and returns the instructions that are no longer as they were compiled.
    pub fn revise(&mut self, changed: &Range<u32>) -> Vec<Spot> {
        let [first, end] = [changed.start.saturating_sub(LONGEST_INSTRUCTION as u32), changed.end]
            .map(|linear| Spot { linear, segment: 0 });
        let touched = self
            .notes
            .range(first..end)
            .map(|(&spot, note)| (spot, overlap(changed, spot.linear, note.length())));
        let touched: Vec<_> = touched.filter(|(_, own)| !own.is_empty()).collect();
        let is_patch = changed.len() <= LONGEST_PATCH;
        touched
            .into_iter()
            .filter(|(spot, own)| self.outdate(*spot, own, is_patch))
            .map(|(spot, _)| spot)
            .collect()
    }

    /// Takes a change to some of an instruction's own bytes. Returns false if compiled code allows for it.
    fn outdate(&mut self, spot: Spot, own: &Range<usize>, is_patch: bool) -> bool {
        let Some(note) = self.notes.get_mut(&spot) else { return false };
        match note.fields.holding(own) {
            Some(constant) if note.patched.contains(&constant) => return false,
            Some(constant) if is_patch => note.patched.push(constant),
            _ => {
                self.notes.remove(&spot);
                let rewrites = self.rewrites.entry(spot).or_default();
                *rewrites = if is_patch { rewrites.saturating_add(1) } else { 0 };
            }
        }
        true
    }
}
