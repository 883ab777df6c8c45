//! One instruction as a region of its own, for the test vectors.

use super::frame::{Frame, Habits, Stack, Why, slot};
use super::native::{Host, Native};
use super::notes::{Notes, Sighting, Spot, Ways};
use super::outline::Outline;
use super::region;
use crate::cpu::decode::Fields;
use crate::cpu::interpreter::quick::Op;
use crate::cpu::state::State;
use crate::hardware::bus::Direct;
use crate::hardware::profile::Costs;

/// Compiles and runs an instruction, and says whether it was done. `trusts` takes the segments for constants.
pub fn run_alone(op: &Op, state: &mut State, direct: &mut Direct, costs: &Costs, trusts: bool) -> bool {
    thread_local!(static HOST: Host = Host::find().expect("Cranelift knows this host"));
    let (mut notes, spot, host) = (Notes::default(), Spot::from(op.at), HOST.with(Host::clone));
    let habits = if trusts { Habits::of(state) } else { Habits::default() };
    let (reads, writes) = (Ways::default(), Ways::default());
    notes.add(
        op,
        Fields::default(),
        Sighting { habits, reads, writes, goes_on: false, target: None, rounding: 0 },
    );
    let outline = Outline::from(&[spot], &notes, |_| false);
    if outline.spots.is_empty() {
        return false;
    }
    let (function, needs, _) = region::write(&host, costs, &notes, &outline, &[(spot, Stack::of(state))]);
    let frame = &mut Frame([0; slot::COUNT]);
    assert!(frame.fill(state, direct, needs));
    frame.0[slot::TIME_LEFT] = 1 << 40;
    Native::assemble(&host, function).unwrap().run(frame, direct);
    frame.empty(state, direct, needs) == Why::Onward
}
