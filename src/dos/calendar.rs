//! INT 21h: the date, which is the real-time clock's, and the time, which is the BIOS's tick count.

use jiff::civil::Date;

use super::call::Call;
use crate::bios::regs::{Regs, word};
use crate::bios::{bda, vector};
use crate::hardware::rtc::{from_bcd, to_bcd};

const HUNDREDTHS_PER_DAY: u64 = 8_640_000;
const FIRST_DAY: Date = jiff::civil::date(1980, 1, 1);
const INVALID: u8 = 0xFF;

/// The real-time clock's date, but turning when the tick count does. The two drift 0.15 s apart each day.
fn today(call: &mut Call) -> Date {
    let [time, date] = [0x02, 0x04].map(|function| call.int(vector::CLOCK, Regs::function(function, 0)));
    let [century, year, month, day] = [date.ch(), date.cl(), date.dh(), date.dl()].map(from_bcd);
    let regs = Regs { cx: 100 * u16::from(century) + u16::from(year), dx: word(month, day), ..date };
    let date = date_in(&regs).unwrap_or(FIRST_DAY);
    match (from_bcd(time.ch()), hundredths(call) / 360_000) {
        (23, 0) => date.tomorrow().unwrap_or(date),
        (0, 23) => date.yesterday().unwrap_or(date),
        _ => date,
    }
}

/// Since midnight.
fn hundredths(call: &mut Call) -> u64 {
    let ticks = u64::from(call.bios.read::<u32>(bda::TICKS) % bda::TICKS_PER_DAY);
    ticks * HUNDREDTHS_PER_DAY / u64::from(bda::TICKS_PER_DAY)
}

pub fn serve(call: &mut Call) {
    let regs = call.regs;
    match regs.ah() {
        0x2A => {
            let today = today(call);
            (call.regs.cx, call.regs.dx) =
                (today.year() as u16, word(today.month() as u8, today.day() as u8));
            call.regs.set_al(today.weekday().to_sunday_zero_offset() as u8);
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
            let time = hundredths(call);
            call.regs.cx = word((time / 360_000) as u8, (time / 6000 % 60) as u8);
            call.regs.dx = word((time / 100 % 60) as u8, (time % 100) as u8);
        }
        0x2D if regs.ch() < 24 && regs.cl() < 60 && regs.dh() < 60 && regs.dl() < 100 => {
            let [hour, minute, second, hundredths] =
                [regs.ch(), regs.cl(), regs.dh(), regs.dl()].map(u64::from);
            let time = ((hour * 60 + minute) * 60 + second) * 100 + hundredths;
            call.bios.write(bda::TICKS, (time * u64::from(bda::TICKS_PER_DAY) / HUNDREDTHS_PER_DAY) as u32);
            let [hour, minute, second] = [regs.ch(), regs.cl(), regs.dh()].map(to_bcd);
            call.int(
                vector::CLOCK,
                Regs { cx: word(hour, minute), dx: word(second, 0), ..Regs::function(0x03, 0) },
            );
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
