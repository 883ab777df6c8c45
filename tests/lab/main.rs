//! The timing lab, on guests whose true figures are known by construction.

mod code;
mod command;
mod experiments;
mod frames;
mod measures;
#[allow(dead_code, reason = "these tests need only its scratch folder")]
#[path = "../support/mod.rs"]
mod support;
mod views;

use mode13::guest::Pc;
use mode13::kit::video;
use mode13::lab::{Meter, Stats};
use mode13::{Machine, Profile, Program, Time};

const SCREEN: u32 = 0xA_0000;
/// Mode 13h has 449 lines of 800 dots at 25.175 MHz.
const LINE_MS: f64 = 800.0 / 25_175.0;
const FRAME_MS: f64 = 449.0 * LINE_MS;

/// A 486DX-33, whose clock is 30 ns, in mode 13h. The guest sleeps once it has returned.
fn in_mode_13h(guest: impl FnOnce(&mut Pc) + 'static) -> Machine {
    let main = |pc: &mut Pc| {
        video::set_mode(pc, video::MODE_13H);
        guest(pc);
        loop {
            pc.halt();
        }
    };
    Machine::builder().profile(Profile::I486DX_33).guest(main).build()
}

fn work_ms(pc: &mut Pc, millis: f64) {
    pc.work((millis / 30e-6) as u64);
}

/// The same machine with a .COM program.
fn dos(code: &[&[u8]]) -> Machine {
    let program = Program::from_bytes("TEST.COM", code.concat()).unwrap();
    Machine::builder().profile(Profile::I486DX_33).program(program).build()
}

/// The figures of this many milliseconds, after a tenth of a second to settle.
fn measure(machine: &mut Machine, millis: u64) -> Stats {
    machine.step(Time::from_millis(100)).unwrap();
    let mut meter = Meter::new(machine);
    machine.step_observed(Time::from_millis(millis), &mut meter).unwrap();
    meter.stats()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, slack: f64) {
    assert!((found - expected).abs() <= slack, "{found} is not within {slack} of {expected}");
}
