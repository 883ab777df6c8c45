//! FM music, played in the background from the timer interrupt.

use super::fm::{self, Instrument};
use crate::guest::{Pc, Shared};
use crate::kit::timer::{Routine, Timer};

/// A note is let go one tick before the next, so that the next has an attack.
const TICKS_PER_ROW: u32 = 8;
const TICK_CLOCKS: u64 = 40;

/// One FM channel's part.
#[derive(Clone, Copy, Debug)]
pub struct Track<'a> {
    /// Its sound.
    pub instrument: Instrument,
    /// A word for each row: a note such as `C4`, `F#3` or `Bb2`, `.` to hold, or `-` to let go.
    /// Bar lines, `|`, are passed over. Each track repeats by itself.
    pub notes: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Row {
    Note(u8),
    Hold,
    Rest,
}

/// A tune that repeats.
#[derive(Clone, Debug)]
pub struct Song {
    rows_a_second: u32,
    tracks: Vec<(Instrument, Vec<Row>)>,
}

/// Why tracks are not a [`Song`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SongError {
    /// The chip has nine channels.
    #[error("a song has at most nine tracks")]
    TooManyTracks,
    /// This word is no note.
    #[error("{0:?} is not a note from C0 to B7, a dot or a dash")]
    Note(String),
}

impl Song {
    /// A song of up to nine tracks, at 1 to 100 rows a second.
    pub fn new(rows_a_second: u32, tracks: &[Track]) -> Result<Song, SongError> {
        if tracks.len() > fm::CHANNELS.into() {
            return Err(SongError::TooManyTracks);
        }
        let rows = |track: &Track| {
            let words = track.notes.split_whitespace().filter(|&word| word != "|");
            let rows = words.map(|word| row(word).ok_or_else(|| SongError::Note(word.into())));
            Ok((track.instrument, rows.collect::<Result<_, _>>()?))
        };
        Ok(Song {
            rows_a_second: rows_a_second.clamp(1, 100),
            tracks: tracks.iter().map(rows).collect::<Result<_, _>>()?,
        })
    }
}

fn row(word: &str) -> Option<Row> {
    let (letter, accidental, octave) = match *word.as_bytes() {
        [b'.'] => return Some(Row::Hold),
        [b'-'] => return Some(Row::Rest),
        [letter, octave] => (letter, 0, octave),
        [letter, b'#', octave] => (letter, 1, octave),
        [letter, b'b', octave] => (letter, -1, octave),
        _ => return None,
    };
    let semitone = b"C D EF G A B".iter().position(|&name| name == letter.to_ascii_uppercase())? as u8;
    let octave = char::from(octave).to_digit(8)? as u8;
    Some(Row::Note((12 * (octave + 1) + semitone).saturating_add_signed(accidental)))
}

/// A song that is playing.
#[derive(Clone, Copy)]
pub struct Music {
    timer: Timer,
    routine: Routine,
    state: Shared<State>,
}

struct State {
    song: Song,
    ticks: u32,
    muted: bool,
    /// The note that each channel is holding.
    held: [Option<u8>; fm::CHANNELS as usize],
}

impl Music {
    /// Starts a song on the first channels.
    pub fn start(pc: &mut Pc, timer: Timer, song: &Song) -> Music {
        for (channel, (instrument, _)) in (0..).zip(&song.tracks) {
            fm::set_instrument(pc, channel, instrument);
        }
        let state = pc.share(State { song: song.clone(), ticks: 0, muted: false, held: Default::default() });
        Music {
            timer,
            state,
            routine: timer.every(pc, song.rows_a_second * TICKS_PER_ROW, move |pc| tick(pc, state)),
        }
    }

    /// The row that is playing, counted from the start.
    pub fn row(&self, pc: &Pc) -> u32 {
        pc[self.state].ticks / TICKS_PER_ROW
    }

    /// A muted song goes on counting rows.
    pub fn set_muted(&self, pc: &mut Pc, muted: bool) {
        pc[self.state].muted = muted;
    }

    /// Lets go of every note.
    pub fn stop(self, pc: &mut Pc) {
        self.timer.cancel(pc, self.routine);
        (0..fm::CHANNELS).for_each(|channel| let_go(pc, self.state, channel));
        pc[self.state].song.tracks = Vec::new();
    }
}

fn let_go(pc: &mut Pc, state: Shared<State>, channel: u8) {
    if let Some(note) = pc[state].held[usize::from(channel)].take() {
        fm::set_note(pc, channel, note, false);
    }
}

fn tick(pc: &mut Pc, state: Shared<State>) {
    pc.work(TICK_CLOCKS);
    let ticks = pc[state].ticks;
    pc[state].ticks = ticks.wrapping_add(1);
    for channel in 0..pc[state].song.tracks.len() {
        let rows = &pc[state].song.tracks[channel].1;
        let coming = rows.get(ticks.div_ceil(TICKS_PER_ROW) as usize % rows.len().max(1)).copied();
        match (coming, ticks % TICKS_PER_ROW) {
            _ if pc[state].muted => let_go(pc, state, channel as u8),
            (Some(Row::Note(note)), 0) => {
                pc[state].held[channel] = Some(note);
                fm::set_note(pc, channel as u8, note, true);
            }
            (Some(Row::Note(_) | Row::Rest), tick) if tick == TICKS_PER_ROW - 1 => {
                let_go(pc, state, channel as u8)
            }
            _ => {}
        }
    }
}
