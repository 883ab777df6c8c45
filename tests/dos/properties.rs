//! What holds for any bytes at all.

use mode13::{Breakpoint, Key, Machine, Profile, Time};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::com;

/// Points the vectors of the divide error and the invalid opcode at a handler that steps over a byte, so that
/// random code gets somewhere.
const PROLOGUE: &[u8] = &[
    0xB8, 0x00, 0x25, 0xBA, 0x0E, 0x01, 0xCD, 0x21, 0xB0, 0x06, 0xCD, 0x21, 0xEB, 0x08, 0x55, 0x89, 0xE5,
    0xFF, 0x46, 0x02, 0x5D, 0xCF,
];

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(13),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn piece() -> impl Strategy<Value = Vec<u8>> {
    let vector = prop::sample::select(vec![0x10, 0x15, 0x16, 0x1A, 0x21, 0x21, 0x21, 0x21, 0x2F, 0x33, 0x67]);
    let ready: Vec<&[u8]> = vec![
        // Mode 13h with ES at it, and a fast timer.
        &[0xB8, 0x13, 0x00, 0xCD, 0x10, 0x68, 0x00, 0xA0, 0x07],
        &[0xB0, 0x34, 0xE6, 0x43, 0xE6, 0x40, 0xB0, 0x01, 0xE6, 0x40],
        // Waits for the retrace, the picture, a tick, a key at the port, and a key from the BIOS and from DOS.
        &[0xBA, 0xDA, 0x03, 0xEC, 0xA8, 0x08, 0x74, 0xFB],
        &[0xBA, 0xDA, 0x03, 0xEC, 0xA8, 0x01, 0x75, 0xFB],
        &[0x64, 0xA1, 0x6C, 0x04, 0x64, 0x3B, 0x06, 0x6C, 0x04, 0x74, 0xF9],
        &[0xE4, 0x60, 0x3C, 0x1E, 0x75, 0xFA],
        &[0xB4, 0x01, 0xCD, 0x16, 0x74, 0xFA],
        &[0xB4, 0x0B, 0xCD, 0x21, 0x84, 0xC0, 0x74, 0xF8],
        // Loops that store, that blur the screen, and that copy.
        &[0xB5, 0x20, 0x01, 0xC8, 0xAA, 0xE2, 0xFB],
        &[0xB5, 0x20, 0x26, 0x01, 0x0D, 0x47, 0xE2, 0xFA],
        &[0xB5, 0x10, 0xF3, 0xA5],
    ];
    prop_oneof![
        2 => vec(any::<u8>(), 1..12),
        2 => (0xB8..0xC0u8, any::<[u8; 2]>()).prop_map(|(mov, [low, high])| vec![mov, low, high]),
        1 => (0xD8..0xE0u8, any::<u8>()).prop_map(|(escape, operand)| vec![escape, operand]),
        3 => (0..0x70u8, prop_oneof![0..0x34u8, any::<u8>()], vector).prop_map(|(ah, al, vector)| {
            vec![0xB8, al, if vector == 0x33 { 0 } else { ah }, 0xCD, vector]
        }),
        3 => prop::sample::select(ready).prop_map(<[u8]>::to_vec),
    ]
}

fn program() -> impl Strategy<Value = Vec<u8>> {
    vec(piece(), 1..30).prop_map(|pieces| [PROLOGUE, &pieces.concat(), &[0x68, 0x16, 0x01, 0xC3]].concat())
}

fn machine(code: &[u8], profile: usize, skip_idle: bool) -> Machine {
    let mut machine =
        Machine::builder().profile(Profile::ALL[profile]).skip_idle(skip_idle).program(com(code)).build();
    machine.press_at(Time::from_millis(25), Key::A);
    machine
}

/// Everything that can be seen at `end`. An exit or a crash ends a step early, and is stepped past.
fn outcome(machine: &mut Machine, end: Time) -> impl PartialEq + std::fmt::Debug + use<> {
    while machine.time() < end {
        let before = machine.time();
        if machine.step(end - before).is_err() && machine.time() == before {
            break;
        }
    }
    let memory = xxhash_rust::xxh3::xxh3_64(&machine.peek_bytes(0, 0xC_0000));
    (
        format!("{:?}", machine.registers().unwrap()),
        machine.time(),
        memory,
        machine.frame().hash(),
        machine.exit_status(),
    )
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn no_bytes_panic_or_outlast_the_limit(code in prop_oneof![program(), vec(any::<u8>(), 1..300)], profile in 0..5usize) {
        if let Ok(program) = mode13::Program::from_bytes("A.COM", code) {
            let mut machine = Machine::builder().profile(Profile::ALL[profile]).program(program).build();
            machine.type_text("a\n").unwrap();
            _ = machine.step(Time::from_millis(30));
            prop_assert!(machine.time() <= Time::from_millis(30));
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn skipping_steps_breakpoints_and_snapshots_change_nothing(code in program(), profile in 0..4usize, cuts in vec(1..4_000_000u64, 1..12)) {
        let end = Time::from_millis(70);
        let expected = outcome(&mut machine(&code, profile, true), end);
        prop_assert_eq!(&outcome(&mut machine(&code, profile, false), end), &expected);

        let mut cut = machine(&code, profile, true);
        for (place, &nanos) in cuts.iter().enumerate() {
            let time = Time::from_nanos(nanos);
            match place % 3 {
                0 => _ = cut.step_observed(time, &mut Vec::<mode13::Event>::new()),
                1 => (0..200).for_each(|_| _ = cut.step_until_break(Time::from_micros(20), &[Breakpoint::Step])),
                _ => _ = cut.step_until_break(time, &[Breakpoint::Port(0x3DA), Breakpoint::Write(0x46C)]),
            }
        }
        let snapshot = cut.snapshot().unwrap();
        prop_assert_eq!(&outcome(&mut cut, end), &expected);
        cut.restore(&snapshot).unwrap();
        prop_assert_eq!(&outcome(&mut cut, end), &expected);
    }
}
