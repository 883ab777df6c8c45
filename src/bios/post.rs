//! Power-on: leaves the machine as a program finds it at the DOS prompt, in no time at all.

use jiff::civil::DateTime;

use super::regs::Regs;
use super::{Bios, bda, clock, key_ring, keyboard, mouse, rom, vector, video};
use crate::hardware::bus::Bus;
use crate::hardware::port;
use crate::hardware::profile::Profile;
use crate::hardware::sound_blaster::SoundCard;

/// A coprocessor, a mouse, an 80-column colour display and a game port.
const EQUIPMENT: u16 = 0x1026;

pub fn power_on(profile: Profile, card: SoundCard, date: DateTime) -> Bus {
    let mut bus = Bus::new(profile, card, date);
    rom::burn(&mut bus);
    let bios = &mut Bios::new(&mut bus);
    for vector in 0..=u8::MAX {
        bios.set_vector(vector, rom::stub(vector));
    }
    bios.set_vector(vector::UPPER_FONT, rom::UPPER_FONT);
    bios.write(bda::EQUIPMENT, EQUIPMENT);
    bios.write(bda::MEMORY_SIZE, 640u16);

    // Edge-triggered and cascaded, with IRQ 0, 1, 2, 8, 9 and 12 let through.
    for (command, data, words) in [
        (port::PIC1_COMMAND, port::PIC1_DATA, [vector::TIMER, 0x04, 0x01, 0xF8]),
        (port::PIC2_COMMAND, port::PIC2_DATA, [vector::RTC, 0x02, 0x01, 0xEC]),
    ] {
        bios.write_port(command, 0x11);
        words.into_iter().for_each(|word| bios.write_port(data, word));
    }

    clock::start(bios, date.time());
    key_ring::start(bios);
    keyboard::start(bios);
    mouse::reset(bios);
    video::serve(bios, &mut Regs { bx: 0x30, ..Regs::function(0x12, 2) });
    video::serve(bios, &mut Regs::function(0x00, 3));
    bus.switch_on_monitor();
    bus.drain_events().for_each(drop);
    bus
}
