//! FLIGHT: a whole game, from its setup to its high scores.
//!
//! This file is the order of the screens. `stage` has the loop that each runs in, `world` the rules, `show`
//! the drawing, and `art` and `sound` what is seen and heard.

mod art;
mod controls;
mod options;
mod scores;
mod screens;
mod settings;
mod show;
mod sound;
mod stage;
mod tape;
mod world;

use std::rc::Rc;

use art::Art;
use controls::Controls;
use mode13::guest::Pc;
use mode13::kit::canvas::Canvas;
use mode13::kit::graphics::{HEIGHT, WIDTH};
use mode13::kit::timer::Timer;
use mode13::kit::{console, video};
use options::Options;
pub(super) use options::SYNTAX;
use scores::Scores;
use screens::sortie::{self, Hand};
use screens::title::{self, Choice};
use screens::{ending, hall, intro, load_saved, setup};
use settings::Settings;
use show::text::Pens;
use sound::Sounds;
use stage::Stage;
use world::Outcome;
use world::jet::Record;
use world::land::Land;
use world::sorties::SORTIES;

/// Runs the game until the player quits.
pub fn main(pc: &mut Pc) {
    let (options, mut errors) = (Options::read(pc), Vec::new());
    // Making the art holds the host up for a moment, so it is done before any sound is on its way.
    let land = Rc::new(Land::new());
    let art = Art::new(&land, options.portrait.as_ref());
    let timer = Timer::install(pc);
    let controls = Controls::install(pc, timer);
    let defaults = Settings::suited(pc, timer, controls.joystick.is_some());
    let mut scores: Scores = load_saved(pc, &mut errors);
    let mut stage = Stage {
        settings: defaults.with(load_saved(pc, &mut errors)).with(options.choices),
        sounds: Sounds::detect(pc, timer),
        art,
        pens: Pens::load(pc),
        screen: Canvas::new(WIDTH, HEIGHT),
        pages: None,
        timer,
        controls,
        land,
    };
    screens::report(pc, &mut stage, &errors);
    stage.sounds.configure(pc, &stage.settings);
    if options.setup {
        setup::show(pc, &mut stage);
    }

    let last_flight = match options.first_sortie.or(options.autopilot.then_some(0)) {
        Some(first) => play(pc, &mut stage, &options, first, &mut scores),
        None => entertain(pc, &mut stage, &options, &mut scores),
    };

    stage.sounds.stop(pc);
    stage.controls.remove(pc);
    timer.remove(pc);
    video::set_mode(pc, video::TEXT);
    if let Some(Record { score, sorties_won, .. }) = last_flight {
        console::print(
            pc,
            &format!("Your last flight scored {score} and won {sorties_won} of {} sorties.\n", SORTIES.len()),
        );
    }
}

/// The story, and then the title until the player quits. Returns the record of the last flight.
fn entertain(pc: &mut Pc, stage: &mut Stage, options: &Options, scores: &mut Scores) -> Option<Record> {
    let (mut last_flight, mut place) = (None, 0);
    intro::show(pc, stage);
    loop {
        match title::menu(pc, stage, &mut place) {
            Choice::Fly => last_flight = play(pc, stage, options, 0, scores).or(last_flight),
            Choice::Instructions => title::instructions(pc, stage),
            Choice::Scores => hall::show(pc, stage, scores, None, None),
            Choice::Setup => setup::show(pc, stage),
            Choice::Quit => return last_flight,
            Choice::Idle => {
                let is_interrupted = sortie::attract(pc, stage);
                if !is_interrupted && !scores.0.is_empty() {
                    hall::show(pc, stage, scores, None, None);
                }
            }
        }
    }
}

/// Sortie after sortie, and then the ending and the high scores. Returns nothing if the jet never took off.
fn play(
    pc: &mut Pc,
    stage: &mut Stage,
    options: &Options,
    first: usize,
    scores: &mut Scores,
) -> Option<Record> {
    let hand = if options.autopilot { Hand::Autopilot } else { Hand::Player };
    let (mut number, mut record) = (first, Record::default());
    let world = loop {
        // Later on, backing out would throw a score away.
        if !sortie::brief(pc, stage, number, hand) && number == first {
            return None;
        }
        let mut tape = Vec::new();
        let world = sortie::fly(pc, stage, number, record, hand, &mut tape);
        if options.tape && number == 0 {
            // The host tells the user if this fails.
            _ = pc.write_file(tape::FILE, &tape);
        }
        (number, record) = (number + 1, world.record);
        if world.outcome != Some(Outcome::Won) || number == SORTIES.len() {
            break world;
        }
        sortie::debrief(pc, stage, world, hand);
    };
    let sorties_done = first + record.sorties_won as usize;
    ending::show(pc, stage, world, sorties_done, hand);
    if hand == Hand::Player {
        hall::enter(pc, stage, scores, &record);
    }
    Some(record)
}
