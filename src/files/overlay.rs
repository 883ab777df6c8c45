//! A DOS program's drive C:, which is its saved files laid over its own folder.

use std::collections::BTreeSet;
use std::io;
use std::rc::Rc;

use super::disk::{Disk, Listing, capitals};

/// Among the saved files, the list of the folder's files that have been deleted. The guest never sees it.
const DELETED: &str = "MODE13.DEL";
const SIGNATURE: &str = "mode13-deleted 1";

pub struct Overlay {
    pub folder: Rc<dyn Disk>,
    pub saved: Box<dyn Disk>,
}

impl Overlay {
    fn deleted(&self) -> io::Result<BTreeSet<String>> {
        let text = match self.saved.read(DELETED) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeSet::new()),
            other => capitals(&String::from_utf8_lossy(&other?)),
        };
        let mut lines =
            text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
        match lines.next() {
            Some(first) if first.eq_ignore_ascii_case(SIGNATURE) => Ok(lines.map(String::from).collect()),
            _ => Err(io::Error::other(format!(
                "{DELETED} in the save folder does not begin with {SIGNATURE:?}"
            ))),
        }
    }

    fn set_deleted(&mut self, path: &str, is_deleted: bool) -> io::Result<()> {
        let mut deleted = self.deleted()?;
        if !if is_deleted { deleted.insert(path.into()) } else { deleted.remove(path) } {
            return Ok(());
        }
        let lines: String = [SIGNATURE.into()].into_iter().chain(deleted).map(|line| line + "\n").collect();
        self.saved.write(DELETED, lines.as_bytes())
    }
}

fn refuse_own(path: &str, error: io::ErrorKind) -> io::Result<()> {
    if path.split('\\').next() == Some(DELETED) { Err(error.into()) } else { Ok(()) }
}

impl Disk for Overlay {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        refuse_own(path, io::ErrorKind::NotFound)?;
        match self.saved.read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && !self.deleted()?.contains(path) => {
                self.folder.read(path)
            }
            other => other,
        }
    }

    fn write(&mut self, path: &str, contents: &[u8]) -> io::Result<()> {
        refuse_own(path, io::ErrorKind::PermissionDenied)?;
        self.saved.write(path, contents)?;
        self.set_deleted(path, false)
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        refuse_own(path, io::ErrorKind::PermissionDenied)?;
        self.set_deleted(path, self.folder.size(path)?.is_some())?;
        self.saved.remove(path)
    }

    fn size(&self, path: &str) -> io::Result<Option<u64>> {
        match self.saved.size(path)? {
            _ if path == DELETED => Ok(None),
            None if !self.deleted()?.contains(path) => self.folder.size(path),
            saved => Ok(saved),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Listing> {
        let (mut listing, deleted) = (self.folder.list(folder)?, self.deleted()?);
        listing.retain(|name, _| !deleted.contains(&format!("{folder}{name}")));
        listing.append(&mut self.saved.list(folder)?);
        listing.retain(|name, _| !folder.is_empty() || name != DELETED);
        Ok(listing)
    }
}
