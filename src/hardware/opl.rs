//! The bus side of Yamaha's OPL2 (YM3812) and OPL3 (YMF262): registers, timers and status.
//!
//! Nothing that the synthesiser does can be read back, so it is no part of the machine. It is fed the
//! time-stamped writes. The chip's IRQ pin is not connected, and a write that comes too soon still counts.

use super::bit;
use super::signal::{SignalKind, Signals};
use crate::time::Time;

const TIMER_PRESETS: [usize; 2] = [0x02, 0x03];
const TIMER_CONTROL: u16 = 0x04;
const OPL3_ENABLE: u16 = 0x105;
const TIMER_STEPS: [Time; 2] = [Time::from_micros(80), Time::from_micros(320)];
/// Each timer's bit in the status register, and its mask in the control register.
const TIMER_FLAGS: [u8; 2] = [0x40, 0x20];
const ANY_FLAG: u8 = 0x80;
/// What an OPL2 has in its low status bits, and how drivers tell it from an OPL3.
const OPL2_SIGNATURE: u8 = 0x06;

#[derive(Clone, Debug)]
pub struct Opl {
    is_opl3: bool,
    pub index: u16,
    registers: [u8; 0x200],
    /// When each running timer next overflows.
    overflows: [Option<Time>; 2],
    flags: u8,
}

impl Opl {
    pub fn new(is_opl3: bool) -> Opl {
        Opl { is_opl3, index: 0, registers: [0; 0x200], overflows: [None; 2], flags: 0 }
    }

    fn period(&self, timer: usize) -> Time {
        TIMER_STEPS[timer] * (256 - u64::from(self.registers[TIMER_PRESETS[timer]]))
    }

    fn catch_up(&mut self, now: Time) {
        for (timer, flag) in TIMER_FLAGS.into_iter().enumerate() {
            if let Some(due) = self.overflows[timer].filter(|&due| due <= now) {
                let period = self.period(timer);
                self.overflows[timer] = Some(due + period * ((now - due) / period + 1));
                self.flags |= flag & !self.registers[usize::from(TIMER_CONTROL)];
            }
        }
    }

    /// `offset` is from the first of the chip's ports.
    pub fn read(&mut self, now: Time, offset: u16) -> u8 {
        self.catch_up(now);
        let status = if self.flags == 0 { 0 } else { ANY_FLAG | self.flags };
        match (offset, self.is_opl3) {
            (0, true) => status,
            (0 | 2, false) => status | OPL2_SIGNATURE,
            _ => 0xFF,
        }
    }

    pub fn write(&mut self, now: Time, offset: u16, value: u8, signals: &mut Signals) {
        self.catch_up(now);
        if offset.is_multiple_of(2) {
            // The second bank is shut, but for the register that opens it.
            let upper = 0x100 | u16::from(value);
            let is_open = upper == OPL3_ENABLE || bit(self.registers[usize::from(OPL3_ENABLE)], 0);
            self.index = if offset == 2 && self.is_opl3 && is_open { upper } else { value.into() };
        } else if self.index == TIMER_CONTROL && bit(value, 7) {
            self.flags = 0;
        } else {
            self.registers[usize::from(self.index)] = value;
            match self.index {
                TIMER_CONTROL => self.control_timers(now, value),
                register => signals.emit(now, SignalKind::Fm { register, value }),
            }
        }
    }

    fn control_timers(&mut self, now: Time, value: u8) {
        self.flags &= !value;
        for timer in 0..2 {
            let started = self.overflows[timer].unwrap_or(now + self.period(timer));
            self.overflows[timer] = bit(value, timer as u8).then_some(started);
        }
    }

    /// Tells a listener who has just come what the registers hold.
    pub fn describe(&self, now: Time, signals: &mut Signals) {
        for register in [OPL3_ENABLE].into_iter().chain(0x20..0x100).chain(0x104..0x200) {
            signals.emit(now, SignalKind::Fm { register, value: self.registers[usize::from(register)] });
        }
    }
}
