//! A folder of the host, as a disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::short_names;
use crate::files::MAX_FILE_BYTES;
use crate::files::disk::{capitals, dos_path, is_folder, split};
use crate::host::{file_error, read_at_most};
use crate::{Disk, Listing};

const DRAFT: &str = ".mode13-draft-";
/// A draft that is older was left by a run that was killed, and is not another's that is still being written.
const LONGEST_SAVE: Duration = Duration::from_secs(3600);

/// A [`Disk`] that is a folder. Names match in any letter case, long ones are shortened, and a file is
/// replaced atomically. Names that start with a dot, devices, and links that lead out of it are not on the disk.
#[derive(Clone, Debug)]
pub struct Folder {
    top: PathBuf,
    /// Only for a folder that is taken never to change.
    listed: Option<RefCell<BTreeMap<PathBuf, Rc<Entries>>>>,
}

/// Each thing's name on the disk, and its path on the host.
type Entries = BTreeMap<String, PathBuf>;

impl Folder {
    /// The folder is made when the first file is saved.
    pub fn new(path: impl AsRef<Path>) -> Folder {
        Folder { top: Path::new(".").join(path), listed: None }
    }

    /// Makes the folder now, and checks that files can be saved in it.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Folder> {
        let folder = Folder::new(&path);
        let made = if folder.top.is_file() {
            Err(io::ErrorKind::NotADirectory.into())
        } else {
            fs::create_dir_all(&folder.top)
        };
        made.and_then(|()| draft(&folder.top))
            .map_err(|error| file_error("save files in", path.as_ref(), error))?;
        Ok(folder)
    }

    /// For a program's own folder, each part of which is then listed only once.
    pub(super) fn unchanging(path: &Path) -> Folder {
        Folder { listed: Some(Default::default()), ..Folder::new(path) }
    }

    pub(super) fn entries(&self, folder: &Path) -> io::Result<Rc<Entries>> {
        let Some(listed) = &self.listed else { return self.read_entries(folder).map(Rc::new) };
        if !listed.borrow().contains_key(folder) {
            listed.borrow_mut().insert(folder.into(), self.read_entries(folder)?.into());
        }
        Ok(listed.borrow()[folder].clone())
    }

    fn read_entries(&self, folder: &Path) -> io::Result<Entries> {
        let listed = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Entries::new()),
            other => other?,
        };
        let mut entries = Vec::new();
        for entry in listed {
            let entry = entry?;
            let (name, mut kind) = (entry.file_name().to_string_lossy().into_owned(), entry.file_type()?);
            if kind.is_symlink() {
                let top = self.top.canonicalize()?;
                // A link to a folder above itself would make the tree endless.
                let is_below = |target: &PathBuf| {
                    target.starts_with(&top)
                        && !folder.canonicalize().is_ok_and(|own| own.starts_with(target))
                };
                let Some(target) = entry.path().canonicalize().ok().filter(is_below) else { continue };
                kind = target.metadata()?.file_type();
            }
            if !name.starts_with('.') && (kind.is_file() || kind.is_dir()) {
                entries.push((name, (kind.is_dir(), entry.path())));
            }
        }
        let named = |(name, (is_folder, path)): (String, (bool, PathBuf))| {
            (name + if is_folder { "\\" } else { "" }, path)
        };
        Ok(short_names::assign(entries).into_iter().map(named).collect())
    }

    /// The canonical path of a file whose last names are given as DOS has them.
    pub(super) fn find_by_dos_name(path: &Path) -> Option<PathBuf> {
        let top = path.ancestors().find(|folder| Path::new(".").join(folder).is_dir())?;
        let rest = path.strip_prefix(top).ok()?.to_str()?.replace('/', "\\");
        Folder::new(top).locate(&rest).ok()??.canonicalize().ok()
    }

    fn locate(&self, path: &str) -> io::Result<Option<PathBuf>> {
        if path.is_empty() {
            return Ok(Some(self.top.clone()));
        }
        let (folder, name) = split(path);
        let Some(folder) = self.locate(folder)? else { return Ok(None) };
        Ok(self.entries(&folder)?.get(&capitals(name)).cloned())
    }

    /// Where a path is, or is to be. Its folder is made, and so is it if it is one.
    fn prepare(&self, path: &str) -> io::Result<PathBuf> {
        if path.is_empty() {
            return fs::create_dir_all(&self.top).map(|()| self.top.clone());
        }
        if let Some(found) = self.locate(path)? {
            return Ok(found);
        }
        let (folder, name) = split(path);
        let new = self.prepare(folder)?.join(name.trim_end_matches('\\'));
        if is_folder(path) {
            fs::create_dir(&new)?;
        }
        Ok(new)
    }
}

/// A hidden file to be renamed. Unlike a temporary one, it has the permissions of any other.
fn draft(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    let is_abandoned = |entry: &fs::DirEntry| {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        entry.file_name().to_string_lossy().starts_with(DRAFT) && age().is_some_and(|age| age > LONGEST_SAVE)
    };
    fs::read_dir(folder)?.flatten().filter(is_abandoned).for_each(|entry| _ = fs::remove_file(entry.path()));
    tempfile::Builder::new().prefix(DRAFT).make_in(folder, |path| fs::File::create_new(path))
}

fn size_of(path: &Path) -> io::Result<u64> {
    path.metadata().map(|about| if about.is_file() { about.len() } else { 0 })
}

impl Disk for Folder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        read_at_most(&self.locate(path)?.ok_or(io::ErrorKind::NotFound)?, MAX_FILE_BYTES as u64)
    }

    fn write(&mut self, path: &str, contents: &[u8]) -> io::Result<()> {
        let place = self.prepare(&dos_path(path)?)?;
        if let (Some(folder), false) = (place.parent(), is_folder(path)) {
            let mut draft = draft(folder)?;
            draft.as_file_mut().write_all(contents)?;
            draft.as_file().sync_all()?;
            draft.persist(&place)?;
        }
        Ok(())
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        let remove = if is_folder(path) { fs::remove_dir } else { fs::remove_file };
        self.locate(&dos_path(path)?)?.map_or(Ok(()), remove)
    }

    fn list(&self, folder: &str) -> io::Result<Listing> {
        let entries = self.locate(folder)?.map_or(Ok(Rc::default()), |folder| self.entries(&folder))?;
        entries.iter().map(|(name, path)| Ok((name.clone(), size_of(path)?))).collect()
    }

    fn size(&self, path: &str) -> io::Result<Option<u64>> {
        if path.is_empty() { Ok(Some(0)) } else { self.locate(path)?.as_deref().map(size_of).transpose() }
    }
}
