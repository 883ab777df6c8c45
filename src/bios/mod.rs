//! The BIOS, written once for every kind of guest.
//!
//! A service takes effect at one instant and never blocks. It answers with what should happen next and
//! with the time that its accesses took, and whoever plays the CPU sees to both.

pub mod bda;
mod clock;
mod key_ring;
mod keyboard;
pub mod keymap;
mod meter;
mod mouse;
mod post;
pub mod regs;
pub mod rom;
mod system;
pub mod vector;
mod video;

use crate::hardware::bus::Bus;
use crate::hardware::port;
use crate::time::Time;
pub use meter::Bios;
pub use post::power_on;
use regs::{FarPointer, Regs};

/// What a service's own instructions cost, beside its accesses.
const SERVICE_CLOCKS: u64 = 40;
const KEYBOARD_INTERCEPT: u8 = 0x4F;

/// A place in the BIOS at which it can be entered or resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    /// The start of a vector's handler.
    Entry(u8),
    /// After INT 15h has seen a scan code.
    TranslateKey,
    /// After the Pause key, until another is pressed.
    Pause,
    EndOfInterrupt,
    EndOfSlaveInterrupt,
    Return,
}

impl Service {
    /// Those that are not entries.
    pub const CONTINUATIONS: [Service; 5] = [
        Service::TranslateKey,
        Service::Pause,
        Service::EndOfInterrupt,
        Service::EndOfSlaveInterrupt,
        Service::Return,
    ];

    /// Services that a program calls let interrupts in while they work; IRQ handlers do not.
    pub fn enables_interrupts(self) -> bool {
        matches!(self, Service::Entry(vector::VIDEO..=vector::CLOCK) if self != Service::Entry(vector::SYSTEM))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Done,
    /// Done: the caller asked whether there is a key, and there is none.
    NoKey,
    /// Done, once the time that it took has passed with interrupts on.
    Patient,
    /// Sleep with interrupts on, and after each one try this, until it stops answering so.
    WaitForKey(Service),
    /// Make a call with these registers, and carry on with those that come back. The caller's are left alone.
    Call {
        callee: Callee,
        with: Regs,
        then: Service,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Vector(u8),
    /// A routine that ends with RETF.
    Far(FarPointer),
}

impl Reply {
    fn call(vector: u8, then: Service) -> Reply {
        Reply::Call { callee: Callee::Vector(vector), with: Regs::default(), then }
    }
}

/// Runs a service, and says how long it took.
pub fn run(service: Service, bus: &mut Bus, regs: &mut Regs) -> (Reply, Time) {
    let bios = &mut Bios::new(bus);
    (bios.serve(service, regs), bios.cost)
}

impl Bios<'_> {
    pub fn serve(&mut self, service: Service, regs: &mut Regs) -> Reply {
        self.work(SERVICE_CLOCKS);
        match service {
            Service::Entry(vector) => enter(self, vector, regs),
            Service::TranslateKey => keyboard::translate(self, regs),
            Service::Pause => keyboard::pause(self),
            Service::EndOfInterrupt => self.end_interrupt(),
            Service::EndOfSlaveInterrupt => self.end_slave_interrupt(),
            Service::Return => Reply::Done,
        }
    }
}

fn enter(bios: &mut Bios, vector: u8, regs: &mut Regs) -> Reply {
    match vector {
        vector::TIMER => return clock::tick(bios),
        vector::KEYBOARD => {
            // A hook that clears the carry flag has dealt with the scan code itself.
            let with = Regs {
                carry: true,
                ..Regs::function(KEYBOARD_INTERCEPT, bios.read_port(port::KEYBOARD_DATA))
            };
            return Reply::Call { callee: Callee::Vector(vector::SYSTEM), with, then: Service::TranslateKey };
        }
        vector::RETRACE..=vector::SOUND => return bios.end_interrupt(),
        vector::MOUSE_IRQ => return mouse::interrupt(bios),
        vector::RTC..=0x77 => {
            if vector == vector::RTC {
                clock::rtc_interrupt(bios);
            }
            bios.write_port(port::PIC2_COMMAND, port::END_OF_INTERRUPT);
            return match vector {
                vector::IRQ_9 => Reply::call(vector::RETRACE, Service::Return),
                _ => bios.end_interrupt(),
            };
        }
        vector::KEYS => return key_ring::serve(bios, regs),
        vector::VIDEO => video::serve(bios, regs),
        vector::CLOCK => clock::serve(bios, regs),
        vector::MOUSE => mouse::serve(bios, regs),
        vector::EQUIPMENT => regs.ax = bios.read(bda::EQUIPMENT),
        vector::MEMORY_SIZE => regs.ax = bios.read(bda::MEMORY_SIZE),
        vector::SYSTEM => return system::serve(bios, regs),
        // These exist to be hooked.
        0x00..=0x07 | vector::CTRL_BREAK | vector::USER_TICK => {}
        _ => {
            bios.unsupported(vector, regs);
            regs.carry = true;
        }
    }
    Reply::Done
}
