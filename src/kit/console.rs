//! Text through the BIOS, in any video mode. Characters that code page 437 lacks show as `?`.

use super::{keys, video};
use crate::guest::{Pc, Regs, cp437, vector, word};

const GREY: u16 = 7;
/// As much as DOS lets one type.
const LONGEST_LINE: usize = 127;
const INTERRUPTED: u8 = 130;
const RUB_OUT: &str = "\x08 \x08";

/// Prints at the cursor and scrolls, like `printf`. A headless run passes this to standard output.
pub fn print(pc: &mut Pc, text: &str) {
    for character in text.replace('\n', "\r\n").chars() {
        pc.int(vector::VIDEO, Regs { bx: GREY, ..Regs::function(0x0E, cp437::from_char_lossy(character)) });
    }
}

/// Reads a line as DOS does, with echo. Backspace takes back a character and Esc all of them.
/// Ctrl-C ends the program with status 130.
pub fn read_line(pc: &mut Pc) -> String {
    let mut line = Vec::new();
    loop {
        match keys::read(pc).character() {
            '\r' => break,
            '\x03' => {
                print(pc, "^C\n");
                pc.exit(INTERRUPTED);
            }
            '\x08' => rub_out(pc, line.pop().into_iter().len()),
            '\x1b' => rub_out(pc, line.drain(..).len()),
            character if (character == '\t' || !character.is_control()) && line.len() < LONGEST_LINE => {
                let character = if character == '\t' { ' ' } else { character };
                line.push(character);
                print(pc, &character.to_string());
            }
            _ => {}
        }
    }
    print(pc, "\n");
    line.into_iter().collect()
}

fn rub_out(pc: &mut Pc, characters: usize) {
    for _ in 0..characters {
        // The BIOS's backspace stops at the left edge, but a long line has wrapped past it.
        let cursor = pc.int(vector::VIDEO, Regs::function(0x03, 0));
        if cursor.dl() == 0 && cursor.dh() > 0 {
            let last_column = pc.int(vector::VIDEO, Regs::function(0x0F, 0)).ah() - 1;
            put(pc, last_column, cursor.dh() - 1, GREY as u8, " ");
            move_cursor(pc, last_column + 1, cursor.dh() - 1);
            print(pc, "\x08");
        } else {
            print(pc, RUB_OUT);
        }
    }
}

/// Moves the cursor.
pub fn move_cursor(pc: &mut Pc, column: u8, row: u8) {
    pc.int(vector::VIDEO, Regs { dx: word(row, column), ..Regs::function(0x02, 0) });
}

/// Hides the cursor until the next mode set.
fn hide_cursor(pc: &mut Pc) {
    pc.int(vector::VIDEO, Regs { cx: 0x2000, ..Regs::function(0x01, 0) });
}

/// Starts a screen of menus: 80x25 text with no cursor, all in one attribute.
pub fn clear_to(pc: &mut Pc, attribute: u8) {
    const TEXT_SCREEN: u32 = 0xB8000;
    video::set_mode(pc, video::TEXT);
    hide_cursor(pc);
    pc.write_bytes(TEXT_SCREEN, &[b' ', attribute].repeat(80 * 25));
}

/// Puts text at a place on the screen, in a text attribute or a graphics colour.
pub fn put(pc: &mut Pc, column: u8, row: u8, color: u8, text: &str) {
    for (column, character) in (column..=u8::MAX).zip(text.chars()) {
        move_cursor(pc, column, row);
        pc.int(
            vector::VIDEO,
            Regs { bx: color.into(), cx: 1, ..Regs::function(0x09, cp437::from_char_lossy(character)) },
        );
    }
}
