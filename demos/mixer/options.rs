//! What the arguments and the keys can set.

use std::ops::RangeInclusive;

use mode13::guest::Pc;
use mode13::kit::sound::{Blaster, Method, Mixer, Settings, Sound};

use crate::demos::arguments::{Argument, SOUND_CHECK, Syntax, is_on};

const USAGE: &str = "mixer [FILE] [--method block|timer] [--rate 4000..44100] [--block 8..4096] \
                     [--voices 1..32] [--fades on|off] [--tune on|off] [--loop on|off]";
pub const SYNTAX: Syntax = Syntax { file: Some(SOUND_CHECK), ..Syntax::new(USAGE) };

const RATES: [usize; 6] = [8000, 11_025, 16_000, 22_050, 32_000, 44_100];
const BLOCKS: [usize; 7] = [16, 50, 100, 256, 512, 1024, 4096];
const VOICES: [usize; 6] = [1, 2, 4, 8, 16, 32];

pub struct Options {
    pub file: Option<String>,
    pub method: Method,
    /// `None` is the file's own rate, or else 22 kHz.
    rate: Option<usize>,
    pub block: usize,
    pub voices: usize,
    pub fades: bool,
    pub tune: bool,
    pub looping: bool,
}

impl Options {
    pub fn read(pc: &mut Pc) -> Options {
        let Settings { method, block, .. } = Settings::default();
        let tune = SYNTAX.files(pc.args()).is_empty();
        let mut options =
            Options { file: None, method, rate: None, block, voices: 8, fades: true, tune, looping: false };
        SYNTAX.read(pc, |_, argument| match argument {
            Argument::File(name) if options.file.is_none() => {
                options.file = Some(name.into());
                Some(())
            }
            Argument::Setting(name, value) => options.set(name, &value.to_ascii_lowercase()),
            _ => None,
        });
        options
    }

    fn set(&mut self, name: &str, value: &str) -> Option<()> {
        let number =
            |range: RangeInclusive<usize>| value.parse().ok().filter(|number| range.contains(number));
        match (name, value) {
            ("--method", "block") => self.method = Method::Block,
            ("--method", "timer") => self.method = Method::Timer,
            ("--rate", _) => self.rate = Some(number(4000..=44_100)?),
            ("--block", _) => self.block = number(8..=4096)?,
            ("--voices", _) => self.voices = number(1..=Mixer::MAX_VOICES)?,
            ("--fades", _) => self.fades = is_on(value)?,
            ("--tune", _) => self.tune = is_on(value)?,
            ("--loop", _) => self.looping = is_on(value)?,
            _ => return None,
        }
        Some(())
    }

    /// Unless a rate was asked for, plays a file as near to its own as the card can, and cleanly.
    pub fn suit(&mut self, file: Sound, card: Blaster) -> Sound {
        if self.rate.is_some() {
            return file;
        }
        let rate = card.format_near(file.rate()).rate;
        self.rate = Some(file.rate() as usize);
        file.resampled(rate)
    }

    pub fn settings(&self) -> Settings {
        let rate = self.rate.map_or(Settings::default().rate, |rate| rate as u32);
        Settings { method: self.method, rate, block: self.block }
    }

    pub fn frames_an_interrupt(&self) -> usize {
        if self.method == Method::Block { self.block } else { 1 }
    }

    /// A letter steps its setting up, and with Shift down.
    pub fn take_key(&mut self, key: char) {
        let step = |choices: &[usize], now: usize| match key.is_ascii_uppercase() {
            false => choices.iter().copied().find(|&choice| choice > now).unwrap_or(choices[0]),
            true => {
                choices.iter().copied().rfind(|&choice| choice < now).unwrap_or(choices[choices.len() - 1])
            }
        };
        match key.to_ascii_lowercase() {
            'm' => self.method = if self.method == Method::Block { Method::Timer } else { Method::Block },
            'r' => self.rate = Some(step(&RATES, self.settings().rate as usize)),
            'b' => self.block = step(&BLOCKS, self.block),
            'v' => self.voices = step(&VOICES, self.voices),
            'f' => self.fades = !self.fades,
            't' => self.tune = !self.tune,
            _ => {}
        }
    }
}
