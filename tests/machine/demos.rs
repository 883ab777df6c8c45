//! GUESS and LIGHT against their listings, and the menu.

use std::collections::BTreeMap;

use mode13::guest::bda;
use mode13::{Key, Machine, Profile, Time, demos};

use crate::*;

#[test]
fn guess_has_the_listings_words_and_layout() {
    let mut machine = Machine::with_guest(demos::guess::main);
    // Only the low 16 bits seed it, and srand(1) gives 41 first.
    machine.write(bda::TICKS, 0x0007_0001u32);
    machine.type_text("50\nten\n\n7\n 49\x082\n").unwrap();
    assert_eq!(machine.step_until_exit(Time::from_secs(5)).unwrap(), 0);
    let expected = "\nI'm thinking of a number from 1-100.\nTry and guess it!\n\
                    \nWhat's your guess?50\n\nToo big!\n\
                    \nWhat's your guess?ten\n\nThat's not a number!\n\
                    \nWhat's your guess?\n\nThat's not a number!\n\
                    \nWhat's your guess?7\n\nToo small!\n\
                    \nWhat's your guess? 42\n\nYou guessed the number in 3 tries!!!\n";
    assert_eq!(machine.console(), expected);
    assert_eq!(machine.screen_text(), expected.trim_end());
}

fn trail(machine: &mut Machine) -> Vec<(usize, usize)> {
    let pixels = machine.frame().indices().into_iter().enumerate();
    pixels.filter(|&(_, index)| index == 9).map(|(at, _)| (at % 320, at / 320)).collect()
}

#[test]
fn light_draws_the_grid_and_one_pixel_a_tick_from_160_149() {
    let mut machine = Machine::with_guest(demos::light::main);
    machine.step_ticks(50).unwrap();
    let pixel = |at: usize| match (at % 320, at / 320) {
        (160, 99..=149) => 9,
        (x, y) if x % 20 == 0 || y % 20 == 0 => 15,
        _ => 0,
    };
    assert!(machine.frame().indices() == (0..64_000).map(pixel).collect::<Vec<u8>>());
}

#[test]
fn light_keeps_the_same_pace_on_every_machine() {
    for profile in Profile::ALL {
        let mut machine = on(profile, demos::light::main);
        machine.step_ticks(10).unwrap();
        let before = trail(&mut machine).len();
        machine.step_ticks(100).unwrap();
        assert_eq!(trail(&mut machine).len() - before, 100, "{profile}");
    }
}

#[test]
fn light_turns_in_either_case_and_wraps_at_every_edge() {
    for (keys, across) in [("", false), ("a", true), ("S", true), ("Aa", false)] {
        let mut machine = Machine::with_guest(demos::light::main);
        machine.step_ticks(2).unwrap();
        machine.type_text(keys).unwrap();
        machine.step_ticks(330).unwrap();
        let trail = trail(&mut machine);
        let (x, y) = *trail.iter().find(|&&(x, y)| if across { x == 0 } else { y == 0 }).unwrap();
        let on_line = trail.iter().filter(|place| if across { place.1 == y } else { place.0 == x }).count();
        assert_eq!(on_line, if across { 320 } else { 200 }, "{keys:?}");
    }
}

#[test]
fn light_turns_left_on_a_and_quits_to_text_mode_on_q() {
    let mut machine = Machine::with_guest(demos::light::main);
    machine.tap(Key::A);
    machine.step_ticks(3).unwrap();
    assert_eq!(trail(&mut machine), [(156, 150), (157, 150), (158, 150), (159, 150)]);
    machine.type_text("Q").unwrap();
    assert_eq!(machine.step_until_exit(Time::from_secs(1)).unwrap(), 0);
    assert_eq!(machine.read::<u8>(bda::VIDEO_MODE), 3);
}

fn lose_a_match(saved: Option<&str>) -> Machine {
    let disk = BTreeMap::from_iter(saved.map(|text| ("RIVAL.SCO".to_string(), text.into())));
    let mut machine = Machine::builder().guest(demos::light::main).args(["--rival"]).disk(disk).build();
    machine.step_until_text(Time::from_secs(120), "THE RIVAL WINS THE MATCH").unwrap();
    machine.step_ticks(2).unwrap();
    machine
}

#[test]
fn the_rival_beats_a_rider_who_never_turns() {
    let mut machine = lose_a_match(None);
    assert!(machine.shows("RIVAL 3") && machine.shows("Matches: 0 won, 1 lost"));
    assert!(machine.frame().indices().iter().filter(|&&index| index == 12).count() > 50);
}

#[test]
fn the_tally_adds_up_and_a_damaged_one_is_left_alone() {
    let saved = |before| lose_a_match(Some(before)).disk().read("RIVAL.SCO").unwrap();
    assert_eq!(saved("version 1\nwon 4\nlost 6\n"), b"version 1\r\nwon 4\r\nlost 7\r\n");
    assert_eq!(saved("version 2\nwon 4"), b"version 2\nwon 4");
}

#[test]
fn comments_in_a_saved_file_are_passed_over_and_kept() {
    let machine = lose_a_match(Some("# Ada's\nversion 1\nwon 4\n  ; lost 9\nlost 6\n"));
    let expected = b"version 1\r\n# Ada's\r\n; lost 9\r\nwon 4\r\nlost 7\r\n";
    assert_eq!(machine.disk().read("RIVAL.SCO").unwrap(), expected);
}

#[test]
fn the_menu_runs_a_demo_and_comes_back() {
    let second = Time::from_secs(1);
    let mut machine = Machine::with_guest(demos::menu::main);
    machine.tap(Key::Down);
    machine.tap(Key::Enter);
    machine.step_until(second, |machine| machine.frame().size() == (320, 200)).unwrap();
    machine.tap(Key::Q);
    machine.step_until_text(second, "2  LIGHT").unwrap();
    machine.tap(Key::Digit1);
    machine.step_until_text(second, "What's your guess?").unwrap();
}

/// The exit status, unless it runs on, and what it printed.
fn start(demo: &demos::Demo, args: &str) -> (Option<u8>, String) {
    let mut machine = Machine::builder().guest(demo.main).args(args.split_whitespace()).build();
    (machine.step_until_exit(Time::from_millis(200)).ok(), machine.console().into())
}

#[test]
fn every_demo_gives_its_usage_and_names_an_argument_that_it_cannot_use() {
    for demo in demos::ALL {
        let (status, usage) = start(demo, "--help");
        assert!(status == Some(0) && usage.starts_with(&format!("Usage: {}", demo.name)), "{usage}");
        for args in ["--wrong", "--wrong 7", "--wrong=7"] {
            assert_eq!(start(demo, args), (Some(2), format!("Cannot use {args:?}. {usage}")));
        }
    }
}

#[test]
fn a_value_may_follow_an_equals_sign_unless_it_is_a_file() {
    for (name, args, status, files) in [
        ("movie", "--loop=ON", None, &[][..]),
        ("mixer", "--rate=8000 A.WAV --loop on", Some(2), &[1]),
        ("view", "--detail=600", None, &[]),
        ("view", "--music A.WAV B.OBJ", Some(2), &[1, 2]),
        ("flight", "--sortie=2 --detail=Low --setup", None, &[]),
        ("flight", "--tape --portrait A.PNG", Some(2), &[2]),
        ("flight", "--portrait=A.PNG", Some(2), &[]),
    ] {
        let Some(demo) = demos::find(name) else { continue };
        let words: Vec<String> = args.split(' ').map(String::from).collect();
        let places: Vec<usize> = (demo.files)(&words).into_iter().map(|(place, _)| place).collect();
        assert_eq!((start(demo, args).0, &places[..]), (status, files), "{name} {args}");
    }
}
