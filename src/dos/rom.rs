//! The routines in ROM through which an x86 program reaches the services, and DOS's few variables in RAM.

use super::call::Call;
use super::ems;
use crate::bios::regs::FarPointer;
use crate::bios::rom::{self, IRET, SERVICE_OPCODE};

const fn routine(number: u16) -> FarPointer {
    FarPointer { segment: 0xF800, offset: 0x20 * number }
}

/// Pops what [`Call::push_registers`] pushed, and returns from the interrupt.
pub const RESTORE: FarPointer = routine(1);
/// The same for the tick, which saves only DS, AX and DX.
pub const RESTORE_TICK: FarPointer = RESTORE.plus(POPS.len() as u16 + 1);
/// Sleeps until an interrupt, and goes on to [`WOKEN`].
pub const SLEEP: FarPointer = routine(2);
/// Tries the service on the stack again.
pub const WOKEN: FarPointer = SLEEP.plus(3);
/// Goes on with the service on the stack, after a call that another made.
pub const RETURNED: FarPointer = routine(3);
/// Lets the time on the stack pass, and returns from the interrupt.
pub const LINGER: FarPointer = routine(4);
/// The XMS driver, with the five bytes that a hook may overwrite before [`XMS_SERVICE`].
pub const XMS: FarPointer = routine(5);
pub const XMS_SERVICE: FarPointer = XMS.plus(5);
/// The command interpreter, which asks for its next call of DOS and makes it.
pub const SHELL: FarPointer = routine(6);
/// Where the CPU stays when there is nothing left to run.
pub const IDLE: FarPointer = routine(7);
/// A routine that does nothing, for the table of the country.
pub const RETURN_FAR: FarPointer = routine(8);
/// Programs find the EMS driver by the name at offset 10 in its handler's segment.
const EMS_NAME: FarPointer = routine(0).plus(10);
const EMS: FarPointer = routine(9);
/// Where a handler of Ctrl-C returns to.
pub const AFTER_CONTROL_C: FarPointer = routine(10);
pub const RESET: FarPointer = FarPointer { segment: 0xFFFF, offset: 0 };

/// A byte that is always 0, because no interrupt comes in the middle of a service.
pub const IN_DOS: FarPointer = FarPointer { segment: 0x0070, offset: 0x0001 };
/// The list of lists. Only the word before it is filled in, with the first block of memory.
pub const LISTS: FarPointer = FarPointer { segment: 0x0070, offset: 0x0026 };

const NOP: u8 = 0x90;
const RETF: u8 = 0xCB;
const JMP_SHORT: u8 = 0xEB;
pub const JMP_FAR: u8 = 0xEA;
const INT: u8 = 0xCD;
const HLT: u8 = 0xF4;
const CLI: u8 = 0xFA;
const STI: u8 = 0xFB;
/// Of AX, BX, CX, DX, SI, DI, BP, DS and ES.
const POPS: [u8; 9] = [0x58, 0x5B, 0x59, 0x5A, 0x5E, 0x5F, 0x5D, 0x1F, 0x07];
/// DX, AX and DS.
const TICK_POPS: [u8; 3] = [0x5A, 0x58, 0x1F];

pub fn install(call: &mut Call) {
    let (service, ems_stub) = (&SERVICE_OPCODE[..], u32::from(rom::stub(ems::VECTOR)).to_le_bytes());
    let routines: [(FarPointer, &[&[u8]]); 12] = [
        (RESTORE, &[&POPS, &[IRET], &TICK_POPS, &[IRET]]),
        (SLEEP, &[&[STI, HLT, CLI], service, &[IRET]]),
        (RETURNED, &[service, &[IRET]]),
        (LINGER, &[service, &[IRET]]),
        (XMS, &[&[JMP_SHORT, 3, NOP, NOP, NOP], service, &[RETF]]),
        (SHELL, &[service, &[INT, 0x21, JMP_SHORT, -6i8 as u8]]),
        (IDLE, &[&[STI, HLT, JMP_SHORT, -4i8 as u8]]),
        (RETURN_FAR, &[&[RETF]]),
        (EMS_NAME, &[ems::DEVICE.as_bytes()]),
        (EMS, &[&[JMP_FAR], &ems_stub]),
        (AFTER_CONTROL_C, &[service]),
        (RESET, &[service]),
    ];
    routines.into_iter().for_each(|(at, parts)| call.bios.bus.burn(at.linear(), &parts.concat()));
    call.bios.set_vector(ems::VECTOR, EMS);
}
