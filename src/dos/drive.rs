//! Drive C:, with the time that it takes and the limit on what a run may write.
//!
//! It is as quick as a well cached disk. That it takes time at all keeps a program that does nothing but
//! save from holding the host up for long.

use std::collections::BTreeMap;

use super::call::Call;
use super::error::{Answer, DosError};
use crate::files::Listing;
use crate::time::Time;

pub const MOST_BYTES: usize = 256 << 20;
pub const MOST_FILES: usize = 4096;
const LOOK_UP: Time = Time::from_micros(200);
const SAVE: Time = Time::from_millis(20);
const BYTE: Time = Time::from_nanos(1);

/// The sizes of all that this run has written and not deleted.
#[derive(Clone, Default)]
pub struct Written(BTreeMap<String, usize>);

impl Written {
    pub fn release(&mut self, path: &str) {
        self.0.remove(path);
    }

    pub fn room(&self) -> usize {
        MOST_BYTES - self.0.values().sum::<usize>()
    }
}

/// Whether a drive's number, which is 1 for A:, means C:. Number 0 is the current drive.
pub fn is_c(number: u8) -> bool {
    matches!(number, 0 | 3)
}

pub fn exists(call: &mut Call, path: &str) -> Answer<bool> {
    call.bios.cost += LOOK_UP;
    Ok(call.files.size(call.bios.bus, path)?.is_some())
}

/// Whether a file or a folder has this name.
pub fn is_taken(call: &mut Call, path: &str) -> Answer<bool> {
    Ok(exists(call, path)? || exists(call, &format!("{path}\\"))?)
}

pub fn list(call: &mut Call, folder: &str) -> Answer<Listing> {
    let listing = call.files.list(call.bios.bus, folder)?;
    call.bios.cost += LOOK_UP * (1 + listing.len() as u64 / 64);
    Ok(listing)
}

pub fn read(call: &mut Call, path: &str) -> Answer<Vec<u8>> {
    let contents = call.files.read(call.bios.bus, path);
    call.bios.cost += LOOK_UP + BYTE * contents.as_ref().map_or(0, Vec::len) as u64;
    Ok(contents?)
}

/// Counts a file against the limits, if it is within them.
pub fn claim(call: &mut Call, path: &str, size: usize) -> Answer {
    let written = &mut call.dos.written;
    let before = written.0.get(path).copied();
    if size > written.room() + before.unwrap_or(0) || before.is_none() && written.0.len() == MOST_FILES {
        call.notice(format!(
            "the disk is full: a run may write {} MB in {MOST_FILES} files",
            MOST_BYTES >> 20
        ));
        return Err(DosError::AccessDenied);
    }
    written.0.insert(path.into(), size);
    call.bios.cost += BYTE * size.saturating_sub(before.unwrap_or(0)) as u64;
    Ok(())
}

/// Writes or removes a whole file or a folder.
pub fn save(call: &mut Call, path: &str, contents: Option<&[u8]>) -> Answer {
    match contents {
        Some(contents) => claim(call, path, contents.len())?,
        // A file that is open takes room until it is closed.
        None if call.dos.handles.is_open(path) => {}
        None => call.dos.written.release(path),
    }
    call.bios.cost += SAVE + BYTE * contents.map_or(0, <[u8]>::len) as u64;
    call.files.write(call.bios.bus, path, contents)?;
    call.dos.handles.note_saved(path, contents.is_none());
    Ok(())
}
