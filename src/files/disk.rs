//! Where files are kept, and what they may be called.

use std::collections::BTreeMap;
use std::io;

use crate::cp437;

/// A tree of files. A path is 8.3 names in capitals with `\` between them, as in `DATA\TITLE.PCX`. A folder's
/// path ends in `\`, and the top folder's is empty.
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
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;
    /// Creates or replaces the file, all of it or else nothing, or makes the folder. The folders above it are made too.
    fn write(&mut self, path: &str, contents: &[u8]) -> io::Result<()>;
    /// Removes the file or the empty folder, if it is there.
    fn remove(&mut self, path: &str) -> io::Result<()>;
    /// The names in a folder, each with its size. A folder that is not there has none.
    fn list(&self, folder: &str) -> io::Result<Listing>;

    /// The size of a file, or 0 for a folder, if it is there.
    fn size(&self, path: &str) -> io::Result<Option<u64>> {
        let (folder, name) = split(path);
        Ok(if path.is_empty() { Some(0) } else { self.list(folder)?.get(name).copied() })
    }

    /// Everything on it, by path, unless that is more than `limit` bytes. A folder's contents are empty.
    fn read_all(&self, limit: u64) -> io::Result<BTreeMap<String, Vec<u8>>> {
        /// What a name counts for, so that there is a limit to empty files too.
        const NAME_BYTES: u64 = 1024;
        let (mut paths, mut folders, mut room) = (Vec::new(), vec![String::new()], limit);
        let too_large = || io::Error::other(format!("they are more than the limit of {} MB", limit >> 20));
        while let Some(folder) = folders.pop() {
            for (name, size) in self.list(&folder)? {
                room = room.checked_sub(size + NAME_BYTES).ok_or_else(too_large)?;
                let path = format!("{folder}{name}");
                folders.extend((is_folder(&path) && path.len() <= LONGEST_PATH).then(|| path.clone()));
                paths.push(path);
            }
        }
        let read = |path: &str| if is_folder(path) { Ok(Vec::new()) } else { self.read(path) };
        paths.into_iter().map(|path| read(&path).map(|contents| (path, contents))).collect()
    }
}

/// Names and sizes. A folder's name ends in `\`.
pub type Listing = BTreeMap<String, u64>;

/// DOS has room for 64 characters of folders, and a name.
pub(crate) const LONGEST_PATH: usize = 64 + 12;

pub(crate) fn is_folder(path: &str) -> bool {
    path.is_empty() || path.ends_with('\\')
}

/// A path's folder, and its last name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.trim_end_matches('\\').rfind('\\').map_or(0, |place| place + 1))
}

impl Disk for BTreeMap<String, Vec<u8>> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn write(&mut self, path: &str, contents: &[u8]) -> io::Result<()> {
        self.insert(path.into(), contents.into());
        Ok(())
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        BTreeMap::remove(self, path);
        Ok(())
    }

    fn list(&self, folder: &str) -> io::Result<Listing> {
        let inside = self
            .range(folder.to_string()..)
            .map_while(|(path, contents)| Some((path.strip_prefix(folder)?, contents)));
        let entry = |(rest, contents): (&str, &Vec<u8>)| {
            let name = rest.split_inclusive('\\').next()?;
            Some((name.to_string(), if is_folder(name) { 0 } else { contents.len() as u64 }))
        };
        Ok(inside.filter_map(entry).collect())
    }
}

pub(crate) fn is_legal(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || "!#$%&'()-@^_`{}~".contains(character)
        || cp437::from_char(character).is_some_and(|code| code >= 0x80)
}

/// A letter stays small if code page 437 has no capital for it.
pub(crate) fn capitals(text: &str) -> String {
    let capital = |small: char| {
        let mut capitals = small.to_uppercase();
        capitals
            .next()
            .filter(|&capital| capitals.len() == 0 && cp437::from_char(capital).is_some())
            .unwrap_or(small)
    };
    text.chars().map(capital).collect()
}

pub(crate) fn is_device(stem: &str) -> bool {
    matches!(
        stem.as_bytes(),
        b"CON" | b"NUL" | b"AUX" | b"PRN" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    )
}

/// A name as DOS keeps it. Nothing that passes can lead out of a folder or to a device.
pub(crate) fn dos_name(name: &str) -> io::Result<String> {
    let upper = capitals(name);
    let (stem, extension) = upper.split_once('.').unwrap_or((&upper, ""));
    if is_device(stem)
        || !(1..=8).contains(&stem.chars().count())
        || extension.chars().count() > 3
        || !stem.chars().chain(extension.chars()).all(is_legal)
    {
        return Err(io::Error::new(
            io::ErrorKind::InvalidFilename,
            format!("{name:?} is not a DOS file name"),
        ));
    }
    Ok(upper.trim_end_matches('.').into())
}

/// A [`Disk`]'s path, from one in any letter case.
pub(crate) fn dos_path(path: &str) -> io::Result<String> {
    let names: io::Result<Vec<String>> =
        path.strip_suffix('\\').unwrap_or(path).split('\\').map(dos_name).collect();
    Ok(names?.join("\\") + if is_folder(path) { "\\" } else { "" })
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
        assert_eq!(dos_path("data\\maps\\").unwrap(), "DATA\\MAPS\\");
        for path in ["", "\\", "\\a", "a\\..\\b", "a\\\\b"] {
            assert!(dos_path(path).is_err(), "{path}");
        }
    }
}
