//! Telling an observer who times the run where the CPU is. Nothing here changes the run.
//!
//! One sample is due in each period, at a scattered instant, so that no program can keep step with them.

use xxhash_rust::xxh3::xxh3_64;

use super::Cpu;
use super::cache::fetch;
use crate::bios::regs::FarPointer;
use crate::hardware::bus::Bus;
use crate::hardware::event::EventKind;
use crate::hardware::high_memory::HighMemory;
use crate::time::Time;

const PERIOD: Time = Time::from_micros(100);
/// Enough of the code to find the end of most loops, in sixteens of bytes.
const PARAGRAPHS: u16 = 12;
const INT: u8 = 0xCD;
/// The most that a service keeps on the stack while it takes its time.
const SERVICE_WORDS: u16 = 4;

fn due(number: u64) -> Time {
    PERIOD * number + Time::from_picos(xxh3_64(&number.to_le_bytes()) % PERIOD.as_picos())
}

/// How many samples have fallen due by a time.
fn count_by(time: Time) -> u64 {
    time / PERIOD + u64::from(due(time / PERIOD) <= time)
}

pub fn next_due(bus: &Bus) -> Time {
    if bus.is_timed() { due(count_by(bus.now())) } else { Time::NEVER }
}

impl Cpu {
    /// Charges the instruction at `at` with the samples that fall due from now until `end`.
    #[inline]
    pub(super) fn sample(&self, bus: &mut Bus, at: FarPointer, end: Time) {
        if bus.is_timing_work() && end >= next_due(bus) {
            let (at, time) = (self.to_blame(bus, at), PERIOD * (count_by(end) - count_by(bus.now())));
            let code: Vec<_> = (0..PARAGRAPHS).map(|paragraph| fetch(bus, at.plus(16 * paragraph))).collect();
            bus.note(EventKind::Running { instruction: at.into(), time, code: code.into_flattened() });
        }
    }

    /// An instruction in ROM stands for the INT that asked for its service, if one did.
    pub(super) fn to_blame(&self, bus: &Bus, at: FarPointer) -> FarPointer {
        let stacked =
            |words: u16| FarPointer::from(bus.peek::<u32>(self.state.stack().plus(2 * words).linear()));
        let mut calls = (0..=SERVICE_WORDS).map(|words| stacked(words).plus(2u16.wrapping_neg()));
        let is_int = |call: &FarPointer| bus.ram.bytes().get(call.linear() as usize) == Some(&INT);
        HighMemory::is_rom(at.linear()).then(|| calls.find(is_int)).flatten().unwrap_or(at)
    }
}
