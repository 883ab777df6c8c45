//! Reading keys from the BIOS, like `kbhit()` and `getch()`.

use crate::guest::{Key, Pc, Regs, cp437, vector};

/// A keystroke from the BIOS's ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keystroke {
    /// The key's scan code. The grey cursor keys have the same ones as the keypad's.
    pub scan_code: u8,
    /// The character in code page 437, or 0 for a key that has none.
    pub code: u8,
}

impl Keystroke {
    /// The character, with ASCII's control characters as themselves.
    pub fn character(self) -> char {
        if self.code.is_ascii() { self.code.into() } else { cp437::to_char(self.code) }
    }

    /// Whether it came from this key.
    pub fn is(self, key: Key) -> bool {
        self.scan_code == key.scan_code()
    }
}

/// Whether a keystroke is waiting.
pub fn hit(pc: &mut Pc) -> bool {
    !pc.int(vector::KEYS, Regs::function(0x01, 0)).zero
}

/// Takes the next keystroke, and waits for it if need be.
pub fn read(pc: &mut Pc) -> Keystroke {
    let regs = pc.int(vector::KEYS, Regs::function(0x00, 0));
    Keystroke { scan_code: regs.ah(), code: regs.al() }
}

/// Takes the next keystroke if one is waiting.
pub fn poll(pc: &mut Pc) -> Option<Keystroke> {
    hit(pc).then(|| read(pc))
}

/// Throws away the keystrokes that are waiting.
pub fn flush(pc: &mut Pc) {
    while poll(pc).is_some() {}
}
