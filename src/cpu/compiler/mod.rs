//! Compiling hot code for the host, with Cranelift.
//!
//! Compiled code does only what the quick interpreter would have done, from the same meanings, and hands
//! back whenever that would give up. So when, and whether, anything is compiled is a matter of speed alone.
//!
//! This file finds hot spots and runs compiled code. At a hot spot the `scout` takes `notes`, `outline` picks a
//! region from them, `choice` says whether it is worth it, and `region` writes it with the `emitter`.

#[cfg(test)]
pub mod alone;
mod choice;
mod emitter;
mod frame;
mod memory;
mod native;
mod notes;
mod outline;
mod region;
mod scout;
mod word;
mod x87;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;
use std::sync::mpsc::Receiver;

use emitter::{Emitter, Step};
use frame::{Frame, Habits, Needs, Stack, Why, slot};
use native::{Host, Native};
use notes::{Notes, Spot};
use region::Head;

use super::cache::Cache;
use super::compiling::{Compiling, Worker};
use super::instruction::Instruction;
use super::meaning::Meaning;
use super::state::State;
use crate::hardware::bus::Direct;
use crate::hardware::high_memory::EXTENDED;
use crate::hardware::profile::Costs;

/// Arrivals by the interpreter at one address that earn it a look.
const HOT: i32 = 10_000;
/// An address that was no use has this many more to go.
const COOLED: i32 = -100 * HOT;
/// In the table of heat, this and above are the numbers of entries.
const FIRST_ENTRY: i32 = 1 << 30;

/// Going into compiled code and out again takes as long as interpreting this many instructions.
const DOOR_PRICE: u64 = 12;

/// An entry is closed when its runs that were not worth the door outnumber what the others earned by so many.
const PATIENCE: i32 = 5000;

/// A meaning, as the compiler runs it.
pub type Emit = for<'a, 'f> fn(&mut Emitter<'a, 'f>, Instruction) -> Step<'a, 'f>;

pub const fn emit<M: Meaning>() -> Option<Emit> {
    Some(|cpu, it| M::act(cpu, it))
}

/// All of a region but its code.
struct Plan {
    entries: Vec<Head>,
    spots: BTreeSet<Spot>,
    needs: Needs,
    habits: Habits,
    /// How much had been learnt when it was written.
    lessons: u64,
    /// In picoseconds.
    worthwhile_run: i64,
}

struct Region {
    plan: Plan,
    native: Native,
}

struct Entry {
    head: Head,
    region: Rc<Region>,
    door: u64,
    patience: i32,
}

/// What the compiler may look at, and what its code may change.
pub struct Scene<'a, 'b> {
    pub state: &'a mut State,
    pub direct: &'a mut Direct<'b>,
    pub cache: &'a Cache,
    /// False while somebody watches each write to video memory.
    pub reaches_video: bool,
}

pub struct Compiler {
    pub compiling: Compiling,
    pub worker: Option<Worker>,
    costs: Costs,
    host: Option<Host>,
    /// For each address in the first megabyte.
    heat: Vec<i32>,
    /// The arrivals at hot spots that have not yet paid for compiling.
    arrivals: BTreeMap<Spot, u64>,
    notes: Notes,
    entries: Vec<Entry>,
    /// The region that the worker has.
    pending: Option<(Plan, Receiver<Option<Native>>)>,
    frame: Frame,
}

/// A copy starts empty: nothing in it can be seen from outside.
impl Clone for Compiler {
    fn clone(&self) -> Compiler {
        Compiler { worker: self.worker.clone(), ..Compiler::new(self.compiling, &self.costs) }
    }
}

impl Compiler {
    pub fn new(compiling: Compiling, costs: &Costs) -> Compiler {
        Compiler {
            compiling,
            worker: None,
            costs: costs.clone(),
            host: None,
            heat: Vec::new(),
            arrivals: BTreeMap::new(),
            notes: Notes::default(),
            entries: Vec::new(),
            pending: None,
            frame: Frame([0; slot::COUNT]),
        }
    }

    pub fn is_available() -> bool {
        Host::find().is_some()
    }

    /// Call it before each stretch of running.
    #[inline]
    pub fn prepare(&mut self) {
        if self.heat.is_empty() && self.compiling != Compiling::Never {
            self.heat = vec![0; EXTENDED as usize];
        }
        if self.pending.is_some() {
            self.collect();
        }
    }

    /// Says that the interpreter has come to CS:IP by a jump, or past a rare instruction. Returns whether
    /// there is a reason to call [`Compiler::run`].
    #[inline(always)]
    pub fn notices(&mut self, state: &State) -> bool {
        let Some(heat) = self.heat.get_mut(state.code().linear() as usize) else { return false };
        if *heat >= FIRST_ENTRY {
            return true;
        }
        *heat += 1;
        *heat >= HOT || self.compiling == Compiling::AtOnce && *heat > 0
    }

    fn entry_at(&self, linear: u32) -> Option<usize> {
        usize::try_from(self.heat.get(linear as usize)?.checked_sub(FIRST_ENTRY)?).ok()
    }

    /// Runs what compiled code there is from CS:IP on, and returns the picoseconds that are left.
    #[inline(never)]
    pub fn run(&mut self, scene: &mut Scene, mut time_left: i64) -> i64 {
        if self.entry_at(scene.state.code().linear()).is_none() {
            self.consider(scene, None);
        }
        while let Some(number) = self.entry_at(scene.state.code().linear()) {
            let Entry { head: (spot, _), region, .. } = &self.entries[number];
            if !region.plan.habits.hold_in(scene.state) {
                // It will soon be hot again, and is then compiled for any value.
                self.notes.add_habits(*spot, Habits::of(scene.state));
                self.close(number, 0);
                break;
            }
            let why;
            (why, time_left) = self.enter(number, scene, time_left);
            let is_chained = why == Why::Onward && self.entry_at(scene.state.code().linear()).is_some();
            if matches!(why, Why::Onward | Why::Surprise)
                && self.entry_at(scene.state.code().linear()).is_none()
                && self.notices(scene.state)
            {
                self.consider(scene, Some((self.entries[number].region.clone(), why)));
            } else if self.entries[number].patience < 0 {
                self.close(number, COOLED);
            }
            if !is_chained || time_left <= 0 {
                break;
            }
        }
        time_left
    }

    #[inline]
    fn enter(&mut self, number: usize, scene: &mut Scene, time_left: i64) -> (Why, i64) {
        let (entry, frame, Scene { state, direct, .. }) = (&mut self.entries[number], &mut self.frame, scene);
        let Region { plan, native } = &*entry.region;
        let fits =
            entry.head.0 == state.code().into() && (!plan.needs.x87 || entry.head.1 == Stack::of(state));
        let (why, after) = if fits && frame.fill(state, direct, plan.needs) {
            (frame.0[slot::DOOR], frame.0[slot::TIME_LEFT]) = (entry.door, time_left as u64);
            native.run(frame, direct);
            (frame.empty(state, direct, plan.needs), frame.0[slot::TIME_LEFT] as i64)
        } else {
            (Why::Rare, time_left)
        };
        if why != Why::Time && self.compiling != Compiling::AtOnce {
            let worth = ((time_left - after) / plan.worthwhile_run).min(PATIENCE.into()) as i32;
            entry.patience = PATIENCE.min(entry.patience + worth - i32::from(worth == 0));
        }
        (why, after)
    }

    fn cool(&mut self, spot: Spot) {
        match self.entry_at(spot.linear) {
            Some(number) => self.close(number, COOLED),
            None => self.heat[spot.linear as usize] = COOLED,
        }
    }

    /// A region goes with its last entry.
    fn close(&mut self, number: usize, heat: i32) {
        let closed = self.entries.swap_remove(number);
        self.heat[closed.head.0.linear as usize] = heat;
        if let Some(moved) = self.entries.get(number) {
            self.heat[moved.head.0.linear as usize] = FIRST_ENTRY + number as i32;
        }
    }

    /// Takes a change to some bytes of code.
    pub fn revise(&mut self, changed: &Range<u32>) {
        let outdated = self.notes.revise(changed);
        if outdated.is_empty() {
            return;
        }
        let is_outdated = |plan: &Plan| outdated.iter().any(|spot| plan.spots.contains(spot));
        self.pending.take_if(|(plan, _)| is_outdated(plan));
        for number in (0..self.entries.len()).rev() {
            if is_outdated(&self.entries[number].region.plan) {
                self.close(number, 0);
            }
        }
    }
}
