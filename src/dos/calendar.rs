//! INT 21h: the date, which is the real-time clock's, and the time, which is the BIOS's tick count.

use jiff::civil::Date;

use super::call::Call;
use crate::bios::regs::{Regs, word};
use crate::bios::{bda, vector};
use crate::hardware::rtc::{from_bcd, to_bcd};

const HUNDREDTHS_PER_DAY: u64 = 8_640_000;
const INVALID: u8 = 0xFF;

pub fn serve(call: &mut Call) {
    let regs = call.regs;
    match regs.ah() {
        0x2A => {
            let clock = call.int(vector::CLOCK, Regs::function(0x04, 0));
            let [century, year, month, day] = [clock.ch(), clock.cl(), clock.dh(), clock.dl()].map(from_bcd);
            (call.regs.cx, call.regs.dx) = (100 * u16::from(century) + u16::from(year), word(month, day));
            let weekday = date_in(&call.regs).map_or(0, |date| date.weekday().to_sunday_zero_offset());
            call.regs.set_al(weekday as u8);
        }
        0x2B if date_in(&regs).is_some() => {
            let [century, year, month, day] =
                [(regs.cx / 100) as u8, (regs.cx % 100) as u8, regs.dh(), regs.dl()].map(to_bcd);
            call.int(
                vector::CLOCK,
                Regs { cx: word(century, year), dx: word(month, day), ..Regs::function(0x05, 0) },
            );
            call.regs.set_al(0);
        }
        0x2C => {
            let ticks = u64::from(call.bios.read::<u32>(bda::TICKS) % bda::TICKS_PER_DAY);
            let time = ticks * HUNDREDTHS_PER_DAY / u64::from(bda::TICKS_PER_DAY);
            call.regs.cx = word((time / 360_000) as u8, (time / 6000 % 60) as u8);
            call.regs.dx = word((time / 100 % 60) as u8, (time % 100) as u8);
        }
        0x2D if regs.ch() < 24 && regs.cl() < 60 && regs.dh() < 60 && regs.dl() < 100 => {
            let [hour, minute, second, hundredths] =
                [regs.ch(), regs.cl(), regs.dh(), regs.dl()].map(u64::from);
            let time = ((hour * 60 + minute) * 60 + second) * 100 + hundredths;
            call.bios.write(bda::TICKS, (time * u64::from(bda::TICKS_PER_DAY) / HUNDREDTHS_PER_DAY) as u32);
            call.regs.set_al(0);
        }
        _ => call.regs.set_al(INVALID),
    }
}

fn date_in(regs: &Regs) -> Option<Date> {
    Date::new(regs.cx as i16, regs.dh() as i8, regs.dl() as i8)
        .ok()
        .filter(|_| (1980..=2099).contains(&regs.cx))
}
