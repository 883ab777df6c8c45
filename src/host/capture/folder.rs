//! A guest's saved files, kept in a folder of the host.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::Disk;
use crate::files::MAX_FILE_BYTES;
use crate::host::{file_error, find_in_any_case, read_at_most};

/// A [`Disk`] that is a folder. Names match in any letter case, and a file is replaced atomically.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// The folder is made when the first file is saved.
    pub fn new(path: impl AsRef<Path>) -> Folder {
        Folder(path.as_ref().into())
    }

    /// Makes the folder now, and checks that files can be saved in it.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Folder> {
        let folder = Folder::new(path);
        folder.draft().map_err(|error| file_error("save files in", &folder.0, error))?;
        Ok(folder)
    }

    fn draft(&self) -> io::Result<tempfile::NamedTempFile> {
        if self.0.is_file() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        fs::create_dir_all(&self.0)?;
        // The random name in tempfile's own message would only confuse.
        tempfile::NamedTempFile::new_in(&self.0).map_err(|error| error.kind().into())
    }
}

impl Disk for Folder {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        read_at_most(&find_in_any_case(&self.0, name), MAX_FILE_BYTES as u64)
    }

    fn write(&mut self, name: &str, contents: &[u8]) -> io::Result<()> {
        let mut draft = self.draft()?;
        draft.write_all(contents)?;
        draft.as_file().sync_all()?;
        draft.persist(find_in_any_case(&self.0, name))?;
        Ok(())
    }
}
