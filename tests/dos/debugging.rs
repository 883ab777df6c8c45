//! Stepping, breakpoints, snapshots and what instructions cost.

use mode13::guest::{Regs, linear};
use mode13::{Breakpoint, Error, Machine, Profile, Time};

use crate::caller::{Caller, DATA};
use crate::{com, files};

const SECOND: Time = Time::from_secs(1);

fn at_entry(profile: Profile, code: &[u8]) -> Machine {
    let mut machine = Machine::builder().profile(profile).program(com(code)).build();
    machine.step_until_break(SECOND, &[Breakpoint::Entry]).unwrap();
    machine
}

#[test]
fn instructions_take_intels_clocks() {
    let listing: [(&[u8], &str, [u64; 2]); 9] = [
        (&[0xB9, 5, 0], "mov cx,5", [2, 1]),
        (&[0x03, 0x07], "add ax,[bx]", [6, 2]),
        (&[0x01, 0x47, 0x60], "add [bx+0x60],ax", [7, 3]),
        (&[0xF6, 0xE9], "imul cl", [12, 16]),
        (&[0x99], "cwd", [2, 3]),
        (&[0xF7, 0xF9], "idiv cx", [27, 27]),
        (&[0xEB, 0x00], "jmp 0x10F", [9, 3]),
        (&[0xF3, 0xAC], "rep lodsb", [5 + 6 * 5, 7 + 4 * 5]),
        (&[0xD9, 0xE8], "fld1", [24, 4]),
    ];
    let code = listing.map(|(bytes, ..)| bytes).concat();
    for (profile, picos, column) in [
        (Profile::I386DX_33, 30_000, Some(0)),
        (Profile::I486DX2_66, 15_000, Some(1)),
        (Profile::TURBO, 5_000, None),
    ] {
        let mut machine = at_entry(profile, &code);
        for (bytes, text, clocks) in listing {
            let (next, before) =
                (machine.disassemble(machine.registers().unwrap().code()).next().unwrap(), machine.time());
            assert_eq!((&next.bytes[..], &*next.text), (bytes, text));
            machine.step_instruction().unwrap();
            let clocks = column.map_or(if text == "rep lodsb" { 6 } else { 1 }, |column| clocks[column]);
            assert_eq!(machine.time() - before, Time::from_picos(picos * clocks), "{text} on {profile}");
        }
        assert_eq!(machine.registers().unwrap().st[..2], [Some(1.0), None]);
    }
}

#[test]
fn breakpoints_stop_at_an_address_a_write_and_a_port() {
    // INC BX and MOV [BX+200h],BL and IN AL,61h, for ever.
    let mut machine = at_entry(Profile::default(), &[0x43, 0x88, 0x9F, 0x00, 0x02, 0xE4, 0x61, 0xEB, 0xF7]);
    let segment = machine.registers().unwrap().cs;
    let (store, byte) =
        (Breakpoint::Address(linear(segment, 0x101)), Breakpoint::Write(linear(segment, 0x207)));
    for (breakpoint, bx, ip) in
        [(store, 1, 0x101), (store, 2, 0x101), (byte, 7, 0x105), (Breakpoint::Port(0x61), 7, 0x107)]
    {
        assert_eq!(machine.step_until_break(SECOND, &[Breakpoint::Port(1), breakpoint]).unwrap(), breakpoint);
        let it = machine.registers().unwrap();
        assert_eq!((it.ebx, it.ip), (bx, ip));
    }
    assert!(matches!(
        machine.step_until_break(Time::from_millis(1), &[Breakpoint::Port(1)]),
        Err(Error::Timeout(_))
    ));
    assert!(matches!(Machine::new().registers(), Err(Error::NoCpu)));
}

#[test]
fn a_snapshot_takes_the_files_back_and_forward_too() {
    let caller = &mut Caller::on(Machine::builder(), files(&[("OLD", b"old")]));
    let listing = |caller: &Caller| caller.machine.disk().read_all(u64::MAX).unwrap();
    let (first, first_files) = (caller.machine.snapshot().unwrap(), listing(caller));
    for (ax, name) in [(0x4100, "old"), (0x3900, "sub"), (0x3C00, "sub\\new")] {
        caller.named(ax, 0, name).unwrap();
    }
    let (second, second_files, time) =
        (caller.machine.snapshot().unwrap(), listing(caller), caller.machine.time());
    caller.machine.restore(&first).unwrap();
    assert_eq!((listing(caller), caller.dos([0x4000, 5, 1, DATA])), (first_files, Err(6)));
    caller.machine.restore(&second).unwrap();
    assert_eq!((listing(caller), caller.machine.time()), (second_files, time));
    assert_eq!(caller.dos([0x4000, 5, 1, DATA]), Ok(1));
}

#[test]
fn the_trap_flag_strikes_after_each_instruction_but_a_load_of_ss() {
    let caller = &mut Caller::new();
    // The handler is INC DI and IRET.
    caller.put(DATA, &[0x47, 0xCF]);
    caller.int(0x21, [0x2501, 0, 0, DATA]);
    // PUSHF, PUSH 100h, POPF; and then, traced: NOP, PUSH SS, POP SS with NOP, REP LODSB three times, POPF.
    let code = [0x9C, 0x68, 0x00, 0x01, 0x9D, 0x90, 0x16, 0x17, 0x90, 0xF3, 0xAC, 0x9D];
    assert_eq!(caller.run(&code, Regs { cx: 3, ..Regs::default() }).di, 7);
}

#[test]
fn code_that_changes_itself_runs_as_changed() {
    let caller = &mut Caller::new();
    // In a loop at 116h: ADD AX,1 has its byte negated, and INC BX becomes DEC BX and back.
    let code = [0x83, 0xC0, 0x01, 0x43, 0xF6, 0x1E, 0x18, 0x01, 0x80, 0x36, 0x19, 0x01, 0x08, 0xE2, 0xF1];
    let regs = caller.run(&code, Regs { cx: 101, ..Regs::default() });
    assert_eq!((regs.ax, regs.bx), (1, 1));
    // MOV AL,40h becomes NOP and INC AX.
    let code = [0xB0, 0x40, 0xC6, 0x06, 0x16, 0x01, 0x90, 0xE2, 0xF7];
    assert_eq!(caller.run(&code, Regs { cx: 4, ..Regs::default() }).ax, 0x43);
}
