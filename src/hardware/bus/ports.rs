//! The I/O address map.

use super::Bus;
use super::sound::SPEAKER_COUNTER;
use crate::hardware::bit;
use crate::hardware::event::{EventKind, Unsupported};
use crate::hardware::pic::Chip;
use crate::hardware::pit::{self, Pit};
use crate::hardware::port::*;

/// What the pull-up resistors say when no chip answers.
const OPEN_BUS: u8 = 0xFF;

/// The three at 3Bxh are where the CRTC and the status register move to for a monochrome monitor.
fn is_vga(port: u16) -> bool {
    matches!(port, ATTRIBUTE_WRITE..=FEATURE_READ | MISC_READ | GRAPHICS_INDEX | GRAPHICS_DATA)
        || matches!(port, CRTC_INDEX | CRTC_DATA | INPUT_STATUS | 0x3B4 | 0x3B5 | 0x3BA)
}

fn is_dma(port: u16) -> bool {
    matches!(port, DMA1_FIRST..=DMA1_LAST | DMA_PAGES_FIRST..=DMA_PAGES_LAST | DMA2_FIRST..=DMA2_LAST)
}

fn pic_at(port: u16) -> Chip {
    if port < PIC2_COMMAND { Chip::Master } else { Chip::Slave }
}

impl Bus {
    /// Reads a port, of which the reader looks at `bits` only. A polling loop is then not woken by the rest.
    pub fn read_port(&mut self, port: u16, bits: u8) -> u8 {
        let now = self.now;
        match port {
            INPUT_STATUS if !self.is_disturbed() => {
                self.steady_until = self.steady_until.min(self.vga.status_steady_until(now, bits));
                self.status_reads = (self.status_reads.0.saturating_add(1), self.vga.read_port(now, port));
                return bits & self.status_reads.1;
            }
            // Input status 0 changes only at the retrace interrupt, which is an event.
            MISC_WRITE => {}
            // These two change only at the keyboard's events, once a waiting byte has been taken.
            KEYBOARD_STATUS => {}
            KEYBOARD_DATA if !bit(self.keyboard.read_status(), 0) => {}
            _ => self.disturb(),
        }
        bits & match port {
            _ if is_vga(port) => self.vga.read_port(now, port),
            PIC1_COMMAND | PIC2_COMMAND => {
                let value = self.pic.read_command(pic_at(port));
                self.rewire_timer();
                value
            }
            PIC1_DATA | PIC2_DATA => self.pic.read_data(pic_at(port)),
            PIT_COUNTER_0..=PIT_COUNTER_2 => {
                self.with_speaker(|bus| bus.pit.read_count(now, usize::from(port - PIT_COUNTER_0)))
            }
            KEYBOARD_DATA => {
                let value = self.keyboard.read_data(now);
                self.rewire_keyboard();
                value
            }
            SYSTEM_CONTROL => {
                let refresh = (pit::CLOCK.count_at(now) / pit::CLOCKS_PER_REFRESH % 2) as u8;
                let out = self.with_speaker(|bus| bus.pit.out(now, SPEAKER_COUNTER));
                self.system_control | refresh << 4 | u8::from(out) << 5
            }
            KEYBOARD_STATUS => self.keyboard.read_status(),
            RTC_DATA => {
                let value = self.rtc.read(now);
                self.rewire_rtc();
                value
            }
            SB_FIRST..=SB_ACKNOWLEDGE_16 | FM_INDEX..=FM_DATA_2 => self.read_card(port),
            _ if is_dma(port) => self.read_dma(port),
            GAME_PORT => self.game_port.read(now),
            MPU_DATA => self.mpu401.read_data(),
            MPU_STATUS => self.mpu401.read_status(),
            FAST_A20 => u8::from(self.fast_a20) << 1,
            PIT_CONTROL | RTC_INDEX | POST_CODE => OPEN_BUS,
            _ => {
                self.report(Unsupported::Port(port));
                OPEN_BUS
            }
        }
    }

    pub fn write_port(&mut self, port: u16, value: u8) {
        let now = self.now;
        self.disturb();
        self.ledger.note_output();
        if self.log_traffic {
            let (target, changes_picture) =
                self.vga.aim(port, value).unwrap_or_else(|| (self.sound_target(port), false));
            self.log(EventKind::PortWrite { port, value, target, changes_picture });
        }
        match port {
            _ if is_vga(port) => {
                if self.vga.write_port(now, port, value) {
                    self.rewire_vga();
                }
            }
            PIC1_COMMAND | PIC2_COMMAND => {
                let was_requested = self.pic.is_requested(0);
                self.pic.write_command(pic_at(port), value);
                if was_requested {
                    self.rewire_timer();
                }
            }
            PIC1_DATA | PIC2_DATA => self.pic.write_data(pic_at(port), value),
            PIT_COUNTER_0..=PIT_COUNTER_2 => {
                self.program_timer(|pit| pit.write_count(now, usize::from(port - PIT_COUNTER_0), value));
            }
            PIT_CONTROL => self.program_timer(|pit| pit.write_control(now, value)),
            KEYBOARD_DATA => {
                self.keyboard.write_data(now, value);
                self.rewire_keyboard();
            }
            SYSTEM_CONTROL => self.with_speaker(|bus| {
                bus.system_control = value & 0x0F;
                bus.pit.set_gate(now, SPEAKER_COUNTER, bit(value, 0));
            }),
            KEYBOARD_STATUS => {
                if !self.keyboard.write_command(now, value) {
                    self.report(Unsupported::KeyboardCommand(value));
                }
                self.rewire_keyboard();
            }
            RTC_INDEX => self.rtc.select(value),
            RTC_DATA => {
                self.rtc.write(now, value);
                self.rewire_rtc();
            }
            SB_FIRST..=SB_ACKNOWLEDGE_16 | FM_INDEX..=FM_DATA_2 => self.write_card(port, value),
            _ if is_dma(port) => self.write_dma(port, value),
            GAME_PORT => self.game_port.start(now),
            MPU_DATA => self.report(Unsupported::Midi),
            MPU_STATUS if self.mpu401.write_command(value) => {}
            MPU_STATUS => self.report(Unsupported::MpuCommand(value)),
            FAST_A20 => self.fast_a20 = bit(value, 1),
            POST_CODE => {}
            _ => self.report(Unsupported::Port(port)),
        }
    }

    /// One 16-bit cycle: the VGA's index and data at once.
    pub fn write_port_word(&mut self, port: u16, value: u16) {
        let [low, high] = value.to_le_bytes();
        self.write_port(port, low);
        self.write_port(port.wrapping_add(1), high);
    }

    /// A control word can itself take counter 0's output high, and the 8259 sees that edge like any other.
    fn program_timer(&mut self, write: impl FnOnce(&mut Pit)) {
        let was_high = self.pit.out(self.now, 0);
        self.with_speaker(|bus| write(&mut bus.pit));
        if !was_high && self.pit.out(self.now, 0) { self.raise_timer() } else { self.rewire_timer() }
    }
}
