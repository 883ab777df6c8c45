//! Deciding what is worth compiling, and getting it done.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::mpsc::{self, TryRecvError};

use super::frame::{Stack, Why};
use super::native::{Host, Native};
use super::notes::Spot;
use super::outline::{MOST_INSTRUCTIONS, Outline};
use super::region::{self, Head};
use super::{Compiler, DOOR_PRICE, Entry, FIRST_ENTRY, HOT, PATIENCE, Plan, Region, Scene, scout};
use crate::cpu::Compiling;

const SCOUTED_STEPS: usize = 1000;

// What things cost, in instructions of the interpreter. A region is compiled once interpreting it has cost as
// much as compiling will. So code that stops just then has lost no more than it would have by going on.
const REGION_PRICE: u64 = 150_000;
const INSTRUCTION_PRICE: u64 = 20_000;

/// Beyond either, everything is forgotten. That bounds the code at 512 regions of 800 instructions.
const MOST_ENTRIES: usize = 512;
const MOST_NOTES: usize = 50_000;

impl Compiler {
    /// CS:IP is hot. If a region keeps leaving there, it is first compiled again with what has been learnt since.
    #[cold]
    pub(super) fn consider(&mut self, scene: &mut Scene, left: Option<(Rc<Region>, Why)>) {
        let head @ (spot, _) = (Spot::from(scene.state.code()), Stack::of(scene.state));
        self.heat[spot.linear as usize] = if self.compiling == Compiling::AtOnce { -HOT } else { 0 };
        if self.entries.len() > MOST_ENTRIES || self.notes.len() > MOST_NOTES {
            return self.forget();
        }
        if self.pending.is_some() {
            return;
        }
        let Scene { cache, state, direct, reaches_video } = scene;
        let path =
            scout::explore(&mut self.notes, cache, (*state).clone(), direct, *reaches_video, SCOUTED_STEPS);
        let entries = match &left {
            _ if !self.notes.get(spot).is_some_and(|note| note.is_compilable()) => Vec::new(),
            Some((region, _)) if self.can_improve(&region.plan, spot) => region.plan.entries.clone(),
            Some((_, Why::Surprise)) => Vec::new(),
            _ => vec![head],
        };
        let Some((entries, outline)) = self.survey(entries) else { return self.cool(spot) };

        let is_compiled =
            |spot: &Spot| self.entries.iter().any(|entry| entry.region.plan.spots.contains(spot));
        let new: BTreeSet<&Spot> = outline.spots.iter().filter(|spot| !is_compiled(spot)).collect();
        let turns = path.iter().filter(|&&step| step == spot).count().max(1) as u64;
        let waste = path.iter().filter(|step| new.contains(step)).count() as u64 / turns
            + DOOR_PRICE * u64::from(left.is_some());
        let needed = (REGION_PRICE + INSTRUCTION_PRICE * outline.spots.len() as u64) / waste.max(1);
        let arrivals = self.arrivals.remove(&spot).unwrap_or(HOT as u64);
        if arrivals >= needed || self.compiling == Compiling::AtOnce {
            return self.compile(entries, outline);
        }
        // It is looked at again on the way, because the program may settle into a smaller loop.
        let wait = (needed - arrivals).clamp(HOT as u64, 8 * arrivals);
        self.arrivals.insert(spot, arrivals + wait);
        self.heat[spot.linear as usize] = HOT - wait as i32;
    }

    fn forget(&mut self) {
        *self = Compiler { worker: self.worker.take(), ..Compiler::new(self.compiling, &self.costs) };
        self.prepare();
    }

    /// Whether a region that keeps leaving at a spot would do so less if it were written now.
    fn can_improve(&self, plan: &Plan, exit: Spot) -> bool {
        let is_news = |&spot: &Spot| self.notes.get(spot).is_some_and(|note| note.learnt > plan.lessons);
        plan.spots.len() < MOST_INSTRUCTIONS && plan.spots.iter().chain([&exit]).any(is_news)
    }

    /// The region that some entries lead to, with all its entries, unless there is too little there.
    fn survey(&self, mut entries: Vec<Head>) -> Option<(Vec<Head>, Outline)> {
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
            loops || outline.spots.len() as u64 >= DOOR_PRICE || self.compiling == Compiling::AtOnce;
        (is_worthwhile && !entries.is_empty()).then_some((entries, outline))
    }

    fn compile(&mut self, entries: Vec<Head>, outline: Outline) {
        self.host = self.host.take().or_else(Host::find);
        let Some(host) = self.host.clone() else { return self.cool(entries[0].0) };
        let costs = outline.spots.iter().filter_map(|&spot| Some(u64::from(self.notes.get(spot)?.op.cost)));
        let mean_cost = costs.sum::<u64>() / outline.spots.len() as u64;
        let (function, needs, habits) = region::write(&host, &self.costs, &self.notes, &outline, &entries);
        let plan = Plan {
            entries,
            spots: outline.spots,
            needs,
            habits,
            lessons: self.notes.lessons,
            worthwhile_run: (DOOR_PRICE * mean_cost).max(1) as i64,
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
    }

    /// Opens the entries of the region that was being assembled, if it is ready.
    pub(super) fn collect(&mut self) {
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
}
