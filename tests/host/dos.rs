//! DOS programs in the host's folders and archives.

use std::fs;
use std::io::Write;

use crate::support::Scratch;
use crate::{assert_fails, stderr, stdout};

/// Prints `hi`.
const HELLO: &[u8] = b"\xB4\x09\xBA\x08\x01\xCD\x21\xC3hi$";

fn with(files: &[(&str, &[u8])]) -> Scratch {
    let scratch = Scratch::new();
    for (name, contents) in files {
        fs::create_dir_all(scratch.path(name).parent().unwrap()).unwrap();
        fs::write(scratch.path(name), contents).unwrap();
    }
    scratch
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_file_a_folder_and_an_archive_all_run() {
    let archive = zip(&[
        ("Long folder/a_long_name.com", HELLO),
        ("Long folder/setup.exe", b"\xC3"),
        ("../up.com", b"\xC3"),
    ]);
    let scratch =
        with(&[("one/Hello.Com", HELLO), ("two/a.com", HELLO), ("two/b.bat", b"@a"), ("demo.ZIP", &archive)]);
    let chosen = scratch.run("run demo.ZIP --headless").success().stdout("hi\n");
    assert!(
        stderr(&chosen).contains("running LONGFOLD/A_LONG_N.COM and not SETUP.EXE"),
        "{}",
        stderr(&chosen)
    );
    for program in
        ["one/Hello.Com", "one", "two/b.bat", "demo.ZIP/a_long_name.com", "demo.ZIP/longfold/a_long_n.com"]
    {
        scratch.run(&format!("run {program} --headless")).success().stdout("hi\n").stderr("");
    }
    assert_fails(scratch.run("run two --headless"), 2, &["A.COM, B.BAT", "mode13 run \"two/A.COM\""]);
    scratch.run("run two/A.COM --headless --before b").success().stdout("hihi\n");
}

#[test]
fn what_cannot_run_is_refused_with_the_cause() {
    let mut bomb = zip(&[("a.com", HELLO)]);
    let size = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    bomb[size + 3] = 0x20;
    let protected = b"\x0F\x20\xC0\x40\x0F\x22\xC0";
    let scratch = with(&[
        ("a.txt", b"text"),
        ("cut.exe", b"MZ"),
        ("bad.zip", b"PK"),
        ("bomb.zip", &bomb),
        ("pm.com", protected),
    ]);
    for (program, status, words) in [
        ("a.txt", 2, "does not end in .COM"),
        ("cut.exe", 2, "cut off in its header"),
        ("none.exe", 2, "cannot open none.exe"),
        ("bad.zip", 2, "cannot unpack"),
        ("bomb.zip", 2, "limit of 256 MB"),
        ("pm.com", 125, "protected mode"),
        ("pm.com --save-dir .", 2, "never changed"),
    ] {
        assert_fails(scratch.run(&format!("run {program} --headless")), status, &[words]);
    }
}

#[test]
fn writes_and_deletions_go_to_the_save_folder_and_last() {
    let batch = b"@echo off\nif exist old.txt del old.txt\nif not exist Data\\log echo first\necho x>> data\\log\ntype data\\log";
    let scratch = with(&[("game/run.bat", batch), ("game/old.txt", b"old"), ("game/data/keep", b"")]);
    scratch.run("run game --headless --save-dir saves").success().stdout("first\nx\n");
    scratch.run("run game --headless --save-dir saves").success().stdout("x\nx\n");
    assert_eq!([scratch.text("game/old.txt"), scratch.text("game/data/LOG")], ["old", ""]);
    assert_eq!(scratch.text("saves/MODE13.DEL"), "mode13-deleted 1\nOLD.TXT\n");

    let clean = scratch.run("run game --headless");
    let message = stderr(&clean);
    let kept = message.split_once("kept in ").unwrap().1.split_once(';').unwrap().0;
    assert_eq!(
        (stdout(&clean), fs::read(format!("{kept}/DATA/LOG")).unwrap()),
        ("first\nx\n".into(), b"x\r\n".into())
    );
}

#[cfg(unix)]
#[test]
fn links_do_not_lead_out() {
    let batch = b"@echo off\ntype near\ntype far\ntype out\\secret\ntype ..\\secret\ntype .hidden\necho x> far\nmd link\necho x> link\\new";
    let scratch = with(&[
        ("game/run.bat", batch),
        ("game/real", b"real"),
        ("game/.hidden", b"no"),
        ("secret", b"no"),
        ("saves/keep", b""),
    ]);
    for (target, link) in [
        ("real", "game/near"),
        ("../secret", "game/far"),
        ("..", "game/out"),
        ("../secret", "saves/FAR"),
        ("..", "saves/LINK"),
    ] {
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
    }
    scratch.run("run game --headless --save-dir saves").stdout("real\n");
    assert_eq!([scratch.text("secret"), scratch.text("NEW")], ["no", ""]);
}

#[test]
fn a_recording_repeats_a_run_from_another_folder_with_the_saves_that_it_began_with() {
    let batch = b"@echo off\ntype sub\\note\npause\necho %1> sub\\note";
    let scratch = with(&[("game/run.bat", batch), ("saves/SUB/NOTE", b"before\r\n"), ("logs/keep", b"")]);
    let recorded = stdout(
        &scratch
            .run("run game --headless --save-dir saves --type x --record logs/a.txt --before cls -- after")
            .success(),
    );
    assert_eq!(scratch.text("saves/SUB/NOTE"), "after\r\n");
    assert!(recorded.starts_with("before\n") && scratch.text("logs/a.txt").contains("program ../game\n"));
    let mut replay = scratch.command("run --headless --input ../logs/a.txt");
    assert_cmd::Command::from_std({
        replay.current_dir(scratch.path("saves"));
        replay
    })
    .assert()
    .success()
    .stdout(recorded);
}

#[test]
fn a_script_works_the_joystick() {
    // Ends with the buttons' bits, once one is down.
    let program = b"\xBA\x01\x02\xEC\x24\x30\x3C\x30\x74\xF9\xB4\x4C\xCD\x21";
    let scratch = with(&[("a.com", program), ("in.txt", b"0s stick 0 -100\n1s press Button2")]);
    scratch.run("run a.com --headless --input in.txt --record out.txt").code(0x10);
    scratch.run("run --headless --input out.txt").code(0x10);
}

#[test]
fn a_huge_program_is_refused_unread() {
    let scratch = Scratch::new();
    fs::File::create(scratch.path("A.EXE")).unwrap().set_len(1 << 30).unwrap();
    assert_fails(scratch.run("run A.EXE --headless"), 2, &["A.EXE", "limit of 256 MB"]);
}
