//! INT 15h: the AT's system services.

use super::regs::Regs;
use super::{Bios, KEYBOARD_INTERCEPT, Reply, bda, clock, rom, vector};
use crate::hardware::bus::linear;
use crate::hardware::{high_memory, port};
use crate::time::Time;

const NOT_SUPPORTED: u8 = 0x86;
/// What the loop in IBM's BIOS takes to count one step of a joystick's pulse.
const JOYSTICK_STEP: Time = Time::from_micros(4);

pub fn serve(bios: &mut Bios, regs: &mut Regs) -> Reply {
    if regs.ah() == KEYBOARD_INTERCEPT {
        return Reply::Done;
    }
    regs.carry = false;
    let microseconds = u32::from(regs.cx) << 16 | u32::from(regs.dx);
    match (regs.ah(), regs.al()) {
        (0x24, open @ (0 | 1)) => {
            bios.bus.set_a20(open == 1);
            regs.set_ah(0);
        }
        (0x24, 2) => regs.ax = bios.bus.is_a20_open().into(),
        (0x83, 0) if bios.read::<u8>(bda::WAITING) != 0 => regs.carry = true,
        (0x83, 0) => {
            bios.write(bda::WAIT_FLAG, u32::from(regs.es) << 16 | u32::from(regs.bx));
            bios.write(bda::WAIT_TIME, microseconds);
            clock::set_waiting(bios, true);
        }
        (0x83, _) => clock::set_waiting(bios, false),
        (0x84, _) if regs.dx == 0 => regs.set_al(bios.read_port(port::GAME_PORT) & 0xF0),
        (0x84, _) => {
            let pulses = bios.bus.game_port.pulses().unwrap_or_default();
            bios.cost += pulses[0] + pulses[1];
            [regs.ax, regs.bx] = pulses.map(|pulse| (pulse / JOYSTICK_STEP) as u16);
            (regs.cx, regs.dx) = (0, 0);
        }
        (0x86, _) => {
            bios.cost += Time::from_micros(microseconds.into());
            return Reply::Patient;
        }
        // A block move, between the bases of the third and fourth descriptors of a table.
        (0x87, _) => {
            let table = linear(regs.es, regs.si);
            let [from, to] = [0x12, 0x1A].map(|base| bios.read::<u32>(table + base) & 0xFF_FFFF);
            bios.copy(from, to, 2 * u32::from(regs.cx));
            (regs.ax, regs.zero) = (regs.ax & 0xFF, true);
        }
        (0x88, _) => regs.ax = ((high_memory::END - high_memory::EXTENDED) >> 10) as u16,
        // These tell a multitasker that a device is busy or done, and exist to be hooked.
        (0x90 | 0x91, _) => regs.set_ah(0),
        (0xC0, _) => {
            (regs.es, regs.bx) = (rom::CONFIGURATION.segment, rom::CONFIGURATION.offset);
            regs.set_ah(0);
        }
        _ => {
            bios.unsupported(vector::SYSTEM, regs);
            regs.set_ah(NOT_SUPPORTED);
            regs.carry = true;
        }
    }
    Reply::Done
}
