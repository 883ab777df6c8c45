//! INT 21h: folders, searching them, and what is done to a file by its name.
//!
//! Every file has the same date and only the archive attribute, so that a run does not depend on when its
//! files were copied.

use std::collections::VecDeque;

use super::call::{self, Call};
use super::drive;
use super::error::{Answer, DosError};
use super::{handles, names, shell};
use crate::files::disk::{dos_name, is_folder};
use crate::hardware::bus::linear;

const READ_ONLY_HIDDEN_SYSTEM: u16 = 0x07;
const VOLUME: u16 = 0x08;
const FOLDER: u16 = 0x10;
const ARCHIVE: u16 = 0x20;
/// Noon on 1 January 1995, as the time and the date.
pub const STAMP: [u16; 2] = [12 << 11, 15 << 9 | 1 << 5 | 1];
/// Programs never say that they have finished with a search, so the one that was used longest ago is dropped.
const MOST_SEARCHES: usize = 256;
/// In the transfer area: the first bytes are DOS's own, and hold the search's number.
const FOUND: u32 = 0x15;

#[derive(Clone, Default)]
pub struct Folders {
    pub current: String,
    /// Each search's number, and the names and sizes that it has yet to give.
    searches: VecDeque<(u32, VecDeque<(String, u64)>)>,
    searches_begun: u32,
}

pub fn serve(call: &mut Call) -> Answer {
    let regs = call.regs;
    let named = names::resolve_at(call, regs.ds, regs.dx);
    match regs.ah() {
        0x39 => make(call, named?)?,
        0x3A => remove(call, named?)?,
        0x3B => change(call, named?)?,
        0x41 => names::file(call, named?).and_then(|path| delete(call, &path))?,
        0x43 => {
            let attributes = attributes(call, named?)?;
            if regs.al() == 0 {
                (call.regs.ax, call.regs.cx) = (attributes, attributes);
            } else if regs.cx & READ_ONLY_HIDDEN_SYSTEM != 0 {
                call.notice(
                    "the program makes a file read-only or hidden, and C: keeps no attributes".into(),
                );
            }
        }
        0x47 if drive::is_c(regs.dl()) => {
            let current = call.dos.folders.current.trim_end_matches('\\').to_string();
            call.write_text(linear(regs.ds, regs.si), &current);
        }
        0x47 => return Err(DosError::InvalidDrive),
        0x4E => begin_search(call, named?)?,
        0x4F => continue_search(call)?,
        0x56 => names::resolve_at(call, regs.es, regs.di).and_then(|new| rename(call, named?, new))?,
        _ => {
            let (folder, name) = names::resolve_at(call, regs.ds, regs.si)?;
            call.write_text(linear(regs.es, regs.di), &format!("C:\\{folder}{name}"));
        }
    }
    Ok(())
}

fn existing_folder(call: &mut Call, (folder, name): (String, String)) -> Answer<String> {
    let path = if name.is_empty() {
        folder
    } else {
        folder + &dos_name(&name).or(Err(DosError::PathNotFound))? + "\\"
    };
    if drive::exists(call, &path)? { Ok(path) } else { Err(DosError::PathNotFound) }
}

pub fn change(call: &mut Call, named: (String, String)) -> Answer {
    call.dos.folders.current = existing_folder(call, named)?;
    Ok(())
}

pub fn make(call: &mut Call, named: (String, String)) -> Answer {
    let path = names::file(call, named)?;
    if drive::is_taken(call, &path)? {
        Err(DosError::AccessDenied)
    } else {
        drive::save(call, &(path + "\\"), Some(&[]))
    }
}

pub fn remove(call: &mut Call, named: (String, String)) -> Answer {
    match existing_folder(call, named)? {
        path if call.dos.folders.current.starts_with(&path) => Err(DosError::CurrentFolder),
        path if drive::list(call, &path)?.is_empty() => drive::save(call, &path, None),
        _ => Err(DosError::AccessDenied),
    }
}

pub fn delete(call: &mut Call, path: &str) -> Answer {
    if drive::exists(call, path)? { drive::save(call, path, None) } else { Err(DosError::FileNotFound) }
}

fn attributes(call: &mut Call, named: (String, String)) -> Answer<u16> {
    if existing_folder(call, named.clone()).is_ok() {
        return Ok(FOLDER);
    }
    let path = names::file(call, named)?;
    if path == shell::NAME || drive::exists(call, &path)? { Ok(ARCHIVE) } else { Err(DosError::FileNotFound) }
}

pub fn rename(call: &mut Call, named: (String, String), new: (String, String)) -> Answer {
    let (from, to) = (names::file(call, named)?, names::file(call, new)?);
    if drive::exists(call, &format!("{from}\\"))? {
        call.notice(format!("cannot rename the folder {from}: only files can be renamed"));
        return Err(DosError::AccessDenied);
    }
    handles::save_all(call);
    let contents = drive::read(call, &from)?;
    if drive::is_taken(call, &to)? {
        return Err(DosError::AccessDenied);
    }
    drive::save(call, &to, Some(&contents))?;
    call.dos.handles.note_renamed(&from, &to);
    drive::save(call, &from, None)
}

/// The names in a folder that a name with wildcards stands for. Those of folders keep their `\`.
pub fn matching(call: &mut Call, (folder, name): &(String, String)) -> Answer<VecDeque<(String, u64)>> {
    existing_folder(call, (folder.clone(), String::new()))?;
    let dots = [".\\", "..\\"].into_iter().filter(|_| !folder.is_empty()).map(|dots| (dots.to_string(), 0));
    // Programs look for the shell before they run it. No wildcard finds it.
    let shell =
        (folder.is_empty() && name == shell::NAME).then(|| (name.clone(), shell::image().len() as u64));
    let (all, pattern) = (dots.chain(drive::list(call, folder)?).chain(shell), names::pattern(name));
    Ok(all.filter(|(name, _)| names::matches(&pattern, name.trim_end_matches('\\'))).collect())
}

fn begin_search(call: &mut Call, named: (String, String)) -> Answer {
    let (wanted, mut found) = (call.regs.cx, matching(call, &named)?);
    found.retain(|(name, _)| wanted != VOLUME && (wanted & FOLDER != 0 || !is_folder(name)));
    let folders = &mut call.dos.folders;
    folders.searches_begun = folders.searches_begun.wrapping_add(1);
    folders.searches.push_front((folders.searches_begun, found));
    folders.searches.truncate(MOST_SEARCHES);
    call.bios.write(call.dos.processes.transfer_area.linear(), call.dos.folders.searches_begun);
    continue_search(call)
}

fn continue_search(call: &mut Call) -> Answer {
    let area = call.dos.processes.transfer_area.linear();
    let (number, searches) = (call.bios.read::<u32>(area), &mut call.dos.folders.searches);
    let place = searches.iter().position(|search| search.0 == number);
    let mut search = place.and_then(|place| searches.remove(place)).ok_or(DosError::NoMoreFiles)?;
    let (name, size) = search.1.pop_front().ok_or(DosError::NoMoreFiles)?;
    searches.push_front(search);
    let mut record = vec![if is_folder(&name) { FOLDER } else { ARCHIVE } as u8];
    record.extend(
        STAMP.into_iter().flat_map(u16::to_le_bytes).chain((size.min(u32::MAX.into()) as u32).to_le_bytes()),
    );
    record.extend(call::bytes(&format!("{:\0<13}", name.trim_end_matches('\\'))));
    call.bios.write_bytes(area + FOUND, &record);
    call.regs.ax = 0;
    Ok(())
}
