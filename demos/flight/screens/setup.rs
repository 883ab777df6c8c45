//! Setup, in text mode: it says what it has found, tries each choice as it is made, and asks before it saves.

use mode13::guest::{Key, Pc};
use mode13::kit::sound::Blaster;
use mode13::kit::{clock, console, saved, video};

use crate::demos::flight::controls::{Input, Nudge};
use crate::demos::flight::settings::{Card, Choices, Device, Setting, Settings, speed};
use crate::demos::flight::show::panel;
use crate::demos::flight::show::view::Eye;
use crate::demos::flight::sound::Tune;
use crate::demos::flight::stage::Stage;
use crate::demos::flight::world::sorties::SORTIES;

/// Text pages that are not on show. Writing to them takes as long as writing a picture.
const SPARE_PAGES: u32 = 0xB9000;
const LEFT: u8 = 8;
const WIDTH: usize = 64;
const FIRST_ROW: u8 = 8;
const TEST_ROW: u8 = 19;

// Attributes: background, then foreground.
const PLAIN: u8 = 0x17;
const BRIGHT: u8 = 0x1F;
const BORDER: u8 = 0x1B;
const RESULT: u8 = 0x1E;
const BAR: u8 = 0x70;

/// A setting's name on the screen, and its choice.
fn describe(settings: &Settings, setting: Setting) -> (&'static str, String) {
    let named = |names: &[&str]| names[settings.choice(setting)].to_string();
    match setting {
        Setting::Input => ("Input device", named(&["Keyboard", "Mouse", "Joystick"])),
        Setting::Climb => ("To climb", named(&["Pull back, or press ↓", "Push forward, or press ↑"])),
        Setting::Card => ("Sound card", named(&["Sound Blaster", "AdLib", "PC speaker", "None"])),
        Setting::Rate => ("Mixing rate", format!("{} Hz", settings.number(setting))),
        Setting::Voices => ("Voices", settings.number(setting).to_string()),
        Setting::Volume => ("Volume", format!("{}%", settings.number(setting))),
        Setting::Detail => ("Detail", named(&["Low", "Medium", "High", "Ultra"])),
    }
}

fn line(pc: &mut Pc, row: u8, color: u8, text: &str) {
    console::put(pc, LEFT, row, color, &format!("{text:<WIDTH$}"));
}

fn frame(pc: &mut Pc, top: u8, rows: u8, title: &str) {
    console::put(pc, LEFT - 2, top, BORDER, &format!("┌{:─<1$}┐", format!("─ {title} "), WIDTH + 2));
    (1..=rows)
        .for_each(|row| console::put(pc, LEFT - 2, top + row, BORDER, &format!("│{:1$}│", "", WIDTH + 2)));
    console::put(pc, LEFT - 2, top + rows + 1, BORDER, &format!("└{}┘", "─".repeat(WIDTH + 2)));
}

fn draw_backdrop(pc: &mut Pc, stage: &Stage, megahertz: f64) {
    console::clear_to(pc, PLAIN);
    console::put(pc, 0, 0, BAR, &format!("{:^80}", "FLIGHT Setup"));
    console::put(
        pc,
        0,
        24,
        BAR,
        &format!("{:^80}", "↑↓ or W S Choose    ←→ or A D Change    Enter or Esc Finish"),
    );
    frame(pc, 2, 3, "Found");
    frame(pc, FIRST_ROW - 1, Setting::ALL.len() as u8, "Settings");
    frame(pc, TEST_ROW - 2, 4, "Test");
    draw_found(pc, stage, megahertz);
}

fn draw_found(pc: &mut Pc, stage: &Stage, megahertz: f64) {
    let (sounds, controls) = (&stage.sounds, &stage.controls);
    let cpu = if megahertz < 1000.0 {
        format!("as fast as a 486 at {megahertz:.0} MHz")
    } else {
        "faster than any 486".into()
    };
    let fm = if sounds.has_fm { "an FM chip" } else { "no FM chip" };
    let [mouse, joystick] =
        [controls.has_mouse, controls.joystick.is_some()].map(|is_there| if is_there { "a" } else { "no" });
    line(pc, 3, PLAIN, &format!("CPU      {cpu}"));
    line(
        pc,
        4,
        PLAIN,
        &format!("Sound    {}, {fm}", sounds.blaster.map_or("no Sound Blaster", Blaster::name)),
    );
    line(pc, 5, PLAIN, &format!("Input    a keyboard, {mouse} mouse, {joystick} joystick"));
}

fn draw_settings(pc: &mut Pc, settings: &Settings, chosen: Setting) {
    for (row, setting) in (FIRST_ROW..).zip(Setting::ALL) {
        let ((name, value), choice) = (describe(settings, setting), settings.choice(setting));
        let [less, more] = [(choice > 0, '◄'), (choice + 1 < setting.words().1.len(), '►')]
            .map(|(is_there, arrow)| if is_there && setting == chosen { arrow } else { ' ' });
        line(
            pc,
            row,
            if setting == chosen { BAR } else { BRIGHT },
            &format!(" {name:<18}{less} {value} {more}"),
        );
    }
}

/// Plays every voice at once, and times the main line meanwhile.
fn test_sound(pc: &mut Pc, stage: &mut Stage, megahertz: f64) -> String {
    let Stage { sounds, settings, timer, .. } = stage;
    let voices = settings.number(Setting::Voices);
    sounds.configure(pc, settings);
    sounds.play_tune(pc, Some(Tune::Title));
    (0..voices).for_each(|_| sounds.blast(pc, 0.5 / voices as f32));
    let share = (100.0 * (1.0 - speed(pc, *timer) / megahertz)).max(0.0);
    match (sounds.audio().map(|audio| audio.format(pc)), settings.card()) {
        _ if settings.number(Setting::Volume) == 0 => "Silence.".into(),
        (Some(format), _) => format!("{format}. All voices take {share:.0}% of the CPU."),
        (_, Card::Silent) => "Silence.".into(),
        (_, Card::Speaker) => "Beeps, and no music.".into(),
        (_, Card::AdLib) if sounds.has_fm => "FM music, and beeps from the PC speaker.".into(),
        _ => "That card does not answer. The next best stands in for it.".into(),
    }
}

/// Draws a few frames of the first sortie out of sight.
fn test_detail(pc: &mut Pc, stage: &mut Stage) -> String {
    const FRAMES: u32 = 4;
    let (mut motion, mut view) = (super::scenery(stage, &SORTIES[0]), stage.view(panel::TOP));
    let began = stage.timer.seconds(pc);
    for _ in 0..FRAMES {
        motion.advance(pc, 0.05, |autopilot| autopilot);
        stage.draw_world(pc, &mut view, motion.moment(), Eye::behind(&motion.moment().jet()));
        panel::draw_instruments(&mut stage.screen, &stage.pens, &motion.world);
        pc.work(stage.screen.take_clocks());
        stage.screen.pixels().chunks(16_000).for_each(|plane| pc.write_bytes(SPARE_PAGES, plane));
    }
    let rate = (f64::from(FRAMES) / (stage.timer.seconds(pc) - began)).min(70.0);
    let verdict = match rate {
        ..12.0 => "too jerky to play",
        ..23.0 => "playable",
        _ => "smooth",
    };
    format!("About {rate:.0} frames a second: {verdict}.")
}

/// Tries the setting that the bar is on, and says what came of it.
fn test(pc: &mut Pc, stage: &mut Stage, setting: Setting, megahertz: f64) {
    (TEST_ROW - 1..TEST_ROW + 3).for_each(|row| line(pc, row, PLAIN, ""));
    let result = match setting {
        Setting::Input | Setting::Climb => {
            stage.sounds.stop(pc);
            stage.controls.centre(pc);
            match stage.settings.device() {
                Device::Joystick if stage.controls.joystick.is_none() => {
                    "No joystick answers. Plug one in, or press F12 and J."
                }
                Device::Mouse if !stage.controls.has_mouse => "No mouse answers.",
                Device::Keyboard => "Press Space for the gun, and X for a missile.",
                Device::Joystick => "Move it. If it rests off centre, let go and open Setup again.",
                _ => "Move it, and press its buttons. The keys always work too.",
            }
            .into()
        }
        Setting::Detail => test_detail(pc, stage),
        Setting::Rate | Setting::Voices
            if stage.settings.card() != Card::Blaster || stage.sounds.blaster.is_none() =>
        {
            "Only a Sound Blaster mixes voices, so this has no effect.".into()
        }
        _ => test_sound(pc, stage, megahertz),
    };
    line(pc, TEST_ROW - 1, RESULT, &result);
}

/// What the game would make of the device right now.
fn draw_stick(pc: &mut Pc, stage: &mut Stage) {
    let stick = stage.controls.stick(&stage.settings);
    let gauge = |axis: i8| -> String {
        (-10..=10).map(|cell| if cell == axis / 10 { '█' } else { '·' }).collect()
    };
    let lamp = |is_lit| if is_lit { '■' } else { ' ' };
    line(
        pc,
        TEST_ROW + 1,
        BRIGHT,
        &format!("Left {} Right     [{}] Gun", gauge(stick.right), lamp(stick.gun)),
    );
    line(
        pc,
        TEST_ROW + 2,
        BRIGHT,
        &format!("Dive {} Climb     [{}] Missile", gauge(stick.up), lamp(stick.missile)),
    );
}

/// Only the keys work this menu, so that the other devices can be tried in it.
fn next_input(pc: &mut Pc, stage: &mut Stage) -> Input {
    clock::delay(pc, 1);
    let now = stage.timer.seconds(pc);
    stage.sounds.keep_time(pc, now);
    stage.controls.poll(pc, stage.settings.device())
}

/// Whether to save, or nothing to go back.
fn ask(pc: &mut Pc, stage: &mut Stage) -> Option<bool> {
    (TEST_ROW - 1..TEST_ROW + 3).for_each(|row| line(pc, row, PLAIN, ""));
    line(pc, TEST_ROW - 1, BAR, " Save these settings?");
    line(pc, TEST_ROW + 1, BRIGHT, "Y or Enter saves, N forgets the changes, and Esc goes back.");
    loop {
        for key in next_input(pc, stage).keys.presses() {
            match key {
                Key::Y | Key::Enter | Key::KeypadEnter | Key::N => return Some(*key != Key::N),
                Key::Escape => return None,
                _ => {}
            }
        }
    }
}

/// W, A, S and D work too, for when the window has made the arrows a joystick.
fn nudge_of(key: &Key) -> Option<Nudge> {
    match key {
        Key::W => Some(Nudge::Up),
        Key::S => Some(Nudge::Down),
        Key::A => Some(Nudge::Left),
        Key::D => Some(Nudge::Right),
        Key::Space => None,
        _ => Nudge::of(key),
    }
}

/// Adds what has been changed to the file, so that what was saved before stays and a run's own options do not.
fn save(pc: &mut Pc, stage: &mut Stage, before: Settings) {
    let mut errors = Vec::new();
    let mut choices: Choices = super::load_saved(pc, &mut errors);
    choices.take_changes(before, stage.settings);
    if let Err(error) = saved::save(pc, &choices) {
        errors = vec![error];
    }
    super::report(pc, stage, &errors);
}

pub fn show(pc: &mut Pc, stage: &mut Stage) {
    stage.sounds.stop(pc);
    let mut has_joystick = stage.controls.find_joystick(pc);
    stage.pages = None;
    let (before, megahertz) = (stage.settings, speed(pc, stage.timer));
    let (mut row, mut tested) = (0, None);
    draw_backdrop(pc, stage, megahertz);
    let saves = 'menu: loop {
        let setting = Setting::ALL[row];
        if !has_joystick && stage.controls.find_joystick(pc) {
            has_joystick = true;
            draw_found(pc, stage, megahertz);
            tested = None;
        }
        if tested.replace((row, stage.settings)) != Some((row, stage.settings)) {
            draw_settings(pc, &stage.settings, setting);
            test(pc, stage, setting, megahertz);
        }
        let input = next_input(pc, stage);
        if matches!(setting, Setting::Input | Setting::Climb) {
            draw_stick(pc, stage);
        }
        for nudge in input.keys.presses().iter().filter_map(nudge_of) {
            match nudge {
                Nudge::Up => row = (row + Setting::ALL.len() - 1) % Setting::ALL.len(),
                Nudge::Down => row = (row + 1) % Setting::ALL.len(),
                Nudge::Left => stage.settings.shift(Setting::ALL[row], -1),
                Nudge::Right => stage.settings.shift(Setting::ALL[row], 1),
                _ if stage.settings == before => break 'menu false,
                Nudge::Accept | Nudge::Back => match ask(pc, stage) {
                    Some(saves) => break 'menu saves,
                    None => tested = None,
                },
            }
        }
    };
    video::set_mode(pc, video::TEXT);
    match saves {
        true => save(pc, stage, before),
        false => stage.settings = before,
    }
    stage.sounds.configure(pc, &stage.settings);
}
