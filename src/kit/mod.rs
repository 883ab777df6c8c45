//! What a program of the period linked in. It is built on [`guest`](crate::guest) alone, so a guest
//! could do all of it by hand.

pub mod clock;
pub mod console;
pub mod graphics;
pub mod keys;
mod rand;
pub mod sound;
pub mod timer;
pub mod video;

pub use rand::Rand;
