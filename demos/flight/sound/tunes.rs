//! The music, sixteen rows to the bar. Each track repeats by itself, so a drum needs only one bar.

use mode13::kit::sound::fm::Instrument;
use mode13::kit::sound::{Song, Track};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tune {
    Title,
    Pursuit,
    Crown,
    Homecoming,
    Lament,
}

const BRASS: Instrument = Instrument::sines([0x21, 22, 0x84, 0x17], [0x61, 4, 0x93, 0x18], 6);
const FLUTE: Instrument = Instrument::sines([0x62, 38, 0x73, 0x26], [0x61, 4, 0x72, 0x16], 3);
const BASS: Instrument = Instrument::sines([0x21, 13, 0xF7, 0x69], [0x21, 1, 0xF4, 0x2A], 5);
const PAD: Instrument = Instrument::sines([0x61, 27, 0x52, 0x13], [0x21, 17, 0x42, 0x15], 6);
const BELL: Instrument = Instrument::sines([0x04, 30, 0xF5, 0x85], [0x01, 14, 0xF4, 0xF5], 0);
const KICK: Instrument = Instrument::sines([0x00, 10, 0xFA, 0xFA], [0x00, 0, 0xF7, 0xF8], 3);
const SNARE: Instrument = Instrument::sines([0x2E, 0, 0xF0, 0x00], [0x00, 9, 0xF7, 0xF8], 7);
const HAT: Instrument = Instrument::sines([0x2F, 0, 0xF0, 0x00], [0x0E, 22, 0xFA, 0xFA], 7);

/// Each word for this many rows.
fn slowly(rows: usize, notes: &str) -> String {
    notes
        .split_whitespace()
        .filter(|&word| word != "|")
        .map(|note| format!("{note} {}", ". ".repeat(rows - 1)))
        .collect()
}

/// A bar for each root, in which `l` is that note in a low octave and `h` the one above.
fn riff(pattern: &str, roots: &str) -> String {
    let bar = |root: &str| pattern.replace('l', &format!("{root}2")).replace('h', &format!("{root}3")) + " ";
    roots.split_whitespace().map(bar).collect()
}

#[rustfmt::skip]
fn parts(tune: Tune) -> (u32, Vec<(Instrument, String)>) {
    let beat = |kick: &str| [(KICK, kick.into()), (SNARE, slowly(4, "- D4 - D4")), (HAT, "- . C6 . - . C6 C6".into())];
    let (rows_a_second, mut parts, drums) = match tune {
        Tune::Title => (7, vec![
            (BRASS, slowly(2, "D4 . . A4 . . G4 A4 | F4 . . . D4 . - . | F4 . . C5 . . Bb4 A4 | G4 . . . . . - . |
                               D4 . . A4 . . C5 D5 | F5 . . . D5 . Bb4 . | G4 . Bb4 . D5 . E5 . | C#5 . . . A4 . - .")),
            (BASS, riff("l . - l l . - l l . - l h . l .", "D Bb F C D Bb G A")),
            (PAD, slowly(16, "F3 F3 A3 G3 F3 F3 G3 E3")),
            (PAD, slowly(16, "A3 Bb3 C4 C4 A3 D4 Bb3 A3")),
        ], Some("D2 . . . - . . D2 D2 . . . - . . .")),
        Tune::Pursuit => (9, vec![
            (BRASS, slowly(2, "- . . . . . . . | - . . . . . . . | - . . . . . . . | - . . . . . B3 D4 |
                               E4 . . G4 . . B4 . | A4 . G4 . F#4 G4 E4 . | C5 . . B4 . . G4 . | A4 . . . . . - . |
                               E4 . . G4 . . B4 . | D5 . B4 . D5 E5 . . | G5 . . E5 . . C5 . | D5 . . . F#4 . A4 . |
                               C5 . . . E5 . C5 . | A4 . . . C5 . A4 . | B4 . . . F#4 . A4 . | B4 . . . . . - .")),
            (BASS, riff("l . l h l . l h l . l h l h l h", "E E C D E E C D E E C D A A B B")),
            (BELL, slowly(2, "E5 B4 G5 B4 E5 B4 F#5 B4 | E5 B4 G5 B4 E5 B4 A5 G5 | E5 C5 G5 C5 E5 C5 G5 E5 | F#5 A4 D5 A4 F#5 A4 D5 B4")),
            (PAD, slowly(16, "G3 G3 G3 F#3 G3 G3 G3 F#3 G3 G3 G3 F#3 E3 E3 F#3 D#3")),
        ], Some("E2 . . . - . E2 . E2 . . . - . . E2")),
        Tune::Crown => (10, vec![
            (BRASS, slowly(2, "C4 . . . Eb4 . . D4 | . . C4 . G4 . . . | Ab4 . . . F4 . . Eb4 | . . D4 . B3 . . . |
                               C5 . . . Eb5 . . D5 | . . C5 . G5 . . . | F5 . Eb5 . Db5 . Ab4 . | B4 . . . D5 . G4 .")),
            (BASS, riff("l l - l l - h l l l - l h - h l", "C C Ab G C C Db G")),
            (PAD, slowly(16, "G3 G3 Ab3 G3 G3 G3 Ab3 G3")),
            (PAD, slowly(16, "Eb4 Eb4 C4 D4 Eb4 Eb4 F4 D4")),
        ], Some("C2 . . C2 - . C2 . C2 . . C2 - . C2 .")),
        Tune::Homecoming => (7, vec![
            (BRASS, slowly(2, "D4 . . A4 . . G4 A4 | B4 . . . G4 . - . | F#4 . . D5 . . C#5 B4 | A4 . . . . . - . |
                               D4 . . A4 . . B4 D5 | G5 . . . F#5 . D5 . | E5 . . . A4 . C#5 . | D5 . . . . . - .")),
            (BASS, riff("l . . - h . - l l . . - h . l .", "D G B A D G A D")),
            (PAD, slowly(16, "F#3 G3 F#3 E3 F#3 G3 E3 F#3")),
            (PAD, slowly(16, "A3 B3 B3 C#4 A3 B3 C#4 A3")),
        ], Some("D2 . . . - . . . D2 . . D2 - . . .")),
        Tune::Lament => (5, vec![
            (FLUTE, slowly(2, "D5 . . A4 . . G4 A4 | F4 . . . D4 . - . | G4 . . Bb4 . . A4 G4 | E4 . . . . . - .")),
            (PAD, slowly(16, "D3 Bb2 G2 A2")),
            (PAD, slowly(16, "F3 F3 D3 C#3")),
            (BELL, slowly(8, "D4 - Bb3 - G3 - A3 -")),
        ], None),
    };
    parts.extend(drums.into_iter().flat_map(beat));
    (rows_a_second, parts)
}

/// `volume` is from 0 to 1.
pub fn song(tune: Tune, volume: f32) -> Song {
    // The chip turns an operator down in steps of 0.75 dB.
    let quieter = (-20.0 * libm::log10f(volume) / 0.75).min(63.0) as u8;
    let (rows_a_second, mut parts) = parts(tune);
    for (Instrument { carrier, .. }, _) in &mut parts {
        carrier.attenuation = (carrier.attenuation + quieter).min(63);
    }
    let tracks: Vec<Track> =
        parts.iter().map(|(instrument, notes)| Track { instrument: *instrument, notes }).collect();
    Song::new(rows_a_second, &tracks).expect("the notes are well spelt")
}
