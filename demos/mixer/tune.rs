//! "Retrace": eight bars in A minor, sixteen rows to the bar.

use mode13::kit::sound::fm::Instrument;
use mode13::kit::sound::{Song, Track};

pub const ROWS_A_SECOND: u32 = 8;
pub const ROWS_A_BAR: u32 = 16;
/// Each bar's chord in semitones from A: Am, F, C, G, Am, F, Dm, E.
pub const CHORDS: [[i32; 3]; 8] =
    [[0, 3, 7], [0, 3, 8], [-2, 3, 7], [-2, 2, 5], [0, 3, 7], [0, 3, 8], [0, 5, 8], [-1, 2, 7]];

const LEAD: &str = "
    E5 .  .  A4 .  .  C5 .  E5 .  D5 .  C5 .  B4 .  | C5 .  .  .  .  .  A4 .  .  .  -  .  A4 .  C5 .  |
    G5 .  .  E5 .  .  C5 .  G4 .  C5 .  E5 .  F5 .  | D5 .  .  .  .  .  .  .  B4 .  .  .  -  .  .  .  |
    E5 .  .  A5 .  .  G5 .  E5 .  D5 .  E5 .  G5 .  | A5 .  .  .  .  .  F5 .  .  .  C5 .  .  .  E5 .  |
    F5 .  .  D5 .  .  A4 .  D5 .  E5 .  F5 .  D5 .  | E5 .  .  .  .  .  B4 .  G#4 . .  .  -  .  .  .  ";
const BASS: &str = "
    A2 .  -  A2 .  -  A3 -  A2 .  -  A2 E3 .  G2 .  | F2 .  -  F2 .  -  F3 -  F2 .  -  F2 C3 .  B2 .  |
    C3 .  -  C3 .  -  G2 -  C3 .  -  C3 E3 .  C3 .  | G2 .  -  G2 .  -  G3 -  G2 .  -  G2 D3 .  B2 .  |
    A2 .  -  A2 .  -  A3 -  A2 .  -  A2 E3 .  G2 .  | F2 .  -  F2 .  -  F3 -  F2 .  -  F2 C3 .  E3 .  |
    D3 .  -  D3 .  -  A2 -  D3 .  -  D3 F3 .  D3 .  | E2 .  -  E2 .  -  E3 -  E2 .  -  E2 B2 .  G#2 . ";
/// Two held notes to a bar.
const PADS: [[&str; 8]; 2] =
    [["C4", "C4", "C4", "B3", "C4", "C4", "D4", "B3"], ["E4", "F4", "G4", "G4", "E4", "F4", "F4", "G#4"]];

/// Odd harmonics from a modulator an octave up, with vibrato.
const REED: Instrument = Instrument::sines([0x62, 28, 0xA3, 0x26], [0x61, 3, 0xA2, 0x17], 5);
const PLUCKED: Instrument = Instrument::sines([0x21, 16, 0xF6, 0x58], [0x21, 0, 0xE4, 0x29], 4);
const STRINGS: Instrument = Instrument::sines([0x61, 26, 0x62, 0x14], [0x21, 17, 0x52, 0x16], 6);

pub fn song() -> Song {
    let pads =
        PADS.map(|bars| bars.map(|note| format!("{note} {}", ". ".repeat(ROWS_A_BAR as usize - 1))).concat());
    let parts = [(REED, LEAD), (PLUCKED, BASS), (STRINGS, &*pads[0]), (STRINGS, &*pads[1])];
    Song::new(ROWS_A_SECOND, &parts.map(|(instrument, notes)| Track { instrument, notes }))
        .expect("the notes are well spelt")
}
