//! The table of high scores, and putting a name in it.

use mode13::guest::{Key, Pc};
use mode13::kit::saved::{self, SavedError};

use super::title::{IDLE_SECONDS, over_the_islands};
use super::{DEAF_SECONDS, report};
use crate::demos::flight::art::colors::{CYAN, RED, WHITE, YELLOW, grey};
use crate::demos::flight::controls::Nudge;
use crate::demos::flight::scores::{LONGEST_NAME, PLACES, Score, Scores};
use crate::demos::flight::stage::Stage;
use crate::demos::flight::world::jet::Record;
use crate::demos::flight::world::sorties::SORTIES;

/// For a player who gives none.
const CALL_SIGN: &str = "KESTREL";

fn draw(stage: &mut Stage, scores: &Scores, own: Option<usize>, hint: (u8, &str)) {
    stage.pane((12, 10), (296, 180));
    let Stage { screen, pens, .. } = stage;
    pens.large.centre(screen, 17, YELLOW, "THE BEST PILOTS");
    for place in 0..PLACES {
        let line = scores.0.get(place).map_or(String::new(), |Score { points, sorties, name }| {
            format!("{name:<16.15} {:<4} {points:>6}", "♦".repeat(SORTIES.len().min(*sorties as usize)))
        });
        let color = if Some(place) == own {
            YELLOW
        } else if place < 3 {
            WHITE
        } else {
            grey(12)
        };
        pens.large.write(screen, (28, 36 + 13 * place as i32), color, &format!("{:>2}. {line}", place + 1));
    }
    pens.large.centre(screen, 174, hint.0, hint.1);
}

/// Until a key is pressed, or nobody seems to be there.
pub fn show(pc: &mut Pc, stage: &mut Stage, scores: &Scores, own: Option<usize>, trouble: Option<&str>) {
    over_the_islands(pc, stage, |_, stage, frame| {
        draw(stage, scores, own, trouble.map_or((grey(10), "Press a key"), |trouble| (RED, trouble)));
        (frame.input.any() || frame.seconds > IDLE_SECONDS).then_some(())
    })
}

fn character(key: Key) -> Option<char> {
    match key {
        Key::Space => Some(' '),
        Key::Minus => Some('-'),
        Key::Period => Some('.'),
        Key::Apostrophe => Some('\''),
        _ => key.to_string().trim_start_matches("kp").to_ascii_uppercase().parse().ok(),
    }
}

fn ask_name(pc: &mut Pc, stage: &mut Stage, scores: &Scores, mut score: Score) -> Score {
    over_the_islands(pc, stage, |pc, stage, frame| {
        for &key in frame.input.keys.presses() {
            match character(key) {
                _ if key == Key::Backspace => _ = score.name.pop(),
                Some(' ') if score.name.is_empty() => continue,
                Some(character) if score.name.len() < LONGEST_NAME => score.name.push(character),
                _ => continue,
            }
            stage.sounds.beep(pc, 0.67);
        }
        let (mut shown, cursor) = (scores.clone(), if frame.seconds.fract() < 0.7 { "_" } else { "" });
        let own = shown.add(Score { name: score.name.clone() + cursor, ..score });
        draw(stage, &shown, own, (CYAN, "Type your name and press Enter"));
        let is_entered = frame.input.has(Nudge::Accept) && !frame.input.keys.pressed(Key::Space);
        let is_meant = frame.seconds > DEAF_SECONDS || !score.name.is_empty();
        (is_meant && (is_entered || frame.input.has(Nudge::Back))).then_some(())
    });
    Score { name: if score.name.is_empty() { CALL_SIGN } else { score.name.trim_end() }.into(), ..score }
}

/// Takes the player's name if the score is good enough, saves the table and shows it.
pub fn enter(pc: &mut Pc, stage: &mut Stage, scores: &mut Scores, record: &Record) {
    let (mut own, mut saved) = (None, Ok(()));
    if scores.place_for(record.score).is_some() {
        let score = Score { points: record.score, sorties: record.sorties_won, name: String::new() };
        let score = ask_name(pc, stage, scores, score);
        // Another copy of the game may have added to the file meanwhile.
        match saved::load(pc) {
            Ok(Some(latest)) => *scores = latest,
            Err(error @ SavedError::Damaged { .. }) => report(pc, stage, &[error]),
            _ => {}
        }
        own = scores.add(score);
        saved = saved::save(pc, scores).map_err(|error| report(pc, stage, &[error]));
    }
    show(pc, stage, scores, own, saved.err().map(|()| "This score is not saved"));
}
