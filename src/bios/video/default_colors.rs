//! What a mode set loads into the DAC.

use crate::hardware::vga::Levels;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultColors {
    /// The sixteen colours of a CGA monitor, with bit 4 as the intensity.
    Cga,
    /// The 64 of an EGA monitor: a strong and a weak bit for each gun.
    Ega,
    /// The CGA's sixteen, sixteen greys, and nine rings of hues.
    Vga,
}

const GREYS: [u8; 16] = [0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63];
/// The five levels of each ring: bright, medium and dark, each from saturated to pale.
const RINGS: [[u8; 5]; 9] = [
    [0, 16, 31, 47, 63],
    [31, 39, 47, 55, 63],
    [45, 49, 54, 58, 63],
    [0, 7, 14, 21, 28],
    [14, 17, 21, 24, 28],
    [20, 22, 24, 26, 28],
    [0, 4, 8, 12, 16],
    [8, 10, 12, 14, 16],
    [11, 12, 13, 15, 16],
];

impl DefaultColors {
    pub fn entry(self, index: u8) -> Levels {
        match (self, index) {
            (DefaultColors::Cga, ..64) => cga(index & 7, index & 0x10 != 0),
            (DefaultColors::Ega, ..64) => {
                [2, 1, 0].map(|gun| 42 * (index >> gun & 1) + 21 * (index >> (gun + 3) & 1))
            }
            (DefaultColors::Vga, ..16) => cga(index & 7, index >= 8),
            (DefaultColors::Vga, ..32) => [GREYS[usize::from(index - 16)]; 3],
            (DefaultColors::Vga, ..248) => hue(RINGS[usize::from(index - 32) / 24], (index - 32) % 24),
            _ => [0; 3],
        }
    }
}

fn cga(color: u8, intense: bool) -> Levels {
    match (color, intense) {
        // IBM's monitor halved the green of dark yellow to make brown.
        (6, false) => [42, 21, 0],
        _ => [2, 1, 0].map(|gun| 42 * (color >> gun & 1) + 21 * u8::from(intense)),
    }
}

/// From blue round through red and green. Each gun rises, holds and falls, a third of a turn apart.
fn hue(levels: [u8; 5], step: u8) -> Levels {
    [0, 16, 8].map(|lead| {
        let place = (step + lead) % 24;
        levels[usize::from(place.min(16u8.saturating_sub(place)).min(4))]
    })
}
