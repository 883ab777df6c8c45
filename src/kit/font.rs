//! Text on a [`Canvas`], in the BIOS's 8x8 font or in a tiny one.

use super::canvas::{Canvas, Xy};
use crate::guest::{Pc, Regs, cp437, linear, vector};

/// From the space to the underscore. Each octal digit is a row of three pixels.
#[rustfmt::skip]
const TINY: [u16; 64] = [
    0o00000, 0o22202, 0o55000, 0o57575, 0o36236, 0o51245, 0o25253, 0o22000,
    0o12221, 0o42224, 0o05250, 0o02720, 0o00024, 0o00700, 0o00002, 0o11244,
    0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122,
    0o75757, 0o75717, 0o02020, 0o02024, 0o12421, 0o07070, 0o42124, 0o61202,
    0o25743, 0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553,
    0o55755, 0o72227, 0o11152, 0o55655, 0o44447, 0o57755, 0o65555, 0o25552,
    0o65644, 0o25563, 0o65655, 0o34216, 0o72222, 0o55557, 0o55552, 0o55775,
    0o55255, 0o55222, 0o71247, 0o32223, 0o44211, 0o62226, 0o25000, 0o00007,
];

/// The 256 glyphs of code page 437. Any other character shows as `?`.
pub struct Font {
    /// Eight rows each, with the leftmost pixel in bit 7.
    glyphs: Vec<u8>,
    advance: i32,
}

impl Font {
    /// Asks the BIOS where its font is.
    pub fn load(pc: &mut Pc) -> Font {
        let regs = pc.int(vector::VIDEO, Regs { bx: 0x0300, ..Regs::function(0x11, 0x30) });
        let mut glyphs = vec![0; 256 * 8];
        pc.read_bytes(linear(regs.es, regs.bp), &mut glyphs);
        Font { glyphs, advance: 8 }
    }

    /// Capitals, digits and signs of 3x5 pixels, for instruments.
    pub fn tiny() -> Font {
        let glyph = |code: u8| {
            let rows = TINY.get(usize::from(code.to_ascii_uppercase().wrapping_sub(b' '))).unwrap_or(&0);
            (0..8).map(move |row| if row < 5 { (rows >> (12 - 3 * row) << 5) as u8 } else { 0 })
        };
        Font { glyphs: (0..=255).flat_map(glyph).collect(), advance: 4 }
    }

    /// How many pixels a text takes across.
    pub fn width(&self, text: &str) -> i32 {
        self.advance * text.chars().count() as i32
    }

    /// The pixels that a text sets, from its top left.
    pub fn points(&self, text: &str) -> impl Iterator<Item = Xy> {
        (0..).zip(text.chars()).flat_map(move |(place, character)| {
            let glyph = &self.glyphs[8 * usize::from(cp437::from_char_lossy(character))..][..8];
            let cells = (0..8).flat_map(|y| (0..8).map(move |x| (x, y)));
            cells
                .filter(|&(x, y)| glyph[y as usize] << x & 0x80 != 0)
                .map(move |(x, y)| (place * self.advance + x, y))
        })
    }

    /// Draws a line of text over what is there.
    pub fn write(&self, canvas: &mut Canvas, (left, top): Xy, color: u8, text: &str) {
        self.points(text).for_each(|(x, y)| canvas.plot((left + x, top + y), color));
    }
}
