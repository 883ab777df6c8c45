//! Why a machine could not do what it was asked.

use std::io;

use crate::halt::Halt;
use crate::time::Time;

/// Why a machine could not do what it was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The guest panicked, with this message. The machine can still be looked at, but not stepped.
    #[error("the guest panicked: {0}")]
    GuestPanic(String),
    /// The DOS program has done something from which the CPU cannot go on. The machine can still be looked at.
    #[error(transparent)]
    Halted(Halt),
    /// What was asked for takes an x86 CPU, and only a machine with a DOS program has one.
    #[error("a Rust guest has no x86 CPU")]
    NoCpu,
    /// The limit ran out before the condition held.
    #[error("the limit ran out at {0}, before what was waited for had happened")]
    Timeout(Time),
    /// The guest ended, with this status, before the condition held.
    #[error("the guest ended with status {0} before what was waited for had happened")]
    Exited(u8),
    /// The limit ran out, or the guest ended, before a text appeared.
    #[error("{text:?} had not appeared by {time}; the screen shows {screen:?}")]
    TextNotShown {
        /// What was waited for.
        text: String,
        /// When the waiting ended.
        time: Time,
        /// The text on the screen then.
        screen: String,
    },
    /// The machine has run for [`Time::LIMIT`].
    #[error("the virtual clock has reached its limit of 200 days")]
    ClockLimit,
    /// A US keyboard cannot type this character, even by its number.
    #[error("{0:?} cannot be typed: code page 437 does not have it")]
    Untypable(char),
    /// A BIOS call made from outside would have to wait for a key.
    #[error("the BIOS call would wait for a key")]
    WouldWait,
    /// An [`Observer`](super::Observer) failed, or the disk did under a snapshot.
    #[error(transparent)]
    Io(#[from] io::Error),
}
