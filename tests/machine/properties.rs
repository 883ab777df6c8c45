//! What must hold for every program: seeded, so that a failure comes back.

use mode13::guest::{Pc, Regs, port, vector};
use mode13::kit::{clock, keys, video};
use mode13::{Beam, Event, Frame, Key, Machine, Observer, Profile, Signal, Span, Time};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::*;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(0x13),
        failure_persistence: None,
        ..ProptestConfig::with_cases(cases)
    }
}

#[derive(Clone, Debug)]
enum Op {
    Mode(u8),
    Register(u16, u8, u8),
    Color(u8),
    Fill(u16, usize, u8),
    Poke(u16, u32),
    Print(u8),
    Scroll,
    /// With interrupts off: work, and then perhaps call the BIOS, which turns them on.
    Critical(u64, bool),
    Work(u64),
    TimerRate(u8),
    ReadPort(u16),
    /// Plays the buffer with this DSP command, time constant and block size.
    Play(u8, u8, u8),
    Samples(u8, u8),
    Out(u16, u8),
    Retrace,
    NextLine,
    Tick,
    KeyOrTick,
}

fn op() -> impl Strategy<Value = Op> {
    prop_oneof![
        1 => select(&[0x03u8, 0x04, 0x0D, 0x12, 0x13][..]).prop_map(Op::Mode),
        3 => (select(&[0x08u8, 0x09, 0x0C, 0x0D, 0x13, 0x17, 0x18][..]), any::<u8>())
            .prop_map(|(register, value)| Op::Register(port::CRTC_INDEX, register, value)),
        // With the write protection off, these move the totals under the beam.
        1 => select(&[(0x11u8, 0x1Eu8), (0x11, 0x0E), (0x06, 0xA0), (0x06, 0xFF), (0x00, 0x55), (0x00, 0x90), (0x12, 0x20)][..])
            .prop_map(|(register, value)| Op::Register(port::CRTC_INDEX, register, value)),
        1 => (1..5u8, any::<u8>()).prop_map(|(register, value)| Op::Register(port::SEQUENCER_INDEX, register, value)),
        3 => any::<u8>().prop_map(Op::Color),
        3 => (any::<u16>(), 0..40_000usize, any::<u8>()).prop_map(|(at, length, value)| Op::Fill(at, length, value)),
        3 => any::<(u16, u32)>().prop_map(|(at, value)| Op::Poke(at, value)),
        2 => any::<u8>().prop_map(Op::Print),
        2 => Just(Op::Scroll),
        2 => (0..2_000_000u64, any::<bool>()).prop_map(|(clocks, call)| Op::Critical(clocks, call)),
        2 => (0..300_000u64).prop_map(Op::Work),
        1 => (4..=255u8).prop_map(Op::TimerRate),
        2 => select(&[0x03u16, 0x40, 0x42, 0x60, 0x61, 0x22E, 0x388, 0x3DA][..]).prop_map(Op::ReadPort),
        2 => (select(&[0x1Cu8, 0x7D, 0x91][..]), 0..230u8, any::<u8>()).prop_map(|(command, rate, block)| Op::Play(command, rate, block)),
        2 => any::<(u8, u8)>().prop_map(|(at, value)| Op::Samples(at, value)),
        3 => select(&[(0x61u16, 3u8), (0x61, 2), (0x61, 0), (0x42, 2), (0x43, 0x96), (0x0A, 5), (0x22C, 0xD0), (0x389, 0x21)][..])
            .prop_map(|(port, value)| Op::Out(port, value)),
        6 => select(&[Op::Retrace, Op::NextLine, Op::Tick, Op::KeyOrTick][..]),
    ]
}

/// How a guest waits: through the machine, or in a loop of its own that the machine cannot see into.
type Wait = fn(&mut Pc, &dyn Fn(&mut Pc) -> bool);
const SKIPPING: Wait = |pc, done| pc.wait_until(done);
const LITERAL: Wait = |pc, done| {
    while !done(pc) {
        pc.work(Pc::POLL_CLOCKS);
    }
};

fn perform(pc: &mut Pc, op: &Op, wait: Wait) {
    let edge = |pc: &mut Pc, bit| {
        [0, bit].map(|wanted| wait(pc, &|pc| pc.read_port_bits(port::INPUT_STATUS, bit) == wanted))
    };
    match *op {
        Op::Mode(mode) => video::set_mode(pc, mode),
        Op::Register(chip, register, value) => pc.write_port_word(chip, word(value, register)),
        Op::Color(value) => video::set_colors(pc, value % 8, &[[value, value / 2, value / 4]]),
        Op::Fill(at, length, value) => pc.fill(SCREEN + u32::from(at), length, value),
        Op::Poke(at, value) => {
            [SCREEN, TEXT].into_iter().for_each(|base| pc.write(base + u32::from(at % 4000), value))
        }
        Op::Print(code) => _ = pc.int(vector::VIDEO, Regs { bx: 7, ..Regs::function(0x0E, code) }),
        Op::Scroll => _ = pc.int(vector::VIDEO, Regs { dx: 0x0520, ..Regs::function(0x06, 1) }),
        Op::Critical(clocks, call) => pc.without_interrupts(|pc| {
            pc.work(clocks);
            if call {
                perform(pc, &Op::Scroll, wait);
            }
        }),
        Op::Work(clocks) => pc.work(clocks),
        Op::TimerRate(high) => {
            [0, high].into_iter().for_each(|byte| pc.write_port(port::PIT_COUNTER_0, byte))
        }
        Op::ReadPort(port) => {
            let value = pc.read_port(port);
            mark(pc, value);
        }
        Op::Play(command, rate, block) => {
            for (port, value) in [(0x0B, 0x59), (0x83, 2), (0x0C, 0), (0x03, 0xFF), (0x03, 0), (0x0A, 1)] {
                pc.write_port(port, value);
            }
            [0x40, rate, 0x48, block, 0, command]
                .into_iter()
                .for_each(|byte| pc.write_port(port::SB_WRITE, byte));
        }
        Op::Samples(at, value) => pc.fill(0x2_0000 + u32::from(at), 64, value),
        Op::Out(port, value) => pc.write_port(port, value),
        Op::Retrace => _ = edge(pc, port::VERTICAL_RETRACE),
        Op::NextLine => _ = edge(pc, port::NO_PICTURE),
        Op::Tick | Op::KeyOrTick => {
            let (then, or_key) = (clock::ticks(pc), matches!(op, Op::KeyOrTick));
            wait(pc, &|pc| clock::ticks(pc) != then || or_key && keys::hit(pc));
            keys::flush(pc);
        }
    }
    mark(pc, 0);
}

#[derive(Clone, Debug)]
struct Run {
    profile: Profile,
    ops: Vec<Op>,
    keys: Vec<(Time, Key, bool)>,
}

fn run(millis: u64) -> impl Strategy<Value = Run> {
    let key = (
        (0..millis * 1000).prop_map(Time::from_micros),
        select(&[Key::A, Key::Up, Key::LeftShift][..]),
        any::<bool>(),
    );
    (select(&Profile::ALL[..]), prop::collection::vec(op(), 1..24), prop::collection::vec(key, 0..8))
        .prop_map(|(profile, ops, mut keys)| {
            keys.sort();
            Run { profile, ops, keys }
        })
}

impl Run {
    fn machine(&self, wait: Wait, skip_idle: bool) -> Machine {
        let ops = self.ops.clone();
        let guest = move |pc: &mut Pc| {
            video::set_mode(pc, video::MODE_13H);
            pc.hook(vector::SOUND, |pc, _| {
                pc.read_port(port::SB_READ_STATUS);
                pc.write_port(port::PIC1_COMMAND, port::END_OF_INTERRUPT);
            });
            pc.write_port(port::PIC1_DATA, 0x78);
            pc.hook(vector::USER_TICK, |pc, _| {
                let ticks = clock::ticks(pc);
                pc.write(SCREEN + 20_000, ticks);
            });
            loop {
                ops.iter().chain([&Op::Tick]).for_each(|op| perform(pc, op, wait));
            }
        };
        Machine::builder().profile(self.profile).guest(guest).skip_idle(skip_idle).build()
    }

    /// In one step, with the keys queued beforehand.
    fn at_once(&self, mut machine: Machine, end: Span, observer: &mut dyn Observer) -> Outcome {
        for &(time, key, down) in &self.keys {
            if down { machine.press_at(time, key) } else { machine.release_at(time, key) }
        }
        machine.step_observed(end, observer).unwrap();
        outcome(&mut machine)
    }
}

#[derive(Debug, PartialEq)]
struct Outcome {
    time: Time,
    beam: Beam,
    frame: (u64, u64),
    low_memory: Vec<u8>,
}

fn outcome(machine: &mut Machine) -> Outcome {
    let frame = (machine.frame().number(), machine.frame().hash());
    Outcome { time: machine.time(), beam: machine.beam(), frame, low_memory: machine.peek_bytes(0x400, 256) }
}

fn step() -> impl Strategy<Value = Span> {
    prop_oneof![
        (1..50_000_000u64).prop_map(|picos| Span::Time(Time::from_picos(picos))),
        (1..20_000u64).prop_map(|micros| Span::Time(Time::from_micros(micros))),
        (1..300u64).prop_map(Span::Lines),
        Just(Span::Frames(1)),
    ]
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_size_of_the_steps_changes_nothing(run in run(200), steps in prop::collection::vec(step(), 20..60)) {
        // The keys are pressed live here, between steps, at whatever instants those end.
        let (mut machine, mut stepped_events) = (run.machine(SKIPPING, true), Vec::<Event>::new());
        let (mut pressed, mut stepped_signals, mut signals) = (Vec::new(), Vec::<Signal>::new(), Vec::<Signal>::new());
        for (number, &step) in steps.iter().enumerate() {
            if let Some(&(_, key, down)) = run.keys.get(number / 3).filter(|_| number % 3 == 0) {
                if down { machine.press(key) } else { machine.release(key) }
                pressed.push((machine.time(), key, down));
            }
            machine.step_observed(step, &mut vec![&mut stepped_events as &mut dyn Observer, &mut stepped_signals]).unwrap();
            machine.frame();
        }
        let (run, mut events) = (Run { keys: pressed, ..run }, Vec::<Event>::new());
        let observers = &mut vec![&mut events as &mut dyn Observer, &mut signals];
        prop_assert_eq!(run.at_once(run.machine(SKIPPING, true), machine.time().into(), observers), outcome(&mut machine));
        prop_assert_eq!(events, stepped_events);
        prop_assert_eq!(signals, stepped_signals);
    }

    #[test]
    fn a_write_races_the_beam_alike_whether_or_not_it_was_just_looked_at(
        mode in select(&[0x03u8, 0x04, 0x0D, 0x12, 0x13][..]),
        writes in prop::collection::vec((0..12u64, -400..400i32, any::<u8>()), 2000),
    ) {
        let hashes = [false, true].map(|looking| {
            let mut machine = in_mode(mode);
            set_attribute(&mut machine, 0x13, 6);
            for &(micros, ahead, value) in &writes {
                machine.step(Time::from_micros(micros)).unwrap();
                if looking {
                    machine.frame();
                }
                let (base, bytes_a_line) = match mode {
                    0x03 => (TEXT, 10),
                    0x04 => (TEXT, 20),
                    0x0D => (SCREEN, 20),
                    0x12 => (SCREEN, 80),
                    _ => (SCREEN, 160),
                };
                machine.write(base + (machine.beam().line * bytes_a_line).saturating_add_signed(ahead), value);
            }
            machine.step_frames(1).unwrap();
            machine.frame().hash()
        });
        prop_assert_eq!(hashes[0], hashes[1]);
    }

    #[test]
    fn watching_changes_nothing(run in run(1500), end in select(&[Span::Ticks(28), Span::Frames(40), Span::Lines(12_345)][..])) {
        let (mut frames, mut events) = (Vec::<Frame>::new(), Vec::<Event>::new());
        let watched = run.at_once(run.machine(SKIPPING, true), end, &mut vec![&mut frames as &mut dyn Observer, &mut events, &mut Vec::<Signal>::new()]);
        prop_assert!(frames.iter().map(Frame::number).eq(1..=watched.beam.frame));
        prop_assert_eq!(run.at_once(run.machine(SKIPPING, true), end, &mut ()), watched);
    }

    #[test]
    fn skipping_idle_time_changes_nothing(run in run(90), own_loop in any::<bool>()) {
        let end = Span::Time(Time::from_millis(90));
        let (mut skipped, mut literal) = (Vec::<Event>::new(), Vec::<Event>::new());
        let slow = if own_loop { run.machine(LITERAL, true) } else { run.machine(SKIPPING, false) };
        prop_assert_eq!(run.at_once(run.machine(SKIPPING, true), end, &mut skipped), run.at_once(slow, end, &mut literal));
        prop_assert_eq!(skipped, literal);
    }
}

/// Mostly ports that something answers at, and mostly small values, which are register numbers.
fn port_write() -> impl Strategy<Value = (u16, u16)> {
    let port = prop_oneof![
        6 => select(&[0x3C0u16, 0x3C2, 0x3C4, 0x3CE, 0x3D4, 0x3D4, 0x3D4, 0x3B4][..]),
        3 => select(&[0x20u16, 0x21, 0x40, 0x41, 0x42, 0x43, 0x60, 0x61, 0x64, 0x70, 0xA0, 0xA1][..]),
        2 => 0x3B0..0x3E0u16,
        4 => select(&[0x22Cu16, 0x22C, 0x22C, 0x224, 0x226, 0x388, 0x38A, 0x0E, 0xDC, 0x83, 0x8B][..]),
        2 => prop_oneof![0..0x10u16, 0xC0..0xE0u16, 0x220..0x230u16],
        1 => any::<u16>(),
    ];
    let value = prop_oneof![any::<u8>(), select(&[0u8, 1, 0xFF][..])];
    (port, prop_oneof![0..0x19u8, any::<u8>()], value).prop_map(|(port, low, high)| (port, word(high, low)))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_port_writes_panic_or_hang(writes in prop::collection::vec((port_write(), 0..400u64, any::<u32>()), 1..250)) {
        let mut machine = Machine::builder().sound(mode13::SoundCard::ALL[writes.len() % 4]).build();
        machine.type_text("keys").unwrap();
        for ((port, value), micros, noise) in writes {
            if noise % 2 == 0 { machine.write_port_word(port, value) } else { machine.write_port(port, value as u8) }
            machine.read_port(port ^ (noise >> 8 & 1) as u16);
            machine.write_bytes(SCREEN + noise % 0x2_0010, &noise.to_le_bytes().repeat(3));
            machine.step_observed(Time::from_micros(micros), &mut Vec::<Signal>::new()).unwrap();
        }
        let before = machine.beam().frame;
        machine.step_frames(2).unwrap();
        machine.screen_text();
        let (frame, mut colors) = (machine.frame(), Vec::new());
        frame.render(&mut colors);
        prop_assert_eq!((frame.number(), colors.len()), (before + 2, frame.dots().0 * frame.dots().1));
    }

    #[test]
    fn no_bios_call_panics_whatever_its_data_area_holds(
        mode in select(&[1u8, 3, 4, 6, 0x0D, 0x12, 0x13][..]),
        damage in prop::collection::vec((0x417..0x497u32, any::<u8>()), 0..40),
        calls in prop::collection::vec((select(&[0x10u8, 0x10, 0x16, 0x1A][..]), 1..0x14u8, any::<[u16; 5]>()), 1..20),
    ) {
        let mut machine = in_mode(mode);
        damage.into_iter().filter(|&(address, _)| address != 0x449).for_each(|(address, value)| machine.write(address, value));
        for (vector, function, [ax, bx, cx, dx, es]) in calls {
            let regs = Regs { bx, cx: cx % 300, dx, es, ..Regs::function(function, ax as u8 % 0x31) };
            let outcome = machine.call_bios(vector, regs);
            prop_assert!(outcome.is_ok() || (vector, function) == (0x16, 0x10));
        }
    }
}
