//! What the profiles charge. The figures for ISA are Michael Abrash's measurements.

use mode13::guest::{Pc, port};
use mode13::kit::video;
use mode13::{Profile, Time};

use crate::*;

/// Microseconds that `work` takes in mode 13h, from the start of a retrace and with interrupts off.
fn cost(profile: Profile, work: fn(&mut Pc)) -> f64 {
    let machine = on(profile, move |pc| {
        video::set_mode(pc, video::MODE_13H);
        pc.set_interrupts(false);
        video::wait_for_retrace(pc);
        mark(pc, 0);
        mark(pc, 1);
        work(pc);
        mark(pc, 2);
    });
    let [a, b, c] = marks(machine, Time::from_secs(1))[..] else { panic!("three marks") };
    ((c.0 - b.0) - (b.0 - a.0)).as_secs_f64() * 1e6
}

#[test]
fn a_screenful_over_isa_takes_10_to_19_ms() {
    let copy = |pc: &mut Pc| pc.write_bytes(SCREEN, &[1; 64_000]);
    for profile in [Profile::I386SX_16, Profile::I386DX_33, Profile::I486DX_33] {
        assert_near(cost(profile, copy), 14_500.0, 4_500.0);
    }
    assert!(cost(Profile::I486DX2_66, copy) < 3_000.0);
    assert_near(cost(Profile::TURBO, copy), 16_000.0 * 0.005, 1e-6);
}

#[test]
fn video_memory_is_cheaper_during_blanking() {
    let in_blanking = cost(Profile::I486DX_33, |pc| pc.fill(SCREEN, 6_400, 1));
    let mostly_shown = cost(Profile::I486DX_33, |pc| pc.fill(SCREEN, 64_000, 1));
    assert_near(10.0 * in_blanking, 10_000.0, 200.0);
    assert!(mostly_shown > 15.0 * in_blanking);
}

#[test]
fn ports_cost_the_same_on_every_486() {
    for profile in [Profile::I486DX_33, Profile::I486DX2_66, Profile::TURBO] {
        assert_near(cost(profile, |pc| pc.write_port(port::DAC_WRITE_INDEX, 0)), 0.81, 1e-9);
        assert_near(cost(profile, |pc| pc.write_port_word(port::SEQUENCER_INDEX, 0x0F02)), 1.07, 1e-9);
        assert_near(cost(profile, |pc| _ = pc.read_port(port::INPUT_STATUS)), 1.0, 1e-9);
    }
}

#[test]
fn declared_work_goes_by_the_clock_and_the_cpu() {
    let work = |pc: &mut Pc| pc.work(16_000);
    assert_near(cost(Profile::I486DX_33, work), 480.0, 1e-6);
    assert_near(cost(Profile::I386DX_33, work), 2.5 * 480.0, 1e-6);
    assert_near(cost(Profile::I386SX_16, work), 3.0 * 1000.0, 1e-6);
    assert_near(cost(Profile::I386SX_16.with_mhz(40.0).unwrap(), work), 3.0 * 400.0, 1e-6);
    assert_near(cost(Profile::TURBO, work), 0.005, 1e-9);
}
