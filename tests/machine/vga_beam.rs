//! The beam: timing, status bits, and changes in mid-frame.

use mode13::guest::{port, vector};
use mode13::kit::video::{self, Unchained};
use mode13::{Frame, Machine, Profile, Rgb, Span, Time};

use crate::*;

fn frame_rate(machine: &mut Machine) -> f64 {
    machine.step_frames(1).unwrap();
    let start = machine.time();
    machine.step_frames(1000).unwrap();
    1000.0 / (machine.time() - start).as_secs_f64()
}

#[test]
fn each_bios_mode_has_its_rate_and_size() {
    for (mode, hertz, dots, pixels) in [
        (0x01, 70.087, (720, 400), (360, 400)),
        (0x03, 70.087, (720, 400), (720, 400)),
        (0x04, 70.086, (640, 400), (320, 200)),
        (0x06, 70.086, (640, 400), (640, 200)),
        (0x0D, 70.086, (640, 400), (320, 200)),
        (0x0E, 70.086, (640, 400), (640, 200)),
        (0x10, 70.086, (640, 350), (640, 350)),
        (0x12, 59.940, (640, 480), (640, 480)),
        (0x13, 70.086, (640, 400), (320, 200)),
    ] {
        let mut machine = in_mode(mode);
        assert_near(frame_rate(&mut machine), hertz, 0.0006);
        assert_eq!((machine.frame().dots(), machine.frame().size()), (dots, pixels), "mode {mode:X}h");
    }
}

#[test]
fn unchained_modes_come_from_the_registers_alone() {
    for (mode, hertz, (width, height)) in [
        (Unchained::Size320x200, 70.086, (320, 200)),
        (Unchained::Size320x240, 59.713, (320, 240)),
        (Unchained::Size320x400, 70.086, (320, 400)),
        (Unchained::Size360x480, 59.980, (360, 480)),
    ] {
        let mut machine = Machine::with_guest(move |pc| {
            video::set_unchained_mode(pc, mode);
            video::select_planes(pc, 0b1000);
            pc.write(SCREEN + (width * height / 4 - 1) as u32, 77u8);
        });
        machine.step_until_exit(Time::from_secs(1)).unwrap();
        assert_near(frame_rate(&mut machine), hertz, 0.001);
        let frame = machine.frame();
        assert_eq!(frame.size(), (width, height));
        assert_eq!(frame.indices().iter().position(|&index| index == 77), Some(width * height - 1));
    }
}

#[test]
fn the_status_bits_follow_the_beam() {
    let mut machine = in_mode(0x13);
    for line in 0..449 {
        assert_eq!((machine.beam().line, machine.beam().dot), (line, 0));
        let retrace = if (412..414).contains(&line) { 8 } else { 0 };
        // 640 of a line's 800 dots are shown, and last 25.42 µs.
        machine.step(Time::from_nanos(25_400)).unwrap();
        assert_eq!(machine.read_port(port::INPUT_STATUS), retrace | u8::from(line >= 400), "line {line}");
        machine.step(Time::from_nanos(50)).unwrap();
        assert_eq!(machine.read_port(port::INPUT_STATUS), retrace | 1, "line {line}");
        machine.step_lines(1).unwrap();
    }
    assert_eq!((machine.beam().frame, machine.beam().line), (2, 0));
}

#[test]
fn a_palette_write_shows_from_its_dot_on() {
    let mut machine = in_mode(0x13);
    machine.step_lines(100).unwrap();
    machine.step(Time::from_micros(10)).unwrap();
    machine.write_port(port::DAC_WRITE_INDEX, 0);
    [0, 63, 0].into_iter().for_each(|level| machine.write_port(port::DAC_DATA, level));
    machine.step_frames(1).unwrap();
    // 10 µs at 25.175 MHz is 251 whole dots.
    let mut colors = Vec::new();
    machine.frame().render(&mut colors);
    assert_eq!(colors.iter().position(|&color| color == 0x00FF00), Some(100 * 640 + 251));
    assert_eq!(colors.iter().rposition(|&color| color == 0), Some(100 * 640 + 250));
}

#[test]
fn a_memory_write_tears_at_the_beam() {
    let mut machine = in_mode(0x13);
    machine.step_lines(201).unwrap();
    machine.write_bytes(SCREEN, &[15; 64_000]);
    machine.step_frames(1).unwrap();
    let frame = machine.frame();
    assert_eq!(
        (frame.color_at_dot(639, 200), frame.color_at_dot(0, 201)),
        (Rgb(0, 0, 0), Rgb(255, 255, 255))
    );
}

#[test]
fn the_beam_overtakes_a_slow_copy() {
    let mut machine = on(Profile::I486DX_33, |pc| {
        video::set_mode(pc, video::MODE_13H);
        video::wait_for_retrace(pc);
        pc.fill(SCREEN, 64_000, 15);
    });
    let mut frames: Vec<Frame> = Vec::new();
    machine.step_observed(Span::Frames(10), &mut frames).unwrap();
    let torn = frames.iter().find(|frame| frame.size() == (320, 200) && frame.index(0, 0) == 15).unwrap();
    // 37 lines of blanking give the copy 23.3 rows' start. Then it takes 86.4 µs a row to the beam's
    // 63.6, and is caught at row 23.3 / (1 - 63.6 / 86.4) = 88.
    let tear = (0..200).find(|&y| torn.index(319, y) == 0).unwrap();
    assert_near(tear as f64, 88.0, 4.0);
}

#[test]
fn the_start_address_is_latched_as_retrace_begins() {
    for (line, shown_next_frame) in [(411, 9), (412, 0)] {
        let mut machine = in_mode(0x13);
        machine.write(SCREEN + 4, 9u8);
        machine.step_lines(line).unwrap();
        set_register(&mut machine, port::CRTC_INDEX, 0x0D, 1);
        assert_eq!(drawn(&mut machine, 0, 1), [shown_next_frame]);
        assert_eq!(drawn(&mut machine, 0, 1), [9]);
    }
}

#[test]
fn panning_acts_on_the_next_line_and_takes_two_steps_a_pixel() {
    let mut machine = in_mode(0x13);
    (0..200).for_each(|y| machine.write(SCREEN + 320 * y + 3, 15u8));
    machine.step_lines(50).unwrap();
    set_attribute(&mut machine, 0x13, 4);
    machine.step_frames(1).unwrap();
    let white = |line| (0..20).find(|&dot| machine.frame().color_at_dot(dot, line) != Rgb(0, 0, 0));
    assert_eq!([50, 51].map(white), [Some(6), Some(2)]);
}

#[test]
fn the_split_screen_starts_on_the_line_after_the_match() {
    for (mode_control, panned_below) in [(0x41, [2, 3]), (0x61, [1, 2])] {
        let mut machine = in_mode(0x13);
        machine.write_bytes(SCREEN, &[1, 2, 3]);
        // Line 99, with bits 8 and 9 cleared. Bit 8 is the one that write protection lets through.
        for (register, value) in [(0x18, 99), (0x07, 0x00), (0x09, 0x01), (0x0C, 0x10)] {
            set_register(&mut machine, port::CRTC_INDEX, register, value);
        }
        set_attribute(&mut machine, 0x10, mode_control);
        set_attribute(&mut machine, 0x13, 2);
        assert_eq!(drawn(&mut machine, 49, 2), [0, 0]);
        assert_eq!(drawn(&mut machine, 50, 2), panned_below);
        assert_eq!(machine.frame().dots(), (640, 400));
    }
}

#[test]
fn the_pel_mask_and_screen_off_act_in_mid_frame() {
    let mut machine = in_mode(0x13);
    machine.write_bytes(SCREEN, &[15; 64_000]);
    machine.step_lines(100).unwrap();
    machine.write_port(port::PEL_MASK, 0x01);
    machine.step_lines(100).unwrap();
    set_register(&mut machine, port::SEQUENCER_INDEX, 1, 0x21);
    machine.step_frames(1).unwrap();
    let colors = [99, 100, 200].map(|line| machine.frame().color_at_dot(0, line));
    assert_eq!(colors, [Rgb(255, 255, 255), Rgb(0, 0, 170), Rgb(0, 0, 0)]);
}

#[test]
fn the_retrace_interrupt_comes_once_a_frame_through_the_cascade() {
    let machine = Machine::with_guest(|pc| {
        video::set_mode(pc, video::MODE_13H);
        pc.hook(vector::RETRACE, |pc, _| {
            let status = pc.read_port(port::MISC_WRITE) & 0x80 | pc.read_port(port::INPUT_STATUS) & 8;
            mark(pc, status);
            pc.write_port_word(port::CRTC_INDEX, 0x8E11);
            pc.write_port_word(port::CRTC_INDEX, 0x9E11);
            pc.write_port(port::PIC1_COMMAND, port::END_OF_INTERRUPT);
        });
        pc.write_port_word(port::CRTC_INDEX, 0x9E11);
        pc.wait_until(|_| false);
    });
    let statuses: Vec<u8> =
        marks(machine, Time::from_secs(1)).into_iter().map(|(_, status)| status).collect();
    assert_eq!(statuses, [0x88; 70]);
}

#[test]
fn the_cursor_blinks_every_16_frames_and_text_every_32() {
    let mut machine = in_mode(3);
    machine.write(TEXT + 2, 0x8FDBu16);
    let mut frames: Vec<Frame> = Vec::new();
    machine.step_observed(Span::Frames(64), &mut frames).unwrap();
    let changes = |x, y| frames.windows(2).filter(|pair| pair[0].index(x, y) != pair[1].index(x, y)).count();
    assert_eq!(
        [changes(0, 12), changes(0, 13), changes(8, 14), changes(0, 15), changes(9, 0)],
        [0, 8, 8, 0, 4]
    );
}

#[test]
fn only_box_drawing_characters_fill_the_ninth_dot() {
    let mut machine = in_mode(3);
    machine.write_bytes(TEXT + 160, &[0xDB, 0x01, 0x08, 0x02]);
    assert_eq!(drawn(&mut machine, 16, 18), [1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 0]);
}
