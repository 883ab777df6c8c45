//! INT 33h: the mouse driver, with the wheel as CuteMouse has it.
//!
//! It draws no cursor and calls no handler. It takes in the mouse's motion when it is called.

use super::regs::{Regs, word};
use super::{Bios, vector};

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

const INSTALLED: u16 = 0xFFFF;
const WHEEL_SIGNATURE: u16 = 0x574D;

fn pair(bios: &mut Bios, address: u32) -> [u16; 2] {
    [bios.read(address), bios.read(address + 2)]
}

fn set_pair(bios: &mut Bios, address: u32, [x, y]: [u16; 2]) {
    bios.write(address, u32::from(y) << 16 | u32::from(x));
}

pub fn reset(bios: &mut Bios) {
    let starts = [
        (POSITION, [320, 100]),
        (LEAST, [0, 0]),
        (GREATEST, [639, 199]),
        (RATIO, [8, 16]),
        (REMAINDER, [0, 0]),
        (MOTION, [0, 0]),
    ];
    starts.into_iter().for_each(|(address, start)| set_pair(bios, address, start));
}

fn catch_up(bios: &mut Bios) {
    for (side, counts) in [0, 2].into_iter().zip(std::mem::take(&mut bios.bus.mouse().moved)) {
        let [position, least, greatest, ratio, remainder, motion] =
            [POSITION, LEAST, GREATEST, RATIO, REMAINDER, MOTION]
                .map(|address| i32::from(bios.read::<u16>(address + side) as i16));
        let (eighths, ratio) = (8 * i32::from(counts) + remainder, ratio.max(1));
        bios.write(POSITION + side, (position + eighths / ratio).min(greatest).max(least) as u16);
        bios.write(REMAINDER + side, (eighths % ratio) as u16);
        bios.write(MOTION + side, (motion + i32::from(counts)) as u16);
    }
}

pub fn serve(bios: &mut Bios, regs: &mut Regs) {
    catch_up(bios);
    let mouse = bios.bus.mouse();
    mouse.in_use = true;
    match regs.ax {
        0x00 | 0x21 => {
            (mouse.wheel, mouse.clicks) = (0, Default::default());
            reset(bios);
            (regs.ax, regs.bx) = (INSTALLED, 3);
        }
        // There is no cursor to hide.
        0x02 => {}
        0x03 => {
            regs.bx = word(std::mem::take(&mut mouse.wheel).clamp(-128, 127) as u8, mouse.buttons);
            [regs.cx, regs.dx] = pair(bios, POSITION);
        }
        0x04 => set_pair(bios, POSITION, [regs.cx, regs.dx]),
        function @ (0x05 | 0x06) => {
            let clicks = mouse.clicks.get_mut(usize::from(regs.bx));
            regs.bx = clicks.map_or(0, |clicks| std::mem::take(&mut clicks[usize::from(function - 5)]));
            regs.ax = mouse.buttons.into();
            [regs.cx, regs.dx] = pair(bios, POSITION);
        }
        function @ (0x07 | 0x08) => {
            let (side, [a, b]) = (2 * u32::from(function - 7), [regs.cx as i16, regs.dx as i16]);
            bios.write(LEAST + side, a.min(b) as u16);
            bios.write(GREATEST + side, a.max(b) as u16);
        }
        0x0B => {
            [regs.cx, regs.dx] = pair(bios, MOTION);
            set_pair(bios, MOTION, [0, 0]);
        }
        0x0F => set_pair(bios, RATIO, [regs.cx, regs.dx]),
        0x11 => (regs.ax, regs.cx) = (WHEEL_SIGNATURE, 1),
        _ => bios.unsupported(vector::MOUSE, regs),
    }
}
