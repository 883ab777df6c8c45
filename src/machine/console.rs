//! What a guest has printed, as plain text.

use crate::cp437;

/// The older half goes when there is more than this.
const KEPT_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub struct Console {
    pub text: String,
    after_return: bool,
}

impl Console {
    /// Control codes act as on the screen or show as its pictures, so none reaches a terminal.
    pub fn push(&mut self, code: u8) {
        let starts_line = self.text.is_empty() || self.text.ends_with('\n');
        match code {
            0x07 | b'\r' => {}
            0x08 if starts_line => {}
            0x08 => _ = self.text.pop(),
            b'\n' => self.text.push('\n'),
            _ if self.after_return && !starts_line => self.text.extend(['\n', cp437::to_char(code)]),
            _ => self.text.push(cp437::to_char(code)),
        }
        self.after_return = code == b'\r';
        if self.text.len() > KEPT_BYTES {
            self.text.drain(..self.text.ceil_char_boundary(KEPT_BYTES / 2));
        }
    }
}
