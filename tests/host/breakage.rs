//! Full disks, closed pipes, kills and second instances.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use crate::support::{Running, Scratch, eventually};
use crate::*;

/// Fills 40,000 bytes with one value, saves them as S without looking whether that worked, and does it again with
/// the next value for as long as it has arguments.
const SAVER: &[u8] =
    b"\x45\x89\xE8\xBF\x00\x02\xB9\x40\x9C\xF3\xAA\xB4\x3C\xBA\x28\x01\xCD\x21\x93\xB4\x40\xB9\x40\x9C\
                       \xBA\x00\x02\xCD\x21\xB4\x3E\xCD\x21\x38\x16\x80\x00\x75\xD9\xC3S\0";

fn with_saver() -> Scratch {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("p")).unwrap();
    fs::write(scratch.path("p/SAVE.COM"), SAVER).unwrap();
    scratch
}

fn assert_saved_whole(scratch: &Scratch) {
    let saved = fs::read(scratch.path("saves/S")).unwrap();
    assert!(saved == [saved[0]; 40_000]);
}

fn names(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// No file can grow past so many blocks of 512 bytes.
fn with_room(blocks: u8, scratch: &Scratch, words: &str) -> Assert {
    let (command, mut shell) = (scratch.command(words), Command::new("sh"));
    shell
        .args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"")])
        .arg(command.get_program())
        .args(command.get_args());
    shell.current_dir(scratch.path(""));
    assert_cmd::Command::from_std(shell).assert()
}

#[test]
fn a_full_disk_is_an_error_that_names_the_file_and_spares_the_old_one() {
    for option in [
        "--screenshot a.png",
        "--video a.gif",
        "--video a.png",
        "--video a.y4m",
        "--wav a.wav",
        "--trace a.json",
        "--report a.html",
    ] {
        let (scratch, name) = (Scratch::new(), option.split_once(' ').unwrap().1);
        fs::write(scratch.path(name), "precious").unwrap();
        let run = with_room(1, &scratch, &format!("run menu --headless --for 1s {option} --record keys.txt"))
            .code(125);
        assert!(stderr(&run).contains(&format!("cannot write {name}")), "{}", stderr(&run));
        assert_eq!(scratch.text(name), "precious");
        assert!(scratch.text("keys.txt").contains(" end "));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_says_why_it_cannot_write_though_the_disk_is_full() {
    let run = with_room(0, &Scratch::new(), "run menu --headless --for 1s --video a.mp4");
    assert_fails(run, 2, &["a.mp4", "File too large"]);
}

#[test]
fn a_save_that_fails_spares_the_old_one_and_fails_the_run() {
    let scratch = with_saver();
    scratch.run("run p --headless --save-dir saves").success();
    let run = with_room(1, &scratch, "run p --headless --save-dir saves").code(125);
    assert!(stderr(&run).contains("cannot save S: "), "{}", stderr(&run));
    assert_saved_whole(&scratch);
    assert_eq!(names(&scratch, "saves"), ["S"]);
}

#[test]
fn files_get_the_usual_permissions_and_keep_their_own() {
    let scratch = with_saver();
    let mode = |name| fs::metadata(scratch.path(name)).unwrap().permissions().mode() & 0o777;
    fs::write(scratch.path("old.png"), "old").unwrap();
    fs::set_permissions(scratch.path("old.png"), fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("old.png", scratch.path("link.png")).unwrap();
    scratch.run("run p --headless --save-dir saves --screenshot link.png").success();
    assert_eq!((mode("saves/S"), mode("old.png")), (mode("p/SAVE.COM"), 0o640));
    assert!(fs::read(scratch.path("old.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn two_instances_and_a_kill_leave_a_whole_save_and_in_time_no_litter() {
    let scratch = with_saver();
    let start =
        || Running(scratch.command("run p --headless --for 1h --save-dir saves -- again").spawn().unwrap());
    scratch.run("run p --headless --save-dir saves").success();
    let (instances, mut seen) = ([start(), start()], std::collections::BTreeSet::new());
    eventually("many saves", || {
        assert_saved_whole(&scratch);
        seen.insert(fs::read(scratch.path("saves/S")).unwrap()[0]);
        (seen.len() > 10).then_some(())
    });
    drop(instances);
    assert_saved_whole(&scratch);

    let litter = fs::File::create(scratch.path("saves/.mode13-draft-old")).unwrap();
    litter.set_modified(SystemTime::now() - Duration::from_secs(7200)).unwrap();
    scratch.run("run p --headless --save-dir saves").success();
    assert!(!scratch.path("saves/.mode13-draft-old").exists());
}

#[test]
fn a_kill_in_mid_capture_spares_the_old_file_and_leaves_a_part_that_plays() {
    let scratch = Scratch::new();
    fs::write(scratch.path("a.wav"), "precious").unwrap();
    let run = Running(scratch.command("run mixer --headless --for 1h --wav a.wav").spawn().unwrap());
    let part = eventually("three seconds of sound", || {
        let part = scratch.path(names(&scratch, "").iter().find(|name| name.starts_with("a.part-"))?);
        (fs::metadata(&part).ok()?.len() > 3 * 4 * 48_000).then_some(part)
    });
    drop(run);
    assert_eq!(scratch.text("a.wav"), "precious");
    let samples: Result<Vec<i16>, _> = hound::WavReader::open(part).unwrap().samples().collect();
    assert!(samples.unwrap().len() >= 2 * 2 * 48_000);
}

#[test]
fn a_reader_that_has_gone_cuts_nothing_short() {
    let (scratch, (reader, writer)) = (Scratch::new(), io::pipe().unwrap());
    drop(reader);
    let mut command = scratch.command(r"run guess --headless --type 1\n39\n --screenshot a.png");
    assert!(command.stdout(writer).stderr(Stdio::null()).status().unwrap().success());
    assert_eq!(mode13::capture::Picture::load(scratch.path("a.png")).unwrap().size(), (640, 480));
}
