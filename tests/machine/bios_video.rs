//! INT 10h.

use mode13::guest::{Regs, bda, port, vector, word};
use mode13::{Event, EventKind, Machine, Rgb, Span, Unsupported};

use crate::*;

const MODES: [u8; 11] = [0x01, 0x03, 0x04, 0x05, 0x06, 0x0D, 0x0E, 0x10, 0x11, 0x12, 0x13];

fn print(machine: &mut Machine, text: &str) {
    text.bytes().for_each(|code| _ = video(machine, word(0x0E, code), 1, 0, 0));
}

#[test]
fn the_crtc_gets_ibms_values() {
    for (mode, expected) in [
        (0x13, "5F 4F 50 82 54 80 BF 1F 00 41 00 00 00 00 00 00 9C 8E 8F 28 40 96 B9 A3 FF"),
        (0x03, "5F 4F 50 82 55 81 BF 1F 00 4F 0D 0E 00 00 00 00 9C 8E 8F 28 1F 96 B9 A3 FF"),
    ] {
        let mut machine = in_mode(mode);
        let read = |register| {
            machine.write_port(port::CRTC_INDEX, register);
            format!("{:02X}", machine.read_port(port::CRTC_DATA))
        };
        assert_eq!((0..25).map(read).collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn teletype_wraps_and_scrolls_in_every_mode() {
    for mode in MODES {
        let mut machine = in_mode(mode);
        let columns = usize::from(video(&mut machine, 0x0F00, 0, 0, 0).ah());
        let rows = usize::from(machine.read::<u8>(bda::LAST_ROW)) + 1;
        (0..rows).for_each(|row| print(&mut machine, &format!("row {row}\r\n")));
        print(&mut machine, &format!("{}yz\x08!", "x".repeat(columns)));
        let text = machine.screen_text();
        let lines: Vec<&str> = text.lines().collect();
        assert_eq!((lines.len(), lines[0], lines[rows - 1]), (rows, "row 2", "y!"), "mode {mode:X}h");
        video(&mut machine, 0x0200, 0, 0, word(0, 4));
        assert_eq!(video(&mut machine, 0x0800, 0, 0, 0).al(), b'2', "mode {mode:X}h");
    }
}

#[test]
fn a_window_scrolls_down_and_leaves_the_rest() {
    for mode in MODES {
        let mut machine = in_mode(mode);
        print(&mut machine, "abcd\r\nefgh\r\nijkl");
        video(&mut machine, 0x0701, 0, word(0, 1), word(2, 2));
        assert_eq!(machine.screen_text(), "a  d\nebch\nifgl", "mode {mode:X}h");
    }
}

#[test]
fn a_pixel_reads_back_shows_and_can_be_xored_away() {
    for (mode, color, shown) in [
        (0x04, 2, Rgb(255, 85, 255)),
        (0x06, 1, Rgb(255, 255, 255)),
        (0x0D, 6, Rgb(170, 85, 0)),
        (0x12, 9, Rgb(85, 85, 255)),
    ] {
        let mut machine = in_mode(mode);
        video(&mut machine, word(0x0C, color), 0, 77, 33);
        assert_eq!([76, 77, 78].map(|x| video(&mut machine, 0x0D00, 0, x, 33).al()), [0, color, 0]);
        machine.step_frames(1).unwrap();
        assert_eq!(machine.frame().color(77, 33), shown);
        video(&mut machine, word(0x0C, 0x80 | color), 0, 77, 33);
        assert_eq!(video(&mut machine, 0x0D00, 0, 77, 33).al(), 0);
    }
}

#[test]
fn pages_have_their_own_text_and_cursor() {
    let mut machine = in_mode(3);
    machine.write_bytes(0x1000, b"two");
    let write_string = Regs { ax: 0x1301, bx: 0x021E, cx: 3, dx: 0x0001, es: 0x100, ..Regs::default() };
    machine.call_bios(vector::VIDEO, write_string).unwrap();
    assert_eq!((machine.screen_text(), machine.read::<u16>(TEXT + 0x2002)), (String::new(), 0x1E74));
    video(&mut machine, 0x0502, 0, 0, 0);
    assert_eq!((machine.screen_text(), video(&mut machine, 0x0300, 0x0200, 0, 0).dx), (" two".into(), 4));
}

#[test]
fn the_8x8_font_makes_50_rows() {
    let mut machine = in_mode(3);
    video(&mut machine, 0x1112, 0, 0, 0);
    print(&mut machine, &format!("top{}bottom", "\r\n".repeat(49)));
    assert_eq!(machine.screen_text(), format!("top{}bottom", "\n".repeat(49)));
}

#[test]
fn a_loaded_glyph_reaches_the_screen() {
    let mut machine = in_mode(3);
    machine.write_bytes(0x1000, &[0xA5; 16]);
    machine
        .call_bios(
            vector::VIDEO,
            Regs { ax: 0x1100, bx: 0x1000, cx: 1, dx: 65, es: 0x100, ..Regs::default() },
        )
        .unwrap();
    print(&mut machine, "A");
    assert_eq!(drawn(&mut machine, 0, 9), [7, 0, 7, 0, 0, 7, 0, 7, 0]);
}

#[test]
fn palette_calls_reach_the_screen() {
    let mut machine = in_mode(4);
    machine.write(TEXT, 0b0110_1100u8);
    video(&mut machine, 0x0B00, 0x0100, 0, 0);
    video(&mut machine, 0x0B00, 0x0001, 0, 0);
    machine.step_frames(1).unwrap();
    assert_eq!(
        [0, 1, 2, 3].map(|x| machine.frame().color(x, 0)),
        [Rgb(0, 170, 0), Rgb(170, 0, 0), Rgb(170, 85, 0), Rgb(0, 0, 170)]
    );

    video(&mut machine, 0x1010, 200, word(20, 30), word(10, 0));
    let entry = video(&mut machine, 0x1015, 200, 0, 0);
    assert_eq!((entry.dh(), entry.ch(), entry.cl()), (10, 20, 30));
}

#[test]
fn bit_7_of_the_mode_keeps_the_picture() {
    let mut machine = in_mode(0x13);
    machine.write(SCREEN, 5u8);
    video(&mut machine, 0x0093, 0, 0, 0);
    assert_eq!((machine.read::<u8>(SCREEN), video(&mut machine, 0x0F00, 0, 0, 0).ax), (5, 0x2893));
}

#[test]
fn what_is_missing_is_reported_once_by_name() {
    let (mut machine, mut events) = (Machine::new(), Vec::<Event>::new());
    for _ in 0..2 {
        video(&mut machine, 0x0007, 0, 0, 0);
        video(&mut machine, 0x4F00, 0, 0, 0);
        machine.read_port(0x3F8);
    }
    machine.step_observed(Span::Lines(1), &mut events).unwrap();
    let missing = [
        Unsupported::VideoMode(7),
        Unsupported::Service { vector: 0x10, function: 0x4F, subfunction: Some(0) },
        Unsupported::Port(0x3F8),
    ];
    assert_eq!(
        events.into_iter().map(|event| event.kind).collect::<Vec<_>>(),
        missing.map(EventKind::Unsupported)
    );
}

#[test]
fn planar_drawing_reaches_every_plane_whatever_the_map_mask_was() {
    let mut machine = in_mode(0x12);
    crate::set_register(&mut machine, mode13::guest::port::SEQUENCER_INDEX, 2, 0x08);
    video(&mut machine, 0x0C07, 0, 5, 5);
    assert_eq!(video(&mut machine, 0x0D00, 0, 5, 5).al(), 7);
}
