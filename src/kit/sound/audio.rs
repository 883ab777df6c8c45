//! Keeping the card fed from the mixer, by either of the period's two methods.

use std::collections::VecDeque;

use super::blaster::playable;
use super::{Blaster, Format, Mixer};
use crate::guest::{FarPointer, Pc, Shared, port, vector};
use crate::kit::timer::{Routine, Timer};

const IRQ_7: u8 = 0x80;
const VOICES: usize = 8;
const RECENT_FRAMES: usize = 1024;

// The clocks that the mixing is declared to take. `tests/dos/earned.rs` times those for a frame.
/// Saving registers and finding the buffer.
const HANDLER_CLOCKS: u64 = 60;
/// Loading a voice's pointers and volumes, and storing them again.
const VOICE_CLOCKS: u64 = 24;
/// One frame of one voice: fetch, interpolate, scale and add.
const VOICE_FRAME_CLOCKS: u64 = 22;
/// Clipping a frame and storing it.
const FRAME_CLOCKS: u64 = 12;

/// How samples get to the card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// DMA plays one block while its interrupt mixes the other.
    Block,
    /// The timer's interrupt mixes one 8-bit mono sample and writes it to the DAC.
    Timer,
}

/// What [`Audio`] is asked for. It comes as close as the card can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// How samples get to the card.
    pub method: Method,
    /// Frames a second, from 4,000 to 44,100.
    pub rate: u32,
    /// Frames in a block, from 8 to 4,096. A sound starts one to two blocks late.
    pub block: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { method: Method::Block, rate: 22_050, block: 256 }
    }
}

/// A [`Mixer`] that is being heard. Call [`Audio::stop`] before the program ends.
pub struct Audio {
    /// `pc[audio.mixer]` plays sounds, from the main line or from a handler.
    pub mixer: Shared<Mixer>,
    card: Blaster,
    timer: Timer,
    state: Shared<State>,
    routine: Option<Routine>,
    previous: FarPointer,
}

struct State {
    mixer: Shared<Mixer>,
    format: Format,
    /// Frames mixed at a time.
    block: usize,
    busy: bool,
    interrupts: u64,
    frames_mixed: usize,
    frames: Vec<[i16; 2]>,
    bytes: Vec<u8>,
    recent: VecDeque<[i16; 2]>,
}

/// Mixes a block into `bytes`, and lets the time pass that this takes.
fn mix(pc: &mut Pc, shared: Shared<State>) {
    let state = &mut pc[shared];
    let (mixer, rate, mut frames) = (state.mixer, state.format.rate, std::mem::take(&mut state.frames));
    frames.resize(state.block, [0; 2]);
    let (count, voices) = (frames.len() as u64, pc[mixer].mix(rate, &mut frames) as u64);

    let state = &mut pc[shared];
    state.format.encode(&frames, &mut state.bytes);
    state.recent.extend(&frames);
    state.recent.drain(..state.recent.len().saturating_sub(RECENT_FRAMES));
    state.frames_mixed += frames.len();
    state.frames = frames;
    pc.work(Audio::mixing_clocks(voices, count));
}

impl Audio {
    /// The 32K of memory from here on holds the blocks.
    pub const BUFFER: u32 = 0x9_0000;

    /// The clocks that mixing this many frames of this many voices is declared to take.
    pub fn mixing_clocks(voices: u64, frames: u64) -> u64 {
        voices * VOICE_CLOCKS + frames * (FRAME_CLOCKS + voices * VOICE_FRAME_CLOCKS)
    }

    /// Starts playing silence, with a mixer of eight voices.
    pub fn start(pc: &mut Pc, card: Blaster, timer: Timer, settings: Settings) -> Audio {
        let mixer = pc.share(Mixer::new(VOICES));
        let state = pc.share(State {
            mixer,
            format: card.format_near(settings.rate),
            block: 1,
            busy: false,
            interrupts: 0,
            frames_mixed: 0,
            frames: Vec::new(),
            bytes: Vec::new(),
            recent: vec![[0; 2]; RECENT_FRAMES].into(),
        });
        let previous = pc.hook(vector::SOUND, move |pc, _| on_block_end(pc, card, state));
        let mut audio = Audio { mixer, card, timer, state, routine: None, previous };
        audio.begin(pc, settings);
        audio
    }

    /// What the card is really playing.
    pub fn format(&self, pc: &Pc) -> Format {
        pc[self.state].format
    }

    /// How many interrupts have mixed something so far.
    pub fn interrupts(&self, pc: &Pc) -> u64 {
        pc[self.state].interrupts
    }

    /// The last 1,024 frames that were mixed, oldest first.
    pub fn recent<'pc>(&self, pc: &'pc Pc) -> &'pc VecDeque<[i16; 2]> {
        &pc[self.state].recent
    }

    /// Changes the method, rate or block size. The voices play on, after a dip of a few blocks.
    pub fn configure(&mut self, pc: &mut Pc, settings: Settings) {
        self.end(pc);
        self.begin(pc, settings);
    }

    /// Fades out, stops the card, masks its IRQ and gives its vector back. The mixer forgets its sounds.
    pub fn stop(mut self, pc: &mut Pc) {
        self.end(pc);
        pc.set_vector(vector::SOUND, self.previous);
        // Shared values last as long as the program, and these would keep their samples in memory.
        pc[self.mixer] = Mixer::new(VOICES);
        let state = &mut pc[self.state];
        (state.frames, state.bytes, state.recent) = Default::default();
    }

    fn begin(&mut self, pc: &mut Pc, settings: Settings) {
        let (card, state) = (self.card, self.state);
        card.stop(pc);
        pc[self.mixer].muted = false;
        if settings.method == Method::Timer {
            let rate = playable(settings.rate);
            (pc[state].format, pc[state].block) = (Format { rate, stereo: false, wide: false }, 1);
            pc[state].bytes = vec![0x80];
            self.routine = Some(self.timer.every(pc, rate, move |pc| on_tick(pc, card, state)));
        } else {
            let (format, block) = (card.format_near(settings.rate), settings.block.clamp(8, 4096));
            (pc[state].format, pc[state].block) = (format, block);
            (0..2).for_each(|half| fill(pc, state, half));
            set_masked(pc, false);
            card.start_blocks(pc, format, Audio::BUFFER, block);
        }
    }

    fn end(&mut self, pc: &mut Pc) {
        let state = self.state;
        // The fade has to be mixed, and it and all before it played out of both blocks.
        pc[self.mixer].muted = pc[self.mixer].fades;
        let silent = pc[state].frames_mixed + pc[state].format.rate as usize / 100 + 2 * pc[state].block;
        if self.routine.is_none_or(|routine| self.timer.is_calling(pc, routine)) {
            pc.wait_until(|pc| pc[state].frames_mixed >= silent);
        }
        if let Some(routine) = self.routine.take() {
            self.timer.cancel(pc, routine);
        }
        set_masked(pc, true);
        self.card.stop(pc);
    }
}

fn set_masked(pc: &mut Pc, masked: bool) {
    let others = pc.read_port(port::PIC1_DATA) & !IRQ_7;
    pc.write_port(port::PIC1_DATA, if masked { others | IRQ_7 } else { others });
}

/// The sample that was mixed last time goes out first, so that the mixing's time does not make it jitter.
fn on_tick(pc: &mut Pc, card: Blaster, state: Shared<State>) {
    let sample = pc[state].bytes[0];
    card.write_sample(pc, sample);
    pc[state].interrupts += 1;
    mix(pc, state);
}

/// A block takes so long to mix that the timer and the keyboard must be let in meanwhile.
fn on_block_end(pc: &mut Pc, card: Blaster, state: Shared<State>) {
    let format = pc[state].format;
    pc.work(HANDLER_CLOCKS);
    card.acknowledge(pc, format);
    pc.write_port(port::PIC1_COMMAND, port::END_OF_INTERRUPT);
    if std::mem::replace(&mut pc[state].busy, true) {
        return;
    }
    pc[state].interrupts += 1;
    // Asking the DMA controller, not counting interrupts, keeps the halves right after a missed one.
    let idle_half = usize::from(card.frames_left(pc, format) > pc[state].block);
    pc.with_interrupts(|pc| fill(pc, state, idle_half));
    pc[state].busy = false;
}

fn fill(pc: &mut Pc, state: Shared<State>, half: usize) {
    mix(pc, state);
    let bytes = std::mem::take(&mut pc[state].bytes);
    pc.write_bytes(Audio::BUFFER + (half * bytes.len()) as u32, &bytes);
    pc[state].bytes = bytes;
}
