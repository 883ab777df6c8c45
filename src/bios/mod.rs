//! The BIOS, written once for every kind of guest.
//!
//! A service takes effect at one instant and never blocks. It answers with what should happen next and
//! with the time that its accesses took, and whoever plays the CPU sees to both.

pub mod bda;
mod clock;
mod key_ring;
mod keyboard;
pub mod keymap;
mod mouse;
mod post;
pub mod regs;
pub mod rom;
pub mod vector;
mod video;

use crate::hardware::bus::{Bus, Value};
use crate::hardware::event::Unsupported;
use crate::hardware::port;
use crate::time::Time;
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
    Return,
}

impl Service {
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
    /// Sleep with interrupts on, and after each one try this, until it stops answering so.
    WaitForKey(Service),
    /// Call the vector with these registers, and carry on with those that come back. The caller's are left alone.
    Call {
        vector: u8,
        with: Regs,
        then: Service,
    },
}

impl Reply {
    fn call(vector: u8, then: Service) -> Reply {
        Reply::Call { vector, with: Regs::default(), then }
    }
}

/// Runs a service, and says how long it took.
pub fn run(service: Service, bus: &mut Bus, regs: &mut Regs) -> (Reply, Time) {
    let bios = &mut Bios { cost: bus.costs.work * SERVICE_CLOCKS, bus };
    let reply = match service {
        Service::Entry(vector) => enter(bios, vector, regs),
        Service::TranslateKey => keyboard::translate(bios, regs),
        Service::Pause => keyboard::pause(bios),
        Service::EndOfInterrupt => bios.end_interrupt(),
        Service::Return => Reply::Done,
    };
    (reply, bios.cost)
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
            return Reply::Call { vector: vector::SYSTEM, with, then: Service::TranslateKey };
        }
        vector::RETRACE..=vector::SOUND => return bios.end_interrupt(),
        vector::RTC..=0x77 => {
            if vector == vector::RTC {
                clock::acknowledge_rtc(bios);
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
        vector::SYSTEM if regs.ah() == KEYBOARD_INTERCEPT => {}
        // These exist to be hooked.
        0x00..=0x07 | vector::CTRL_BREAK | vector::USER_TICK => {}
        _ => {
            bios.unsupported(vector, regs);
            regs.carry = true;
        }
    }
    Reply::Done
}

/// The bus, with a meter on it.
struct Bios<'a> {
    bus: &'a mut Bus,
    cost: Time,
}

impl Bios<'_> {
    fn read<T: Value>(&mut self, address: u32) -> T {
        self.cost += self.bus.read_cost::<T>(address);
        self.bus.read(address)
    }

    fn write<T: Value>(&mut self, address: u32, value: T) {
        self.cost += self.bus.write_cost::<T>(address);
        self.bus.write(address, value);
    }

    fn write_bytes(&mut self, address: u32, bytes: &[u8]) {
        self.cost += self.bus.copy_cost(address) * bytes.len().div_ceil(4) as u64;
        self.bus.write_bytes(address, bytes);
    }

    fn read_bytes(&mut self, address: u32, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.cost += self.bus.read_cost::<u32>(address) * length.div_ceil(4) as u64;
        self.bus.read_bytes(address, &mut bytes);
        bytes
    }

    /// Sets or clears bits of a byte in memory. Returns whether any of them was set before.
    fn set_bits(&mut self, address: u32, bits: u8, on: bool) -> bool {
        let before: u8 = self.read(address);
        self.write(address, if on { before | bits } else { before & !bits });
        before & bits != 0
    }

    fn read_port(&mut self, port: u16) -> u8 {
        self.cost += self.bus.costs.port_read;
        self.bus.read_port(port, 0xFF)
    }

    fn write_port(&mut self, port: u16, value: u8) {
        self.cost += self.bus.costs.port_write;
        self.bus.write_port(port, value);
    }

    /// Writes a register of a chip whose data port follows its index port.
    fn write_register(&mut self, index_port: u16, register: usize, value: u8) {
        self.cost += self.bus.costs.port_write_word;
        self.bus.write_port_word(index_port, regs::word(value, register as u8));
    }

    fn read_register(&mut self, index_port: u16, register: usize) -> u8 {
        self.write_port(index_port, register as u8);
        self.read_port(index_port + 1)
    }

    fn vector(&mut self, vector: u8) -> FarPointer {
        self.read::<u32>(vector::address(vector)).into()
    }

    fn set_vector(&mut self, vector: u8, target: FarPointer) {
        self.write(vector::address(vector), u32::from(target));
    }

    fn end_interrupt(&mut self) -> Reply {
        self.write_port(port::PIC1_COMMAND, port::END_OF_INTERRUPT);
        Reply::Done
    }

    fn unsupported(&mut self, vector: u8, regs: &Regs) {
        let subfunction = match (vector, regs.ah()) {
            (vector::VIDEO, 0x10 | 0x11 | 0x1A) | (vector::KEYS, 0x03) | (vector::MOUSE, _) => {
                Some(regs.al())
            }
            (vector::VIDEO, 0x12) => Some(regs.bl()),
            _ => None,
        };
        self.bus.report(Unsupported::Service { vector, function: regs.ah(), subfunction });
    }
}
