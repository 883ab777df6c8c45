//! What the guest spends its time on and when it takes its keys, for an observer who asks. Nothing here changes the run.

use super::Bus;
use super::vigil::Vigil;
use crate::hardware::event::{EventKind, KeyBuffer};
use crate::hardware::keyboard::BREAK;
use crate::hardware::port::{INPUT_STATUS, KEYBOARD_DATA, VERTICAL_RETRACE};
use crate::time::Time;

#[derive(Clone, Default)]
pub(super) struct Ledger {
    is_open: bool,
    /// The IRQ handlers that have been entered and not left. Their time is their own.
    handlers: u32,
    /// When the outermost of them was entered.
    interrupted: Time,
    is_waiting: bool,
    vigil: Vigil,
    video: Time,
    ports: Time,
    /// What the guest last found in port 60h.
    scan_code: u8,
    /// The slot of the ring that it was last shown.
    ring_slot: u16,
}

impl Ledger {
    #[inline]
    fn is_counting(&self) -> bool {
        self.is_open && self.handlers == 0 && !self.is_waiting
    }

    pub fn note_skip(&mut self, time: Time) {
        if self.handlers == 0 {
            self.vigil.excuse(time);
        }
    }

    #[inline]
    pub fn note_output(&mut self) {
        if self.handlers == 0 {
            self.vigil.end();
        }
    }
}

impl Bus {
    pub fn set_timing(&mut self, wanted: bool) {
        let was_open = std::mem::replace(&mut self.ledger.is_open, wanted);
        if !was_open && self.ledger.is_waiting {
            self.note(EventKind::Waiting(true));
        }
    }

    #[inline]
    pub fn is_timed(&self) -> bool {
        self.ledger.is_open
    }

    /// Whether the run is timed, and the CPU is doing something other than wait.
    pub fn is_timing_work(&self) -> bool {
        self.ledger.is_open && (self.ledger.handlers > 0 || !self.ledger.is_waiting)
    }

    /// Unlike other events, these leave a polling loop undisturbed.
    pub fn note(&mut self, kind: EventKind) {
        if self.ledger.is_open {
            self.record(kind);
        }
    }

    pub(super) fn enter_handler(&mut self, vector: u8) {
        if self.ledger.handlers == 0 {
            self.ledger.interrupted = self.now;
        }
        self.ledger.handlers += 1;
        self.log_if_traced(EventKind::Interrupt(vector));
    }

    pub fn leave_handler(&mut self, vector: u8) {
        if self.ledger.handlers == 1 {
            self.ledger.vigil.excuse(self.now - self.ledger.interrupted);
        }
        self.ledger.handlers = self.ledger.handlers.saturating_sub(1);
        self.log_if_traced(EventKind::InterruptReturn(vector));
    }

    /// Says whether the main line is halted or only polling. Returns what held before.
    #[inline]
    pub fn set_waiting(&mut self, waiting: bool) -> bool {
        let before = self.ledger.is_waiting;
        if before != waiting && self.ledger.handlers == 0 {
            self.ledger.is_waiting = waiting;
            self.note(EventKind::Waiting(waiting));
        }
        before
    }

    /// Books an access to memory, and gives its cost back.
    #[inline]
    pub fn book_memory(&mut self, address: u32, cost: Time) -> Time {
        if self.ledger.is_counting() && Bus::is_video(address) {
            self.ledger.video += cost;
            self.ledger.vigil.end();
        }
        cost
    }

    /// Books an access to a port, and gives its cost back.
    #[inline]
    pub fn book_port(&mut self, cost: Time) -> Time {
        if self.ledger.is_counting() {
            self.ledger.ports += cost;
        }
        cost
    }

    pub fn report_spending(&mut self) {
        let (video, ports) = (std::mem::take(&mut self.ledger.video), std::mem::take(&mut self.ledger.ports));
        if video + ports > Time::ZERO {
            self.note(EventKind::Spent { video, ports });
        }
    }

    /// A read by the guest itself, not by the BIOS.
    #[inline]
    pub fn read_port_for_guest(&mut self, port: u16, bits: u8) -> u8 {
        match port {
            KEYBOARD_DATA => self.read_scan_code() & bits,
            INPUT_STATUS if self.ledger.is_open && self.ledger.handlers == 0 => self.read_status(bits),
            _ => self.read_port(port, bits),
        }
    }

    fn read_status(&mut self, bits: u8) -> u8 {
        let status = self.read_port(INPUT_STATUS, bits);
        if let Some(since) = self.ledger.vigil.read(self.now, status & VERTICAL_RETRACE != 0) {
            self.note(EventKind::RetraceCaught { since });
        }
        status
    }

    fn read_scan_code(&mut self) -> u8 {
        let code = self.read_port(KEYBOARD_DATA, 0xFF);
        if std::mem::replace(&mut self.ledger.scan_code, code) != code && code & BREAK == 0 {
            self.note(EventKind::KeyRead { scan_code: code, from: KeyBuffer::Keyboard });
        }
        code
    }

    /// The guest may miss a key's release, and must still be seen to read its next press.
    pub(super) fn forget_scan_code(&mut self) {
        self.ledger.scan_code = BREAK;
    }

    /// A key is read when the BIOS first shows it, whether or not it is taken.
    pub fn note_ring_read(&mut self, slot: u16, scan_code: u8) {
        if std::mem::replace(&mut self.ledger.ring_slot, slot) != slot {
            self.note(EventKind::KeyRead { scan_code, from: KeyBuffer::Bios });
        }
    }
}
