//! Small text files that a game keeps between runs, such as its settings and its scores.
//!
//! Each begins with a line such as `version 1`. Saving replaces all of a file or nothing, and never
//! replaces one that could not be understood unless a copy of it has been kept.
//!
//! A line that starts with `#` or `;` is a comment. Saving keeps those, and gathers them under the version.

use std::io;

use crate::guest::Pc;

/// Something that is kept in a file of its own.
pub trait Saved: Sized {
    /// The file's 8.3 name.
    const FILE: &str;
    /// The format's version.
    const VERSION: u32;

    /// From the lines after the version, trimmed and without comments or empty ones. The error says what
    /// is wrong.
    fn from_lines(lines: &[&str]) -> Result<Self, String>;

    /// The lines after the version.
    fn to_lines(&self) -> Vec<String>;
}

/// Why a file was not loaded or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SavedError {
    /// The file made no sense. It has been moved, and the next call finds none.
    #[error("{file} is damaged: {cause}. It is kept as {kept_as}.")]
    Damaged {
        /// Its name.
        file: &'static str,
        /// What is wrong with it.
        cause: String,
        /// Its new name.
        kept_as: String,
    },
    /// A later release wrote the file, with this version.
    #[error("{0} has version {1}, which needs a later release. It is left as it is.")]
    Later(&'static str, u32),
    /// The disk refused.
    #[error("{0} cannot be used: {1}.")]
    Disk(&'static str, io::Error),
}

/// Reads a file, if there is one.
pub fn load<T: Saved>(pc: &mut Pc) -> Result<Option<T>, SavedError> {
    Ok(load_with_comments(pc)?.map(|(value, _)| value))
}

fn load_with_comments<T: Saved>(pc: &mut Pc) -> Result<Option<(T, Vec<String>)>, SavedError> {
    let failed = |error| SavedError::Disk(T::FILE, error);
    let Some(bytes) = read(pc, T::FILE).map_err(failed)? else { return Ok(None) };
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    // DOS's editors end a file with Ctrl-Z.
    let lines = text.split(['\r', '\n', '\x1a']).map(str::trim).filter(|line| !line.is_empty());
    let (comments, lines): (Vec<&str>, Vec<&str>) = lines.partition(|line| line.starts_with(['#', ';']));
    let version = |line: &&str| line.to_ascii_lowercase().strip_prefix("version")?.trim().parse().ok();
    let parsed = match lines.first().and_then(version) {
        Some(version) if version > T::VERSION => return Err(SavedError::Later(T::FILE, version)),
        _ if is_garbled => Err("it is not UTF-8 or UTF-16 text".into()),
        Some(version) if version == T::VERSION => T::from_lines(&lines[1..]),
        _ => Err(format!("it does not begin with \"version {}\"", T::VERSION)),
    };
    match parsed {
        Ok(value) => Ok(Some((value, comments.into_iter().map(String::from).collect()))),
        Err(cause) => {
            let kept_as = move_aside(pc, T::FILE, &bytes).map_err(failed)?;
            Err(SavedError::Damaged { file: T::FILE, cause, kept_as })
        }
    }
}

/// Writes a file, unless [`load`] finds fault with the one that is there.
pub fn save<T: Saved>(pc: &mut Pc, value: &T) -> Result<(), SavedError> {
    let comments = load_with_comments::<T>(pc)?.map(|(_, comments)| comments).unwrap_or_default();
    let lines = [format!("version {}", T::VERSION)].into_iter().chain(comments).chain(value.to_lines());
    let text: String = lines.map(|line| line + "\r\n").collect();
    pc.write_file(T::FILE, text.as_bytes()).map_err(|error| SavedError::Disk(T::FILE, error))
}

fn read(pc: &mut Pc, name: &str) -> io::Result<Option<Vec<u8>>> {
    match pc.read_file(name) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn move_aside(pc: &mut Pc, file: &str, contents: &[u8]) -> io::Result<String> {
    let stem = file.split('.').next().unwrap_or(file);
    for name in (1..1000).map(|number| format!("{stem}.{number:03}")) {
        if read(pc, &name)?.is_none() {
            pc.write_file(&name, contents)?;
            return pc.remove_file(file).map(|()| name);
        }
    }
    Err(io::Error::other("it is damaged, and there are 999 damaged copies already"))
}
