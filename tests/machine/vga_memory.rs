//! The planes, the latches and the DAC.

use mode13::guest::port;
use mode13::{Machine, Rgb};

use crate::*;

fn graphics(machine: &mut Machine, settings: &[(u8, u8)]) {
    settings
        .iter()
        .for_each(|&(register, value)| set_register(machine, port::GRAPHICS_INDEX, register, value));
}

fn planes(machine: &mut Machine, offset: u32) -> [u8; 4] {
    [0, 1, 2, 3].map(|plane| {
        graphics(machine, &[(5, 0), (4, plane)]);
        machine.read(SCREEN + offset)
    })
}

/// Mode 12h with a different byte in each plane at offset 0, and those in the latches.
fn latched() -> Machine {
    let mut machine = in_mode(0x12);
    for (mask, value) in [(1, 0xF0u8), (2, 0xCC), (4, 0xAA), (8, 0x0F), (15, 0)] {
        set_register(&mut machine, port::SEQUENCER_INDEX, 2, mask);
        machine.write(SCREEN + u32::from(mask == 15), value);
    }
    machine.read::<u8>(SCREEN);
    machine
}

#[test]
fn each_write_mode_combines_as_specified() {
    for (settings, value, expected) in [
        (&[(3, 0x03)][..], 0x81, [0x30; 4]),
        (&[(0, 0b0001), (1, 0b0011)], 0x55, [0xFF, 0x00, 0x55, 0x55]),
        (&[(3, 0x08)], 0x3C, [0x30, 0x0C, 0x28, 0x0C]),
        (&[(3, 0x10)], 0x3C, [0xFC, 0xFC, 0xBE, 0x3F]),
        (&[(3, 0x18), (8, 0x0F)], 0xFF, [0xFF, 0xC3, 0xA5, 0x00]),
        (&[(5, 1), (8, 0)], 0x12, [0xF0, 0xCC, 0xAA, 0x0F]),
        (&[(5, 2), (8, 0x81)], 0b1001, [0xF1, 0x4C, 0x2A, 0x8F]),
        (&[(5, 3), (0, 0b0110), (3, 0x04), (8, 0x3C)], 0x0F, [0xC0, 0xFC, 0xBA, 0x0F]),
    ] {
        let mut machine = latched();
        graphics(&mut machine, settings);
        machine.write_bytes(SCREEN + 4, &[value; 8]);
        assert_eq!(planes(&mut machine, 9), expected, "{settings:X?}");
    }
}

#[test]
fn read_mode_1_compares_colours() {
    let mut machine = latched();
    graphics(&mut machine, &[(5, 8), (2, 0b0111)]);
    assert_eq!(machine.read::<u8>(SCREEN), 0x80);
    graphics(&mut machine, &[(7, 0b0011)]);
    assert_eq!(machine.read::<u8>(SCREEN), 0xC0);
}

#[test]
fn a_planar_pixel_takes_one_bit_from_each_plane_and_goes_through_the_palette() {
    let mut machine = latched();
    // Colours 7, 3, 5, 1, 14, 10, 12 and 8.
    assert_eq!(drawn(&mut machine, 0, 8), [0x07, 0x03, 0x05, 0x01, 0x3E, 0x3A, 0x3C, 0x38]);
    set_attribute(&mut machine, 0x12, 0b0001);
    set_attribute(&mut machine, 0x14, 0b0100);
    assert_eq!(drawn(&mut machine, 0, 5), [0x41, 0x41, 0x41, 0x41, 0x40]);
}

#[test]
fn chain_4_uses_every_fourth_address() {
    let mut machine = in_mode(0x13);
    machine.write_bytes(SCREEN, &[1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert_eq!(machine.read::<u32>(SCREEN + 3), 0x0706_0504);
    set_register(&mut machine, port::SEQUENCER_INDEX, 4, 0x06);
    assert_eq!(
        [0, 1, 4, 8].map(|offset| planes(&mut machine, offset)),
        [[1, 2, 3, 4], [0; 4], [5, 6, 7, 8], [9, 0, 0, 0]]
    );
}

#[test]
fn the_card_answers_only_in_its_window() {
    let mut machine = in_mode(0x13);
    machine.write_bytes(0xAFFFC, &[7; 8]);
    assert_eq!(machine.peek_bytes(0xAFFFE, 4), [7, 7, 0xFF, 0xFF]);
    assert_eq!(machine.read::<u32>(SCREEN), 0);
}

#[test]
fn cga_modes_keep_odd_lines_in_a_second_bank() {
    let mut machine = in_mode(4);
    machine.write_bytes(TEXT + 0x2000, &[0b0001_1011, 0b1110_0100]);
    assert_eq!(drawn(&mut machine, 0, 8), [0; 8]);
    let (black, cyan, magenta, white) =
        (Rgb(0, 0, 0), Rgb(85, 255, 255), Rgb(255, 85, 255), Rgb(255, 255, 255));
    assert_eq!(
        [0, 1, 2, 3, 4, 7].map(|x| machine.frame().color(x, 1)),
        [black, cyan, magenta, white, white, black]
    );

    let mut machine = in_mode(6);
    machine.write(TEXT + 80, 0b1010_0000u8);
    assert_eq!(drawn(&mut machine, 2, 4), [0x17, 0, 0x17, 0]);
}

#[test]
fn the_dac_steps_its_index_and_waits_for_blue() {
    let mut machine = in_mode(0x13);
    machine.write_port(port::DAC_WRITE_INDEX, 255);
    [1, 2, 3, 0xFF, 5, 6, 60, 60].into_iter().for_each(|level| machine.write_port(port::DAC_DATA, level));
    assert_eq!((machine.read_port(port::DAC_WRITE_INDEX), machine.read_port(port::DAC_READ_INDEX)), (1, 0));
    machine.write_port(port::DAC_READ_INDEX, 255);
    assert_eq!((machine.read_port(port::DAC_WRITE_INDEX), machine.read_port(port::DAC_READ_INDEX)), (0, 3));
    assert_eq!([(); 9].map(|()| machine.read_port(port::DAC_DATA)), [1, 2, 3, 63, 5, 6, 0, 0, 42]);
}

#[test]
fn the_default_palette_is_ibms() {
    let mut machine = in_mode(0x13);
    machine.write_port(port::DAC_READ_INDEX, 0);
    let levels: Vec<u8> = (0..768).map(|_| machine.read_port(port::DAC_DATA)).collect();
    for (index, expected) in [
        (6, [42, 21, 0]),
        (9, [21, 21, 63]),
        (24, [28; 3]),
        (33, [16, 0, 63]),
        (247, [11, 12, 16]),
        (248, [0; 3]),
    ] {
        assert_eq!(levels[3 * index..][..3], expected, "entry {index}");
    }
    // The same sum over the DAC as a program reads it in DOSBox 0.74.
    assert_eq!((1..).zip(levels).map(|(place, level)| place * u32::from(level)).sum::<u32>(), 5_622_144);
}

#[test]
fn a_peek_leaves_the_latches_alone() {
    let mut machine = latched();
    assert_eq!(machine.peek::<u16>(SCREEN), 0x00F0);
    graphics(&mut machine, &[(5, 1)]);
    machine.write(SCREEN + 9, 0u8);
    assert_eq!(planes(&mut machine, 9), [0xF0, 0xCC, 0xAA, 0x0F]);
}
