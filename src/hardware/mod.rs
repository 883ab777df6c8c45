//! The chips, and the bus that wires them together.
//!
//! Each chip is plain data that knows nothing of the others. It catches up with the clock when it is
//! accessed and says when its next event is due.

pub mod bus;
pub mod dma;
pub mod event;
pub mod game_port;
pub mod high_memory;
pub mod keyboard;
pub mod mouse;
pub mod mpu401;
pub mod opl;
pub mod pic;
pub mod pit;
pub mod port;
pub mod profile;
pub mod ram;
pub mod rtc;
pub mod signal;
pub mod sound_blaster;
pub mod target;
pub mod vga;

/// Whether bit `n` of a register is set.
const fn bit(register: u8, n: u8) -> bool {
    register >> n & 1 != 0
}
