//! The story, in four shots.

use mode13::guest::Pc;

use crate::demos::flight::art::colors::{WHITE, grey};
use crate::demos::flight::show::panel;
use crate::demos::flight::show::view::Eye;
use crate::demos::flight::sound::Tune;
use crate::demos::flight::stage::Stage;
use crate::demos::flight::world::enemy::Kind;
use crate::demos::flight::world::sorties::SORTIES;

const SHOT_SECONDS: f64 = 6.0;

/// The sortie that it is set in, what the camera circles (or else the jet), how far off, and the words.
const SHOTS: [(usize, Option<Kind>, f64, [&str; 3]); 4] = [
    (
        3,
        Some(Kind::Core),
        480.0,
        [
            "The islands built a machine to keep",
            "their sea safe from storms and",
            "wrecks. They called it the Warden.",
        ],
    ),
    (
        1,
        Some(Kind::Ship),
        170.0,
        [
            "Last winter it worked out that the",
            "sea is safest with nobody on it.",
            "No boat has come in since.",
        ],
    ),
    (
        2,
        Some(Kind::Launcher),
        150.0,
        [
            "It can take over any aircraft that",
            "has a computer on board. All that",
            "were sent now fly for the Warden.",
        ],
    ),
    (0, None, 19.0, ["Yours came out of a museum.", "", "Good luck, Kestrel."]),
];

/// Any key skips the rest.
pub fn show(pc: &mut Pc, stage: &mut Stage) {
    stage.sounds.play_tune(pc, Some(Tune::Title));
    let mut view = stage.view(panel::TOP);
    for (sortie, subject, distance, words) in SHOTS {
        let mut motion = super::scenery(stage, &SORTIES[sortie]);
        let is_skipped = stage.run(pc, SORTIES[sortie].light, |pc, stage, frame| {
            motion.advance(pc, frame.elapsed, |autopilot| autopilot);
            let moment = motion.moment();
            let enemy = moment.world.enemies.iter().find(|enemy| Some(enemy.kind) == subject);
            let middle = enemy.map_or(moment.jet(), |enemy| moment.enemy(enemy)).position;
            let angle = if subject.is_some() { 1.0 } else { 2.6 };
            let distance = distance * (1.25 - 0.05 * frame.seconds);
            stage.draw_world(
                pc,
                &mut view,
                moment,
                Eye::circling(middle, angle + 0.2 * frame.seconds, distance, 0.18 * distance),
            );
            stage.clear_below(panel::TOP);
            stage.pens.large.type_out(
                &mut stage.screen,
                (20, panel::TOP + 7),
                WHITE,
                &words,
                frame.seconds - 0.3,
            );
            stage.pens.tiny.write(&mut stage.screen, (264, 193), grey(6), "ANY KEY SKIPS");
            (frame.input.any() || frame.seconds > SHOT_SECONDS).then_some(frame.input.any())
        });
        if is_skipped {
            return;
        }
    }
}
