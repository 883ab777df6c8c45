//! Running in a window.

use mode13::lab::Rewind;
use mode13::session::{Ending, Session};
use mode13::window::{Joystick, Window, WindowError, WindowOptions};

use crate::args::{self, Run};
use crate::failure::{Failure, say};

pub fn open(args: &Run, program: &str, keyboard: bool) -> Result<Window, Failure> {
    let defaults = WindowOptions::default();
    let (title, scale) = (format!("mode13: {program}"), args.scale.unwrap_or(defaults.scale));
    Window::open(WindowOptions {
        title,
        scale,
        fullscreen: args.fullscreen,
        keyboard,
        joystick: args.joystick.map(|source| match source {
            args::Joystick::Keys => Joystick::Keys,
            args::Joystick::Pad => Joystick::Pad,
        }),
        volume: args.volume.unwrap_or(defaults.volume),
        report: |line| say(line),
    })
    .map_err(|error| match error {
        WindowError::Pad(_) => Failure::wrong_call(format!("{error}; use --joystick keys")),
        _ => {
            Failure::cannot_go_on(format!("{error}; with no display, use `mode13 run {program} --headless`"))
        }
    })
}

pub fn run(window: Window, session: Session, rewind: Option<Rewind>) -> Result<Ending, Failure> {
    rewind.into_iter().fold(window, Window::with_rewind).run(session).map_err(|error| match error {
        WindowError::Machine(error) => error.into(),
        other => Failure::cannot_go_on(other),
    })
}
