//! Which vectors are DOS's and its drivers', and what becomes of an exception that nobody handles.

use super::call::{Call, DONE, Outcome};
use super::{console, ems, functions, process, rom};
use crate::bios::{Service, vector};
use crate::cpu::{self, Exception};
use crate::halt::Halt;

const RESTART: u8 = 0x19;
const TERMINATE: u8 = 0x20;
const KEEP: u8 = 0x27;
const IDLE: u8 = 0x28;
const FAST_CONSOLE: u8 = 0x29;

pub fn run(call: &mut Call, service: Service) -> Result<Outcome, Halt> {
    let Service::Entry(vector) = service else {
        return Ok(Outcome::Reply(call.bios.serve(service, &mut call.regs)));
    };
    if call.cpu.exception == Some((vector, call.cpu.stack())) {
        call.cpu.exception = None;
        return unhandled(call, vector);
    }
    match vector {
        vector::DOS => return functions::serve(call),
        TERMINATE => return process::terminate(call, 0, process::How::Normally),
        process::CONTROL_C => return process::terminate(call, 0, process::How::ByControlC),
        KEEP => return process::stay_resident(call, 0, call.regs.dx.div_ceil(16)),
        RESTART => return Err(Halt::Restart),
        IDLE => {}
        FAST_CONSOLE => console::print(call, &[call.regs.al()]),
        vector::MULTIPLEX => multiplex(call),
        ems::VECTOR => ems::serve(call),
        // The XMS driver has all the extended memory.
        vector::SYSTEM if call.regs.ah() == 0x88 => (call.regs.ax, call.regs.carry) = (0, false),
        _ => return Ok(Outcome::Reply(call.bios.serve(service, &mut call.regs))),
    }
    Ok(DONE)
}

/// Whoever is not there leaves the registers alone, which is the answer to asking for them.
fn multiplex(call: &mut Call) {
    match call.regs.ax {
        0x4300 => call.regs.set_al(0x80),
        0x4310 => (call.regs.es, call.regs.bx) = (rom::XMS.segment, rom::XMS.offset),
        // Any resident program, Windows, a multitasker to yield to, and DPMI.
        _ if call.regs.al() == 0 => {}
        0x160A | 0x1680 | 0x1686 | 0x1687 => {}
        _ => call.bios.unsupported(vector::MULTIPLEX, &call.regs),
    }
}

/// An exception that the program has no handler for.
fn unhandled(call: &mut Call, vector: u8) -> Result<Outcome, Halt> {
    let address = call.return_address();
    let is_limit = vector == Exception::Stack as u8 || vector == Exception::Protection as u8;
    if vector == Exception::Divide as u8 {
        call.notice(format!("DOS has ended the program for a divide overflow at {address}"));
        console::print(call, b"\r\nDivide overflow\r\n");
        process::terminate(call, 1, process::How::ByControlC)
    } else if is_limit && call.cpu.segments[0].limit != u32::MAX {
        // An access past a segment's end would hang a bare PC. HIMEM.SYS, and the monitors that demos came with,
        // answer it by raising every limit to 4G and letting the instruction try again.
        call.cpu.segments.iter_mut().for_each(|descriptor| descriptor.limit = u32::MAX);
        Ok(DONE)
    } else {
        Err(Halt::Instruction { address, text: cpu::disassemble(call.bios.bus, address).0 })
    }
}
