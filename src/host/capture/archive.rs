//! A ZIP archive, as a disk in memory.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use super::short_names;
use crate::cp437;
use crate::files::disk::capitals;

const MOST_UNPACKED_BYTES: u64 = 256 << 20;
const MOST_ENTRIES: usize = 20_000;
const MOST_FOLDERS: usize = 32;

/// The names that lead to a file in an archive, and its contents. A folder's last name is empty.
type Entry = (Vec<String>, Vec<u8>);

#[derive(Default)]
pub struct Archive {
    pub disk: BTreeMap<String, Vec<u8>>,
    /// Each long path's short one, both in capitals.
    pub paths: BTreeMap<String, String>,
}

impl Archive {
    pub fn open(path: &Path) -> io::Result<Archive> {
        let mut archive = Archive::default();
        archive.lay_out(unpack(path)?, ["", ""]);
        Ok(archive)
    }

    /// Puts the entries of one folder on the disk.
    fn lay_out(&mut self, entries: Vec<Entry>, [long, short]: [&str; 2]) {
        let mut groups: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
        for (mut names, contents) in entries {
            if let Some(first) = names.iter().position(|name| !matches!(name.as_str(), "" | ".")) {
                let rest = names.split_off(first + 1);
                groups.entry(capitals(&names[first])).or_default().push((rest, contents));
            }
        }
        let groups = groups.into_iter().map(|(name, inside)| (name.clone(), (name, inside))).collect();
        for (short_name, (long_name, mut inside)) in short_names::assign(groups) {
            let [long, short] = [format!("{long}{long_name}"), format!("{short}{short_name}")];
            if let Some((_, contents)) = inside.pop_if(|(rest, _)| rest.is_empty()) {
                self.disk.insert(short.clone(), contents);
                self.paths.insert(long, short);
            } else {
                let [long, short] = [long + "\\", short + "\\"];
                self.lay_out(inside, [&long, &short]);
                self.disk.insert(short.clone(), Vec::new());
                self.paths.insert(long, short);
            }
        }
    }
}

fn unpack(path: &Path) -> io::Result<Vec<Entry>> {
    let too_large = || {
        io::Error::other(format!(
            "it holds more than the limit of {} MB in {MOST_ENTRIES} files",
            MOST_UNPACKED_BYTES >> 20
        ))
    };
    let mut archive = ZipArchive::new(BufReader::new(File::open(path)?))
        .map_err(|error| io::Error::other(format!("it is no ZIP archive, or is cut off ({error})")))?;
    if archive.len() > MOST_ENTRIES
        || archive.decompressed_size().is_some_and(|size| size > MOST_UNPACKED_BYTES.into())
    {
        return Err(too_large());
    }
    let (mut entries, mut room) = (Vec::new(), MOST_UNPACKED_BYTES);
    for place in 0..archive.len() {
        let (file, mut contents) = (
            archive
                .by_index(place)
                .map_err(|error| io::Error::other(format!("{error}; unpack it yourself first")))?,
            Vec::new(),
        );
        let in_cp437 = |_| cp437::to_text(file.name_raw());
        let name = str::from_utf8(file.name_raw()).map_or_else(in_cp437, String::from);
        let names: Vec<String> = name.split(['/', '\\']).map(String::from).collect();
        // Hidden names are left out, and with them `..` and what a Mac adds.
        let is_hidden = |name: &String| name.starts_with('.') && name != "." || name == "__MACOSX";
        if !(file.is_symlink() || names.len() > MOST_FOLDERS || names.iter().any(is_hidden)) {
            room = room
                .checked_sub(file.take(room + 1).read_to_end(&mut contents)? as u64)
                .ok_or_else(too_large)?;
            entries.push((names, contents));
        }
    }
    Ok(entries)
}
