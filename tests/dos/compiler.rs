//! Compiled code against the interpreter. Nothing that can be seen of a run may differ.

use std::cell::Cell;
use std::hash::Hash;
use std::rc::Rc;

use iced_x86::{Decoder, Mnemonic, OpKind, Register};
use mode13::{Builder, Compiling, Event, Frame, Interest, Machine, Observer, Profile, Signal, Time};
use proptest::collection::vec;
use proptest::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use crate::com;
use crate::properties::config;

/// Sums up all that an observer is told.
struct Digest(Interest, Xxh3);

impl Observer for Digest {
    fn interest(&self) -> Interest {
        self.0
    }

    fn event(&mut self, event: &Event) -> std::io::Result<()> {
        format!("{event:?}").hash(&mut self.1);
        Ok(())
    }

    fn frame(&mut self, frame: &Frame) -> std::io::Result<()> {
        frame.hash().hash(&mut self.1);
        Ok(())
    }

    fn sound(&mut self, signals: &[Signal], _: Time) -> std::io::Result<()> {
        format!("{signals:?}").hash(&mut self.1);
        Ok(())
    }
}

/// How things are after each of some steps, and how many regions were compiled.
fn history(builder: Builder, interest: Interest, steps: usize, step: Time) -> (Vec<String>, usize) {
    let (mut machine, mut digest, regions) =
        (builder.build(), Digest(interest, Xxh3::new()), Rc::new(Cell::new(0)));
    let count = regions.clone();
    machine.lend_worker(move |job| {
        count.set(count.get() + 1);
        job();
    });
    let look = |_| {
        let outcome = machine.step_observed(step, &mut digest);
        machine.peek_bytes(0, 0xA_0000).hash(&mut digest.1);
        let (time, picture) = (machine.time(), machine.frame().hash());
        format!("{time} {outcome:?} {:X?} {picture:X} {:X}", machine.registers(), digest.1.digest())
    };
    ((0..steps).map(look).collect(), regions.get())
}

/// Returns how many regions were compiled.
fn compare(
    builder: impl Fn() -> Builder,
    compiling: Compiling,
    interest: Interest,
    steps: usize,
    step: Time,
) -> usize {
    let [(expected, _), (found, regions)] = [Compiling::Never, compiling]
        .map(|compiling| history(builder().compiling(compiling), interest, steps, step));
    expected.iter().zip(&found).for_each(|(expected, found)| assert_eq!(found, expected));
    regions
}

/// Nobody, somebody who looks at each frame and listens, and somebody who wants everything.
fn interests() -> [Interest; 3] {
    let nothing = Interest::default();
    [
        nothing,
        Interest { frames: true, sound: true, ..nothing },
        Interest { frames: true, sound: true, timing: true, traffic: true, ..nothing },
    ]
}

#[rustfmt::skip]
const SET_UP: &[u8] = &[
    // A divide error or an invalid opcode goes to a handler that starts the loop again, at 140h.
    0xB8, 0x00, 0x25, 0xBA, 0x31, 0x01, 0xCD, 0x21, 0xB0, 0x06, 0xCD, 0x21,
    // Mode 13h, and a timer of 4.7 kHz.
    0xB8, 0x13, 0x00, 0xCD, 0x10, 0xB0, 0x34, 0xE6, 0x43, 0x30, 0xC0, 0xE6, 0x40, 0xB0, 0x01, 0xE6, 0x40,
    // DS is spare RAM, ES the screen, FS the BIOS's ROM, and GS straddles the top of RAM.
    0x68, 0x00, 0x40, 0x1F, 0x68, 0x00, 0xA0, 0x07, 0x68, 0x00, 0xF0, 0x0F, 0xA1, 0x68, 0x00, 0x98, 0x0F, 0xA9,
    0xEB, 0x0F,
    // The handler.
    0xBC, 0xFE, 0xFF, 0xFB, 0x42, 0x43, 0x41, 0x46, 0x47, 0x45, 0x90, 0x90, 0x90, 0x90, 0x90,
];

/// Any instruction that goes on to the next, and leaves the stack, the ports and the segments alone.
fn instruction() -> impl Strategy<Value = Vec<u8>> {
    let prefixes: Vec<&[u8]> = vec![
        &[],
        &[],
        &[],
        &[],
        &[0x66],
        &[0x66],
        &[0x26],
        &[0x66, 0x26],
        &[0x65],
        &[0x64],
        &[0x67],
        &[0x66, 0x67],
    ];
    let opcode = prop_oneof![
        8 => (0..=0xFFu8).prop_map(|opcode| vec![opcode]),
        2 => prop::sample::select(vec![0xC0, 0xC1, 0xD0, 0xD1, 0xD2, 0xD3, 0xF6, 0xF7, 0xFE, 0xFF]).prop_map(|opcode| vec![opcode]),
        2 => prop_oneof![0x40..0x50u8, 0x90..0xD0u8].prop_map(|opcode| vec![0x0F, opcode]),
        4 => (0xD8..0xE0u8).prop_map(|escape| vec![escape]),
        1 => (0xE0..=0xFFu8).prop_map(|function| vec![0xD9, function]),
    ];
    let bytes = (prop::sample::select(prefixes), opcode, any::<[u8; 10]>());
    bytes.prop_filter_map("it would wreck the loop", |(prefixes, opcode, rest)| {
        let bytes = [prefixes, &opcode, &rest].concat();
        let it = Decoder::new(16, &bytes, 0).decode();
        let is_special = |register: Register| {
            matches!(register, Register::SP | Register::ESP)
                || (Register::ES..=Register::GS).contains(&register)
        };
        use Mnemonic::*;
        let is_unwanted = matches!(
            it.mnemonic(),
            In | Out
                | Insb
                | Insw
                | Insd
                | Outsb
                | Outsw
                | Outsd
                | Hlt
                | Cli
                | Les
                | Lds
                | Lss
                | Lfs
                | Lgs
                | Bound
                | Arpl
                | Rsm
                | Fisttp
                | Cmpxchg8b
                | Enter
                | Leave
                | Popf
                | Popfd
                | Push
                | Pop
                | Pushf
                | Pushfd
                | Pusha
                | Pushad
                | Popa
                | Popad
        );
        let jumps = matches!(it.op0_kind(), OpKind::NearBranch16 | OpKind::NearBranch32)
            || matches!(it.mnemonic(), Jmp | Call | Ret | Retf | Iret | Iretd | Int | Int1 | Int3 | Into);
        let is_fit =
            !jumps && !is_unwanted && !is_special(it.op0_register()) && !is_special(it.op1_register());
        (is_fit && !it.is_invalid() && !it.has_rep_prefix() && !it.has_repne_prefix())
            .then(|| bytes[..it.len()].to_vec())
    })
}

fn piece() -> impl Strategy<Value = Vec<u8>> {
    let ready: Vec<&[u8]> = vec![
        // The flags go where a difference will last: PUSHF, POP AX, ADD [SI], AX; and LAHF, ADD BL, AH.
        &[0x9C, 0x58, 0x01, 0x04],
        &[0x9F, 0x00, 0xE3],
        // A fresh x87 with three numbers; and the same rounding towards zero, and downwards.
        &[0xDB, 0xE3, 0xDF, 0x04, 0xD9, 0xEB, 0xDF, 0x05],
        &[0xC7, 0x05, 0x7F, 0x0F, 0xDB, 0xE3, 0xD9, 0x2D, 0xDF, 0x04, 0xD9, 0xEA, 0xDC, 0xC9],
        &[0xC7, 0x05, 0x7F, 0x07, 0xDB, 0xE3, 0xD9, 0x2D, 0xDF, 0x04, 0xD9, 0xEA, 0xDC, 0xC9],
        // Random numbers: IMUL ESI, ESI, 41C64E6Dh, INC ESI, ROR ESI, 9, MOV [DI], ESI.
        &[0x66, 0x69, 0xF6, 0x6D, 0x4E, 0xC6, 0x41, 0x66, 0x46, 0x66, 0xC1, 0xCE, 0x09, 0x66, 0x89, 0x35],
        // DS and ES change places, the card is unchained with the planes in BL, and it is chained again.
        &[0x1E, 0x06, 0x1F, 0x07],
        &[0xBA, 0xC4, 0x03, 0xB8, 0x04, 0x06, 0xEF, 0xB0, 0x02, 0x88, 0xDC, 0xEF],
        &[0xBA, 0xC4, 0x03, 0xB8, 0x04, 0x0E, 0xEF],
        // PUSH CS and CALL over a jump to a RETF; and FSTSW AX with ADD BX, AX.
        &[0x0E, 0xE8, 0x02, 0x00, 0xEB, 0x01, 0xCB],
        &[0xDF, 0xE0, 0x01, 0xC3],
        // A copy in video memory through the latches: a read, write mode 1, a write, and write mode 0.
        &[0x26, 0x8A, 0x1C, 0xBA, 0xCE, 0x03, 0xB8, 0x05, 0x41, 0xEF, 0xAA, 0xB4, 0x40, 0xEF],
        // ENTER, PUSHA, POPA and LEAVE.
        &[0xC8, 0x04, 0x00, 0x00, 0x60, 0x61, 0xC9],
        // CALL, POP BP, and then a patch of the constant that follows, or of its opcode.
        &[0xE8, 0x00, 0x00, 0x5D, 0x2E, 0x89, 0x76, 0x07, 0x81, 0xC3, 0x34, 0x12],
        &[0xE8, 0x00, 0x00, 0x5D, 0x2E, 0x88, 0x46, 0x07, 0x8D, 0x5F, 0x12],
        &[0xE8, 0x00, 0x00, 0x5D, 0x2E, 0x80, 0x76, 0x06, 0x08, 0x43],
    ];
    prop_oneof![
        12 => instruction(),
        3 => prop::sample::select(ready).prop_map(<[u8]>::to_vec),
        3 => (prop_oneof![0x70..0x80u8, 0xE0..0xE4u8], instruction()).prop_map(|(jump, skipped)| [vec![jump, skipped.len() as u8], skipped].concat()),
        // A call over a jump, to an instruction and a return.
        1 => instruction().prop_map(|body| [&[0xE8, 0x02, 0x00, 0xEB, body.len() as u8 + 1], &body[..], &[0xC3]].concat()),
    ]
}

proptest! {
    #![proptest_config(config(std::env::var("MODE13_CASES").map_or(50, |cases| cases.parse().unwrap())))]

    #[test]
    fn random_loops_run_alike(pieces in vec(piece(), 1..25), profile in 0..5usize, watcher in 0..3usize) {
        let body = pieces.concat();
        let code = [SET_UP, &body, &[0xE9], &(-3 - body.len() as i16).to_le_bytes()].concat();
        let builder = || Machine::builder().profile(Profile::ALL[profile]).program(com(code.clone()));
        prop_assert!(compare(builder, Compiling::AtOnce, interests()[watcher], 12, Time::from_micros(1700)) > 0);
    }
}

#[test]
fn our_demos_are_compiled_and_run_alike_for_any_watcher() {
    for (name, bytes) in crate::programs::DEMOS.into_iter().filter(|(name, _)| *name != "bars") {
        for interest in interests() {
            let builder = || Machine::builder().program(com(bytes));
            let regions = compare(builder, Compiling::WhenHot, interest, 4, Time::from_millis(300));
            assert!((1..40).contains(&regions), "{name} had {regions} regions");
        }
    }
}

#[test]
fn a_worker_that_is_slow_or_drops_its_jobs_changes_nothing() {
    let outcome = |worker: fn(Box<dyn FnOnce() + Send>)| {
        let mut machine = Machine::with_program(com(crate::programs::DEMOS[1].1));
        machine.lend_worker(worker);
        machine.step(Time::from_secs(1)).unwrap();
        (machine.registers().unwrap(), machine.frame().hash())
    };
    let expected = outcome(|job| job());
    assert_eq!([outcome(|job| _ = std::thread::spawn(job)), outcome(drop)], [expected; 2]);
}

#[test]
#[ignore = "needs NASM"]
fn a_far_call_that_pushes_over_its_own_pointer_gets_there_wherever_the_stack_is() {
    // The stack comes down out of video memory into RAM, so that once its two words are in different places.
    let source = "org 100h; mov ax, 13h; int 10h; cli; mov ax, 9F00h; mov ss, ax; mov cx, 7000h; mov di, 0F002h; \
                  turn: sub di, 2; mov sp, di; mov word [ss:di-2], there; mov [ss:di], cs; call far [ss:di-2]; \
                  there: loop turn; mov ax, cs; mov ss, ax; mov sp, 0FFF0h; mov ax, 4C07h; int 21h";
    let code = crate::nasm::assemble(&source.replace(';', "\n"));
    for compiling in [Compiling::Never, Compiling::WhenHot, Compiling::AtOnce] {
        assert_eq!(
            crate::finish(Machine::builder().compiling(compiling).program(com(code.clone())).build()).0,
            7
        );
    }
}

#[test]
fn a_short_run_compiles_nothing() {
    // MOV CX, 20000, LOOP to itself, RET.
    let builder = Machine::builder().program(com([0xB9, 0x20, 0x4E, 0xE2, 0xFE, 0xC3]));
    assert_eq!(history(builder, Interest::default(), 1, Time::from_secs(1)).1, 0);
}

/// Each program of docs/programs.tsv that is there, in a folder that has the repositories by their names.
#[test]
#[cfg(feature = "capture")]
#[ignore = "needs other people's programs, in the folder that MODE13_PROGRAMS names"]
fn other_peoples_programs_run_alike() {
    let folder = std::path::PathBuf::from(std::env::var("MODE13_PROGRAMS").expect("MODE13_PROGRAMS is set"));
    let (mut programs, mut regions) = (0, 0);
    for row in std::fs::read_to_string("docs/programs.tsv").unwrap().lines().skip(1) {
        let [_, repository, path, arguments, before, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let Ok(program) =
            mode13::Program::open(folder.join(repository.split_once('/').unwrap().1).join(path))
        else {
            continue;
        };
        let program = before.split_terminator(';').fold(program, |program, command| program.after(command));
        let builder = || Machine::builder().program(program.clone()).args(arguments.split_whitespace());
        println!("{path}");
        for (compiling, interest) in [Compiling::WhenHot, Compiling::AtOnce]
            .into_iter()
            .zip(interests().into_iter().cycle().skip(programs))
        {
            regions += compare(builder, compiling, interest, 3, Time::from_millis(700));
        }
        programs += 1;
    }
    println!("{programs} programs, {regions} regions");
    assert!(programs > 0 && regions > 0);
}
