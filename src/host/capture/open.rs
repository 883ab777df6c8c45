//! DOS programs on the host: in a folder or in a ZIP archive.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::{Folder, short_names};
use crate::files::disk::capitals;
use crate::host::file_error;
use crate::{Program, ProgramError, cp437};

const MOST_UNPACKED_BYTES: u64 = 256 << 20;
const MOST_ENTRIES: usize = 20_000;
const MOST_FOLDERS: usize = 32;

/// The names that lead to a file in an archive, and its contents. A folder's last name is empty.
type Entry = (Vec<String>, Vec<u8>);

impl Program {
    /// Opens a .COM, .EXE or .BAT file, whose folder becomes drive C:; the [obvious](Program::obvious) program
    /// in a folder or a .zip; or one in a .zip, as in `demo.zip/SETUP.EXE`.
    ///
    /// An archive may unpack to 256 MB in 20,000 files.
    pub fn open(path: impl AsRef<Path>) -> Result<Program, ProgramError> {
        let path = path.as_ref();
        let (home, inner) = Program::home_of(path).map_err(|error| file_error("open", path, error))?;
        let title = home.file_stem().unwrap_or_default().to_string_lossy();
        if home.is_dir() {
            let folder = Folder::unchanging(&home);
            let entries = folder.entries(&home).map_err(|error| file_error("list", &home, error))?;
            return match entries.iter().find(|(_, own)| **own == home.join(&inner)) {
                _ if inner.as_os_str().is_empty() => Program::obvious(folder, &title),
                Some((name, _)) => Program::new(folder, name),
                None => Err(ProgramError::NotDos {
                    name: path.display().to_string(),
                    cause: "it is hidden, or is no plain file".into(),
                }),
            };
        }
        let (mut disk, mut paths) = (BTreeMap::new(), BTreeMap::new());
        lay_out(
            unpack(&home).map_err(|error| file_error("unpack", &home, error))?,
            ["", ""],
            &mut disk,
            &mut paths,
        );
        let wanted = capitals(&inner.to_string_lossy().replace('/', "\\"));
        let (path, inside) = (paths.get(&wanted).unwrap_or(&wanted), format!("{wanted}\\"));
        match paths.get(&inside).unwrap_or(&inside) {
            _ if wanted.is_empty() => Program::obvious(disk, &title),
            _ if disk.contains_key(path) => Program::new(disk, path),
            inside if disk.contains_key(inside) => Program::obvious_in(disk, inside.clone(), &title),
            _ => Err(io::Error::other(format!("{} has no {}", home.display(), inner.display())).into()),
        }
    }

    /// The folder or archive that [`Program::open`] makes drive C:, as a canonical path, and the rest of `path`.
    pub fn home_of(path: &Path) -> io::Result<(PathBuf, PathBuf)> {
        let is_archive = |path: &&Path| {
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) && path.is_file()
        };
        if let Some(archive) = path.ancestors().find(is_archive) {
            return Ok((archive.canonicalize()?, path.strip_prefix(archive).unwrap_or(path).into()));
        }
        let path = path.canonicalize().or_else(|error| Folder::find_by_dos_name(path).ok_or(error))?;
        Ok(match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_dir() => (folder.into(), name.into()),
            _ => (path, PathBuf::new()),
        })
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

/// Puts the entries of one folder on the disk, and notes each long path's short one.
fn lay_out(
    entries: Vec<Entry>,
    [long, short]: [&str; 2],
    disk: &mut BTreeMap<String, Vec<u8>>,
    paths: &mut BTreeMap<String, String>,
) {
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
            disk.insert(short.clone(), contents);
            paths.insert(long, short);
        } else {
            let [long, short] = [long + "\\", short + "\\"];
            lay_out(inside, [&long, &short], disk, paths);
            disk.insert(short.clone(), Vec::new());
            paths.insert(long, short);
        }
    }
}
