//! INT 21h: the functions on handles.

use super::call::Call;
use super::drive::{self, MOST_BYTES, MOST_FILES};
use super::error::{Answer, DosError};
use super::functions::{self, DRIVE_C};
use super::handles::*;
use super::{console, ems, names};

/// In a device's information.
const RAW: u16 = 0x20;

/// Function 36h, in clusters of 32K.
pub fn free_space(call: &mut Call) {
    let (free, regs) = (call.dos.written.room(), &mut call.regs);
    match regs.dl() {
        number if drive::is_c(number) => {
            (regs.ax, regs.cx, regs.bx, regs.dx) = (64, 512, (free >> 15) as u16, (MOST_BYTES >> 15) as u16)
        }
        _ => regs.ax = 0xFFFF,
    }
}

/// Function 44h.
fn control(call: &mut Call) -> Answer {
    let regs = call.regs;
    match regs.al() {
        0x00 => {
            call.regs.dx = match &opening(call, regs.bx)?.thing {
                Thing::Console => 0x80D3,
                Thing::Device(name) if name == "NUL" => 0x8084,
                Thing::Device(name) if name == ems::DEVICE => 0xC080,
                Thing::Device(_) => 0x80C0,
                Thing::File(_) => DRIVE_C.into(),
            };
            call.regs.ax = call.regs.dx;
        }
        0x01 if regs.bx == 0 && regs.dx & RAW != 0 => {
            call.notice("the program asks for raw input, and the console gives it whole lines".into())
        }
        // A device's raw mode only spares DOS some work, as long as it is written to.
        0x01 => _ = opening(call, regs.bx)?,
        0x06 if is_keyboard(call, regs.bx) => {
            call.regs.ax = if console::has_key(call) { 0x44FF } else { 0x4400 }
        }
        0x06 => {
            let has_more = (seek(call, regs.bx, 1, 0)? as usize) < contents(call, regs.bx)?.len();
            call.regs.set_al(0xFF * u8::from(has_more));
        }
        0x07 => opening(call, regs.bx).map(drop).map(|()| call.regs.set_al(0xFF))?,
        0x08 | 0x09 | 0x0E if !drive::is_c(regs.bl()) => {
            return Err(DosError::InvalidDrive);
        }
        // The drive is fixed, is local and has one letter.
        0x08 => call.regs.ax = 1,
        0x09 | 0x0A => call.regs.dx = 0,
        0x0E => call.regs.set_al(0),
        _ => return Err(functions::unsupported(call)),
    }
    Ok(())
}

/// Function 5Ah adds a new name to a folder's.
fn create_unique(call: &mut Call) -> Answer<u16> {
    let path = call.text_at(call.regs.ds, call.regs.dx);
    let path = if path.is_empty() || path.ends_with(['\\', '/']) { path } else { path + "\\" };
    for number in 0..=MOST_FILES {
        let path = format!("{path}{number:08X}");
        let named = names::resolve(&call.dos.folders.current, &path)?;
        // A temporary file is often deleted at once, and stays in use.
        if call.dos.handles.is_open(&format!("{}{}", named.0, named.1)) {
            continue;
        }
        match open(call, named, READ_AND_WRITE, IfFound::Fail, true) {
            Err(DosError::FileExists) => {}
            opened => {
                return opened.map(|(handle, _)| handle).inspect(|_| call.write_text(call.ds_dx(), &path));
            }
        }
    }
    Err(DosError::AccessDenied)
}

pub fn serve(call: &mut Call) -> Answer {
    let (regs, handle) = (call.regs, call.regs.bx);
    let mut open_at = |offset, mode, if_found, creates| {
        names::resolve_at(call, regs.ds, offset).and_then(|named| open(call, named, mode, if_found, creates))
    };
    match regs.ah() {
        0x3C => call.regs.ax = open_at(regs.dx, READ_AND_WRITE, IfFound::Empty, true)?.0,
        0x3D => call.regs.ax = open_at(regs.dx, regs.al(), IfFound::Open, false)?.0,
        0x5B => call.regs.ax = open_at(regs.dx, READ_AND_WRITE, IfFound::Fail, true)?.0,
        0x6C => {
            let if_found = [IfFound::Fail, IfFound::Open, IfFound::Empty][usize::from(regs.dx & 3).min(2)];
            let (handle, was_there) = open_at(regs.si, regs.bl(), if_found, regs.dx & 0x10 != 0)?;
            (call.regs.ax, call.regs.cx) = (
                handle,
                match (was_there, if_found) {
                    (false, _) => 2,
                    (true, IfFound::Empty) => 3,
                    (true, _) => 1,
                },
            );
        }
        0x3E => close(call, handle)?,
        0x3F => call.regs.ax = read(call, handle, call.ds_dx(), regs.cx)?,
        0x40 => call.regs.ax = write_or_truncate(call, handle, regs.cx)?,
        0x42 => {
            let position = seek(call, handle, regs.al(), u32::from(regs.cx) << 16 | u32::from(regs.dx))?;
            (call.regs.dx, call.regs.ax) = ((position >> 16) as u16, position as u16);
        }
        0x44 => control(call)?,
        0x45 => call.regs.ax = duplicate(call, handle, None)?,
        0x46 => _ = duplicate(call, handle, Some(regs.cx))?,
        0x57 if regs.al() == 0 => [call.regs.cx, call.regs.dx] = opening(call, handle)?.stamp,
        0x57 => opening(call, handle)?.stamp = [regs.cx, regs.dx],
        0x5A => call.regs.ax = create_unique(call)?,
        // Nobody else is there to be locked out.
        0x5C => _ = opening(call, handle)?,
        0x67 => enlarge_table(call, regs.bx)?,
        _ => save_all(call),
    }
    Ok(())
}
