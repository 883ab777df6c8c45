//! The host's side: files, real time and the window. Nothing here changes what a run does.

pub mod capture;
#[cfg(feature = "lab")]
pub mod lab;
pub mod script;
pub mod session;
mod sound;
#[cfg(feature = "window")]
pub mod window;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Names the file in an error from reading or writing it.
fn file_error(verb: &str, path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", path.display()))
}

/// Reads a whole file, and gives up quickly on one that is too large or has no end.
fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    /// For a pipe or a device, which does not say how long it is.
    const UNKNOWN_LENGTH_LIMIT: u64 = 128 << 20;
    let (file, mut contents) = (File::open(path)?, Vec::new());
    let about = file.metadata()?;
    let limit = if about.is_file() { limit } else { limit.min(UNKNOWN_LENGTH_LIMIT) };
    if about.len() > limit || file.take(limit + 1).read_to_end(&mut contents)? as u64 > limit {
        let cause = format!("it is larger than the limit of {} MB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(contents)
}

/// The path of `name` in a folder: as it is spelt if that is there, or else as the folder spells it.
fn find_in_any_case(folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    let entries = || fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let other = || entries().filter(|found| found.eq_ignore_ascii_case(name)).min();
    if exact.exists() { exact } else { other().map_or(exact, |found| folder.join(found)) }
}
