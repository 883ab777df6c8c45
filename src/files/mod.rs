//! The file service: the one way in which any guest reads and saves files.

pub(crate) mod disk;
pub(crate) mod overlay;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::rc::Rc;

use crate::hardware::bus::Bus;
use crate::hardware::event::EventKind;
pub use disk::{Disk, Listing};
use disk::{dos_name, is_folder};

/// The largest file that a guest can read or save.
pub const MAX_FILE_BYTES: usize = 2 << 30;

/// What some paths hold, or that nothing is there.
pub(crate) type Versions = BTreeMap<String, Option<Rc<[u8]>>>;

pub(crate) struct Files {
    pub disk: Box<dyn Disk>,
    /// The files that this run has read whole.
    found: BTreeSet<String>,
    /// What this run has written or removed.
    changed: BTreeSet<String>,
    /// Once there is a snapshot: how things were before their first change.
    originals: Option<Versions>,
    /// What the last snapshot read and nothing has changed since, so that the next need not read it again.
    latest: Versions,
}

impl Files {
    pub fn new(disk: Box<dyn Disk>) -> Files {
        Files {
            disk,
            found: BTreeSet::new(),
            changed: BTreeSet::new(),
            originals: None,
            latest: Versions::new(),
        }
    }

    /// Reads a file in the top folder, and tells observers what it held.
    pub fn read_named(&mut self, bus: &mut Bus, name: &str) -> io::Result<Vec<u8>> {
        let name = dos_name(name)?;
        let contents = self.read(bus, &name)?;
        if !self.changed.contains(&name) && self.found.insert(name.clone()) {
            bus.log(EventKind::FileFound { name, contents: contents.clone() });
        }
        Ok(contents)
    }

    pub fn read(&self, bus: &mut Bus, path: &str) -> io::Result<Vec<u8>> {
        report(bus, "read", path, self.disk.read(path))
    }

    pub fn list(&self, bus: &mut Bus, folder: &str) -> io::Result<Listing> {
        report(bus, "list", &format!("\\{folder}"), self.disk.list(folder))
    }

    pub fn size(&self, bus: &mut Bus, path: &str) -> io::Result<Option<u64>> {
        report(bus, "find", path, self.disk.size(path))
    }

    /// Saves a file or makes a folder, or with no contents removes either.
    pub fn write(&mut self, bus: &mut Bus, path: &str, contents: Option<&[u8]>) -> io::Result<()> {
        let written = match contents {
            Some(contents) if contents.len() > MAX_FILE_BYTES => Err(io::ErrorKind::FileTooLarge.into()),
            _ => self.note_original(path).and_then(|()| self.put(path, contents)),
        };
        let verb = if contents.is_some() { "save" } else { "delete" };
        written
            .inspect_err(|error| bus.log(EventKind::SaveFailed(format!("cannot {verb} {path}: {error}"))))?;
        bus.log(EventKind::FileWritten(path.into()));
        Ok(())
    }

    fn put(&mut self, path: &str, contents: Option<&[u8]>) -> io::Result<()> {
        self.changed.insert(path.into());
        self.latest.remove(path);
        match contents {
            Some(contents) => self.disk.write(path, contents),
            None => self.disk.remove(path),
        }
    }

    fn version(&self, path: &str) -> io::Result<(String, Option<Rc<[u8]>>)> {
        let contents = |_| if is_folder(path) { Ok(Vec::new()) } else { self.disk.read(path) };
        Ok((path.into(), self.disk.size(path)?.map(contents).transpose()?.map(Rc::from)))
    }

    fn note_original(&mut self, path: &str) -> io::Result<()> {
        if self.originals.is_some() && !self.changed.contains(path) {
            let original = self.version(path)?;
            self.originals.get_or_insert_default().extend([original]);
        }
        Ok(())
    }

    pub fn snapshot(&mut self) -> io::Result<Versions> {
        self.originals.get_or_insert_default();
        let unread = self.changed.iter().filter(|path| !self.latest.contains_key(*path));
        let mut read = unread.map(|path| self.version(path)).collect::<io::Result<Versions>>()?;
        self.latest.append(&mut read);
        Ok(self.latest.clone())
    }

    pub fn restore(&mut self, snapshot: &Versions) -> io::Result<()> {
        let mut wanted = self.originals.get_or_insert_default().clone();
        wanted.extend(snapshot.clone());
        if let Some(path) = self.changed.iter().find(|path| !wanted.contains_key(*path)) {
            return Err(io::Error::other(format!(
                "{path} was changed before this machine's first snapshot, which cannot be undone"
            )));
        }
        // In this order a folder is emptied before it is removed.
        for (path, contents) in wanted.into_iter().rev() {
            if self.version(&path)?.1 != contents {
                self.note_original(&path)?;
                self.put(&path, contents.as_deref())?;
            }
        }
        Ok(())
    }
}

/// A failure of the host's disk is told to the user, because the guest cannot say what it was.
fn report<T>(bus: &mut Bus, verb: &str, path: &str, result: io::Result<T>) -> io::Result<T> {
    result.inspect_err(|error| {
        if error.kind() != io::ErrorKind::NotFound {
            bus.log(EventKind::ReadFailed(format!("cannot {verb} {path}: {error}")));
        }
    })
}
