//! Files that are known to be writable before a run starts.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::host::file_error;

/// A file that is opened at once, so that a bad path is refused early, but emptied only by the first
/// write. If nothing is ever written, an old file is untouched and a new one is removed again.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    file: File,
    is_new: bool,
    written: bool,
}

impl Output {
    /// Opens or creates the file. Every error from here on names it.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Output> {
        let path = path.as_ref();
        let is_new = !path.exists();
        let file = File::options().write(true).create(true).truncate(false).open(path);
        Ok(Output {
            file: file.map_err(|error| file_error("write", path, error))?,
            path: path.into(),
            is_new,
            written: false,
        })
    }

    fn attempt<T>(&mut self, action: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        action(&mut self.file).map_err(|error| file_error("write", &self.path, error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let first = !std::mem::replace(&mut self.written, true);
        self.attempt(|file| {
            // A pipe or a device has no length to cut.
            if first && file.metadata()?.is_file() {
                file.set_len(0)?;
            }
            file.write(bytes)
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(File::flush)
    }
}

impl Seek for Output {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.attempt(|file| file.seek(position))
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if self.is_new && !self.written {
            _ = fs::remove_file(&self.path);
        }
    }
}
