//! The host's side: files, real time and the window. Nothing here changes what a run does.

pub mod capture;
pub mod script;
pub mod session;
#[cfg(feature = "window")]
pub mod window;

use std::io;
use std::path::Path;

/// Names the file in an error from reading or writing it.
fn file_error(verb: &str, path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", path.display()))
}
