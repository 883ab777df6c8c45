//! What either kind of guest runs on, and what the host can tell of how it is getting on.

use crate::files::Files;
use crate::halt::Halt;
use crate::hardware::bus::Bus;
use crate::time::Time;

pub struct Board {
    pub bus: Bus,
    pub files: Files,
    pub skip_idle: bool,
    pub signs: Signs,
}

#[derive(Clone, Debug, Default)]
pub struct Signs {
    pub appetite: Appetite,
    /// When one of the guest's own interrupt handlers last ran.
    pub last_handler: Option<Time>,
    /// The guest's exit status, or why it has none.
    pub ending: Option<Result<u8, Crash>>,
}

/// What the guest has done about the keyboard since the last key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Appetite {
    #[default]
    None,
    /// It has asked the BIOS for a key and carried on without one.
    Polling,
    /// It is asleep in the BIOS until a key comes.
    Waiting,
}

#[derive(Clone, Debug)]
pub enum Crash {
    /// A Rust guest's, with its message.
    Panic(String),
    Halt(Halt),
}
