//! INT 21h: which function is which, and the small ones.

use super::call::{Call, DONE, Outcome};
use super::error::{Answer, DosError};
use super::process::{self, How};
use super::{arena, calendar, console, folders, handles, names, rom, transfers};
use crate::bios::regs::FarPointer;
use crate::bios::vector;
use crate::halt::Halt;

/// What getting into DOS and out again costs.
const CALL_CLOCKS: u64 = 150;
/// Version 5.00, with the minor number in the high byte.
const VERSION: u16 = 0x0005;
pub const DRIVE_C: u8 = 2;

pub fn serve(call: &mut Call) -> Result<Outcome, Halt> {
    call.bios.work(CALL_CLOCKS);
    let function = call.regs.ah();
    // A program that asks for a key or the time may be polling. DOS's own state is out of the bus's sight.
    if !matches!(function, 0x06 | 0x0B | 0x2C) {
        call.bios.bus.disturb();
    }
    match function {
        0x00 => return process::terminate(call, 0, How::Normally),
        0x01..=0x0C => return Ok(console::serve(call, function)),
        0x31 => return process::stay_resident(call, call.regs.al(), call.regs.dx),
        0x4C => return process::terminate(call, call.regs.al(), How::Normally),
        0x3F if handles::is_keyboard(call, call.regs.bx) => return Ok(console::read(call)),
        0x4B => {
            let answer = process::execute(call);
            return Ok(finish(call, answer));
        }
        0x2A..=0x2D => calendar::serve(call),
        _ if without_errors(call) => {}
        _ => {
            let answer = with_errors(call);
            return Ok(finish(call, answer.map(|()| DONE)));
        }
    }
    Ok(DONE)
}

/// An error comes back in AX, with the carry flag set.
fn finish(call: &mut Call, answer: Answer<Outcome>) -> Outcome {
    call.regs.carry = answer.is_err();
    answer.unwrap_or_else(|error| {
        (call.regs.ax, call.dos.last_error) = (error as u16, error as u16);
        DONE
    })
}

fn point_es_bx(call: &mut Call, at: FarPointer) {
    (call.regs.es, call.regs.bx) = (at.segment, at.offset);
}

/// The functions that leave the carry flag alone. Says whether this was one.
fn without_errors(call: &mut Call) -> bool {
    let (regs, al) = (call.regs, call.regs.al());
    let ds_dx = FarPointer { segment: regs.ds, offset: regs.dx };
    match regs.ah() {
        0x0D => handles::save_all(call),
        0x0E => call.regs.set_al(DRIVE_C + 1),
        // The missing functions on FCBs fail as such functions do.
        0x0F..=0x13 | 0x16 | 0x17 | 0x23 => {
            unsupported(call);
            call.regs.set_al(0xFF);
        }
        0x19 => call.regs.set_al(DRIVE_C),
        0x1A => call.dos.processes.transfer_area = ds_dx,
        0x25 => call.bios.set_vector(al, ds_dx),
        0x26 | 0x55 => process::copy_prefix(call),
        0x29 => names::parse_into_fcb(call),
        0x2E => call.dos.switches[1] = al & 1,
        0x2F => point_es_bx(call, call.dos.processes.transfer_area),
        0x30 => (call.regs.ax, call.regs.bx, call.regs.cx) = (VERSION, 0xFF00, 0),
        0x33 if al == 0 => call.regs.set_dl(call.dos.switches[0]),
        0x33 if al == 1 => call.dos.switches[0] = regs.dl() & 1,
        0x33 if al == 5 => call.regs.set_dl(DRIVE_C + 1),
        0x33 if al == 6 => (call.regs.bx, call.regs.dx) = (VERSION, 0),
        0x34 => point_es_bx(call, rom::IN_DOS),
        0x35 => {
            let handler = call.bios.vector(al);
            point_es_bx(call, handler);
        }
        0x36 => transfers::free_space(call),
        0x37 if al == 0 => (call.regs.ax, call.regs.dx) = (0x3700, regs.dx & 0xFF00 | u16::from(b'/')),
        0x4D => {
            (call.regs.ax, call.regs.carry) = (std::mem::take(&mut call.dos.processes.last_ending), false)
        }
        0x50 => call.dos.processes.current = regs.bx,
        0x51 | 0x62 => call.regs.bx = call.dos.processes.current,
        0x52 => point_es_bx(call, rom::LISTS),
        0x54 => call.regs.set_al(call.dos.switches[1]),
        0x59 => (call.regs.ax, call.regs.bx, call.regs.cx) = (call.dos.last_error, 0x0D04, 0x0100),
        // A DOS without long names says so in this way.
        0x71 => (call.regs.ax, call.regs.carry) = (0x7100, true),
        _ => return false,
    }
    true
}

fn with_errors(call: &mut Call) -> Answer {
    match (call.regs.ah(), call.regs.al()) {
        (0x38, _) if call.regs.dx != 0xFFFF => describe_country(call),
        (0x39..=0x3B | 0x41 | 0x43 | 0x47 | 0x4E | 0x4F | 0x56 | 0x60, _) => return folders::serve(call),
        (0x3C..=0x40 | 0x42 | 0x44..=0x46 | 0x57 | 0x5A..=0x5C | 0x67 | 0x68 | 0x6C, _) => {
            return transfers::serve(call);
        }
        (0x48..=0x4A | 0x58, _) => return arena::serve(call),
        _ => return Err(unsupported(call)),
    }
    Ok(())
}

pub fn unsupported(call: &mut Call) -> DosError {
    call.bios.unsupported(vector::DOS, &call.regs);
    DosError::InvalidFunction
}

/// The United States: the date's order, the currency, the separators, and a routine for capitals.
fn describe_country(call: &mut Call) {
    let capitals = u32::from(rom::RETURN_FAR).to_le_bytes();
    call.bios
        .write_bytes(call.ds_dx(), &[&b"\0\0$\0\0\0\0,\0.\0-\0:\0\0\x02\0"[..], &capitals, b",\0"].concat());
    (call.regs.ax, call.regs.bx) = (1, 1);
}
