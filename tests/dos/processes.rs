//! Loading, memory, children, resident programs and batch files.

use mode13::guest::{Regs, linear};
use mode13::{Breakpoint, Error, Halt, Machine, Program, SoundCard, Time};

use crate::caller::{Caller, DATA, NAME};
use crate::{com, files, finish, notices};

/// Ends with the first character of its arguments, less '0'.
const STATUS: &[u8] = &[0xA0, 0x82, 0x00, 0x2C, 0x30, 0xB4, 0x4C, 0xCD, 0x21];

/// Two paragraphs of header with one relocation, and a paragraph of data before the code.
fn exe(code: &[u8]) -> Vec<u8> {
    let header = [0x5A4D, 48 + code.len() as u16, 1, 1, 2, 0x20, 0x30, 3, 0x80, 0, 0, 1, 0x1C, 0, 4, 0];
    let data = [0, 0, 7, 0, 0, 0, 0, 0];
    header.into_iter().chain(data).flat_map(u16::to_le_bytes).chain(code.iter().copied()).collect()
}

#[test]
fn a_com_starts_as_under_ms_dos() {
    let caller =
        Caller::on(Machine::builder().sound(SoundCard::SbPro).args(["one.txt", "z:*.b"]), files(&[]));
    let (it, segment) = (caller.machine.registers().unwrap(), caller.segment);
    let general = [it.eax, it.ebx, it.ecx, it.edx, it.esi, it.edi, it.esp, it.ebp >> 8];
    assert_eq!(general, [0xFF00, 0xFF00, 0xFF, segment.into(), 0x100, 0xFFFE, 0xFFFE, 9]);
    assert_eq!(
        [it.ds, it.es, it.ss, it.ip, it.eflags as u16 & 0xFFF],
        [segment, segment, segment, 0x100, 0x202]
    );
    assert_eq!(caller.get(0, 4), [0xCD, 0x20, 0xFF, 0x9F]);
    assert_eq!(caller.get(0x80, 16), b"\x0E one.txt z:*.b\r");
    assert_eq!([caller.get(0x5C, 12), caller.get(0x6C, 12)], [b"\0ONE     TXT", b"\x1A????????B  "]);
    let environment = linear(caller.machine.peek(linear(segment, 0x2C)), 0);
    let expected = b"BLASTER=A220 I7 D1 T4\0COMSPEC=C:\\COMMAND.COM\0PATH=C:\\\0\0\x01\0C:\\CALLER.COM\0";
    assert_eq!(caller.machine.peek_bytes(environment, expected.len()), expected);
}

#[test]
fn an_exe_is_relocated_and_gets_the_memory_that_it_asks_for() {
    let mut machine = Machine::with_program(Program::from_bytes("A.EXE", exe(&[0xF4])).unwrap());
    machine.step_until_break(Time::from_secs(1), &[Breakpoint::Entry]).unwrap();
    let it = machine.registers().unwrap();
    let start = it.ds + 0x10;
    assert_eq!((it.cs, it.ip, it.ss, it.esp), (start + 1, 0, start + 3, 0x80));
    assert_eq!(machine.peek::<u16>(linear(start, 4)), start + 7);
    assert_eq!(machine.peek::<u16>(linear(it.ds, 2)), start + (512 - 32) / 16 + 0x30);
}

#[test]
fn a_file_that_is_no_program_is_named_for_what_it_is() {
    let mut windows = exe(&[0; 100]);
    (windows[0x18], windows[0x3C]) = (0x40, 0x50);
    windows[0x50..0x52].copy_from_slice(b"PE");
    let mut cut = exe(&[0; 2000]);
    cut[4] = 20;
    for (file, cause) in [
        (windows, "a Windows program"),
        (cut, "cut off: it has 2048 of its 10240 bytes"),
        (b"MZ\x90\0".to_vec(), "cut off in its header"),
        (vec![0x90; 70_000], "too many for a .COM"),
        (b"\x7FELF".to_vec(), "a Linux program"),
        (Vec::new(), "empty"),
    ] {
        let message = Program::from_bytes("A.EXE", file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_obvious_program_is_found() {
    let choose = |names: &[&str]| {
        let folder = files(&names.iter().map(|&name| (name, STATUS)).collect::<Vec<_>>());
        Program::obvious(folder, "demo")
            .map_or_else(|error| error.to_string(), |program| program.path().into())
    };
    assert_eq!(choose(&["X\\Y\\A.COM", "READ.ME"]), "X\\Y\\A.COM");
    assert_eq!(choose(&["A.COM", "DEMO.EXE", "RUN.BAT"]), "DEMO.EXE");
    assert_eq!(choose(&["A.COM", "RUN.BAT"]), "RUN.BAT");
    assert_eq!(choose(&["A.COM", "SETUP.EXE"]), "A.COM");
    assert_eq!(choose(&["A.COM", "B.EXE"]), "it has several programs: A.COM, B.EXE");
    assert_eq!(choose(&["A.TXT"]), "it has no .COM, .EXE or .BAT file");
}

#[test]
fn memory_is_allocated_by_each_strategy_and_joined_when_freed() {
    let caller = &mut Caller::new();
    assert_eq!(caller.dos([0x4800, 1, 0, 0]), Err(8));
    caller.shrink();
    let first = caller.segment + 0x1001;
    let largest = |caller: &mut Caller| caller.int(0x21, [0x4800, 0xFFFF, 0, 0]).bx;
    let free =
        |caller: &mut Caller, es| caller.run(&[0xCD, 0x21], Regs { ax: 0x4900, es, ..Regs::default() }).carry;
    assert_eq!(largest(caller), 0x9FFF - first);
    let blocks = [0x100, 1, 0x10, 1].map(|size| caller.dos([0x4800, size, 0, 0]).unwrap());
    assert_eq!(blocks.map(|block| block - first), [0, 0x101, 0x103, 0x114]);
    assert_eq!([blocks[0], blocks[2], 0x5555].map(|block| free(caller, block)), [false, false, true]);
    for (strategy, expected) in [(0, blocks[0]), (1, blocks[2]), (2, 0x9FFF - 8)] {
        caller.dos([0x5801, strategy, 0, 0]).unwrap();
        assert_eq!(caller.dos([0x4800, 8, 0, 0]), Ok(expected));
        free(caller, expected);
    }
    assert_eq!([blocks[1], blocks[3]].map(|block| free(caller, block)), [false; 2]);
    assert_eq!(largest(caller), 0x9FFF - first);
}

#[test]
fn a_child_runs_directly_or_through_the_shell_and_gives_its_memory_back() {
    let caller = &mut Caller::on(Machine::builder(), files(&[("STATUS.COM", STATUS)]));
    let execute = |caller: &mut Caller, name: &str, tail: &[u8]| {
        caller.put(NAME, format!("{name}\0").as_bytes());
        let block = [0, DATA + 16, caller.segment, 0x5C, caller.segment, 0x6C, caller.segment, 0];
        caller.put(
            DATA,
            &[block.map(u16::to_le_bytes).as_flattened(), &[tail.len() as u8], tail, b"\r"].concat(),
        );
        caller.dos([0x4B00, DATA, 0, NAME]).map(drop)
    };
    assert_eq!(execute(caller, "status.com", b" 7"), Err(8));
    caller.shrink();
    let before = caller.int(0x21, [0x4800, 0xFFFF, 0, 0]).bx;
    assert_eq!(execute(caller, "status.com", b" 7"), Ok(()));
    assert_eq!(caller.int(0x21, [0x4D00, 0, 0, 0]).ax, 7);
    assert_eq!(execute(caller, "c:\\command.com", b" /c echo hello> out.txt"), Ok(()));
    assert_eq!(caller.machine.disk().read("OUT.TXT").unwrap(), b"hello\r\n");
    assert_eq!(execute(caller, "none.exe", b""), Err(2));
    assert_eq!(caller.int(0x21, [0x4800, 0xFFFF, 0, 0]).bx, before);
}

#[test]
fn a_resident_program_serves_the_next() {
    // Points INT 60h at MOV AL,42 and IRET, and stays.
    let driver =
        [0xB8, 0x60, 0x25, 0xBA, 0x0D, 0x01, 0xCD, 0x21, 0xBA, 0x10, 0x01, 0xCD, 0x27, 0xB0, 42, 0xCF];
    let folder = files(&[("DRV\\DRIVER.COM", &driver), ("GAME.COM", &[0xCD, 0x60, 0xB4, 0x4C, 0xCD, 0x21])]);
    assert_eq!(
        finish(Machine::with_program(Program::new(folder, "game.com").unwrap().after("drv/driver"))).0,
        42
    );
}

#[test]
fn a_batch_file_has_parameters_variables_conditions_and_calls() {
    let main = "@echo off\r\nrem > not a file\r\nset Who=%1\r\n:again\r\nshift\r\nif \"%1\"==\"\" goto done\r\nstatus %1\r\n\
                if errorlevel 3 if not errorlevel 5 echo %1 is 3 or 4\r\ngoto again\r\n:done\r\ncall sub\\other x\r\n\
                if exist sub\\*.bat echo 100%% %who%\r\ncopy sub\\other.bat . > nul\r\nother y\r\necho never\r\n";
    let folder = files(&[
        ("RUN.BAT", main.as_bytes()),
        ("STATUS.COM", STATUS),
        ("SUB\\OTHER.BAT", b"echo.%1\n\x1Aecho no"),
    ]);
    let machine = Machine::builder()
        .program(Program::new(folder, "RUN.BAT").unwrap())
        .args(["me", "2", "4", "6"])
        .build();
    assert_eq!(finish(machine), (6, "4 is 3 or 4\nx\n100% me\ny\n".into()));
}

#[test]
fn an_unknown_command_is_reported() {
    let mut machine = Machine::with_program(Program::from_bytes("A.BAT", "@mode co80").unwrap());
    assert!(notices(&mut machine, Time::from_secs(1))[0].starts_with("cannot run mode:"));
    assert_eq!(machine.exit_status(), Some(2));
}

#[test]
fn faults_end_a_program_with_their_cause() {
    let halt = |code: &[u8]| match Machine::with_program(com(code)).step(Time::from_secs(1)) {
        Err(Error::Halted(halt)) => halt,
        other => panic!("{other:?}"),
    };
    // MOV EAX,CR0 and INC AX and MOV CR0,EAX.
    assert!(
        matches!(halt(&[0x0F, 0x20, 0xC0, 0x40, 0x0F, 0x22, 0xC0]), Halt::ProtectedMode(at) if at.offset == 0x104)
    );
    assert!(
        halt(&[0x90, 0x0F, 0x28, 0xC1]).to_string().contains(":0101, a 486 cannot run `movaps xmm0,xmm1`")
    );
    assert_eq!(halt(&[0xEA, 0x00, 0x00, 0xFF, 0xFF]), Halt::Restart);
    // DIV BX.
    assert_eq!(finish(Machine::with_program(com([0xF7, 0xF3]))), (1, "\nDivide overflow\n".into()));
}

#[test]
fn a_word_at_a_segments_end_does_not_hang_a_program_with_no_handler() {
    let caller = &mut Caller::new();
    caller.machine.write::<u16>(linear(caller.segment, 0xFFFF), 0x1200);
    assert_eq!(caller.run(&[0xA1, 0xFF, 0xFF], Regs::default()).ax, 0x1200);
}

#[test]
fn the_shell_joins_renames_and_tests_for_folders() {
    let main = "@echo off\ncopy a.txt + b.txt c\ncopy ?.txt *.bak\nren c d\ncopy d con\ntype b.bak\nif exist sub\\nul echo yes\n\
                if exist none\\nul echo no\ndel sub\nrd sub\nif not exist sub\\nul xcommand/ 4\ngoto :eof\necho never";
    let status = &[0xA0, 0x83, 0x00, 0x2C, 0x30, 0xB4, 0x4C, 0xCD, 0x21];
    let folder = files(&[
        ("RUN.BAT", main.as_bytes()),
        ("A.TXT", b"a"),
        ("B.TXT", b"b"),
        ("SUB\\X", b""),
        ("XCOMMAND.COM", status),
    ]);
    assert_eq!(
        finish(Machine::with_program(Program::new(folder, "RUN.BAT").unwrap())),
        (4, "abbyes\n".into())
    );
}

#[test]
fn a_run_stops_if_what_comes_before_is_missing_or_ambiguous() {
    for command in ["none", "longname2 1"] {
        let folder = files(&[("A.COM", &[0xC3]), ("LONGNAME.COM", STATUS), ("LONGNA~1.COM", STATUS)]);
        assert_eq!(finish(Machine::with_program(Program::new(folder, "A.COM").unwrap().after(command))).0, 2);
    }
}

fn batch(lines: &str) -> Machine {
    let folder = files(&[("RUN.BAT", format!("@echo off\n{lines}").as_bytes()), ("A", b"a"), ("B", b"b")]);
    Machine::with_program(Program::new(folder, "RUN.BAT").unwrap())
}

#[test]
fn switches_and_redirections_may_stand_anywhere() {
    for (lines, printed) in [
        ("copy a /b + b /b c\ntype c", "ab"),
        ("copy/b a+b c/v\ntype c", "ab"),
        ("copy a+b\ntype a", "ab"),
        (">c echo first\necho >>c second\ntype c", "first\n second\n"),
        ("copy a c /z\ntype c", "a"),
        ("md d\ncopy a d\ncopy d\\a+b\ntype d\\a\ntype a", "aab"),
        ("echo hi>c>d 2>&1\ntype d", "hi\n"),
        ("md d\nif exist d\\command.com echo a shell", ""),
        ("if exist %comspec% echo a shell", "a shell\n"),
    ] {
        assert_eq!(finish(batch(lines)), (0, printed.into()), "{lines}");
    }
}

#[test]
fn the_shells_limits_are_named() {
    let long = "x".repeat(700);
    let doubled = "copy a+a a\n".repeat(21);
    for (lines, cause) in
        [(format!("set a={long}\nset b={long}"), "cannot set B"), (doubled + "type a", "1 MB")]
    {
        let notices = notices(&mut batch(&lines), Time::from_secs(5));
        assert!(matches!(&notices[..], [only] if only.contains(cause)), "{notices:?}");
    }
}

#[test]
fn an_exe_that_wants_no_extra_memory_at_most_goes_high_whatever_it_wants_at_least() {
    let mut file = exe(&[0xEB, 0xFE]);
    file[0x0A..0x0E].copy_from_slice(&[16, 0, 0, 0]);
    let mut machine = Machine::with_program(Program::from_bytes("A.EXE", file).unwrap());
    machine.step_until_break(Time::from_secs(1), &[Breakpoint::Entry]).unwrap();
    assert!(machine.registers().unwrap().cs > 0x9F00);
}
