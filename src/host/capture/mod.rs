//! Getting things out of a machine: pictures, videos, sound, printed text and saved files.
//!
//! ```
//! use mode13::capture::{Camera, PictureKind, Video};
//! use mode13::{Machine, Time, demos};
//! # let folder = tempfile::tempdir()?;
//! # let (gif, png) = (folder.path().join("light.gif"), folder.path().join("light.png"));
//!
//! let mut machine = Machine::with_guest(demos::light::main);
//! let mut video = Video::create(gif, Camera::new(PictureKind::Monitor))?;
//! machine.step_observed(Time::from_secs(1), &mut video)?;
//! video.finish()?;
//! Camera::new(PictureKind::Indexed).take(machine.frame()).save(png)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod beside;
mod camera;
mod folder;
mod golden;
mod lent;
#[cfg(feature = "lab")]
pub(super) mod lettering;
mod open;
mod output;
mod picture;
mod printer;
pub(super) mod scaler;
mod short_names;
mod video;

pub use super::sound::synthesizer::Synthesizer;
pub use super::sound::wav::Wav;
pub use beside::read_beside;
#[cfg(feature = "window")]
pub(super) use camera::MONITOR;
pub use camera::{Camera, PictureKind};
pub use folder::Folder;
pub use golden::{Golden, Mismatch};
pub use lent::{Lent, lend, read_file};
pub use output::Output;
pub use picture::Picture;
pub use printer::Printer;
pub use video::Video;
