//! Files of the host that a guest is given to read.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use super::short_names;
use crate::files::{Disk, Listing, MAX_FILE_BYTES};
use crate::host::{file_error, read_at_most};

/// A [`Disk`] on which some files of the host stand in front of the guest's saved ones. The host's
/// files are never written to.
#[derive(Clone, Debug)]
pub struct Lent<D> {
    /// The files that [`lend`] has read.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Where the guest's own files are.
    pub saved: D,
}

impl<D: Disk> Disk for Lent<D> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.files.read(name).or_else(|_| self.saved.read(name))
    }

    fn write(&mut self, name: &str, contents: &[u8]) -> io::Result<()> {
        self.saved.write(name, contents)?;
        self.files.remove(name);
        Ok(())
    }

    fn remove(&mut self, name: &str) -> io::Result<()> {
        self.files.remove(name);
        self.saved.remove(name)
    }

    fn list(&self, folder: &str) -> io::Result<Listing> {
        Ok(self.saved.list(folder)?.into_iter().chain(self.files.list(folder)?).collect())
    }
}

/// Reads a whole file of the host, if a guest could hold it. An error names it.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    read_at_most(path, MAX_FILE_BYTES as u64).map_err(|error| file_error("read", path, error))
}

/// Reads a file of the host into `files`, and returns the 8.3 name by which a guest can read it.
pub fn lend(path: impl AsRef<Path>, files: &mut BTreeMap<String, Vec<u8>>) -> io::Result<String> {
    let path = path.as_ref();
    let contents = read_file(path)?;
    let mut names = short_names::candidates(path, 0).map(|(_, name)| name);
    let name = names.find(|name| !files.contains_key(name)).unwrap_or_default();
    files.insert(name.clone(), contents);
    Ok(name)
}
