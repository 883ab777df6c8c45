//! The Intel 8042 keyboard controller, with the keyboard on the end of its cable.
//!
//! The controller takes a command at once, so its input buffer is never full. The auxiliary port is
//! not modelled, and the output port's reset pin is connected to nothing.

mod device;
mod key;

use super::bit;
use crate::time::Time;
use device::Device;
pub use device::{ACKNOWLEDGE, SET_TYPEMATIC};
pub use key::{BREAK, EXTENDED, Key, PAUSE_PREFIX, UnknownKey};

/// Eleven bits on the keyboard's serial clock.
const BYTE_TIME: Time = Time::from_millis(1);

const READ_COMMAND_BYTE: u8 = 0x20;
const WRITE_COMMAND_BYTE: u8 = 0x60;
const SELF_TEST: u8 = 0xAA;
const INTERFACE_TEST: u8 = 0xAB;
const DISABLE_KEYBOARD: u8 = 0xAD;
const ENABLE_KEYBOARD: u8 = 0xAE;
const READ_OUTPUT_PORT: u8 = 0xD0;
const WRITE_OUTPUT_PORT: u8 = 0xD1;
const WRITE_OUTPUT_BUFFER: u8 = 0xD2;
const PULSE_NOTHING: u8 = 0xFF;

// The command byte.
const IRQ_ENABLED: u8 = 0x01;
const SYSTEM_FLAG: u8 = 0x04;
const KEYBOARD_DISABLED: u8 = 0x10;
const TRANSLATE: u8 = 0x40;

/// In the output port.
const A20: u8 = 0x02;

// The status register, besides the system flag.
const OUTPUT_FULL: u8 = 0x01;
const LAST_WAS_COMMAND: u8 = 0x08;
const NOT_LOCKED: u8 = 0x10;

#[derive(Clone, Debug)]
pub struct Keyboard {
    device: Device,
    /// When the byte that is on the cable will have arrived.
    arrival: Time,
    output: u8,
    status: u8,
    command_byte: u8,
    output_port: u8,
    /// A controller command that is waiting for its argument.
    command: Option<u8>,
}

impl Keyboard {
    pub fn new() -> Keyboard {
        Keyboard {
            device: Device::new(),
            arrival: Time::NEVER,
            // The last thing that it heard was Enter coming up, after the command that started the program.
            output: Key::Enter.scan_code() | BREAK,
            status: NOT_LOCKED,
            command_byte: IRQ_ENABLED | SYSTEM_FLAG | TRANSLATE,
            output_port: 0xDD,
            command: None,
        }
    }

    /// Returns false if the keystroke was lost for want of room.
    pub fn set_key(&mut self, now: Time, key: Key, down: bool) -> bool {
        let kept = !down || self.device.press(now, key);
        if !down {
            self.device.release(key);
        }
        self.update_cable(now);
        kept
    }

    /// The byte stays there to be read again until the next one arrives.
    pub fn read_data(&mut self, now: Time) -> u8 {
        self.status &= !OUTPUT_FULL;
        self.update_cable(now);
        self.output
    }

    pub fn read_status(&self) -> u8 {
        self.status | self.command_byte & SYSTEM_FLAG
    }

    pub fn write_data(&mut self, now: Time, value: u8) {
        self.status &= !LAST_WAS_COMMAND;
        match self.command.take() {
            Some(WRITE_COMMAND_BYTE) => self.command_byte = value,
            Some(WRITE_OUTPUT_PORT) => self.output_port = value,
            Some(_) => self.deliver(value),
            None => {
                self.command_byte &= !KEYBOARD_DISABLED;
                self.device.receive(value);
            }
        }
        self.update_cable(now);
    }

    /// Returns whether the controller has this command.
    pub fn write_command(&mut self, now: Time, command: u8) -> bool {
        self.status |= LAST_WAS_COMMAND;
        self.command = None;
        match command {
            READ_COMMAND_BYTE => self.deliver(self.command_byte),
            READ_OUTPUT_PORT => self.deliver(self.output_port),
            SELF_TEST => self.deliver(0x55),
            INTERFACE_TEST => self.deliver(0x00),
            DISABLE_KEYBOARD => self.command_byte |= KEYBOARD_DISABLED,
            ENABLE_KEYBOARD => self.command_byte &= !KEYBOARD_DISABLED,
            WRITE_COMMAND_BYTE | WRITE_OUTPUT_PORT | WRITE_OUTPUT_BUFFER => self.command = Some(command),
            PULSE_NOTHING => {}
            _ => return false,
        }
        self.update_cable(now);
        true
    }

    pub fn opens_a20(&self) -> bool {
        self.output_port & A20 != 0
    }

    pub fn close_a20(&mut self) {
        self.output_port &= !A20;
    }

    pub fn irq(&self) -> bool {
        bit(self.status, 0) && self.command_byte & IRQ_ENABLED != 0
    }

    pub fn next_event(&self) -> Time {
        self.arrival.min(self.device.next_repeat())
    }

    pub fn run_event(&mut self, now: Time) {
        if self.device.next_repeat() <= now {
            self.device.repeat();
        }
        if self.arrival <= now
            && let Some(byte) = self.device.send()
        {
            self.deliver(byte);
        }
        self.update_cable(now);
    }

    fn deliver(&mut self, byte: u8) {
        self.output = byte;
        self.status |= OUTPUT_FULL;
    }

    /// The controller holds the keyboard off until the CPU has taken the last byte.
    fn update_cable(&mut self, now: Time) {
        let clear = self.status & OUTPUT_FULL == 0 && self.command_byte & KEYBOARD_DISABLED == 0;
        self.arrival =
            if clear && self.device.has_byte() { self.arrival.min(now + BYTE_TIME) } else { Time::NEVER };
    }
}
