//! The MPU-401 MIDI interface, as far as its commands' acknowledgements. Nothing is on its MIDI cable.

const ACKNOWLEDGE: u8 = 0xFE;
const ENTER_UART_MODE: u8 = 0x3F;
const RESET: u8 = 0xFF;
/// In the status register. Bit 6, which would say that it cannot take a byte, is never set.
const NOTHING_TO_READ: u8 = 0x80;

#[derive(Clone, Debug, Default)]
pub struct Mpu401 {
    uart_mode: bool,
    reply: Option<u8>,
}

impl Mpu401 {
    pub fn read_status(&self) -> u8 {
        0x3F | if self.reply.is_none() { NOTHING_TO_READ } else { 0 }
    }

    pub fn read_data(&mut self) -> u8 {
        self.reply.take().unwrap_or(ACKNOWLEDGE)
    }

    /// In UART mode only a reset is heard. Returns whether the command is modelled.
    pub fn write_command(&mut self, command: u8) -> bool {
        if self.uart_mode && command != RESET {
            return true;
        }
        (self.uart_mode, self.reply) = (command == ENTER_UART_MODE, Some(ACKNOWLEDGE));
        matches!(command, ENTER_UART_MODE | RESET)
    }
}
