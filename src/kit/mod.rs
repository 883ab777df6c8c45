//! What a program of the period linked in. It is built on [`guest`](crate::guest) alone, so a guest
//! could do all of it by hand.

mod bytes;
pub mod canvas;
pub mod clock;
pub mod console;
pub mod flic;
pub mod font;
pub mod graphics;
#[cfg(feature = "3d")]
pub mod image;
pub mod joystick;
pub mod keyboard;
pub mod keys;
pub mod mouse;
pub mod pages;
#[cfg(feature = "3d")]
mod quantize;
mod rand;
pub mod saved;
pub mod sound;
#[cfg(feature = "3d")]
pub mod three_d;
pub mod timer;
pub mod video;

pub use rand::Rand;
