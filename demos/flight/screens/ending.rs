//! How it all came out, and what the squadron makes of the player.

use mode13::guest::Pc;

use super::sortie::Hand;
use crate::demos::flight::art::colors::{CYAN, GREEN, RED, WHITE, YELLOW, grey};
use crate::demos::flight::show::panel;
use crate::demos::flight::show::view::Eye;
use crate::demos::flight::sound::Tune;
use crate::demos::flight::stage::{Motion, Stage};
use crate::demos::flight::world::jet::Record;
use crate::demos::flight::world::sorties::SORTIES;
use crate::demos::flight::world::{Outcome, World};

/// The figures come after this many seconds, and no key cuts the ending short before they have been typed.
const FIGURES_AT: f64 = 2.5;
const FIGURES_TYPED: f64 = FIGURES_AT + 1.6;

fn accuracy(record: &Record) -> u32 {
    100 * record.hits / record.shots.max(1)
}

fn rank(record: &Record) -> &'static str {
    const RANKS: [(u32, &str); 5] =
        [(45_000, "Legend"), (34_000, "Ace"), (20_000, "Flight Leader"), (8000, "Pilot"), (1500, "Cadet")];
    RANKS.into_iter().find(|&(least, _)| record.score >= least).map_or("Passenger", |(_, rank)| rank)
}

fn story(record: &Record, sorties_done: usize) -> [&'static str; 2] {
    match sorties_done {
        0 if record.jets_left() > 0 => {
            ["You turned back. The Warden notes", "that nobody was hurt, and is glad."]
        }
        0 => ["The Warden files you under weather.", "The museum wants its jets back."],
        1 => ["You blinded it for a while. That", "night one small boat got through."],
        2 => ["Its drones are short of fuel. Some", "days, now, the boats risk the run."],
        3 => ["So near. The sky is open, and the", "next pilot will know the way."],
        _ => ["The Warden is silent. By morning", "the sea is full of small boats."],
    }
}

/// The one thing that stood out most.
fn remark(record: &Record) -> &'static str {
    match record {
        Record { shots: 0, .. } => "Next time, try the trigger.",
        Record { jets_lost: 0, sorties_won: 4, .. } => "And you never lost a jet.",
        Record { scrapes: 3.., .. } => "The ground is not the enemy.",
        _ if accuracy(record) >= 60 => "You hardly wasted a round.",
        _ if record.seconds_low > 0.4 * record.seconds => "There is grass in your intake.",
        Record { aircraft: 8.., .. } => "The drones have a word for you.",
        _ if accuracy(record) < 15 => "The fish remember your shooting.",
        _ => "The kettle is on in the hangar.",
    }
}

/// The camera stays with the jet if there still is one, and otherwise with its wreck.
pub fn show(pc: &mut Pc, stage: &mut Stage, world: World, sorties_done: usize, hand: Hand) {
    let record = world.record;
    let (title, color, tune, light) = match world.outcome {
        Some(Outcome::Won) => ("THE SEA IS OPEN", GREEN, Tune::Homecoming, [1.08, 0.86, 0.72]),
        Some(Outcome::Lost) => ("NO JETS LEFT", RED, Tune::Lament, [0.72, 0.66, 0.72]),
        None => ("TURNED BACK", YELLOW, Tune::Lament, world.sortie.light),
    };
    let figures = [
        format!("Score    {:>13}", record.score),
        format!("Sorties  {:>8} of {}", record.sorties_won, SORTIES.len()),
        format!("Kills {:>16}", format!("{} air, {} land", record.aircraft, record.ground_targets)),
        format!("Accuracy {:>12}%", accuracy(&record)),
        format!("Rank     {:>13}", rank(&record)),
    ];
    let [first, second] = story(&record, sorties_done);
    let words = [first, second, remark(&record)];
    let (mut motion, mut view) = (Motion::new(world.made_peace()), stage.view(panel::TOP));
    stage.sounds.play_tune(pc, Some(tune));
    stage.run(pc, light, |pc, stage, frame| {
        motion.advance(pc, frame.elapsed, |autopilot| autopilot);
        let (jet, turned) = (motion.moment().jet(), 0.25 * frame.seconds);
        let eye = match motion.world.wrecks.last().filter(|_| !motion.world.jet.is_flying()) {
            Some(&wreck) => Eye::circling(wreck.with_y(wreck.y + 20.0), turned, 240.0, 70.0),
            None => {
                Eye::circling(jet.position.with_y(jet.position.y - 4.0), jet.yaw + 0.6 + turned, 30.0, 7.0)
            }
        };
        stage.draw_world(pc, &mut view, motion.moment(), eye);
        stage.pens.large.centre(&mut stage.screen, 8, color, title);
        if frame.seconds > FIGURES_AT {
            // It slides up from behind the words.
            let top = 72 + (80.0 * (1.0 - 3.0 * (frame.seconds - FIGURES_AT)).max(0.0)) as i32;
            stage.pane((20, top), (280, 76));
            stage.screen.copy((24, top + 4), &stage.art.portrait.large);
            stage.pens.large.type_out(
                &mut stage.screen,
                (110, top + 14),
                CYAN,
                &figures,
                2.0 * (frame.seconds - FIGURES_AT - 0.3),
            );
        }
        stage.clear_below(panel::TOP);
        stage.pens.large.type_out(
            &mut stage.screen,
            (20, panel::TOP + 5),
            WHITE,
            &words,
            frame.seconds - 0.5,
        );
        if frame.seconds < FIGURES_TYPED {
            return None;
        }
        stage.pens.tiny.centre(&mut stage.screen, 192, grey(10), "PRESS ENTER");
        hand.goes_on(frame).then_some(())
    });
}
