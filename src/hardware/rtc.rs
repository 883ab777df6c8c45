//! The Motorola MC146818 real-time clock and its CMOS memory.
//!
//! The calendar, in BCD or binary, and the periodic interrupt are modelled. The alarm and update
//! interrupts, the 12-hour format and the update-in-progress flag are not.

use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::bit;
use crate::time::{Clock, Time};

const CRYSTAL: Clock = Clock::from_hz(32_768);

pub const SECONDS: u8 = 0x00;
pub const MINUTES: u8 = 0x02;
pub const HOURS: u8 = 0x04;
const WEEKDAY: u8 = 0x06;
pub const DAY: u8 = 0x07;
pub const MONTH: u8 = 0x08;
pub const YEAR: u8 = 0x09;
const STATUS_A: u8 = 0x0A;
pub const STATUS_B: u8 = 0x0B;
pub const STATUS_C: u8 = 0x0C;
const STATUS_D: u8 = 0x0D;
/// Plain memory to the chip; IBM's BIOS keeps the century here.
pub const CENTURY: u8 = 0x32;

/// In status B: the calendar stands still while it is being set.
pub const SET: u8 = 0x80;
pub const PERIODIC_ENABLE: u8 = 0x40;
/// In status C: the periodic flag, and the summary flag that drives the IRQ.
const PERIODIC_FLAGS: u8 = 0xC0;
const BATTERY_GOOD: u8 = 0x80;

#[derive(Clone, Debug)]
pub struct Rtc {
    index: u8,
    /// The calendar's registers are kept in binary.
    registers: [u8; 128],
    /// The second since power-on that the calendar has caught up to.
    second: u64,
}

pub fn to_bcd(value: u8) -> u8 {
    (value / 10) << 4 | (value % 10)
}

pub fn from_bcd(byte: u8) -> u8 {
    (byte >> 4) * 10 + (byte & 15)
}

impl Rtc {
    pub fn new(power_on: DateTime) -> Rtc {
        let mut rtc = Rtc { index: 0, registers: [0; 128], second: 0 };
        rtc.set_calendar(power_on);
        rtc.registers[usize::from(STATUS_A)] = 0x26; // 1,024 Hz
        rtc.registers[usize::from(STATUS_B)] = 0x02; // BCD, 24 hours
        rtc
    }

    pub fn select(&mut self, index: u8) {
        self.index = index & 0x7F;
    }

    pub fn read(&mut self, now: Time) -> u8 {
        self.catch_up(now);
        let value = self.get(self.index);
        match self.index {
            STATUS_C => std::mem::take(&mut self.registers[usize::from(STATUS_C)]),
            STATUS_D => BATTERY_GOOD,
            _ if self.selects_bcd() => to_bcd(value),
            _ => value,
        }
    }

    pub fn write(&mut self, now: Time, value: u8) {
        self.catch_up(now);
        self.registers[usize::from(self.index)] = match self.index {
            STATUS_A => value & 0x7F,
            STATUS_C | STATUS_D => return,
            _ if self.selects_bcd() => from_bcd(value),
            _ => value,
        };
    }

    /// High from a periodic interrupt until status C is read.
    pub fn irq(&self) -> bool {
        self.get(STATUS_C) != 0
    }

    pub fn next_event(&self, now: Time) -> Time {
        let rate = self.get(STATUS_A) & 15;
        if rate == 0 || self.irq() || self.get(STATUS_B) & PERIODIC_ENABLE == 0 {
            return Time::NEVER;
        }
        // With a watch crystal, rates 1 and 2 repeat rates 8 and 9.
        let period = 1 << (if rate < 3 { rate + 6 } else { rate - 1 });
        CRYSTAL.time_of((CRYSTAL.count_at(now) / period + 1) * period)
    }

    pub fn run_event(&mut self) {
        self.registers[usize::from(STATUS_C)] = PERIODIC_FLAGS;
    }

    fn get(&self, register: u8) -> u8 {
        self.registers[usize::from(register)]
    }

    fn selects_bcd(&self) -> bool {
        (self.index <= YEAR || self.index == CENTURY) && !bit(self.get(STATUS_B), 2)
    }

    /// A calendar that has been set to an impossible date stands still.
    fn catch_up(&mut self, now: Time) {
        let second = now / Time::from_secs(1);
        let passed = SignedDuration::from_secs((second - std::mem::replace(&mut self.second, second)) as i64);
        let year = i16::from(self.get(CENTURY)) * 100 + i16::from(self.get(YEAR));
        let [month, day, hour, minute, second] =
            [MONTH, DAY, HOURS, MINUTES, SECONDS].map(|r| self.get(r) as i8);
        if self.get(STATUS_B) & SET == 0
            && let Ok(then) = DateTime::new(year, month, day, hour, minute, second, 0)
        {
            self.set_calendar(then.saturating_add(passed));
        }
    }

    fn set_calendar(&mut self, date: DateTime) {
        for (register, value) in [
            (SECONDS, date.second()),
            (MINUTES, date.minute()),
            (HOURS, date.hour()),
            (WEEKDAY, date.weekday().to_sunday_one_offset()),
            (DAY, date.day()),
            (MONTH, date.month()),
            (YEAR, (date.year() % 100) as i8),
            (CENTURY, (date.year() / 100) as i8),
        ] {
            self.registers[usize::from(register)] = value as u8;
        }
    }
}
