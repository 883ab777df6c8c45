//! INT 33h: the mouse driver, with the wheel as CuteMouse has it.
//!
//! It asks for the mouse's IRQ only while it has a cursor to move or a handler to call. Otherwise it takes in
//! the motion when it is called. Speed doubling, pages and exclusion areas are not modelled.

pub mod cursor;

use std::mem::take;

use super::regs::{FarPointer, Regs, word};
use super::video::Display;
use super::{Bios, Callee, Reply, Service, vector};
use crate::hardware::bus::linear;

/// The driver's variables, just above the BIOS's. Each is a pair of words, for x and y.
const POSITION: u32 = 0x540;
const LEAST: u32 = 0x544;
const GREATEST: u32 = 0x548;
/// Counts for eight pixels.
const RATIO: u32 = 0x54C;
/// Counts that have not yet made a whole pixel, in eighths.
const REMAINDER: u32 = 0x550;
/// Counts since function 0Bh.
const MOTION: u32 = 0x554;
/// The program's handler, and the news that it wants.
const HANDLER: u32 = 0x558;
const WANTED: u32 = 0x55C;

const INSTALLED: u16 = 0xFFFF;
const WHEEL_SIGNATURE: u16 = 0x574D;

fn pair(bios: &mut Bios, address: u32) -> [u16; 2] {
    [bios.read(address), bios.read(address + 2)]
}

fn set_pair(bios: &mut Bios, address: u32, [x, y]: [u16; 2]) {
    bios.write(address, u32::from(y) << 16 | u32::from(x));
}

pub fn reset(bios: &mut Bios) {
    let height = Display::new(bios).map_or(200, |display| display.size()[1] as u16);
    let starts = [
        (POSITION, [320, height / 2]),
        (LEAST, [0, 0]),
        (GREATEST, [639, height - 1]),
        (RATIO, [8, 16]),
        (REMAINDER, [0, 0]),
        (MOTION, [0, 0]),
        (WANTED, [0, 0]),
    ];
    starts.into_iter().for_each(|(address, start)| set_pair(bios, address, start));
    cursor::reset(bios);
}

fn catch_up(bios: &mut Bios) {
    for (side, counts) in [0, 2].into_iter().zip(bios.bus.change_mouse(|mouse| take(&mut mouse.moved))) {
        let [position, least, greatest, ratio, remainder, motion] =
            [POSITION, LEAST, GREATEST, RATIO, REMAINDER, MOTION]
                .map(|address| i32::from(bios.read::<u16>(address + side) as i16));
        let (eighths, ratio) = (8 * i32::from(counts) + remainder, ratio.max(1));
        bios.write(POSITION + side, (position + eighths / ratio).min(greatest).max(least) as u16);
        bios.write(REMAINDER + side, (eighths % ratio) as u16);
        bios.write(MOTION + side, (motion + i32::from(counts)) as u16);
    }
}

/// In a text mode a program is told the corner of the character that the mouse is on.
fn position(bios: &mut Bios) -> [u16; 2] {
    let is_text = Display::new(bios).is_some_and(|display| display.is_text());
    pair(bios, POSITION).map(|place| if is_text { place & !7 } else { place })
}

/// IRQ 12.
pub fn interrupt(bios: &mut Bios) -> Reply {
    catch_up(bios);
    cursor::update(bios);
    let news = u16::from(bios.bus.change_mouse(|mouse| take(&mut mouse.news))) & bios.read::<u16>(WANTED);
    if news == 0 {
        return bios.end_slave_interrupt();
    }
    let ([cx, dx], [si, di]) = (position(bios), pair(bios, MOTION));
    let with = Regs { ax: news, bx: bios.bus.mouse().buttons.into(), cx, dx, si, di, ..Regs::default() };
    let callee = Callee::Far(FarPointer::from(bios.read::<u32>(HANDLER)));
    Reply::Call { callee, with, then: Service::EndOfSlaveInterrupt }
}

pub fn serve(bios: &mut Bios, regs: &mut Regs) {
    catch_up(bios);
    match regs.ax {
        0x00 | 0x21 => {
            bios.bus.change_mouse(|mouse| (mouse.wheel, mouse.clicks) = Default::default());
            reset(bios);
            (regs.ax, regs.bx) = (INSTALLED, 3);
        }
        function @ (0x01 | 0x02) => cursor::show(bios, function == 0x01),
        0x03 => {
            let wheel = bios.bus.change_mouse(|mouse| take(&mut mouse.wheel));
            regs.bx = word(wheel.clamp(-128, 127) as u8, bios.bus.mouse().buttons);
            [regs.cx, regs.dx] = position(bios);
        }
        0x04 => set_pair(bios, POSITION, [regs.cx, regs.dx]),
        function @ (0x05 | 0x06) => {
            regs.bx = bios.bus.change_mouse(|mouse| {
                let clicks = mouse.clicks.get_mut(usize::from(regs.bx));
                clicks.map_or(0, |clicks| take(&mut clicks[usize::from(function - 5)]))
            });
            regs.ax = bios.bus.mouse().buttons.into();
            [regs.cx, regs.dx] = position(bios);
        }
        function @ (0x07 | 0x08) => {
            let (side, [a, b]) = (2 * u32::from(function - 7), [regs.cx as i16, regs.dx as i16]);
            bios.write(LEAST + side, a.min(b) as u16);
            bios.write(GREATEST + side, a.max(b) as u16);
        }
        0x09 => {
            cursor::erase(bios);
            set_pair(bios, cursor::HOT_SPOT, [regs.bx, regs.cx]);
            bios.copy(linear(regs.es, regs.dx), cursor::MASKS, 64);
        }
        0x0A if regs.bx == 0 => {
            cursor::erase(bios);
            set_pair(bios, cursor::TEXT_MASKS, [regs.cx, regs.dx]);
        }
        0x0B => {
            [regs.cx, regs.dx] = pair(bios, MOTION);
            set_pair(bios, MOTION, [0, 0]);
        }
        function @ (0x0C | 0x14) => {
            let (handler, wanted) = (pair(bios, HANDLER), bios.read(WANTED));
            set_pair(bios, HANDLER, [regs.dx, regs.es]);
            bios.write(WANTED, regs.cx);
            if function == 0x14 {
                ([regs.dx, regs.es], regs.cx) = (handler, wanted);
            }
        }
        0x0F => set_pair(bios, RATIO, [regs.cx, regs.dx]),
        0x11 => (regs.ax, regs.cx) = (WHEEL_SIGNATURE, 1),
        // Version 6.26, for a PS/2 mouse.
        0x24 => (regs.bx, regs.cx) = (0x0626, 0x0400),
        _ => bios.unsupported(vector::MOUSE, regs),
    }
    cursor::update(bios);
    let interrupts = cursor::is_shown(bios) || bios.read::<u16>(WANTED) != 0;
    bios.bus.change_mouse(|mouse| {
        mouse.news *= u8::from(mouse.interrupts);
        (mouse.in_use, mouse.interrupts) = (true, interrupts);
    });
}
