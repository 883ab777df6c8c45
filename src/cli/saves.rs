//! Where a guest's written files go.

use std::path::{Path, PathBuf};

use mode13::capture::Folder;
use xxhash_rust::xxh3::xxh3_64;

use crate::args::Run;
use crate::failure::{Failure, say};

pub enum Saves {
    /// In memory, for as long as the run lasts.
    Nowhere,
    Kept(PathBuf),
    /// A new folder, which is left behind only if something is written to it.
    Scratch(PathBuf),
}

pub fn data_dir() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("mode13"))
}

/// The demos share a folder, and so do the programs of one drive C:, such as a game and its setup.
fn default_folder(home: Option<&Path>) -> Option<PathBuf> {
    let Some(home) = home else { return Some(data_dir()?.join("demos")) };
    let name: String = home.file_stem().unwrap_or_default().to_string_lossy().chars().take(40).collect();
    Some(
        data_dir()?
            .join("programs")
            .join(format!("{name}-{:08x}", xxh3_64(home.as_os_str().as_encoded_bytes()) as u32)),
    )
}

impl Saves {
    /// `home` is a DOS program's folder or archive.
    pub fn choose(args: &Run, home: Option<&Path>, is_replay: bool) -> Result<Saves, Failure> {
        Ok(match &args.save_dir {
            Some(_) if is_replay => {
                say("a replay runs on a scratch copy of its own files, so --save-dir is not used");
                Saves::Nowhere
            }
            Some(path)
                if home
                    .zip(path.canonicalize().ok())
                    .is_some_and(|(home, path)| home.is_dir() && home.starts_with(path)) =>
            {
                return Err(Failure::wrong_call(
                    "--save-dir cannot be the program's own folder or one above it, because that is never changed",
                ));
            }
            Some(path) => {
                Folder::create(path).map(|_| Saves::Kept(path.clone())).map_err(Failure::wrong_call)?
            }
            None if is_replay => Saves::Nowhere,
            None if !args.headless => default_folder(home).map_or(Saves::Nowhere, Saves::Kept),
            None if home.is_none() => Saves::Nowhere,
            None => tempfile::TempDir::with_prefix("mode13-")
                .map_or(Saves::Nowhere, |new| Saves::Scratch(new.keep())),
        })
    }

    pub fn folder(&self) -> Option<Folder> {
        match self {
            Saves::Nowhere => None,
            Saves::Kept(path) | Saves::Scratch(path) => Some(Folder::new(path)),
        }
    }
}

impl Drop for Saves {
    fn drop(&mut self) {
        if let Saves::Scratch(path) = self
            && std::fs::remove_dir(&path).is_err()
        {
            say(format!(
                "what the program wrote is kept in {}; --save-dir chooses the place",
                path.display()
            ));
        }
    }
}
