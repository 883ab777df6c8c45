//! Sound: finding the card, mixing voices for it, placing them in space, FM music and the speaker.
//!
//! ```
//! use mode13::kit::sound::{Audio, Blaster, Play, Settings, Sound};
//! use mode13::kit::{clock, timer::Timer};
//!
//! let mut machine = mode13::Machine::with_guest(|pc| {
//!     let Some(card) = Blaster::detect(pc) else { pc.exit(1) };
//!     let timer = Timer::install(pc);
//!     let audio = Audio::start(pc, card, timer, Settings::default());
//!     let beep = Sound::from_fn(22_050, 0.25, |time| 0.5 * (440.0 * std::f32::consts::TAU * time).sin());
//!     pc[audio.mixer].play(&beep, Play { pan: -0.5, ..Play::default() });
//!     clock::delay(pc, 6);
//!     audio.stop(pc);
//!     timer.remove(pc);
//! });
//! assert_eq!(machine.step_until_exit(mode13::Time::from_secs(1))?, 0);
//! # Ok::<(), mode13::Error>(())
//! ```

mod audio;
mod blaster;
#[cfg(feature = "sounds")]
mod codecs;
pub mod fm;
mod mixer;
mod music;
mod samples;
mod space;
pub mod speaker;
mod voc;

pub use audio::{Audio, Method, Settings};
pub use blaster::{Blaster, Format};
pub use mixer::{Mixer, Play, Voice};
pub use music::{Music, Song, SongError, Track};
pub use samples::{Sound, SoundError};
pub use space::{Listener, Source};
