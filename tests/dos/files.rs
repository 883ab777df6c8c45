//! Files, folders and the console.

use mode13::{Key, Machine, Time};

use crate::caller::{Caller, DATA, NAME};
use crate::{files, notices};

fn with_files() -> Caller {
    Caller::on(Machine::builder(), files(&[("A.TXT", b"0123456789"), ("B.DAT", b"b"), ("SUB\\C.TXT", b"c")]))
}

fn write(caller: &mut Caller, handle: u16, bytes: &[u8]) -> Result<u16, u16> {
    caller.put(DATA, bytes);
    caller.dos([0x4000, handle, bytes.len() as u16, DATA])
}

fn search(caller: &mut Caller, pattern: &str, attributes: u16) -> Vec<String> {
    let (mut found, mut answer) = (Vec::new(), caller.named(0x4E00, attributes, pattern));
    while answer.is_ok() {
        found.push(caller.text(0x80 + 0x1E));
        answer = caller.dos([0x4F00, 0, 0, 0]);
    }
    assert_eq!(answer, Err(0x12));
    found
}

#[test]
fn a_file_is_read_sought_written_and_cut() {
    let caller = &mut with_files();
    assert_eq!(caller.named(0x3D02, 0, "c:/sub/../a.txt"), Ok(5));
    assert_eq!(caller.dos([0x4202, 5, 0xFFFF, -4i16 as u16]), Ok(6));
    assert_eq!((caller.dos([0x3F00, 5, 100, DATA]), caller.get(DATA, 4)), (Ok(4), b"6789".to_vec()));
    assert_eq!(caller.dos([0x4201, 5, 0, 2]), Ok(12));
    assert_eq!(write(caller, 5, b"xyz"), Ok(3));
    assert_eq!(caller.dos([0x4500, 5, 0, 0]), Ok(6));
    caller.dos([0x4200, 5, 0, 14]).unwrap();
    assert_eq!(write(caller, 6, b""), Ok(0));
    caller.dos([0x3E00, 5, 0, 0]).unwrap();
    assert_eq!(caller.machine.disk().read("A.TXT").unwrap(), b"0123456789\0\0xy");
    assert_eq!(caller.dos([0x3E00, 5, 0, 0]), Err(6));
}

#[test]
fn errors_have_their_ms_dos_numbers() {
    let caller = &mut with_files();
    for (ax, name, error) in [
        (0x3D00, "none", 2),
        (0x3D00, "none\\a.txt", 3),
        (0x3D00, "..\\a.txt", 3),
        (0x3D00, "a:a.txt", 3),
        (0x3D00, "sub", 5),
        (0x3D03, "a.txt", 12),
        (0x5B00, "a.txt", 80),
        (0x3900, "sub", 5),
        (0x3A00, "sub", 5),
        (0x3B00, "a.txt", 3),
        (0x4100, "none", 2),
        (0x3C00, "mode13.del", 5),
    ] {
        assert_eq!(caller.named(ax, 0, name), Err(error), "{ax:X} {name}");
    }
    assert_eq!(caller.named(0x3D00, 0, "a.txt"), Ok(5));
    assert_eq!(write(caller, 5, b"x"), Err(5));
    let opened: Vec<_> = (0..15).map(|_| caller.named(0x3D00, 0, "nul")).collect();
    assert_eq!(opened[13..], [Ok(19), Err(4)]);
}

#[test]
fn folders_are_made_entered_searched_and_removed() {
    let caller = &mut with_files();
    assert_eq!(search(caller, "*.*", 0), ["A.TXT", "B.DAT", "CALLER.COM"]);
    assert_eq!(search(caller, "*", 0x10), ["SUB"]);
    assert_eq!(search(caller, "sub\\?.t*", 0x10), ["C.TXT"]);
    caller.named(0x3900, 0, "sub\\new").unwrap();
    caller.named(0x3B00, 0, "sub\\new").unwrap();
    caller.dos([0x4700, 0, 0, 0]).unwrap();
    assert_eq!(caller.text(NAME), "SUB\\NEW");
    caller.put(DATA, b"moved.txt\0");
    caller.named(0x5600, 0, "..\\c.txt").unwrap();
    assert_eq!(search(caller, "*.*", 0x10), [".", "..", "MOVED.TXT"]);
    assert_eq!(caller.named(0x3A00, 0, "."), Err(0x10));
    for (ax, name) in
        [(0x4100, "moved.txt"), (0x3B00, "\\"), (0x3A00, "sub\\new"), (0x3A00, "sub"), (0x4100, "b.dat")]
    {
        caller.named(ax, 0, name).unwrap();
    }
    assert_eq!(search(caller, "*.*", 0x10), ["A.TXT", "CALLER.COM"]);
}

#[test]
fn the_disk_is_full_at_256_mb() {
    let caller = &mut Caller::new();
    assert_eq!(caller.named(0x3C00, 0, "big"), Ok(5));
    caller.dos([0x4200, 5, 0x1000, 0]).unwrap();
    assert_eq!(write(caller, 5, b"x"), Ok(0));
    let space = caller.int(0x21, [0x3600, 0, 0, 0]);
    assert_eq!(u32::from(space.ax) * u32::from(space.bx) * u32::from(space.cx), 256 << 20);
}

#[test]
fn a_file_that_is_left_open_is_saved_and_keeps_its_old_contents_until_then() {
    let caller = &mut with_files();
    caller.named(0x3C00, 0, "a.txt").unwrap();
    write(caller, 5, b"new").unwrap();
    assert_eq!(caller.machine.disk().read("A.TXT").unwrap(), b"0123456789");
    caller.machine.save_open_files(&mut ()).unwrap();
    assert_eq!(caller.machine.disk().read("A.TXT").unwrap(), b"new");
}

#[test]
fn the_console_edits_lines_and_gives_special_keys_in_two_parts() {
    let caller = &mut Caller::new();
    assert_eq!(caller.int(0x21, [0x0B00, 0, 0, 0]).al(), 0);
    caller.machine.type_text("abx\x08cdef\nlong\n").unwrap();
    caller.machine.tap(Key::Up);
    caller.put(DATA, &[5]);
    caller.int(0x21, [0x0A00, 0, 0, DATA]);
    assert_eq!(caller.get(DATA, 7), b"\x05\x04abcd\r");
    assert_eq!([4, 9].map(|most| caller.dos([0x3F00, 0, most, DATA])), [Ok(4), Ok(2)]);
    assert_eq!([(); 2].map(|()| caller.int(0x21, [0x0800, 0, 0, 0]).al()), [0, 0x48]);
}

#[test]
fn the_console_has_tabs_and_ansi_sequences() {
    let caller = &mut Caller::new();
    write(caller, 1, b"a\tb\nc\x1B[5;3H\x1B[1;31;44mX").unwrap();
    assert!(caller.machine.screen_text().starts_with("a       b\nc\n\n\n  X"));
    assert_eq!(caller.machine.peek::<u16>(0xB8000 + 2 * (4 * 80 + 2)), 0x1C58);
}

#[test]
fn the_date_and_time_are_the_machines() {
    let caller =
        &mut Caller::on(Machine::builder().clock("1996-02-29 13:45:30".parse().unwrap()), files(&[]));
    let date = caller.int(0x21, [0x2A00, 0, 0, 0]);
    assert_eq!((date.cx, date.dx, date.al()), (1996, 0x021D, 4));
    assert_eq!(caller.int(0x21, [0x2C00, 0, 0, 0]).cx, 13 << 8 | 45);
    assert_eq!([1997, 2000].map(|year| caller.int(0x21, [0x2B00, 0, year, 0x021D]).al()), [0xFF, 0]);
    assert_eq!(caller.int(0x21, [0x2A00, 0, 0, 0]).cx, 2000);
}

#[test]
fn what_is_missing_is_reported_once() {
    // INT 21h function 0Fh and a write to a Gravis UltraSound's port, for ever.
    let mut machine =
        Machine::with_program(crate::com([0xB4, 0x0F, 0xCD, 0x21, 0xBA, 0x43, 0x03, 0xEE, 0xEB, 0xF6]));
    assert_eq!(notices(&mut machine, Time::from_millis(20)), ["INT 21h function 0Fh", "port 343h"]);
}

#[test]
fn a_file_that_is_open_can_be_renamed_and_counts_until_it_is_closed() {
    let caller = &mut Caller::new();
    caller.named(0x3C00, 0, "a.tmp").unwrap();
    write(caller, 5, b"one").unwrap();
    caller.put(DATA, b"t\x84hti\0");
    caller.named(0x5600, 0, "a.tmp").unwrap();
    write(caller, 5, b"two").unwrap();
    caller.dos([0x3E00, 5, 0, 0]).unwrap();
    assert_eq!(caller.machine.disk().read("TÄHTI").unwrap(), b"onetwo");

    caller.named(0x3C00, 0, "big").unwrap();
    caller.dos([0x4200, 5, 0x10, 0]).and_then(|_| write(caller, 5, b"")).unwrap();
    caller.named(0x4100, 0, "big").unwrap();
    let before = caller.int(0x21, [0x3600, 0, 0, 0]).bx;
    caller.dos([0x3E00, 5, 0, 0]).unwrap();
    assert_eq!(caller.int(0x21, [0x3600, 0, 0, 0]).bx - before, 32);
}

#[test]
fn a_handler_of_ctrl_c_can_return_either_way() {
    for handler in [&[0xCF][..], &[0xF8, 0xCB]] {
        let caller = &mut Caller::new();
        caller.put(DATA, handler);
        caller.int(0x21, [0x2523, 0, 0, DATA]);
        [0x2E03, 0x2D78].into_iter().for_each(|key| _ = caller.int(0x16, [0x0500, 0, key, 0]));
        assert_eq!(caller.int(0x21, [0x0800, 0, 0, 0]).al(), b'x');
    }
}

#[test]
fn the_date_turns_with_the_time_at_each_midnight() {
    // Asks for the time at each tick, and for the date as soon as the hour is another.
    let until_the_hour_changes = |hour| {
        let (date, time) = ([0xB4, 0x2A, 0xCD, 0x21], [0xB4, 0x2C, 0xCD, 0x21]);
        [&[0xF4][..], &time, &[0x80, 0xFD, hour, 0x74, 0xF6], &date].concat()
    };
    for clock in ["1999-12-31T23:59:50", "1999-12-31T00:00:00"] {
        let caller = &mut Caller::on(Machine::builder().clock(clock.parse().unwrap()), files(&[]));
        for (day, weekday) in [(1, 6), (2, 0)] {
            caller.int(0x21, [0x2D00, 0, 23 << 8 | 59, 58 << 8]);
            let date = caller.run(&until_the_hour_changes(23), Default::default());
            assert_eq!((date.cx, date.dh(), date.dl(), date.al()), (2000, 1, day, weekday));
        }
    }
}

#[test]
fn a_missing_function_on_an_fcb_fails_as_one_does() {
    for ax in [0x0F00, 0x1100, 0x1200] {
        assert_eq!(Caller::new().int(0x21, [ax, 0, 0, NAME]).ax, ax | 0xFF);
    }
}

#[test]
fn a_temporary_file_that_is_deleted_while_open_keeps_its_name_and_contents() {
    let caller = &mut Caller::new();
    let first = caller.named(0x5A00, 0, "").unwrap();
    write(caller, first, b"kept").unwrap();
    caller.dos([0x4100, 0, 0, NAME]).unwrap();
    caller.named(0x5A00, 0, "").unwrap();
    assert_eq!(caller.dos([0x4202, first, 0, 0]), Ok(4));
}

#[test]
fn a_snapshot_is_refused_by_a_machine_whose_files_cannot_be_put_back() {
    let (snapshot, other) = (Caller::new().machine.snapshot().unwrap(), &mut Caller::new());
    other.named(0x3C00, 0, "OUT.TXT").unwrap();
    assert!(other.machine.restore(&snapshot).unwrap_err().to_string().contains("OUT.TXT"));
}

#[test]
fn no_day_is_lost_when_the_program_takes_the_bioss_midnight_flag() {
    let caller =
        &mut Caller::on(Machine::builder().clock("1999-06-10T23:59:59".parse().unwrap()), files(&[]));
    // Sleeps for 40 ticks, and asks INT 1Ah for the count.
    assert_eq!(caller.run(&[0xB1, 40, 0xF4, 0xE2, 0xFD, 0xCD, 0x1A], Default::default()).al(), 1);
    assert_eq!(caller.int(0x21, [0x2A00, 0, 0, 0]).dl(), 11);
}
