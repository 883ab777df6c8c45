//! The `view` demo, and the mouse that it brings.

use mode13::guest::{Regs, vector};
use mode13::script::Script;
use mode13::{Button, Key, Machine, MouseAction, Profile, Time, demos};

fn view(profile: Profile) -> Machine {
    Machine::builder().profile(profile).guest(demos::view::main).args(["--detail", "600"]).build()
}

#[test]
fn the_plainest_jet_is_smooth_on_a_486dx2_and_slow_on_a_386() {
    for (profile, rates) in
        [(Profile::TURBO, 69.5..70.6), (Profile::I486DX2_66, 35.0..70.6), (Profile::I386SX_16, 5.0..18.0)]
    {
        let mut machine = view(profile);
        machine.step(Time::from_millis(2500)).unwrap();
        let rate: f64 = machine.screen_text().split_whitespace().rev().nth(1).unwrap().parse().unwrap();
        assert!(rates.contains(&rate), "{profile}: {rate}");
    }
}

#[test]
fn every_key_and_the_mouse_change_the_picture() {
    let picture = |script: &str| {
        let mut machine = view(Profile::TURBO);
        format!("0s tap space\n{script}").parse::<Script>().unwrap().play(&mut machine);
        machine.step(Time::from_millis(250)).unwrap();
        machine.frame().indices()[320 * 8..320 * 192].to_vec()
    };
    let keys = ["s", "t", "l", "f", "d", "z", "b", "o", "h", "left", "up", "=", "-", "space"]
        .map(|key| format!("0.1s tap {key}"));
    let mouse = [
        "0.1s wheel -2",
        "0.1s press leftbutton\n0.15s move 30 0",
        "0.1s press rightbutton\n0.15s move 0 30",
    ]
    .map(String::from);
    let still = picture("");
    assert!(picture("0.1s move 50 50") == still);
    keys.iter().chain(&mouse).for_each(|script| assert!(picture(script) != still, "{script}"));
    // On a closed model, only the lack of a z-buffer lets the back faces be seen.
    assert!(picture("0.1s tap z\n0.15s tap c") != picture("0.1s tap z"));
    let mut machine = view(Profile::TURBO);
    machine.tap(Key::Q);
    assert_eq!(machine.step_until_exit(Time::from_secs(1)).unwrap(), 0);
}

#[test]
fn the_mouse_driver_keeps_position_range_counters_and_clicks() {
    let mut machine = Machine::new();
    machine.call_bios(mode13::guest::vector::VIDEO, mode13::guest::Regs::function(0x00, 0x0E)).unwrap();
    let mut after = |actions: &[MouseAction], ax, bx, cx, dx| {
        actions.iter().for_each(|&action| machine.mouse(action));
        machine.step_lines(1).unwrap();
        let regs = machine.call_bios(vector::MOUSE, Regs { ax, bx, cx, dx, ..Regs::default() }).unwrap();
        [regs.ax, regs.bx, regs.cx, regs.dx]
    };
    assert_eq!(after(&[], 0, 0, 0, 0)[..2], [0xFFFF, 3]);
    // A count is a pixel across, and half of one down.
    assert_eq!(
        after(
            &[MouseAction::Move(-20, 21), MouseAction::Press(Button::Right), MouseAction::Wheel(-1)],
            3,
            0,
            0,
            0
        ),
        [3, 0xFF02, 300, 110]
    );
    after(&[], 7, 0, 310, 10);
    assert_eq!(after(&[MouseAction::Move(100, 1)], 3, 0, 0, 0), [3, 2, 310, 111]);
    assert_eq!([after(&[], 0x0B, 0, 0, 0), after(&[], 0x0B, 0, 0, 0)], [[0x0B, 0, 80, 22], [0x0B, 0, 0, 0]]);
    assert_eq!(
        after(&[MouseAction::Release(Button::Right), MouseAction::Press(Button::Right)], 5, 1, 0, 0)[..2],
        [2, 2]
    );
}
