//! From the sound hardware's signals to samples, a file or the host's loudspeakers.

#[cfg(feature = "audio")]
mod device;
#[cfg(feature = "audio")]
mod feed;
mod fm;
#[cfg(feature = "audio")]
pub mod loudspeaker;
pub mod synthesizer;
pub mod wav;
