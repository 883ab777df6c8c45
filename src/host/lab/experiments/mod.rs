//! Claims from the period's advice to game programmers, each tried with real guests.

mod bus;
mod clicks;
mod findings;
mod flash;
mod frame_lock;
mod input;
mod mixing;
mod motion;
mod tearing;

use super::{Meter, Stats};
use crate::guest::Pc;
use crate::{Error, Machine, Profile, Time};
pub use findings::{Findings, Verdict};

/// A claim, and the way to try it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Experiment {
    /// What `mode13 lab` calls it.
    pub name: &'static str,
    /// What was said, in our words.
    pub claim: &'static str,
    /// Runs its guests.
    pub run: fn() -> Result<Findings, Error>,
}

/// Every experiment.
pub static EXPERIMENTS: [Experiment; 8] = [
    frame_lock::EXPERIMENT,
    tearing::EXPERIMENT,
    bus::EXPERIMENT,
    input::EXPERIMENT,
    motion::EXPERIMENT,
    mixing::EXPERIMENT,
    clicks::EXPERIMENT,
    flash::EXPERIMENT,
];

/// Time for any guest here to set itself up, on any machine.
const WARM_UP: Time = Time::from_millis(120);

/// A machine whose guest is past its start. A guest that returns leaves its handlers at work.
fn start(profile: Profile, guest: impl FnOnce(&mut Pc) + 'static) -> Result<Machine, Error> {
    let main = |pc: &mut Pc| {
        guest(pc);
        loop {
            pc.halt();
        }
    };
    let mut machine = Machine::builder().profile(profile).guest(main).build();
    machine.step(WARM_UP)?;
    Ok(machine)
}

fn measure(machine: &mut Machine, millis: u64) -> Result<Stats, Error> {
    let mut meter = Meter::new(machine);
    machine.step_observed(Time::from_millis(millis), &mut meter)?;
    Ok(meter.stats())
}
