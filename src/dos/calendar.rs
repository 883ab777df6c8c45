//! INT 21h: the time, which is the BIOS's tick count, and the date, which turns when that wraps.
//!
//! The real-time clock gives the date only at boot. It turns at a slightly different instant.

use jiff::civil::Date;

use super::call::Call;
use crate::bios::regs::{Regs, word};
use crate::bios::{bda, vector};
use crate::hardware::rtc::{from_bcd, to_bcd};

const HUNDREDTHS_PER_DAY: u64 = 8_640_000;
const FIRST_DAY: Date = jiff::civil::date(1980, 1, 1);
const INVALID: u8 = 0xFF;

pub fn install(call: &mut Call) {
    let clock = call.int(vector::CLOCK, Regs::function(0x04, 0));
    let [century, year, month, day] = [clock.ch(), clock.cl(), clock.dh(), clock.dl()].map(from_bcd);
    let regs = Regs { cx: 100 * u16::from(century) + u16::from(year), dx: word(month, day), ..clock };
    call.dos.date = date_in(&regs).unwrap_or(FIRST_DAY);
}

pub fn serve(call: &mut Call) {
    if call.bios.read::<u8>(bda::MIDNIGHT) != 0 {
        call.bios.write(bda::MIDNIGHT, 0u8);
        call.dos.date = call.dos.date.tomorrow().unwrap_or(FIRST_DAY);
    }
    let (regs, today) = (call.regs, call.dos.date);
    match regs.ah() {
        0x2A => {
            (call.regs.cx, call.regs.dx) =
                (today.year() as u16, word(today.month() as u8, today.day() as u8));
            call.regs.set_al(today.weekday().to_sunday_zero_offset() as u8);
        }
        0x2B if let Some(date) = date_in(&regs) => {
            call.dos.date = date;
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
