//! A sortie: the briefing, the flight, and the count afterwards.

use mode13::guest::{Key, Pc};

use super::DEAF_SECONDS;
use crate::demos::flight::art::colors::{CYAN, GREEN, RED, WHITE, YELLOW, grey};
use crate::demos::flight::controls::Nudge;
use crate::demos::flight::settings::Device;
use crate::demos::flight::show::hud::Hud;
use crate::demos::flight::show::panel;
use crate::demos::flight::show::view::{Eye, Moment, View};
use crate::demos::flight::sound::Tune;
use crate::demos::flight::stage::{Frame, Motion, Stage};
use crate::demos::flight::tape;
use crate::demos::flight::world::airframe::Stick;
use crate::demos::flight::world::enemy::Kind;
use crate::demos::flight::world::jet::Record;
use crate::demos::flight::world::sorties::SORTIES;
use crate::demos::flight::world::{Event, Outcome, STEP, World};

/// The instruments are redrawn this often, in seconds.
const PANEL_PERIOD: f64 = 1.0 / 12.0;
const MESSAGE_SECONDS: f64 = 2.5;
/// The autopilot presses no key, so screens that wait for one go on after this long.
const AUTOPILOT_PATIENCE: f64 = 6.0;

/// Who flies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hand {
    Player,
    Autopilot,
}

impl Hand {
    pub fn goes_on(self, frame: &Frame) -> bool {
        let is_asked = frame.input.has(Nudge::Accept) || frame.input.has(Nudge::Back);
        is_asked && frame.seconds > DEAF_SECONDS
            || self == Hand::Autopilot && frame.seconds > AUTOPILOT_PATIENCE
    }
}

/// The view with the display over it and the panel under it.
struct Cockpit {
    view: View,
    is_inside: bool,
    message: (String, u8, f64),
    panel_due: f64,
}

impl Cockpit {
    fn new(stage: &mut Stage) -> Cockpit {
        panel::draw_frame(&mut stage.screen, &stage.art);
        Cockpit {
            view: stage.view(panel::TOP),
            is_inside: false,
            message: Default::default(),
            panel_due: 0.0,
        }
    }

    fn eye(&self, moment: Moment) -> Eye {
        let (jet, since_hit) = (moment.jet(), moment.world.jet.seconds_since_hit + moment.part * STEP);
        if !moment.world.jet.is_flying() {
            return Eye::circling(
                jet.position,
                jet.yaw + 3.1 + 0.3 * since_hit,
                95.0 + 30.0 * since_hit,
                45.0,
            );
        }
        // The camera leaves the jet to watch the last target burn.
        if let Some(&wreck) = moment.world.wrecks.last().filter(|_| moment.world.is_won()) {
            return Eye::circling(wreck, 0.3 * (moment.world.seconds + moment.part * STEP), 560.0, 170.0);
        }
        let eye = if self.is_inside { Eye::in_cockpit(&jet) } else { Eye::behind(&jet) };
        let jolt = 0.03 * (1.0 - since_hit / 0.35).max(0.0) * libm::sin(50.0 * since_hit);
        Eye { target: eye.target + jolt * (eye.up + jet.right()), ..eye }
    }

    fn listen(&mut self, world: &World) {
        for &(event, _) in &world.events {
            let (text, color) = match event {
                Event::Destroyed(Kind::Core) => ("THE WARDEN IS SILENT".into(), GREEN),
                Event::Destroyed(_) if world.is_won() => ("ALL TARGETS DOWN".into(), GREEN),
                Event::Destroyed(kind) => {
                    (format!("{} DOWN  +{}", kind.spec().name, kind.spec().points), WHITE)
                }
                Event::Inbound(kind) => (format!("{} INBOUND", kind.spec().name), YELLOW),
                Event::Shielded => ("BREAK THE PYLONS FIRST".into(), CYAN),
                Event::JetLost => (format!("JET LOST. {} LEFT", world.record.jets_left()), RED),
                _ => continue,
            };
            self.message = (text, color, world.seconds + MESSAGE_SECONDS);
        }
    }

    fn show(&mut self, pc: &mut Pc, stage: &mut Stage, moment: Moment) {
        let (world, eye) = (moment.world, self.eye(moment));
        stage.draw_world(pc, &mut self.view, moment, eye);
        let Stage { screen, pens, controls, settings, .. } = stage;
        if world.jet.is_flying() && !world.is_won() {
            let mouse = (settings.device() == Device::Mouse).then_some(controls.grip.axes);
            screen.above(panel::TOP, |screen| Hud { screen, pens, view: &self.view, moment }.draw(mouse));
        }
        if world.seconds < self.message.2 {
            pens.large.centre(screen, 16, self.message.1, &self.message.0);
        }
        if world.seconds >= self.panel_due {
            panel::draw_instruments(screen, pens, world);
        }
        self.panel_due = (world.seconds / PANEL_PERIOD + 1.0).floor() * PANEL_PERIOD;
    }
}

/// Shows the first target while the orders are typed. Returns false if the player backs out.
pub fn brief(pc: &mut Pc, stage: &mut Stage, number: usize, hand: Hand) -> bool {
    let sortie = &SORTIES[number];
    let (mut motion, mut view) = (super::scenery(stage, sortie), stage.view(panel::TOP));
    let reminder = match stage.settings.device() {
        Device::Keyboard => "ARROWS STEER - SPACE IS THE GUN - X IS A MISSILE - ENTER TAKES OFF",
        Device::Mouse => "THE MOUSE STEERS - LEFT IS THE GUN - RIGHT IS A MISSILE - CLICK TO TAKE OFF",
        Device::Joystick => "BUTTON 1 IS THE GUN - BUTTON 2 IS A MISSILE - FIRE TO TAKE OFF",
    };
    stage.sounds.play_tune(pc, Some(Tune::Title));
    stage.run(pc, sortie.light, |pc, stage, frame| {
        motion.advance(pc, frame.elapsed, |_| Stick::default());
        let eye =
            Eye::circling(motion.world.enemies[0].frame.position, 4.0 + 0.22 * frame.seconds, 230.0, 60.0);
        stage.draw_world(pc, &mut view, motion.moment(), eye);
        stage.clear_below(panel::TOP);
        let Stage { screen, pens, .. } = stage;
        pens.large.centre(
            screen,
            10,
            YELLOW,
            &format!("SORTIE {} OF {}: {}", number + 1, SORTIES.len(), sortie.name),
        );
        pens.large.type_out(screen, (16, panel::TOP + 5), WHITE, &sortie.briefing, frame.seconds);
        pens.tiny.centre(screen, panel::TOP - 9, WHITE, reminder);
        let is_asked = frame.input.has(Nudge::Accept) || frame.input.has(Nudge::Back);
        (is_asked || hand.goes_on(frame)).then_some(!frame.input.has(Nudge::Back))
    })
}

/// Flies until the sortie is won or lost, or the player gives up. Each step's stick is added to `tape`.
pub fn fly(
    pc: &mut Pc,
    stage: &mut Stage,
    number: usize,
    record: Record,
    hand: Hand,
    tape: &mut Vec<u8>,
) -> World {
    let mut motion = Motion::new(World::new(stage.land.clone(), &SORTIES[number], record));
    let (mut cockpit, mut is_paused, mut is_first) = (Cockpit::new(stage), false, true);
    stage.sounds.play_tune(pc, Some(if number + 1 == SORTIES.len() { Tune::Crown } else { Tune::Pursuit }));
    stage.run(pc, SORTIES[number].light, |pc, stage, frame| {
        let pressed = |keys: &[Key]| keys.iter().any(|&key| frame.input.keys.pressed(key));
        let gives_up = is_paused && pressed(&[Key::Q]);
        // A sortie that is won is let run to its end, so that it counts.
        is_paused = !motion.world.is_won() && is_paused != pressed(&[Key::Escape, Key::P]);
        cockpit.is_inside ^= pressed(&[Key::V]);
        if is_paused || std::mem::take(&mut is_first) {
            stage.controls.centre(pc);
            stage.sounds.hush(pc);
        } else {
            motion.advance(pc, frame.elapsed, |autopilot| {
                let stick =
                    if hand == Hand::Autopilot { autopilot } else { stage.controls.stick(&stage.settings) };
                tape.extend(tape::encode(stick));
                stick
            });
            stage.sounds.follow(pc, &motion.world);
            cockpit.listen(&motion.world);
        }
        cockpit.show(pc, stage, motion.moment());
        if is_paused {
            stage.pane((56, 54), (208, 40));
            stage.pens.large.centre(&mut stage.screen, 62, YELLOW, "PAUSED");
            stage.pens.large.centre(&mut stage.screen, 78, WHITE, "Esc flies on, Q gives up");
        }
        (gives_up || motion.world.outcome.is_some()).then_some(())
    });
    motion.world
}

/// Counts up a sortie that was won, while the jet flies a lap of honour.
pub fn debrief(pc: &mut Pc, stage: &mut Stage, world: World, hand: Hand) {
    let (seconds, light) = (world.seconds as u32, world.sortie.light);
    let lines = [
        format!("Time   {:>2}:{:02}    Hull {:>6}%", seconds / 60, seconds % 60, world.jet.hull),
        format!("Bonus {:>6}    Score {:>6}", world.bonus(), world.record.score),
    ];
    let (mut motion, mut view) = (Motion::new(world.made_peace()), stage.view(panel::TOP));
    stage.sounds.play_tune(pc, Some(Tune::Homecoming));
    stage.run(pc, light, |pc, stage, frame| {
        motion.advance(pc, frame.elapsed, |autopilot| autopilot);
        let jet = motion.moment().jet();
        stage.draw_world(
            pc,
            &mut view,
            motion.moment(),
            Eye::circling(jet.position, jet.yaw + 1.2 - 0.2 * frame.seconds, 27.0, 6.0),
        );
        stage.clear_below(panel::TOP);
        stage.pens.large.centre(&mut stage.screen, 10, GREEN, "SORTIE COMPLETE");
        stage.pens.large.type_out(&mut stage.screen, (48, panel::TOP + 9), WHITE, &lines, frame.seconds);
        stage.pens.tiny.centre(&mut stage.screen, 190, grey(10), "PRESS ENTER");
        hand.goes_on(frame).then_some(())
    });
}

/// Plays the tape. Returns true if it was stopped by the player.
pub fn attract(pc: &mut Pc, stage: &mut Stage) -> bool {
    let mut motion = Motion::new(World::new(stage.land.clone(), &SORTIES[0], Record::default()));
    let (mut cockpit, mut tape) = (Cockpit::new(stage), tape::attract().peekable());
    stage.sounds.play_tune(pc, Some(Tune::Pursuit));
    stage.run(pc, SORTIES[0].light, |pc, stage, frame| {
        motion.advance(pc, frame.elapsed, |_| tape.next().unwrap_or_default());
        stage.sounds.follow(pc, &motion.world);
        cockpit.listen(&motion.world);
        cockpit.show(pc, stage, motion.moment());
        stage.pens.large.centre(&mut stage.screen, panel::TOP - 11, YELLOW, "DEMO - PRESS A KEY");
        let is_over = tape.peek().is_none() || motion.world.outcome == Some(Outcome::Won);
        (frame.input.any() || is_over).then_some(frame.input.any())
    })
}
