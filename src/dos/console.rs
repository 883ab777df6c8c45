//! The CON device, and INT 21h's character functions.
//!
//! Their output follows standard output where that is redirected. Their input is always the keyboard.

use std::collections::VecDeque;

use super::ansi::{self, Ansi};
use super::call::{Call, DONE, Outcome};
use super::{functions, handles, process, rom};
use crate::bios::regs::Regs;
use crate::bios::rom::stub;
use crate::bios::{Reply, Service, vector};
use crate::halt::Halt;

const CONTROL_C: u8 = 0x03;
const BACKSPACE: u8 = 0x08;
const ESCAPE: u8 = 0x1B;
/// What a read of the device can hold, without its line end.
const LONGEST_LINE: usize = 127;
const WAIT: Outcome = Outcome::Reply(Reply::WaitForKey(Service::Entry(vector::DOS)));

#[derive(Clone, Default)]
pub struct Console {
    pub ansi: Ansi,
    /// A key that has no character is read as a zero, and then as this.
    scan_code: Option<u8>,
    /// The line that is being typed.
    line: Vec<u8>,
    /// The rest of a line that a read had no room for.
    unread: VecDeque<u8>,
}

pub fn print(call: &mut Call, bytes: &[u8]) {
    call.bios.bus.disturb();
    bytes.iter().for_each(|&byte| ansi::put(call, byte));
}

pub fn echo(call: &mut Call, bytes: &[u8]) {
    _ = handles::write(call, handles::STANDARD_OUTPUT, bytes);
}

pub fn has_key(call: &mut Call) -> bool {
    call.dos.console.scan_code.is_some() || !call.int(vector::KEYS, Regs::function(0x01, 0)).zero
}

fn take_key(call: &mut Call) -> Option<u8> {
    has_key(call).then(|| {
        call.bios.bus.disturb();
        call.dos.console.scan_code.take().unwrap_or_else(|| {
            let key = call.int(vector::KEYS, Regs::function(0x00, 0));
            call.dos.console.scan_code = (key.al() == 0 && key.ah() != 0).then_some(key.ah());
            // Ctrl-Break leaves a key of all zeros.
            if key.ax == 0 { CONTROL_C } else { key.al() }
        })
    })
}

/// Calls INT 23h. If that returns, the function starts again.
fn control_c(call: &mut Call) -> Outcome {
    print(call, b"^C\r\n");
    call.dos.console.line.clear();
    call.push(call.cpu.stack().offset);
    call.push_frame(rom::AFTER_CONTROL_C);
    let handler = call.bios.vector(process::CONTROL_C);
    call.cpu.jump(handler);
    Outcome::Gone
}

/// A handler that ends with RETF leaves the flags on the stack, and can end the program by setting carry.
pub fn after_control_c(call: &mut Call) -> Result<(), Halt> {
    if call.pop() != call.cpu.stack().offset {
        call.pop();
        if call.regs.carry {
            return process::terminate(call, 0, process::How::ByControlC).map(drop);
        }
    }
    call.cpu.jump(stub(vector::DOS));
    Ok(())
}

pub fn serve(call: &mut Call, function: u8) -> Outcome {
    let regs = call.regs;
    match function {
        0x01 | 0x07 | 0x08 => {
            let is_scan_code = call.dos.console.scan_code.is_some();
            match take_key(call) {
                None => return WAIT,
                Some(CONTROL_C) if function != 0x07 && !is_scan_code => return control_c(call),
                Some(key) => call.regs.set_al(key),
            }
            if function == 0x01 {
                echo(call, &[call.regs.al()]);
            }
        }
        0x06 if regs.dl() == 0xFF => {
            let key = take_key(call);
            call.regs.set_al(key.unwrap_or(0));
            call.regs.zero = key.is_none();
            return Outcome::Reply(if key.is_none() { Reply::NoKey } else { Reply::Done });
        }
        0x02 | 0x06 => {
            echo(call, &[regs.dl()]);
            call.regs.set_al(regs.dl());
        }
        0x09 => {
            let text = call.bytes_before(regs.ds, regs.dx, b'$', u16::MAX);
            echo(call, &text);
            call.regs.set_al(b'$');
        }
        0x0A => return read_into_buffer(call),
        0x0B if has_key(call) => call.regs.set_al(0xFF),
        0x0B => {
            call.regs.set_al(0);
            return Outcome::Reply(Reply::NoKey);
        }
        0x0C => {
            (0..32).map_while(|_| take_key(call)).for_each(drop);
            if !matches!(regs.al(), 0x01 | 0x06..=0x08 | 0x0A) {
                return DONE;
            }
            // If the function has to wait, it is the one to be tried again.
            call.regs.set_ah(regs.al());
            return serve(call, regs.al());
        }
        _ => _ = functions::unsupported(call),
    }
    DONE
}

/// Takes the keys that there are, and gives the line if Enter was among them.
fn edit_line(call: &mut Call, longest: usize) -> Result<Vec<u8>, Outcome> {
    loop {
        let erased = match take_key(call).ok_or(WAIT)? {
            0 => take_key(call).map_or(0, |_| 0),
            CONTROL_C => return Err(control_c(call)),
            b'\r' => {
                echo(call, b"\r");
                return Ok(std::mem::take(&mut call.dos.console.line));
            }
            BACKSPACE => call.dos.console.line.pop().map_or(0, |_| 1),
            ESCAPE => std::mem::take(&mut call.dos.console.line).len(),
            key if call.dos.console.line.len() < longest => {
                call.dos.console.line.push(key);
                echo(call, &[key]);
                0
            }
            _ => 0,
        };
        echo(call, &[BACKSPACE, b' ', BACKSPACE].repeat(erased));
    }
}

/// Function 0Ah. The buffer holds its size, and then gets the line's length and the line.
fn read_into_buffer(call: &mut Call) -> Outcome {
    let Some(longest) = call.bios.read::<u8>(call.ds_dx()).checked_sub(1) else { return DONE };
    edit_line(call, longest.into()).map_or_else(
        |outcome| outcome,
        |line| {
            call.bios.write_bytes(call.ds_dx() + 1, &[&[line.len() as u8], &line[..], b"\r"].concat());
            DONE
        },
    )
}

/// Function 3Fh, on a handle of the console.
pub fn read(call: &mut Call) -> Outcome {
    if call.dos.console.unread.is_empty() && call.regs.cx > 0 {
        match edit_line(call, LONGEST_LINE) {
            Ok(line) => call.dos.console.unread.extend(line.iter().chain(b"\r\n")),
            Err(outcome) => return outcome,
        }
        echo(call, b"\n");
    }
    let unread = &mut call.dos.console.unread;
    let bytes: Vec<u8> = unread.drain(..unread.len().min(call.regs.cx.into())).collect();
    call.bios.write_bytes(call.ds_dx(), &bytes);
    (call.regs.ax, call.regs.carry) = (bytes.len() as u16, false);
    DONE
}
