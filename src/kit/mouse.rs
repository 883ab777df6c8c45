//! The mouse, through its driver at INT 33h.

use crate::guest::{Pc, Regs, vector};

/// What the mouse has done since it was last asked, and how its buttons are now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Motion {
    /// Counts to the right. Across the whole picture of the window is 640.
    pub right: i16,
    /// Counts towards the user.
    pub down: i16,
    /// Notches of the wheel towards the user.
    pub wheel: i8,
    /// Whether the left button is down.
    pub left_button: bool,
    /// Whether the right one is.
    pub right_button: bool,
}

/// Resets the driver, and says whether there is a mouse.
pub fn reset(pc: &mut Pc) -> bool {
    pc.int(vector::MOUSE, Regs::function(0, 0x00)).ax == 0xFFFF
}

/// Reads the counters and the buttons.
pub fn motion(pc: &mut Pc) -> Motion {
    let (status, counts) =
        (pc.int(vector::MOUSE, Regs::function(0, 0x03)), pc.int(vector::MOUSE, Regs::function(0, 0x0B)));
    Motion {
        right: counts.cx as i16,
        down: counts.dx as i16,
        wheel: status.bh() as i8,
        left_button: status.bx & 1 != 0,
        right_button: status.bx & 2 != 0,
    }
}

/// Whether the left button and the right have gone down since the last call, for however short a time.
pub fn clicks(pc: &mut Pc) -> [bool; 2] {
    [0, 1].map(|bx| pc.int(vector::MOUSE, Regs { bx, ..Regs::function(0, 0x05) }).bx != 0)
}
