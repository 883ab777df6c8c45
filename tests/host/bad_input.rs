//! Each mistake gets one line that names the cause and the place.

use std::fs;

use crate::support::Scratch;
use crate::*;

#[test]
fn a_wrong_call_is_refused_before_the_run() {
    let scratch = Scratch::new();
    fs::write(scratch.path("text.png"), "not a picture").unwrap();
    for (options, words) in [
        ("lihgt", &["\"lihgt\"", "light"][..]),
        ("", &["no program", "guess"]),
        ("guess --for 10", &["--for", "unit"]),
        ("guess --for -1s", &["--for", "-1s"]),
        ("guess --for 9999h", &["200 days"]),
        ("guess --machine 286", &["286", "turbo"]),
        ("guess --mhz 0", &["--mhz"]),
        ("guess --mhz nan", &["--mhz"]),
        ("guess --clock 25:00", &["--clock", "12:30:00"]),
        ("guess --sound gus", &["gus", "sbpro"]),
        ("guess --volume 101", &["--volume"]),
        ("guess --wav nowhere/a.wav", &["nowhere/a.wav"]),
        ("guess --joystick keys", &["--joystick", "--headless"]),
        ("guess --joystick wheel", &["wheel", "keys", "pad"]),
        ("guess --scale 0", &["--scale"]),
        ("guess --picture raw", &["raw", "indexed"]),
        ("guess --screnshot a.png", &["--screenshot"]),
        ("guess --type 5€", &["--type", "€"]),
        (r"guess --type a\q", &["--type", r"\q"]),
        ("guess --input absent.txt", &["absent.txt"]),
        ("guess --expect text.png", &["text.png"]),
        ("guess --screenshot nowhere/a.png", &["nowhere/a.png"]),
        ("guess --screenshot a.jpg", &["a.jpg", ".png"]),
        ("guess --video a.avi", &["a.avi", ".mp4"]),
        ("guess --record a.MP4", &["--record", "--video"]),
        ("guess --expect a.jpg", &["a.jpg", ".png"]),
        ("guess -headless", &["-headless", "--"]),
        ("guess --record .", &["cannot write ."]),
        ("guess --save-dir text.png", &["text.png"]),
        ("guess --expect a.png --screenshot a.actual.png", &["--expect", "--screenshot"]),
        ("guess --video a.png --screenshot ./a.png", &["--video", "--screenshot"]),
    ] {
        assert_fails(scratch.run(&format!("run --headless {options}")).stdout(""), 2, words);
    }
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn a_slip_of_the_tab_key_costs_no_file() {
    let scratch = Scratch::new();
    for (name, text) in [("game.asm", "org 100h\n"), ("keys.txt", "1s tap a\n")] {
        fs::write(scratch.path(name), text).unwrap();
        for option in ["--record", "--expect"] {
            let mut command = scratch.command(&format!("run light --headless --for 1s {option} {name}"));
            command.env("MODE13_ACCEPT", "1");
            assert_fails(assert_cmd::Command::from_std(command).assert(), 2, &[name]);
            assert_eq!(scratch.text(name), text);
        }
    }
    for seconds in [1, 2] {
        scratch.run(&format!("run light --headless --for {seconds}s --record run.txt")).success();
        assert!(scratch.text("run.txt").contains(&format!("\n{seconds}s ")));
    }
}

#[test]
fn what_was_meant_is_suggested() {
    let scratch = Scratch::new();
    fs::write(scratch.path("GAME.COM"), b"\xB8\x03\x4C\xCD\x21").unwrap();
    assert_fails(scratch.run("run game --headless"), 2, &["did you mean game.com"]);
    scratch.run("run game.com --headless --record run.txt --screenshot a.png").code(3);
    assert_fails(scratch.run("run run.txt --headless"), 2, &["--input"]);
    assert_fails(scratch.run("run game.com --headless --expect a.png"), 3, &["matches", "status 3"]);
}

#[test]
#[cfg(all(feature = "window", not(feature = "pad")))]
fn a_pad_is_refused_by_a_build_without_the_feature() {
    assert_fails(Scratch::new().run("run guess --joystick pad"), 2, &["`pad` feature", "--joystick keys"]);
}

#[test]
fn a_bad_script_line_is_named() {
    let scratch = Scratch::new();
    for (line, word) in [
        ("1s press lfet", "\"lfet\""),
        ("1s press", "key"),
        ("1 tap a", "unit"),
        ("1,5s tap a", "1,5s"),
        ("tap a", "\"tap\""),
        ("1s push a", "\"push\""),
        ("1s type", "no text"),
        ("1s type \u{4e16}", "cannot be typed"),
        ("mode13-recording 2", "version"),
    ] {
        fs::write(scratch.path("keys.txt"), format!("# a comment\r\n\r\n{line}\r\n")).unwrap();
        assert_fails(scratch.run("run guess --headless --input keys.txt"), 2, &["keys.txt, line 3", word]);
    }
}

#[test]
fn a_recording_does_not_overwrite_the_one_that_it_plays() {
    let scratch = Scratch::new();
    scratch.run("run light --headless --for 1s --record keys.txt").success();
    let recording = scratch.text("keys.txt");
    assert_fails(
        scratch.run("run --headless --input keys.txt --record keys.txt"),
        2,
        &["--input", "--record"],
    );
    assert_eq!(scratch.text("keys.txt"), recording);
}

#[test]
fn an_output_does_not_overwrite_the_program_or_its_input() {
    let scratch = Scratch::new();
    fs::write(scratch.path("A.COM"), [0xC3]).unwrap();
    fs::write(scratch.path("data"), "precious").unwrap();
    assert_fails(scratch.run("run A.COM --headless --record ./A.COM"), 2, &["A.COM", "not a recording"]);
    assert_fails(scratch.run("run A.COM --headless --wav data -- data"), 2, &["argument", "--wav"]);
    scratch.run("run A.COM --headless -- A.COM A.COM").success();
}
