//! Open files and devices.
//!
//! A program's handle is a place in a table in its segment prefix, which holds a number in DOS's own table.
//! An open file is held whole in memory, and is saved when it is closed.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::call::Call;
use super::drive;
use super::error::{Answer, DosError};
use super::{arena, console, folders, names};
use crate::bios::regs::FarPointer;
use crate::hardware::bus::linear;

pub const STANDARD_OUTPUT: u16 = 1;

// In a program segment prefix.
const OWN_TABLE: u16 = 0x18;
const OWN_TABLE_LENGTH: u16 = 20;
const TABLE_LENGTH: u16 = 0x32;
const TABLE: u16 = 0x34;
const CLOSED: u8 = 0xFF;

// In the mode of an opening.
const ACCESS: u8 = 0x07;
const READ: u8 = 0;
pub const WRITE: u8 = 1;
pub const READ_AND_WRITE: u8 = 2;
const NOT_INHERITED: u8 = 0x80;

#[derive(Clone, PartialEq, Eq)]
pub enum Thing {
    Console,
    /// A device that gives nothing and swallows anything.
    Device(String),
    File(String),
}

#[derive(Clone)]
pub struct Opening {
    pub thing: Thing,
    mode: u8,
    position: u32,
    pub stamp: [u16; 2],
    handles: u32,
}

#[derive(Clone)]
struct Contents {
    bytes: Rc<Vec<u8>>,
    is_unsaved: bool,
    /// It has been deleted while it was open, and is not to come back.
    is_deleted: bool,
}

#[derive(Clone, Default)]
pub struct Handles {
    openings: BTreeMap<u8, Opening>,
    contents: BTreeMap<String, Contents>,
}

impl Handles {
    pub fn is_open(&self, path: &str) -> bool {
        self.contents.contains_key(path)
    }

    pub fn note_renamed(&mut self, from: &str, to: &str) {
        let moved = self.contents.remove(from).map(|open| (to.to_string(), open));
        self.contents.extend(moved);
        let renamed = self
            .openings
            .values_mut()
            .filter(|opening| matches!(&opening.thing, Thing::File(path) if path == from));
        renamed.for_each(|opening| opening.thing = Thing::File(to.into()));
    }

    pub fn note_saved(&mut self, path: &str, is_deleted: bool) {
        if let Some(open) = self.contents.get_mut(path) {
            (open.is_unsaved, open.is_deleted) = (false, is_deleted);
        }
    }
}

/// What to do if the file is there, and if it is not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfFound {
    Fail,
    Open,
    Empty,
}

fn table_entry(call: &mut Call, handle: u16) -> Answer<u32> {
    let prefix = call.dos.processes.current;
    let table = FarPointer::from(call.bios.read::<u32>(linear(prefix, TABLE)));
    let length: u16 = call.bios.read(linear(prefix, TABLE_LENGTH));
    Some(table.plus(handle).linear()).filter(|_| handle < length).ok_or(DosError::InvalidHandle)
}

fn number(call: &mut Call, handle: u16) -> Answer<u8> {
    let number = table_entry(call, handle).map(|entry| call.bios.read(entry))?;
    Some(number)
        .filter(|number| call.dos.handles.openings.contains_key(number))
        .ok_or(DosError::InvalidHandle)
}

pub fn opening<'a>(call: &'a mut Call, handle: u16) -> Answer<&'a mut Opening> {
    let number = number(call, handle)?;
    call.dos.handles.openings.get_mut(&number).ok_or(DosError::InvalidHandle)
}

fn free_handle(call: &mut Call) -> Answer<u16> {
    let entries = (0..u16::from(CLOSED))
        .map_while(|handle| table_entry(call, handle).ok().map(|entry| call.bios.read(entry)));
    entries
        .into_iter()
        .position(|number: u8| number == CLOSED)
        .map(|handle| handle as u16)
        .ok_or(DosError::TooManyFiles)
}

fn attach(call: &mut Call, handle: u16, number: u8) -> Answer {
    table_entry(call, handle).map(|entry| call.bios.write(entry, number))?;
    call.dos.handles.openings.entry(number).and_modify(|opening| opening.handles += 1);
    Ok(())
}

fn add_opening(call: &mut Call, thing: Thing, mode: u8) -> Answer<u8> {
    let openings = &mut call.dos.handles.openings;
    let number = (0..CLOSED).find(|number| !openings.contains_key(number)).ok_or(DosError::TooManyFiles)?;
    openings.insert(number, Opening { thing, mode, position: 0, stamp: folders::STAMP, handles: 0 });
    Ok(number)
}

/// Gives a new program its parent's handles, or the first one the five standard ones.
pub fn inherit(call: &mut Call, prefix: u16) {
    let parent = call.dos.processes.current;
    let numbers: Vec<Answer<u8>> = if parent == 0 {
        let [aux, console, printer] =
            [Thing::Device("AUX".into()), Thing::Console, Thing::Device("PRN".into())]
                .map(|thing| add_opening(call, thing, READ_AND_WRITE));
        vec![console, console, console, aux, printer]
    } else {
        (0..OWN_TABLE_LENGTH).map(|handle| number(call, handle)).collect()
    };
    call.bios.write_bytes(linear(prefix, OWN_TABLE), &[CLOSED; OWN_TABLE_LENGTH as usize]);
    call.bios.write(linear(prefix, TABLE_LENGTH), OWN_TABLE_LENGTH);
    call.bios.write(linear(prefix, TABLE), u32::from(FarPointer { segment: prefix, offset: OWN_TABLE }));
    call.dos.processes.current = prefix;
    for (handle, number) in (0..).zip(numbers) {
        if let Ok(number) = number
            && call.dos.handles.openings[&number].mode & NOT_INHERITED == 0
        {
            _ = attach(call, handle, number);
        }
    }
    call.dos.processes.current = parent;
}

fn save_open(call: &mut Call, path: &str) -> Answer {
    let unsaved = call.dos.handles.contents.get(path).filter(|open| open.is_unsaved && !open.is_deleted);
    unsaved.map(|open| open.bytes.clone()).map_or(Ok(()), |bytes| drive::save(call, path, Some(&bytes)))
}

/// A failure has been told to the user, and the program has no way to hear of it.
pub fn save_all(call: &mut Call) {
    call.dos
        .handles
        .contents
        .keys()
        .cloned()
        .collect::<Vec<_>>()
        .iter()
        .for_each(|path| _ = save_open(call, path));
}

/// Returns the handle, and whether the file was there.
pub fn open(
    call: &mut Call,
    named: (String, String),
    mode: u8,
    if_found: IfFound,
    creates: bool,
) -> Answer<(u16, bool)> {
    let handle = free_handle(call)?;
    let (thing, was_there) = match names::device(&named.1) {
        _ if mode & ACCESS > READ_AND_WRITE => return Err(DosError::InvalidAccess),
        Some("CON") => (Thing::Console, true),
        Some(device) => (Thing::Device(device.into()), true),
        None => {
            let path = names::file(call, named)?;
            let was_there = drive::exists(call, &path)?;
            let bytes = match (was_there, if_found) {
                (true, IfFound::Fail) => return Err(DosError::FileExists),
                (true, IfFound::Open) => match call.dos.handles.contents.get(&path) {
                    Some(open) => open.bytes.clone(),
                    None => drive::read(call, &path)?.into(),
                },
                (false, _) if drive::is_taken(call, &path)? => return Err(DosError::AccessDenied),
                (false, _) if !creates => return Err(DosError::FileNotFound),
                // What a file held before stays on the disk until the new contents are whole.
                (true, IfFound::Empty) => drive::claim(call, &path, 0).map(|()| Rc::default())?,
                (false, _) => drive::save(call, &path, Some(&[])).map(|()| Rc::default())?,
            };
            let open = call.dos.handles.contents.entry(path.clone());
            let open =
                open.or_insert(Contents { bytes: Rc::default(), is_unsaved: false, is_deleted: false });
            (open.bytes, open.is_unsaved) =
                (bytes, open.is_unsaved || was_there && if_found == IfFound::Empty);
            (Thing::File(path), was_there)
        }
    };
    add_opening(call, thing, mode).and_then(|number| attach(call, handle, number))?;
    Ok((handle, was_there))
}

pub fn close(call: &mut Call, handle: u16) -> Answer {
    let (number, opening) = (number(call, handle)?, opening(call, handle)?);
    opening.handles = opening.handles.saturating_sub(1);
    let Opening { thing, handles, .. } = opening.clone();
    table_entry(call, handle).map(|entry| call.bios.write(entry, CLOSED))?;
    if handles == 0 {
        call.dos.handles.openings.remove(&number);
    }
    let Thing::File(path) = &thing else { return Ok(()) };
    let saved = save_open(call, path);
    if !call.dos.handles.openings.values().any(|other| other.thing == thing)
        && call.dos.handles.contents.remove(path).is_some_and(|open| open.is_deleted)
    {
        call.dos.written.release(path);
    }
    saved
}

pub fn close_all(call: &mut Call) {
    let length: u16 = call.bios.read(linear(call.dos.processes.current, TABLE_LENGTH));
    (0..length.min(CLOSED.into())).for_each(|handle| _ = close(call, handle));
}

/// Makes `copy`, or any free handle, stand for what `handle` does.
pub fn duplicate(call: &mut Call, handle: u16, copy: Option<u16>) -> Answer<u16> {
    let (number, copy) = (number(call, handle)?, copy.map_or_else(|| free_handle(call), Ok)?);
    if copy != handle {
        _ = close(call, copy);
        attach(call, copy, number)?;
    }
    Ok(copy)
}

pub fn is_keyboard(call: &mut Call, handle: u16) -> bool {
    opening(call, handle).is_ok_and(|opening| opening.thing == Thing::Console)
}

/// What an opening is of, as far as it can be read. A device is empty.
pub fn contents(call: &mut Call, handle: u16) -> Answer<Rc<Vec<u8>>> {
    let Thing::File(path) = opening(call, handle)?.thing.clone() else { return Ok(Rc::default()) };
    Ok(call.dos.handles.contents.get(&path).ok_or(DosError::InvalidHandle)?.bytes.clone())
}

pub fn read(call: &mut Call, handle: u16, address: u32, most: u16) -> Answer<u16> {
    let (contents, opening) = (contents(call, handle)?, opening(call, handle)?);
    let rest = contents.get(opening.position as usize..).unwrap_or_default();
    let bytes = Some(&rest[..rest.len().min(most.into())])
        .filter(|_| opening.mode & ACCESS != WRITE)
        .ok_or(DosError::AccessDenied)?;
    opening.position += bytes.len() as u32;
    call.bios.write_bytes(address, bytes);
    Ok(bytes.len() as u16)
}

/// Says how many bytes there was room for.
pub fn write(call: &mut Call, handle: u16, bytes: &[u8]) -> Answer<u16> {
    let Opening { thing, mode, position, .. } = opening(call, handle)?.clone();
    call.bios.bus.disturb();
    match thing {
        _ if mode & ACCESS == READ => return Err(DosError::AccessDenied),
        Thing::Console => console::print(call, bytes),
        Thing::Device(name) if name != "NUL" => {
            call.notice(format!("nothing is connected to {name}, which the program writes to"))
        }
        Thing::Device(_) => {}
        Thing::File(path) => {
            let (start, end) = (position as usize, position as usize + bytes.len());
            let size = end.max(contents(call, handle)?.len());
            if drive::claim(call, &path, size).is_err() {
                return Ok(0);
            }
            let open = call.dos.handles.contents.get_mut(&path).ok_or(DosError::InvalidHandle)?;
            let file = Rc::make_mut(&mut open.bytes);
            file.resize(size, 0);
            file[start..end].copy_from_slice(bytes);
            open.is_unsaved = true;
            opening(call, handle)?.position = end as u32;
        }
    }
    Ok(bytes.len() as u16)
}

/// Function 40h. Writing nothing ends the file where the handle is.
pub fn write_or_truncate(call: &mut Call, handle: u16, length: u16) -> Answer<u16> {
    let bytes = call.bios.read_bytes(call.ds_dx(), length.into());
    let written = write(call, handle, &bytes)?;
    if let (0, Opening { thing: Thing::File(path), position, .. }) = (length, opening(call, handle)?.clone())
    {
        call.dos
            .handles
            .contents
            .entry(path)
            .and_modify(|open| Rc::make_mut(&mut open.bytes).truncate(position as usize));
    }
    Ok(written)
}

/// From the start, the present position or the end.
pub fn seek(call: &mut Call, handle: u16, origin: u8, offset: u32) -> Answer<u32> {
    let (size, opening) = (contents(call, handle)?.len() as u32, opening(call, handle)?);
    let origin = *[0, opening.position, size].get(usize::from(origin)).ok_or(DosError::InvalidFunction)?;
    opening.position = origin.wrapping_add(offset);
    Ok(opening.position)
}

/// Function 67h.
pub fn enlarge_table(call: &mut Call, length: u16) -> Answer {
    let prefix = call.dos.processes.current;
    let (old, old_length) = (table_entry(call, 0)?, call.bios.read::<u16>(linear(prefix, TABLE_LENGTH)));
    if length > old_length {
        let table = FarPointer { segment: arena::allocate(call, length.div_ceil(16), prefix)?, offset: 0 };
        call.bios.write_bytes(table.linear(), &vec![CLOSED; length.into()]);
        call.bios.copy(old, table.linear(), old_length.into());
        call.bios.write(linear(prefix, TABLE_LENGTH), length);
        call.bios.write(linear(prefix, TABLE), u32::from(table));
    }
    Ok(())
}
