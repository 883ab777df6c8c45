//! A DOS-era PC that steps in tests: VGA with a real beam, the 18.2 Hz timer, the BIOS keyboard
//! and a Sound Blaster on DMA.
//!
//! ```
//! use mode13::{Key, Machine, demos};
//!
//! let mut machine = Machine::with_guest(demos::light::main);
//! machine.tap(Key::S);
//! machine.step_ticks(10)?;
//! assert_eq!(machine.frame().index(169, 150), 9);
//! # Ok::<(), mode13::Error>(())
//! ```
//!
//! - [`Machine`] builds, steps and inspects a PC, and [`Program`] is a DOS program for it.
//! - [`guest`] and [`kit`] are what a Rust program for it is written with, and [`demos`] are examples.
//! - With the `capture` feature, `capture` has pictures, golden-picture tests, videos and sound, `script` has
//!   input scripts and recordings, and `session` runs a machine to its end.
//! - With the `lab` feature, `lab` measures and shows what a run does against the beam and the clock.
//! - With the `window` feature, `window` shows a machine in real time, and with `audio` it plays its sound.
//! - With the `compiler` feature, hot x86 code is [compiled](Compiling) for the host.
//! - With the `sounds` feature, the kit reads WAV and MP3 files, and with `3d` it has a 3D engine.
//!
//! With `default-features = false` the crate is the bare machine, and needs no system library.

// The demos name the crate as any other user of it would.
extern crate self as mode13;

mod adpcm;
mod bios;
mod board;
pub mod cp437;
mod cpu;
#[path = "../demos/mod.rs"]
pub mod demos;
mod dos;
mod files;
pub mod guest;
mod halt;
mod hardware;
#[cfg(feature = "capture")]
mod host;
pub mod kit;
mod machine;
mod span;
mod steps;
mod time;

pub use cpu::{Breakpoint, Compiling};
pub use dos::{Program, ProgramError};
pub use files::{Disk, Listing};
pub use halt::Halt;
pub use hardware::event::{Event, EventKind, KeyBuffer, Unsupported};
pub use hardware::game_port::JoystickAction;
pub use hardware::keyboard::{Key, UnknownKey};
pub use hardware::mouse::{Button, MouseAction};
pub use hardware::profile::{Profile, ProfileError};
pub use hardware::signal::{Signal, SignalKind};
pub use hardware::sound_blaster::{SoundCard, UnknownSoundCard};
pub use hardware::target::Target;
pub use hardware::vga::{Beam, Frame, Rgb};
#[cfg(feature = "lab")]
pub use host::lab;
#[cfg(feature = "window")]
pub use host::window;
#[cfg(feature = "capture")]
pub use host::{capture, script, session};
pub use jiff::civil::DateTime;
pub use machine::{Builder, Error, Instruction, Interest, Machine, Observer, Registers, Snapshot};
pub use span::{Span, SpanError};
pub use time::Time;

/// The manual's examples run as tests.
#[cfg(all(doctest, feature = "lab", feature = "3d"))]
#[doc = include_str!("../docs/three-d.md")]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/testing.md")]
#[doc = include_str!("../docs/guests.md")]
#[doc = include_str!("../docs/sound.md")]
#[doc = include_str!("../docs/lab.md")]
struct Manual;
