//! FLIGHT, played by script from outside.

use std::collections::BTreeMap;

use mode13::demos::flight;
use mode13::kit::image::Image;
use mode13::lab::Meter;
use mode13::{Builder, Button, JoystickAction, Key, Machine, MouseAction, Profile, SoundCard, Time};

use crate::support::Scratch;

fn game(args: &str) -> Builder {
    Machine::builder().guest(flight::main).args(args.split_whitespace())
}

fn pass(machine: &mut Machine, millis: u64) {
    machine.step(Time::from_millis(millis)).unwrap();
}

/// Goes past the briefing, until the jet has been up for a second.
fn take_off(machine: &mut Machine) {
    pass(machine, 1500);
    machine.tap(Key::Enter);
    pass(machine, 1500);
}

/// Gives the flight up, and returns what the game made of the controls: right, up, throttle and the buttons.
fn sticks(mut machine: Machine) -> Vec<[i8; 4]> {
    pass(&mut machine, 300);
    for key in [Key::Escape, Key::Q] {
        machine.tap(key);
        pass(&mut machine, 400);
    }
    pass(&mut machine, 1500);
    let tape = machine.disk().read("ATTRACT.TAP").unwrap();
    tape.as_chunks::<4>().0.iter().map(|step| step.map(|byte| byte as i8)).collect()
}

#[test]
fn a_script_goes_from_setup_to_a_saved_high_score_which_the_next_run_has() {
    let scratch = Scratch::new();
    // Down to Volume and one less, Detail and one less, and save. Then skip the story, and shoot the first radar.
    let script = "1s tap up\n1.5s tap left\n2s tap up\n2.5s tap left\n3s tap enter\n3.5s tap y\n\
                  5s tap space\n6s tap enter\n7s tap enter\n10s tap x\n11s tap x\n17s tap esc\n17.5s tap q\n\
                  19.5s tap enter\n23s tap enter\n25s type ann-marie 7\\n\n28s tap enter\n29s tap esc\n29.5s tap enter\n";
    std::fs::write(scratch.path("keys.txt"), script).unwrap();
    let run = "run flight --headless --for 33s --input keys.txt --save-dir saves -- --setup";
    // A radar is worth 500.
    scratch.run(run).success().stdout("Your last flight scored 500 and won 0 of 4 sorties.\n");
    assert_eq!(scratch.text("saves/FLIGHT.CFG"), "version 1\r\nvolume 60\r\ndetail medium\r\n");
    assert_eq!(scratch.text("saves/FLIGHT.SCO"), "version 1\r\n500 0 ANN-MARIE 7\r\n");

    std::fs::write(scratch.path("keys.txt"), script.replace("ann-marie 7", "bo").replace("tap y", "tap n"))
        .unwrap();
    scratch.run(run).success();
    assert_eq!(scratch.text("saves/FLIGHT.CFG"), "version 1\r\nvolume 60\r\ndetail medium\r\n");
    assert_eq!(scratch.text("saves/FLIGHT.SCO"), "version 1\r\n500 0 ANN-MARIE 7\r\n500 0 BO\r\n");
}

#[test]
fn a_damaged_file_is_kept_aside_and_one_from_a_later_release_is_left_alone() {
    let files = [
        ("FLIGHT.SCO", "version 1\n900 1 ADA\n70"),
        ("FLIGHT.CFG", "version 2\nwarp 9"),
        ("FLIGHT.001", "older"),
    ];
    let disk = BTreeMap::from(files.map(|(name, text)| (name.to_string(), text.as_bytes().to_vec())));
    let mut machine = game("--setup").disk(disk).build();
    machine.step_until_text(Time::from_secs(1), "Press a key").unwrap();
    assert!(machine.console().contains(
        "FLIGHT.SCO is damaged: score 2 is not points, sorties and a name. It is kept as FLIGHT.002."
    ));
    assert!(machine.console().contains("FLIGHT.CFG has version 2"));
    for key in [Key::Space, Key::Right, Key::Enter, Key::Y] {
        machine.tap(key);
        pass(&mut machine, 500);
    }
    assert_eq!(machine.console().matches("It is left as it is.").count(), 2);
    for (name, (_, text)) in ["FLIGHT.002", "FLIGHT.CFG", "FLIGHT.001"].into_iter().zip(files) {
        assert_eq!(machine.disk().read(name).unwrap(), text.as_bytes());
    }
}

#[test]
fn setup_reads_a_file_from_notepad_and_names_what_the_machine_lacks() {
    let utf16 =
        "\u{feff}Version 1\r\n\r\n  INPUT\tJoystick \r\nrate 8000".encode_utf16().flat_map(u16::to_le_bytes);
    let disk = BTreeMap::from([("FLIGHT.CFG".to_string(), utf16.collect())]);
    let mut machine = game("--setup").disk(disk).sound(SoundCard::None).profile(Profile::I386DX_33).build();
    machine.step_until_text(Time::from_secs(3), "No joystick answers").unwrap();
    assert!(["no Sound Blaster", "8000 Hz", "Low"].iter().all(|text| machine.shows(text)));
}

#[test]
fn a_tap_between_two_frames_or_two_steps_is_not_lost() {
    for profile in [Profile::I386DX_33, Profile::TURBO] {
        let mut machine = game("--sortie 1 --tape --detail low").profile(profile).build();
        take_off(&mut machine);
        for _ in 0..10 {
            machine.press(Key::X);
            machine.release_at(machine.time() + Time::from_millis(4), Key::X);
            pass(&mut machine, 211);
        }
        let presses = sticks(machine).windows(2).filter(|pair| pair[0][3] == 0 && pair[1][3] == 2).count();
        assert_eq!(presses, 10, "{profile}");
    }
}

#[test]
fn each_device_reaches_full_stick_and_rests_in_the_middle() {
    type Act = fn(&mut Machine, bool);
    let devices: [(&str, Act); 3] = [
        ("keyboard", |machine, on| {
            for key in [Key::Right, Key::Down, Key::Space] {
                if on { machine.press(key) } else { machine.release(key) }
            }
        }),
        ("mouse", |machine, on| {
            // Coming back to within a few counts of the middle is good enough.
            machine.mouse(if on { MouseAction::Move(400, 400) } else { MouseAction::Move(-145, -155) });
            machine.mouse(if on {
                MouseAction::Press(Button::Left)
            } else {
                MouseAction::Release(Button::Left)
            });
        }),
        ("joystick", |machine, on| {
            machine.joystick(if on { JoystickAction::Stick(100, 100) } else { JoystickAction::Stick(4, -5) });
            machine.joystick(JoystickAction::Button1(on));
        }),
    ];
    for (device, act) in devices {
        let mut machine = game(&format!("--sortie 1 --tape --detail low --input {device}")).build();
        machine.joystick(JoystickAction::Stick(0, 0));
        take_off(&mut machine);
        for on in [true, false] {
            act(&mut machine, on);
            pass(&mut machine, 500);
        }
        let sticks = sticks(machine);
        assert!(
            sticks.iter().any(|&[right, up, _, buttons]| right.min(up) >= 98 && buttons == 1),
            "{device}"
        );
        assert_eq!([sticks[0], sticks[sticks.len() - 1]], [[0; 4]; 2], "{device}");
    }
}

#[test]
fn a_fight_keeps_its_frame_rate_with_no_tear_flash_or_gap_in_the_sound() {
    // Three retraces, and a twelfth of a second.
    for (profile, longest_ms) in [(Profile::I486DX2_66, 42.8), (Profile::I386DX_33, 83.3)] {
        let mut machine = game("--autopilot --sortie 3").profile(profile).build();
        pass(&mut machine, 9000);
        let mut meter = Meter::new(&machine);
        machine.step_observed(Time::from_secs(25), &mut meter).unwrap();
        let stats = meter.stats();
        assert!(
            stats.frames.guest > 300 && stats.frames.time.max_ms < longest_ms,
            "{profile}: {:?}",
            stats.frames.time
        );
        assert_eq!(
            (stats.frames.torn, stats.sound.gaps.count, stats.flashes.warning),
            (0, 0, None),
            "{profile}"
        );
    }
}

#[test]
fn left_alone_the_title_plays_the_tape_and_the_cockpit_has_the_players_portrait() {
    let pink = Image::from_fn(90, 120, |_, _| [255, 0, 255]).to_png();
    let mut machine =
        game("--detail low --portrait ME.PNG").disk(BTreeMap::from([("ME.PNG".to_string(), pink)])).build();
    let in_cockpit = |machine: &mut Machine| machine.frame().color(20, 175) == mode13::Rgb(255, 0, 255);
    for (key, millis, flies) in
        [(Some(Key::Space), 10_000, false), (None, 5000, true), (Some(Key::Space), 2000, false)]
    {
        pass(&mut machine, 500);
        key.into_iter().for_each(|key| machine.tap(key));
        pass(&mut machine, millis);
        assert_eq!(in_cockpit(&mut machine), flies);
    }
}

#[test]
fn setup_adds_to_what_was_saved_finds_a_late_joystick_and_keeps_out_the_runs_own_options() {
    let disk = BTreeMap::from([("FLIGHT.CFG".to_string(), b"version 1\ndetail low".to_vec())]);
    let mut machine = game("--setup --volume 0").disk(disk).profile(Profile::I386DX_33).build();
    machine.step_until_text(Time::from_secs(3), "no joystick").unwrap();
    machine.joystick(JoystickAction::Stick(0, 0));
    machine.step_until_text(Time::from_secs(1), "a joystick").unwrap();
    for key in [Key::S, Key::D, Key::Enter, Key::Y] {
        machine.tap(key);
        pass(&mut machine, 500);
    }
    assert_eq!(machine.disk().read("FLIGHT.CFG").unwrap(), b"version 1\r\nclimb up\r\ndetail low\r\n");
}

#[test]
fn a_short_press_of_a_joystick_button_is_not_lost_on_the_slowest_machine() {
    let mut machine = game("--sortie 1 --tape --input joystick").profile(Profile::I386SX_16).build();
    machine.joystick(JoystickAction::Stick(0, 0));
    pass(&mut machine, 1500);
    take_off(&mut machine);
    for (down, millis) in [(true, 20), (false, 500)].repeat(6) {
        machine.joystick(JoystickAction::Button2(down));
        pass(&mut machine, millis);
    }
    assert_eq!(sticks(machine).windows(2).filter(|pair| pair[0][3] == 0 && pair[1][3] == 2).count(), 6);
}
