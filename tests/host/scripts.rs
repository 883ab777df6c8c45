//! Input scripts and recordings.

use std::fs;

use mode13::script::Script;
use mode13::{Event, EventKind, Key, Machine, Time};

use crate::support::Scratch;
use crate::*;

const CLEAN: &str =
    "# comment\n\n1.0s   press left\n1.25s  release left\n2s     tap enter\n3s     type a #\\n\n";

#[test]
fn a_script_presses_its_keys_on_time() {
    let (mut machine, mut events) = (Machine::new(), Vec::<Event>::new());
    CLEAN.parse::<Script>().unwrap().play(&mut machine);
    machine.step_observed(Time::from_secs(4), &mut events).unwrap();
    let down = |event: &Event| {
        if let EventKind::KeyDown(key) = event.kind {
            Some((event.time / Time::from_millis(1), key))
        } else {
            None
        }
    };
    let expected = [
        (1000, Key::Left),
        (2000, Key::Enter),
        (3000, Key::A),
        (3100, Key::Space),
        (3200, Key::LeftShift),
        (3225, Key::Digit3),
        (3300, Key::Enter),
    ];
    assert_eq!(events.iter().filter_map(down).collect::<Vec<_>>(), expected);
    let release = events.iter().find(|event| event.kind == EventKind::KeyUp(Key::Left));
    assert_eq!(release.map(|event| event.time), Some(Time::from_millis(1250)));
}

#[test]
fn a_script_is_the_same_however_it_was_saved_or_typed() {
    let scratch = Scratch::new();
    let loose =
        "3 s\tTYPE\ta #\\n  # typed\n  2000MS Tap ENTER#done\n1.25s release Left \n1s\u{a0}Press LEFT";
    let utf16 = "\u{feff}".encode_utf16().chain(CLEAN.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts = [format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")), CLEAN.replace('\n', "\r"), loose.into()];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        fs::write(scratch.path("keys.txt"), &bytes).unwrap();
        assert_eq!(Script::load(scratch.path("keys.txt")).unwrap(), CLEAN.parse().unwrap());
    }
}

#[test]
fn a_recording_alone_repeats_the_run_on_a_scratch_copy_of_its_files() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("saves")).unwrap();
    fs::write(scratch.path("saves/RIVAL.SCO"), "version 1\nwon 7\nlost 0").unwrap();
    fs::write(scratch.path("saves/DIARY.TXT"), "private").unwrap();
    let options = "--machine 386dx-33 --mhz 40 --clock 2001-02-03T04:05:06 --save-dir saves --for 3min";
    scratch
        .run(&format!("run light --headless {options} --record run.txt --screenshot a.png -- --rival"))
        .success();
    let saved = scratch.text("saves/RIVAL.SCO");
    assert!(saved.contains("won 7") && !scratch.text("run.txt").contains("DIARY"));

    scratch.run("run --headless --input run.txt --expect a.png --record again.txt").success().stderr("");
    assert_eq!(
        (scratch.text("again.txt"), scratch.text("saves/RIVAL.SCO")),
        (scratch.text("run.txt"), saved)
    );
}

#[test]
fn a_replay_that_ends_differently_says_so() {
    let scratch = Scratch::new();
    scratch.run("run light --headless --type xxxs --for 2s --record run.txt").success();
    assert_fails(scratch.run("run --headless --input run.txt --mhz 1"), 0, &["ended differently", "machine"]);
    for (key, cause) in [("a", "last frame"), ("q", "guest ended")] {
        fs::write(scratch.path("edited.txt"), scratch.text("run.txt").replace(" s\n", &format!(" {key}\n")))
            .unwrap();
        assert_fails(
            scratch.run("run --headless --input edited.txt --for 1min"),
            1,
            &["ended differently", cause],
        );
    }
}

#[test]
fn a_recording_of_format_version_1_still_replays() {
    let scratch = Scratch::new();
    fs::write(scratch.path("run.txt"), include_str!("../golden/recording-1.txt")).unwrap();
    assert!(stdout(&scratch.run("run --headless --input run.txt").success()).ends_with("in 2 tries!!!\n"));
}
