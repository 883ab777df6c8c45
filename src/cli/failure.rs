//! What went wrong, and the exit status that says so.

use std::fmt::Display;
use std::io::{self, Write};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The run did not show what was expected.
    #[error("{0}")]
    Check(String),
    #[error("{0}")]
    WrongCall(String),
    #[error("{0}")]
    CannotGoOn(String),
}

/// As a shell reports a command that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;

impl Failure {
    pub fn check(cause: impl Display) -> Failure {
        Failure::Check(cause.to_string())
    }

    pub fn wrong_call(cause: impl Display) -> Failure {
        Failure::WrongCall(cause.to_string())
    }

    pub fn cannot_go_on(cause: impl Display) -> Failure {
        Failure::CannotGoOn(cause.to_string())
    }

    /// Says what went wrong, and returns the exit status.
    pub fn report(self) -> u8 {
        say(&self);
        match self {
            Failure::Check(_) => 1,
            Failure::WrongCall(_) => 2,
            Failure::CannotGoOn(_) => 125,
        }
    }
}

impl From<mode13::Error> for Failure {
    fn from(error: mode13::Error) -> Failure {
        match error {
            mode13::Error::Untypable(_) => Failure::wrong_call(format!("--type: {error}")),
            _ => Failure::cannot_go_on(error),
        }
    }
}

/// Writes one line to standard error. Names and guests' text cannot break it or steer the terminal.
pub fn say(message: impl Display) {
    let shown = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
    _ = writeln!(io::stderr(), "mode13: {}", message.to_string().chars().map(shown).collect::<String>());
}
