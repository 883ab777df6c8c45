//! The file service: the one way in which any guest reads and saves files.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use crate::hardware::bus::Bus;
use crate::hardware::event::EventKind;

/// The largest file that a guest can read or save.
pub const MAX_FILE_BYTES: usize = 2 << 30;

/// Where a machine's saved files are kept. Names are 8.3, in capitals, with no path.
///
/// A `BTreeMap` is a disk in memory, and an empty one is the default:
///
/// ```
/// use std::collections::BTreeMap;
/// use mode13::Machine;
///
/// let disk = BTreeMap::from([("IN.TXT".to_string(), b"hello".to_vec())]);
/// let mut machine = Machine::builder()
///     .disk(disk)
///     .guest(|pc| {
///         let text = pc.read_file("in.txt").unwrap();
///         pc.write_file("out.txt", &text.to_ascii_uppercase()).unwrap();
///     })
///     .build();
/// machine.step_ticks(1)?;
/// assert_eq!(machine.disk().read("OUT.TXT")?, b"HELLO");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Disk {
    /// The whole file, or [`io::ErrorKind::NotFound`].
    fn read(&self, name: &str) -> io::Result<Vec<u8>>;
    /// Creates or replaces the file: all of it, or else nothing.
    fn write(&mut self, name: &str, contents: &[u8]) -> io::Result<()>;
}

impl Disk for BTreeMap<String, Vec<u8>> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.get(name).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn write(&mut self, name: &str, contents: &[u8]) -> io::Result<()> {
        self.insert(name.into(), contents.into());
        Ok(())
    }
}

pub(crate) struct Files {
    pub disk: Box<dyn Disk>,
    /// The files that this run has read or written.
    known: BTreeSet<String>,
}

impl Files {
    pub fn new(disk: Box<dyn Disk>) -> Files {
        Files { disk, known: BTreeSet::new() }
    }

    pub fn read(&mut self, bus: &mut Bus, name: &str) -> io::Result<Vec<u8>> {
        let name = dos_name(name)?;
        let contents = self.disk.read(&name).inspect_err(|error| {
            if error.kind() != io::ErrorKind::NotFound {
                bus.log(EventKind::FileFailed(format!("cannot read {name}: {error}")));
            }
        })?;
        if self.known.insert(name.clone()) {
            bus.log(EventKind::FileFound { name, contents: contents.clone() });
        }
        Ok(contents)
    }

    pub fn write(&mut self, bus: &mut Bus, name: &str, contents: &[u8]) -> io::Result<()> {
        let name = dos_name(name)?;
        let written = match contents.len() {
            ..=MAX_FILE_BYTES => self.disk.write(&name, contents),
            _ => Err(io::ErrorKind::FileTooLarge.into()),
        };
        written
            .inspect_err(|error| bus.log(EventKind::FileFailed(format!("cannot save {name}: {error}"))))?;
        self.known.insert(name.clone());
        bus.log(EventKind::FileWritten(name));
        Ok(())
    }
}

/// A name as DOS keeps it. Nothing that passes can lead out of a folder or to a device.
pub(crate) fn dos_name(name: &str) -> io::Result<String> {
    let upper = name.to_ascii_uppercase();
    let (stem, extension) = upper.split_once('.').unwrap_or((&upper, ""));
    let legal = |c: char| c.is_ascii_alphanumeric() || "!#$%&'()-@^_`{}~".contains(c);
    let device = matches!(stem.trim_end_matches(|c: char| c.is_ascii_digit()), "COM" | "LPT")
        && stem.len() == 4
        || matches!(stem, "CON" | "NUL" | "AUX" | "PRN");
    if device
        || !(1..=8).contains(&stem.len())
        || extension.len() > 3
        || !stem.chars().chain(extension.chars()).all(legal)
    {
        return Err(io::Error::new(
            io::ErrorKind::InvalidFilename,
            format!("{name:?} is not a DOS file name"),
        ));
    }
    Ok(upper.trim_end_matches('.').into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_8_3_names_pass() {
        assert_eq!(dos_name("rival.sco").unwrap(), "RIVAL.SCO");
        assert_eq!(dos_name("readme.").unwrap(), "README");
        for name in
            ["", ".", "..", "../x", "a/b", "a\\b", "c:x", "ninechars.x", "a.long", "a.b.c", "nul.txt", "com1"]
        {
            assert!(dos_name(name).is_err(), "{name}");
        }
    }
}
