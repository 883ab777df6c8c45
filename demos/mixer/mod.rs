//! MIXER: what each way of mixing sounds like, and what it costs.
//!
//! It plays an FM tune from the timer interrupt and a band of sampled voices over it, or else a file.

mod band;
mod load;
mod options;
mod screen;
mod tune;

use band::Band;
use load::Meter;
use mode13::guest::Pc;
use mode13::kit::sound::{Audio, Blaster, Music, Play, Sound, fm};
use mode13::kit::timer::Timer;
use mode13::kit::{keys, video};
use options::Options;
pub(super) use options::SYNTAX;

use super::arguments::{self, fail};
use super::quits;

/// Plays until Q or Esc is pressed, or to the end of the file that it was given.
pub fn main(pc: &mut Pc) {
    let mut options = Options::read(pc);
    let file = options
        .file
        .clone()
        .map(|name| arguments::load(pc, "play", &name, |_, file| Ok(Sound::decode(file)?)));
    let Some(card) = Blaster::detect(pc).filter(|_| fm::detect(pc)) else {
        fail(pc, 1, "There is no Sound Blaster at port 220h")
    };
    let file = file.map(|file| options.suit(file, card));

    video::set_mode(pc, video::MODE_13H);
    screen::draw_backdrop(pc, card);
    let timer = Timer::install(pc);
    let mut meter = Meter::calibrate(pc, timer);
    let mut audio = Audio::start(pc, card, timer, options.settings());
    let music = Music::start(pc, timer, &tune::song());
    apply(pc, &options, &audio, music);
    let voice =
        file.map(|file| pc[audio.mixer].play(&file, Play { looping: options.looping, ..Play::default() }));
    if voice.is_none() {
        Band::start(pc, timer, music, audio.mixer);
    }

    while voice.is_none_or(|voice| pc[audio.mixer].progress(voice).is_some()) {
        video::wait_for_retrace(pc);
        // The band leaves room for the FM tune, so it is shown larger.
        screen::draw_scope(pc, &audio, if voice.is_some() { 1 } else { 2 });
        let interrupts = audio.interrupts(pc);
        if let Some(reading) = meter.measure(pc, interrupts) {
            let rate = f64::from(audio.format(pc).rate);
            screen::draw_reading(pc, reading, rate / options.frames_an_interrupt() as f64);
        }
        let Some(key) = keys::poll(pc) else { continue };
        if quits(key) {
            break;
        }
        let before = options.settings();
        options.take_key(key.character());
        if options.settings() != before {
            audio.configure(pc, options.settings());
        }
        apply(pc, &options, &audio, music);
        meter.restart();
    }

    music.stop(pc);
    audio.stop(pc);
    timer.remove(pc);
    video::set_mode(pc, video::TEXT);
}

fn apply(pc: &mut Pc, options: &Options, audio: &Audio, music: Music) {
    pc[audio.mixer].set_voices(options.voices);
    pc[audio.mixer].fades = options.fades;
    music.set_muted(pc, !options.tune);
    let format = audio.format(pc);
    screen::draw_options(pc, options, format);
}
