//! The host's side: files, real time and the window. Nothing here changes what a run does.

pub mod capture;
pub mod script;
pub mod session;
mod sound;
#[cfg(feature = "window")]
pub mod window;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Names the file in an error from reading or writing it.
fn file_error(verb: &str, path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", path.display()))
}

/// Reads a whole file, and gives up quickly on one that is too large or has no end.
fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    if File::open(path)?.take(limit + 1).read_to_end(&mut contents)? as u64 > limit {
        let cause = format!("it is larger than the limit of {} MB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(contents)
}
