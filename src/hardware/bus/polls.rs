//! Jumping over the turns of a polling loop that are bound to be alike.

use super::Bus;
use crate::time::Time;

impl Bus {
    /// Starts to watch one turn of a polling loop.
    pub fn begin_poll(&mut self) {
        (self.steady_until, self.status_reads) = (self.horizon(), (0, 0));
    }

    /// Something has happened that another turn of a polling loop would not simply repeat.
    #[inline]
    pub fn disturb(&mut self) {
        self.steady_until = Time::ZERO;
    }

    pub fn is_disturbed(&self) -> bool {
        self.steady_until == Time::ZERO
    }

    /// How often this turn has read the VGA's status, and what that last said.
    pub fn status_reads(&self) -> (u32, u8) {
        self.status_reads
    }

    /// Jumps over all the turns that are bound to go like the one that began at `began`.
    pub fn skip_polls(&mut self, began: Time) {
        self.skip_turns(self.now - began, self.steady_until);
    }

    /// The same for a loop that takes no notice of the status bit for the picture. It still reads the bit, so
    /// one turn is left to be taken.
    pub fn skip_retrace_polls(&mut self, began: Time) {
        let (turn, retrace) = (self.now - began, self.vga.retrace_steady_until(began));
        self.skip_turns(turn, retrace.min(self.horizon()) - turn);
    }

    fn skip_turns(&mut self, turn: Time, until: Time) {
        if self.now < until {
            let skipped = turn * ((until - Time::from_picos(1) - self.now) / turn);
            self.now += skipped;
            self.ledger.note_skip(skipped);
        }
    }
}
