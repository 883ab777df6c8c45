//! Each screen of the game, as a function that returns when the player leaves it.

pub mod ending;
pub mod hall;
pub mod intro;
pub mod setup;
pub mod sortie;
pub mod title;

use mode13::guest::Pc;
use mode13::kit::saved::{self, Saved, SavedError};
use mode13::kit::{console, video};

use super::stage::{Motion, Stage};
use super::world::World;
use super::world::jet::Record;
use super::world::sorties::Sortie;

const DAYLIGHT: [f32; 3] = [1.0; 3];
/// A screen that follows a fight ignores the keys for this long, because the player is still hammering them.
const DEAF_SECONDS: f64 = 1.0;

/// The islands in peace, with a jet that circles over them for ever.
fn scenery(stage: &Stage, sortie: &'static Sortie) -> Motion {
    Motion::new(World::new(stage.land.clone(), sortie, Record::default()).made_peace())
}

/// Says in text mode what is wrong with the saved files, and waits until that has been read.
pub fn report(pc: &mut Pc, stage: &mut Stage, errors: &[SavedError]) {
    if errors.is_empty() {
        return;
    }
    if stage.pages.take().is_some() {
        video::set_mode(pc, video::TEXT);
    }
    errors.iter().for_each(|error| console::print(pc, &format!("{error}\n")));
    console::print(pc, "Press a key.\n");
    while !stage.controls.poll(pc, stage.settings.device()).any() {
        pc.halt();
    }
}

/// A file's contents, or else the default. What is wrong with it is added to `errors`.
pub fn load_saved<T: Saved + Default>(pc: &mut Pc, errors: &mut Vec<SavedError>) -> T {
    saved::load(pc).map_err(|error| errors.push(error)).ok().flatten().unwrap_or_default()
}
