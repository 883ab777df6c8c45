//! Characters on their way to the screen: tabs, and ANSI.SYS's sequences for the cursor and colours.

use super::call::Call;
use crate::bios::regs::{Regs, word};
use crate::bios::{bda, vector};

const ESCAPE: u8 = 0x1B;
const GREY: u8 = 0x07;
const LONGEST_SEQUENCE: usize = 32;

#[derive(Clone, Default)]
pub struct Ansi {
    /// What has come of a sequence, from its Escape on.
    sequence: Vec<u8>,
    /// Until one is chosen, a character takes the attribute that its cell has.
    attribute: Option<u8>,
    saved_cursor: u16,
}

fn video(call: &mut Call, ax: u16, color: u8, cx: u16, dx: u16) -> Regs {
    let page = call.bios.read(bda::ACTIVE_PAGE);
    call.int(vector::VIDEO, Regs { ax, bx: word(page, color), cx, dx, ..Regs::default() })
}

fn cursor(call: &mut Call) -> u16 {
    video(call, 0x0300, 0, 0, 0).dx
}

pub fn put(call: &mut Call, byte: u8) {
    let ansi = &mut call.dos.console.ansi;
    match (ansi.sequence.len(), byte) {
        (0, ESCAPE) | (1, b'[') | (2..LONGEST_SEQUENCE, b'0'..=b'?') => ansi.sequence.push(byte),
        (2.., _) => {
            let sequence = std::mem::take(&mut ansi.sequence);
            let number = |digits: &[u8]| {
                str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()).unwrap_or(0)
            };
            act(call, byte, &sequence[2..].split(|&byte| byte == b';').map(number).collect::<Vec<u8>>());
        }
        _ => std::mem::take(&mut ansi.sequence).into_iter().chain([byte]).for_each(|byte| show(call, byte)),
    }
}

fn show(call: &mut Call, byte: u8) {
    if byte == b'\t' {
        return (cursor(call) % 8..8).for_each(|_| show(call, b' '));
    }
    // Programs that were written under an emulator end their lines with a line feed alone.
    if byte == b'\n' && cursor(call) as u8 != 0 {
        show(call, b'\r');
    }
    let attribute = call.dos.console.ansi.attribute;
    if let Some(attribute) = attribute.filter(|_| !b"\x07\x08\n\r".contains(&byte)) {
        video(call, word(0x09, b' '), attribute, 1, 0);
    }
    video(call, word(0x0E, byte), attribute.unwrap_or(GREY), 0, 0);
}

pub fn clear_screen(call: &mut Call) {
    let attribute = call.dos.console.ansi.attribute.unwrap_or(GREY);
    call.int(vector::VIDEO, Regs { bx: word(attribute, 0), dx: 0xFFFF, ..Regs::function(0x06, 0) });
    video(call, 0x0200, 0, 0, 0);
}

fn act(call: &mut Call, command: u8, numbers: &[u8]) {
    let ([row, column], count) = (cursor(call).to_be_bytes(), numbers[0].max(1));
    let (last_row, last_column) =
        (call.bios.read(bda::LAST_ROW), call.bios.read::<u8>(bda::COLUMNS).saturating_sub(1));
    let ansi = &mut call.dos.console.ansi;
    let [row, column] = match command {
        b'A' => [row.saturating_sub(count), column],
        b'B' => [row.saturating_add(count), column],
        b'C' => [row, column.saturating_add(count)],
        b'D' => [row, column.saturating_sub(count)],
        b'H' | b'f' => [count - 1, numbers.get(1).map_or(0, |column| column.saturating_sub(1))],
        b'u' => ansi.saved_cursor.to_be_bytes(),
        b's' => return ansi.saved_cursor = word(row, column),
        b'm' => {
            return ansi.attribute =
                Some(numbers.iter().copied().fold(ansi.attribute.unwrap_or(GREY), restyle));
        }
        b'J' => return clear_screen(call),
        b'K' => {
            let (attribute, rest) =
                (ansi.attribute.unwrap_or(GREY), u16::from(last_column.saturating_sub(column)) + 1);
            video(call, word(0x09, b' '), attribute, rest, 0);
            return;
        }
        _ => return,
    };
    video(call, 0x0200, 0, 0, word(row.min(last_row), column.min(last_column)));
}

fn restyle(attribute: u8, number: u8) -> u8 {
    // ANSI has red in the lowest bit of a colour, where the PC has blue.
    let color = [0, 4, 2, 6, 1, 5, 3, 7][usize::from(number % 10 % 8)];
    match number {
        0 => GREY,
        1 => attribute | 0x08,
        5 => attribute | 0x80,
        7 => attribute & 0x88 | 0x70,
        30..=37 => attribute & !0x07 | color,
        40..=47 => attribute & !0x70 | color << 4,
        _ => attribute,
    }
}
