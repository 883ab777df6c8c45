//! The 18.2 Hz tick (IRQ 0) and the time-of-day services (INT 1Ah).

use jiff::civil;

use super::regs::{FarPointer, Regs, word};
use super::{Bios, Reply, Service, bda, vector};
use crate::hardware::{port, rtc};

const SECONDS_PER_DAY: u64 = 86_400;

pub fn start(bios: &mut Bios, time: civil::Time) {
    let seconds = time.duration_since(civil::Time::midnight()).as_secs() as u64;
    bios.write(bda::TICKS, (seconds * u64::from(bda::TICKS_PER_DAY) / SECONDS_PER_DAY) as u32);
}

pub fn tick(bios: &mut Bios) -> Reply {
    let mut ticks = bios.read::<u32>(bda::TICKS).wrapping_add(1);
    if ticks == bda::TICKS_PER_DAY {
        ticks = 0;
        // Set, not counted: a machine that is left alone for two midnights loses a day.
        bios.write(bda::MIDNIGHT, 1u8);
    }
    bios.write(bda::TICKS, ticks);
    Reply::call(vector::USER_TICK, Service::EndOfInterrupt)
}

/// IRQ 8, which counts a wait down 1,024 times a second.
pub fn rtc_interrupt(bios: &mut Bios) {
    const MICROSECONDS: u32 = 976;
    bios.read_register(port::RTC_INDEX, rtc::STATUS_C.into());
    if bios.read::<u8>(bda::WAITING) == 0 {
        return;
    }
    let (left, is_over) = bios.read::<u32>(bda::WAIT_TIME).overflowing_sub(MICROSECONDS);
    bios.write(bda::WAIT_TIME, left);
    if is_over {
        let flag = FarPointer::from(bios.read::<u32>(bda::WAIT_FLAG));
        bios.set_bits(flag.linear(), 0x80, true);
        set_waiting(bios, false);
    }
}

pub fn set_waiting(bios: &mut Bios, waiting: bool) {
    bios.write(bda::WAITING, u8::from(waiting));
    let others = bios.read_register(port::RTC_INDEX, rtc::STATUS_B.into()) & !rtc::PERIODIC_ENABLE;
    bios.write_register(
        port::RTC_INDEX,
        rtc::STATUS_B.into(),
        others | if waiting { rtc::PERIODIC_ENABLE } else { 0 },
    );
}

pub fn serve(bios: &mut Bios, regs: &mut Regs) {
    const TIME: [u8; 3] = [rtc::HOURS, rtc::MINUTES, rtc::SECONDS];
    const DATE: [u8; 4] = [rtc::CENTURY, rtc::YEAR, rtc::MONTH, rtc::DAY];
    regs.carry = false;
    match regs.ah() {
        0x00 => {
            let ticks: u32 = bios.read(bda::TICKS);
            (regs.cx, regs.dx) = ((ticks >> 16) as u16, ticks as u16);
            regs.set_al(bios.read(bda::MIDNIGHT));
            if regs.al() != 0 {
                bios.write(bda::MIDNIGHT, 0u8);
            }
        }
        0x01 => {
            bios.write(bda::TICKS, u32::from(regs.cx) << 16 | u32::from(regs.dx));
            bios.write(bda::MIDNIGHT, 0u8);
        }
        0x02 => read_calendar(bios, &TIME, regs),
        0x03 => set_calendar(bios, &TIME, regs),
        0x04 => read_calendar(bios, &DATE, regs),
        0x05 => set_calendar(bios, &DATE, regs),
        _ => {
            bios.unsupported(vector::CLOCK, regs);
            regs.carry = true;
        }
    }
}

/// The fields travel in CH, CL, DH and DL, in BCD.
fn read_calendar(bios: &mut Bios, fields: &[u8], regs: &mut Regs) {
    let [ch, cl, dh, dl] = std::array::from_fn(|place| {
        fields.get(place).map_or(0, |&field| bios.read_register(port::RTC_INDEX, field.into()))
    });
    (regs.cx, regs.dx) = (word(ch, cl), word(dh, dl));
}

fn set_calendar(bios: &mut Bios, fields: &[u8], regs: &Regs) {
    let status = bios.read_register(port::RTC_INDEX, rtc::STATUS_B.into());
    bios.write_register(port::RTC_INDEX, rtc::STATUS_B.into(), status | rtc::SET);
    for (&field, value) in fields.iter().zip([regs.ch(), regs.cl(), regs.dh(), regs.dl()]) {
        bios.write_register(port::RTC_INDEX, field.into(), value);
    }
    bios.write_register(port::RTC_INDEX, rtc::STATUS_B.into(), status & !rtc::SET);
}
