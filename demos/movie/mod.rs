//! MOVIE: an FLI or FLC, at its own rate.

mod screen;

use mode13::guest::{Key, Pc};
use mode13::kit::flic::{Movie, MovieError};
use mode13::kit::timer::Timer;
use mode13::kit::{keys, video};
use screen::Screen;

use super::arguments::{Argument, FileCheck, Syntax, fail, is_on, load};
use super::quits;

/// The movie that loops when no file is named. `examples/cradle` writes it.
pub const CRADLE: &[u8] = include_bytes!("cradle.flc");

pub(super) const SYNTAX: Syntax =
    Syntax { file: Some(MOVIE_CHECK), ..Syntax::new("movie [FILE] [--loop on|off]") };
const MOVIE_CHECK: FileCheck = |_, file, _| {
    Movie::open(file)?.next_frame()?;
    Ok(Vec::new())
};

/// A movie of one frame is a picture, and is left up for this long.
const STILL_SECONDS: f64 = 3.0;
/// Half a sweep of the monitor: a frame takes the retrace that is nearest to its time.
const EARLY_SECONDS: f64 = 0.007;
/// A machine that cannot keep up leaves frames out, but for no longer than this.
const LONGEST_GAP_SECONDS: f64 = 0.25;

/// Plays to the end, or until Q or Esc is pressed. The status is 1 if the file is cut off or damaged.
pub fn main(pc: &mut Pc) {
    let (mut name, mut looping) = (None, None);
    SYNTAX.read(pc, |_, argument| {
        match argument {
            Argument::File(file) if name.is_none() => name = Some(file.to_string()),
            Argument::Setting("--loop", value) => looping = Some(is_on(value)?),
            _ => return None,
        }
        Some(())
    });
    let file = name.as_ref().map_or_else(|| CRADLE.into(), |name| load(pc, "play", name, |_, file| Ok(file)));
    let (looping, name) = (looping.unwrap_or(name.is_none()), name.unwrap_or_default());
    let mut movie =
        Movie::open(&file).unwrap_or_else(|why| fail(pc, 2, &format!("Cannot play {name}: {why}")));

    let timer = Timer::install(pc);
    let outcome = play(pc, &mut movie, timer, looping);
    timer.remove(pc);
    video::set_mode(pc, video::TEXT);
    if let Err(why) = outcome {
        fail(pc, 1, &format!("Played {name} as far as it goes: {why}"));
    }
}

fn play(pc: &mut Pc, movie: &mut Movie, timer: Timer, looping: bool) -> Result<(), MovieError> {
    let mut screen = Screen::open(pc, movie.size());
    // Each frame's time is the sum of the delays before it, so that lateness does not add up.
    let (mut due, mut shown_at, mut frames) = (None, f64::NEG_INFINITY, 0u64);
    loop {
        let next = match movie.next_frame() {
            Ok(None) if looping => movie.first_frame().map(Some),
            next => next,
        };
        if let Ok(Some(frame)) = next {
            pc.work(frame.clocks);
        }
        let due = due.get_or_insert_with(|| timer.seconds(pc));
        match next {
            Ok(Some(_)) => frames += 1,
            _ if frames == 1 => *due += STILL_SECONDS,
            _ => {}
        }
        let Some(now) = wait(pc, timer, &mut screen, due) else { return Ok(()) };
        let Some(frame) = next? else { return Ok(()) };
        *due += frame.seconds;
        if now < *due || now - shown_at > LONGEST_GAP_SECONDS {
            screen.show(pc, movie);
            shown_at = now;
        }
    }
}

/// Waits for a frame's time, which a pause puts off. Returns the time, or `None` to quit.
fn wait(pc: &mut Pc, timer: Timer, screen: &mut Screen, due: &mut f64) -> Option<f64> {
    loop {
        let now = timer.seconds(pc);
        match keys::poll(pc) {
            Some(key) if quits(key) => return None,
            Some(key) if key.is(Key::Space) => {
                if quits(screen.pause(pc, keys::read)) {
                    return None;
                }
                *due += timer.seconds(pc) - now;
            }
            _ if now >= *due - EARLY_SECONDS => return Some(now),
            _ => video::wait_for_retrace(pc),
        }
    }
}
