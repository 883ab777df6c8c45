//! SCROLL: its two methods against each other, and its motion against the clock.

use mode13::guest::bda;
use mode13::{Key, Machine, Profile, Time, demos};

const WIDTH: usize = 320;
const VIEW_HEIGHT: usize = 188;

fn start(profile: Profile, args: &[&str]) -> Machine {
    let builder = Machine::builder().profile(profile).guest(demos::scroll::main);
    let mut machine = builder.args(args.iter().copied()).build();
    machine.step_frames(30).unwrap();
    machine
}

fn hold(machine: &mut Machine, keys: &[Key], frames: u64) {
    keys.iter().for_each(|&key| machine.press(key));
    machine.step_frames(frames).unwrap();
    keys.iter().for_each(|&key| machine.release(key));
}

fn tap(machine: &mut Machine, key: Key) {
    machine.tap(key);
    machine.step_frames(30).unwrap();
}

fn view(machine: &mut Machine) -> Vec<u8> {
    machine.frame().indices()[..WIDTH * VIEW_HEIGHT].to_vec()
}

/// How far the view has moved to the right, going by where most pixels match.
fn shift(before: &[u8], after: &[u8]) -> usize {
    let matches = |&shift: &usize| before[shift..].iter().zip(after).filter(|(a, b)| a == b).count();
    (0..32).max_by_key(matches).unwrap()
}

#[test]
fn both_methods_show_the_same_picture_wherever_the_walk_goes() {
    use Key::{Down, Left, LeftShift, Right, Up};
    let legs: [&[Key]; 8] = [
        &[Right],
        &[Up, LeftShift],
        &[Up, Left, LeftShift],
        &[Left],
        &[Down, LeftShift],
        &[Down, Right],
        &[Down, Left, LeftShift],
        &[Up, Right],
    ];
    for profile in [Profile::I486DX2_66, Profile::I386DX_33] {
        let (mut machine, mut last) = (start(profile, &["--hardware"]), Vec::new());
        for (extra, keys) in (0..).zip(legs) {
            // Each leg ends at another step of panning.
            hold(&mut machine, keys, 190 + extra);
            tap(&mut machine, Key::P);
            let by_hardware = view(&mut machine);
            tap(&mut machine, Key::H);
            assert!(view(&mut machine) == by_hardware, "{profile}, {keys:?}");
            assert!(std::mem::replace(&mut last, by_hardware) != last, "nothing moved");
            tap(&mut machine, Key::Tab);
            tap(&mut machine, Key::P);
        }
    }
}

#[test]
fn the_view_moves_a_pixel_on_every_sweep_and_the_status_line_stays() {
    for args in [&[][..], &["--hardware"]] {
        let mut machine = start(Profile::I486DX2_66, args);
        machine.press(Key::Right);
        machine.step_frames(25).unwrap();
        let hints = |machine: &mut Machine| -> Vec<u8> {
            (VIEW_HEIGHT..200)
                .flat_map(|y| (272..WIDTH).map(move |x| (x, y)))
                .map(|(x, y)| machine.frame().index(x, y))
                .collect()
        };
        let at_first = hints(&mut machine);
        assert!(at_first.iter().any(|&index| index != at_first[0]));
        for _ in 0..16 {
            let before = view(&mut machine);
            machine.step_frames(1).unwrap();
            assert_eq!(shift(&before, &view(&mut machine)), 1, "{args:?}");
            assert_eq!(hints(&mut machine), at_first);
        }
    }
}

#[test]
fn a_slow_machine_walks_as_fast_in_longer_strides() {
    let mut machine = start(Profile::I386DX_33, &[]);
    machine.press(Key::Right);
    machine.step_frames(30).unwrap();
    let before = view(&mut machine);
    machine.step_frames(20).unwrap();
    assert!((16..=24).contains(&shift(&before, &view(&mut machine))));
}

#[test]
fn the_status_line_says_when_the_walk_is_paused() {
    let font = include_bytes!("../../roms/cp437-8x8.bin");
    let says_paused = |machine: &mut Machine| {
        let mut is_white = |x: usize, y: usize| machine.frame().index(146 + x, VIEW_HEIGHT + 3 + y) == 15;
        let is_ink = |x: usize, y: usize| font[8 * usize::from(b"PAUSED"[x / 8]) + y] << (x % 8) >= 0x80;
        let mut pixels = (0..48).flat_map(|x| (0..8).map(move |y| (x, y)));
        pixels.all(|(x, y)| is_white(x, y) == is_ink(x, y))
    };
    let mut machine = start(Profile::I486DX2_66, &[]);
    for (key, is_paused) in [(Key::P, true), (Key::H, true), (Key::P, false)] {
        tap(&mut machine, key);
        assert_eq!(says_paused(&mut machine), is_paused, "after {key}");
    }
}

#[test]
fn scroll_quits_to_text_mode() {
    let mut machine = start(Profile::I486DX2_66, &["--hardware"]);
    machine.tap(Key::Escape);
    assert_eq!(machine.step_until_exit(Time::from_secs(1)).unwrap(), 0);
    assert_eq!(machine.read::<u8>(bda::VIDEO_MODE), 3);
}
