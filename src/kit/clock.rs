//! Keeping time by the BIOS's 18.2 Hz tick.

use crate::guest::{Pc, bda};

/// Ticks since midnight.
pub fn ticks(pc: &mut Pc) -> u32 {
    pc.read(bda::TICKS)
}

/// Ticks since the count was `then`, across midnight too.
pub fn ticks_since(pc: &mut Pc, then: u32) -> u32 {
    let now = ticks(pc);
    now.checked_sub(then).unwrap_or(now.wrapping_add(bda::TICKS_PER_DAY).wrapping_sub(then))
}

/// Waits until the count has moved on by `count`. The first of them may be about to come.
pub fn delay(pc: &mut Pc, count: u32) {
    let then = ticks(pc);
    pc.wait_until(|pc| ticks_since(pc, then) >= count);
}
