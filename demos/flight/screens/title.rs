//! The title with its menu, and the instructions.

use mode13::guest::Pc;
use mode13::kit::graphics::HEIGHT;

use super::DAYLIGHT;
use crate::demos::flight::art::colors::{CYAN, WHITE, YELLOW, grey};
use crate::demos::flight::controls::Nudge;
use crate::demos::flight::settings::{Device, Settings};
use crate::demos::flight::show::view::Eye;
use crate::demos::flight::sound::Tune;
use crate::demos::flight::stage::{Frame, Stage};
use crate::demos::flight::world::sorties::SORTIES;

/// With no key for this long, the attract mode begins.
pub const IDLE_SECONDS: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Fly,
    Instructions,
    Scores,
    Setup,
    Quit,
    Idle,
}

const MENU: [(Choice, &str); 5] = [
    (Choice::Fly, "Fly"),
    (Choice::Instructions, "Instructions"),
    (Choice::Scores, "High scores"),
    (Choice::Setup, "Setup"),
    (Choice::Quit, "Quit"),
];

/// Runs a screen with the jet circling behind it.
pub fn over_the_islands<T>(
    pc: &mut Pc,
    stage: &mut Stage,
    mut turn: impl FnMut(&mut Pc, &mut Stage, &Frame) -> Option<T>,
) -> T {
    let (mut motion, mut view) = (super::scenery(stage, &SORTIES[1]), stage.view(HEIGHT));
    stage.sounds.play_tune(pc, Some(Tune::Title));
    stage.run(pc, DAYLIGHT, |pc, stage, frame| {
        motion.advance(pc, frame.elapsed, |autopilot| autopilot);
        let jet = motion.moment().jet();
        let eye =
            Eye::circling(jet.position, jet.yaw + 0.8 + 0.5 * libm::sin(0.2 * frame.seconds), 30.0, 2.5);
        stage.draw_world(pc, &mut view, motion.moment(), eye);
        turn(pc, stage, frame)
    })
}

/// `place` is where the marker is, and was left.
pub fn menu(pc: &mut Pc, stage: &mut Stage, place: &mut usize) -> Choice {
    let mut touched = 0.0;
    over_the_islands(pc, stage, |pc, stage, frame| {
        let mut choice = None;
        for nudge in &frame.input.nudges {
            match nudge {
                Nudge::Up => *place = (*place + MENU.len() - 1) % MENU.len(),
                Nudge::Down => *place = (*place + 1) % MENU.len(),
                Nudge::Accept => choice = choice.or(Some(MENU[*place].0)),
                Nudge::Back if *place + 1 == MENU.len() => choice = choice.or(Some(Choice::Quit)),
                Nudge::Back => *place = MENU.len() - 1,
                Nudge::Left | Nudge::Right => continue,
            }
            stage.sounds.beep(pc, if choice.is_some() { 1.0 } else { 0.67 });
            touched = frame.seconds;
        }
        stage.screen.sprite((63, 16), &stage.art.logo);
        stage.pens.large.centre(&mut stage.screen, 56, WHITE, "against the Warden");
        stage.pane((88, 130), (144, 62));
        for (row, (_, name)) in MENU.into_iter().enumerate() {
            let (color, text) =
                if row == *place { (YELLOW, format!("► {name} ◄")) } else { (grey(13), name.into()) };
            stage.pens.large.centre(&mut stage.screen, 135 + 11 * row as i32, color, &text);
        }
        choice.or((frame.seconds - touched > IDLE_SECONDS).then_some(Choice::Idle))
    })
}

fn keys(settings: &Settings) -> [(&'static str, &'static str); 8] {
    let [bank, climb, gun, missile] = match settings.device() {
        Device::Keyboard => ["← →", "↓ ↑", "Space", "X"],
        Device::Mouse => ["Mouse ↔", "Back, forth", "Left button", "Right button"],
        Device::Joystick => ["Stick ↔", "Back, forth", "Button 1", "Button 2"],
    };
    [
        (bank, "Bank and turn"),
        (climb, if settings.pulls_to_climb() { "Climb, dive" } else { "Dive, climb" }),
        (gun, "Gun"),
        (missile, "Missile"),
        ("W", "Afterburner"),
        ("S", "Brake, to turn tight"),
        ("V", "View from the cockpit"),
        ("Esc", "Pause"),
    ]
}

pub fn instructions(pc: &mut Pc, stage: &mut Stage) {
    const ADVICE: [&str; 5] = [
        "Destroy all that is marked yellow.",
        "The gun aims itself when the ring",
        "is red. A missile follows whatever",
        "is boxed. Each target that falls",
        "mends your hull and rearms you.",
    ];
    over_the_islands(pc, stage, |_, stage, frame| {
        stage.pane((12, 10), (296, 180));
        let Stage { screen, pens, settings, .. } = stage;
        pens.large.centre(screen, 17, YELLOW, "HOW TO FLY");
        for (y, (key, action)) in (33..).step_by(10).zip(keys(settings)) {
            pens.large.write(screen, (24, y), CYAN, key);
            pens.large.write(screen, (132, y), WHITE, action);
        }
        pens.large.type_out(screen, (24, 122), grey(13), &ADVICE, f64::INFINITY);
        pens.tiny.centre(screen, 179, grey(10), "PRESS A KEY");
        frame.input.any().then_some(())
    });
}
