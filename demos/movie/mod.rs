//! MOVIE: an FLI or FLC, at its own rate.

mod screen;

use std::io;

use mode13::guest::{Key, Pc};
use mode13::kit::flic::{Movie, MovieError};
use mode13::kit::timer::Timer;
use mode13::kit::{keys, video};
use screen::Screen;

use super::{FileCheck, fail, load, names_file, refuse_argument};

/// The movie that loops when no file is named. `examples/cradle` writes it.
pub const CRADLE: &[u8] = include_bytes!("cradle.flc");

/// A movie of one frame is a picture, and is left up for this long.
const STILL_SECONDS: f64 = 3.0;
const USAGE: &str = "movie [FILE] [--loop on|off]";
/// Half a sweep of the monitor: a frame takes the retrace that is nearest to its time.
const EARLY_SECONDS: f64 = 0.007;
/// A machine that cannot keep up leaves frames out, but for no longer than this.
const LONGEST_GAP_SECONDS: f64 = 0.25;

/// Plays to the end, or until Q or Esc is pressed. The status is 1 if the file is cut off or damaged.
pub fn main(pc: &mut Pc) {
    let (name, looping) = parse(pc.args()).unwrap_or_else(|bad| refuse_argument(pc, &bad, USAGE));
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

/// The file's name and whether to loop, or else the argument that is wrong.
fn parse(args: &[String]) -> Result<(Option<String>, Option<bool>), String> {
    let (mut name, mut looping, mut words) = (None, None, args.iter().map(String::as_str));
    while let Some(word) = words.next() {
        if name.is_none() && !word.starts_with('-') {
            name = Some(word.to_string());
            continue;
        }
        looping = match word.split_once('=').unwrap_or_else(|| (word, words.next().unwrap_or_default())) {
            ("--loop", "on") => Some(true),
            ("--loop", "off") => Some(false),
            (option, value) => return Err(format!("{option} {value}").trim_end().into()),
        };
    }
    Ok((name, looping))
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
        let Some(now) = wait(pc, timer, due) else { return Ok(()) };
        let Some(frame) = next? else { return Ok(()) };
        *due += frame.seconds;
        if now < *due || now - shown_at > LONGEST_GAP_SECONDS {
            screen.show(pc, movie);
            shown_at = now;
        }
    }
}

/// Waits for a frame's time, which a pause puts off. Returns the time, or `None` to quit.
fn wait(pc: &mut Pc, timer: Timer, due: &mut f64) -> Option<f64> {
    let quits = |key: keys::Keystroke| key.is(Key::Q) || key.is(Key::Escape);
    loop {
        let now = timer.seconds(pc);
        match keys::poll(pc) {
            Some(key) if quits(key) => return None,
            Some(key) if key.is(Key::Space) => {
                if quits(keys::read(pc)) {
                    return None;
                }
                *due += timer.seconds(pc) - now;
            }
            _ if now >= *due - EARLY_SECONDS => return Some(now),
            _ => video::wait_for_retrace(pc),
        }
    }
}

pub(super) fn files(args: &[String]) -> Vec<(usize, FileCheck)> {
    fn check(
        _: &str,
        file: &[u8],
        _: &mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Vec<String>, String> {
        let first_frame = Movie::open(file).and_then(|mut movie| movie.next_frame());
        first_frame.map(|_| Vec::new()).map_err(|error| error.to_string())
    }
    (0..args.len())
        .filter(|&place| names_file(args, place))
        .map(|place| (place, check as FileCheck))
        .collect()
}
