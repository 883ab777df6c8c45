//! Compiling hot code for the host, with Cranelift.
//!
//! Compiled code does only what the quick interpreter would have done, from the same meanings, and hands
//! back whenever that would give up. So when, and whether, anything is compiled is a matter of speed alone.
//!
//! This file decides what to compile and keeps the results. `scout` takes `notes` on the code, `outline`
//! picks a region from them, and `region` writes it with the `emitter`.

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

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use emitter::{Emitter, Step};
use frame::{Frame, Needs, Stack, Why, slot};
use native::{Host, Native};
use notes::{Notes, Spot};
use outline::{MOST_INSTRUCTIONS, Outline};
use region::Head;

use super::cache::Cache;
use super::compiling::{Compiling, Worker};
use super::instruction::Instruction;
use super::meaning::Meaning;
use super::state::State;
use crate::hardware::bus::Direct;
use crate::hardware::high_memory::EXTENDED;
use crate::hardware::profile::Costs;

/// Arrivals by the interpreter at one address that make it hot.
const HOT: i32 = 6000;
/// An address that was no use has this many more to go.
const COOLED: i32 = -50 * HOT;
/// In the table of heat, this and above are the numbers of entries.
const FIRST_ENTRY: i32 = 1 << 30;

/// Compiling is paid for with arrivals, so it can never take much longer than interpreting has. These are
/// the debt at the start, which spares a short run, and the price of a region and of each instruction in it.
const FIRST_DEBT: i64 = 100_000;
const REGION_PRICE: i64 = 10_000;
const INSTRUCTION_PRICE: i64 = 1500;

const SCOUTED_STEPS: usize = 3000;
/// Going in and out takes about as long as interpreting this many instructions.
const WORTHWHILE_RUN: u64 = 8;
/// An entry is closed when its short runs outnumber its worthwhile ones by so many.
const PATIENCE: i32 = 5000;
/// Beyond either, everything is forgotten. The regions then take about 16 MB.
const MOST_ENTRIES: usize = 512;
const MOST_NOTES: usize = 50_000;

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
    credit: i64,
    notes: Notes,
    entries: Vec<Entry>,
    /// The exits for whose sake a region has been compiled again.
    mended: BTreeSet<Spot>,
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
            credit: -FIRST_DEBT,
            notes: Notes::default(),
            entries: Vec::new(),
            mended: BTreeSet::new(),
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
        (*heat, self.credit) = (*heat + 1, self.credit + 1);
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
            native.run(frame, direct.cells, &mut direct.card.planes);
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

    /// CS:IP is hot. If a region keeps leaving there, it is first compiled again with what has been learnt since.
    #[cold]
    fn consider(&mut self, scene: &mut Scene, left: Option<(Rc<Region>, Why)>) {
        let head @ (spot, _) = (Spot::from(scene.state.code()), Stack::of(scene.state));
        let is_eager = self.compiling == Compiling::AtOnce;
        self.heat[spot.linear as usize] = if is_eager { -HOT } else { 0 };
        if self.pending.is_some() || self.credit < 0 && !is_eager {
            return;
        }
        if self.entries.len() > MOST_ENTRIES || self.notes.len() > MOST_NOTES {
            return *self = Compiler { credit: 0, ..self.clone() };
        }
        self.credit -= REGION_PRICE;
        scout::explore(
            &mut self.notes,
            scene.cache,
            scene.state.clone(),
            scene.direct,
            scene.reaches_video,
            SCOUTED_STEPS,
        );
        let is_compilable = self.notes.get(spot).is_some_and(|note| note.is_compilable());
        let is_started = match left {
            _ if !is_compilable => false,
            Some((region, _)) if region.plan.spots.len() < MOST_INSTRUCTIONS && self.mended.insert(spot) => {
                self.compile(region.plan.entries.clone())
            }
            Some((_, Why::Surprise)) => false,
            _ => self.compile(vec![head]),
        };
        if !is_started {
            self.heat[spot.linear as usize] = COOLED;
        }
    }

    /// Returns false if there is too little there to be worth it.
    fn compile(&mut self, mut entries: Vec<Head>) -> bool {
        let spots: Vec<Spot> = entries.iter().map(|head| head.0).collect();
        // A region takes over the older ones that it reaches, or else leads into them.
        let mut outline = Outline::from(&spots, &self.notes, |_| false);
        if outline.is_cut {
            outline = Outline::from(&spots, &self.notes, |spot| self.entry_at(spot.linear).is_some());
        }
        let older = self.entries.iter().map(|entry| entry.head);
        entries.extend(older.filter(|(spot, _)| outline.spots.contains(spot) && !spots.contains(spot)));
        entries.retain(|(spot, _)| outline.spots.contains(spot));
        outline.heads.extend(entries.iter().map(|head| head.0));
        let notes = || outline.spots.iter().filter_map(|&spot| self.notes.get(spot));
        let loops = notes().any(|note| note.targets.iter().any(|target| outline.spots.contains(target)));
        let is_worthwhile =
            loops || outline.spots.len() as u64 >= WORTHWHILE_RUN || self.compiling == Compiling::AtOnce;
        self.host = self.host.take().or_else(Host::find);
        let Some(host) = self.host.clone().filter(|_| is_worthwhile && !entries.is_empty()) else {
            return false;
        };

        let mean_cost = notes().map(|note| u64::from(note.op.cost)).sum::<u64>() / outline.spots.len() as u64;
        let (function, needs) = region::write(&host, &self.costs, &self.notes, &outline, &entries);
        self.credit -= INSTRUCTION_PRICE * outline.spots.len() as i64;
        let plan = Plan {
            entries,
            spots: outline.spots,
            needs,
            worthwhile_run: (WORTHWHILE_RUN * mean_cost).max(1) as i64,
        };
        let (sender, receiver) = mpsc::channel();
        let job: Box<dyn FnOnce() + Send> =
            Box::new(move || _ = sender.send(Native::assemble(&host, function)));
        match &self.worker {
            Some(worker) => worker(job),
            None => job(),
        }
        self.pending = Some((plan, receiver));
        self.collect();
        true
    }

    /// Opens the entries of the region that was being assembled, if it is ready.
    fn collect(&mut self) {
        let Some((plan, receiver)) = self.pending.take() else { return };
        let region = match receiver.try_recv() {
            Ok(Some(native)) => Rc::new(Region { plan, native }),
            Err(TryRecvError::Empty) => return self.pending = Some((plan, receiver)),
            _ => return plan.entries.iter().for_each(|(spot, _)| self.cool(*spot)),
        };
        for (door, &head) in (0..).zip(&region.plan.entries) {
            self.cool(head.0);
            self.heat[head.0.linear as usize] = FIRST_ENTRY + self.entries.len() as i32;
            self.entries.push(Entry { head, region: region.clone(), door, patience: PATIENCE });
        }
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
        self.mended.retain(|spot| !changed.contains(&spot.linear));
        for number in (0..self.entries.len()).rev() {
            if is_outdated(&self.entries[number].region.plan) {
                self.close(number, 0);
            }
        }
    }
}
