//! Files that are known to be writable before a run starts, and that replace an old one only when they are whole.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::host::file_error;

/// A buffered file that is opened at once, so that a bad path is refused early. Call [`Output::finish`] at the end.
///
/// A file that is there already stays as it is until then, while the new one grows beside it under a name such as
/// `run.part-X4fq.gif`. If nothing is ever written, nothing is left behind. Clones write to the same file, so that one
/// can be given to an encoder that never gives it back.
#[derive(Clone, Debug)]
pub struct Output(Rc<RefCell<Open>>);

#[derive(Debug)]
struct Open {
    file: BufWriter<File>,
    name: PathBuf,
    /// The file that was made for this, unless it is a pipe or a device.
    made: Option<PathBuf>,
    /// The file whose place it is to take.
    old: Option<PathBuf>,
    is_written: bool,
    failure: Option<io::ErrorKind>,
}

impl Output {
    /// Opens the file. Every error from here on names it.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Output> {
        let path = path.as_ref();
        let open = Open::new(path).map_err(|error| file_error("write", path, error))?;
        Ok(Output(Rc::new(open.into())))
    }

    /// Writes the whole file and finishes it, or else leaves none of it.
    pub fn fill(mut self, write: impl FnOnce(&mut Output) -> io::Result<()>) -> io::Result<()> {
        let outcome = write(&mut self).and_then(|()| self.clone().finish());
        self.0.borrow_mut().is_written &= outcome.is_ok();
        outcome
    }

    /// Writes what is buffered, and replaces the old file. It fails if any write has.
    pub fn finish(self) -> io::Result<()> {
        self.attempt(|open| {
            open.file.flush()?;
            match (open.failure, &open.made, &open.old) {
                (Some(kind), ..) => Err(kind.into()),
                (None, Some(draft), Some(old)) if open.is_written => fs::rename(draft, old),
                _ => Ok(()),
            }
        })
    }

    fn attempt<T>(&self, action: impl FnOnce(&mut Open) -> io::Result<T>) -> io::Result<T> {
        let open = &mut *self.0.borrow_mut();
        action(open).map_err(|error| {
            open.failure = Some(error.kind());
            let spared = if open.old.is_some() { "; the old file is as it was" } else { "" };
            file_error("write", &open.name, io::Error::new(error.kind(), format!("{error}{spared}")))
        })
    }
}

impl Open {
    fn new(path: &Path) -> io::Result<Open> {
        let is_new = !path.exists();
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        let about = file.metadata()?;
        let (file, made, old) = if is_new {
            (file, Some(path.canonicalize()?), None)
        } else if about.is_file() && about.len() > 0 {
            let old = path.canonicalize()?;
            let (file, draft) = draft_beside(&old)?;
            file.set_permissions(about.permissions())?;
            (file, Some(draft), Some(old))
        } else {
            (file, None, None)
        };
        let file = BufWriter::with_capacity(1 << 16, file);
        Ok(Open { file, name: path.into(), made, old, is_written: false, failure: None })
    }
}

/// How the name of what is to become `path` begins.
pub(super) fn part_prefix(path: &Path) -> String {
    format!("{:.50}.part-", path.file_stem().unwrap_or_default().display())
}

/// It keeps the ending, so that what a killed run leaves can still be opened.
fn draft_beside(old: &Path) -> io::Result<(File, PathBuf)> {
    let (prefix, suffix) = (part_prefix(old), format!(".{}", old.extension().unwrap_or_default().display()));
    let draft = tempfile::Builder::new()
        .prefix(&prefix)
        .rand_bytes(4)
        .suffix(suffix.trim_end_matches('.'))
        .tempfile_in(old.parent().unwrap_or(old));
    Ok(draft?.keep()?)
}

impl Drop for Open {
    fn drop(&mut self) {
        if let (Some(made), false) = (&self.made, self.is_written) {
            _ = fs::remove_file(made);
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|open| {
            open.is_written = true;
            open.file.write_all(bytes).map(|()| bytes.len())
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|open| open.file.flush())
    }
}

impl Seek for Output {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.attempt(|open| open.file.seek(position))
    }
}
