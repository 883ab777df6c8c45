//! Telling an observer who times the run where the CPU is. Nothing here changes the run.

use super::Cpu;
use super::cache::fetch;
use crate::bios::regs::FarPointer;
use crate::hardware::bus::Bus;
use crate::hardware::event::EventKind;
use crate::hardware::high_memory::HighMemory;
use crate::time::Time;

/// Samples come no closer than this, and an instruction that takes longer gets one of its own.
pub const SPACING: Time = Time::from_micros(25);
/// Enough of the code to find the end of most loops, in sixteens of bytes.
const PARAGRAPHS: u16 = 12;
const INT: u8 = 0xCD;
/// The most that a service keeps on the stack while it takes its time.
const SERVICE_WORDS: u16 = 4;

impl Cpu {
    /// Samples the next instruction, unless there has just been a sample.
    pub(super) fn sample_next(&mut self, bus: &mut Bus) {
        if bus.now() >= self.next_sample {
            self.sample(bus, self.state.code());
        }
    }

    #[cold]
    pub(super) fn sample(&mut self, bus: &mut Bus, at: FarPointer) {
        if !bus.is_timing_work() {
            return;
        }
        let at = HighMemory::is_rom(at.linear()).then(|| self.caller(bus)).flatten().unwrap_or(at);
        let code = (0..PARAGRAPHS).map(|paragraph| fetch(bus, at.plus(16 * paragraph))).collect::<Vec<_>>();
        bus.note(EventKind::Running { segment: at.segment, offset: at.offset, code: code.into_flattened() });
        self.next_sample = bus.now() + SPACING;
    }

    /// The INT that asked for the service which is running.
    fn caller(&self, bus: &Bus) -> Option<FarPointer> {
        let stacked =
            |words: u16| FarPointer::from(bus.peek::<u32>(self.state.stack().plus(2 * words).linear()));
        let mut calls = (0..=SERVICE_WORDS).map(|words| stacked(words).plus(2u16.wrapping_neg()));
        calls.find(|call| bus.ram.bytes().get(call.linear() as usize) == Some(&INT))
    }
}
