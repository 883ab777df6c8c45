//! Creative's Sound Blaster: the DSP, its DAC and the mixer chip. The FM chip is in `opl`.
//!
//! Each sample is fetched when it is due, and the IRQ comes with the last of a block. The DAC holds its
//! level through a gap. Not modelled: the 16's FIFO, the time that the DSP takes over a command, MIDI,
//! and any input but silence.

mod commands;
mod mixer;
mod model;
mod transfer;

use std::collections::VecDeque;

use super::signal::{SignalKind, Signals};
use super::{bit, port};
use crate::adpcm::Decoder;
use crate::time::{Clock, Time};
use mixer::Mixer;
pub use model::{SoundCard, UnknownSoundCard};
pub use transfer::Width;
use transfer::{Format, Transfer};

const RESET_TIME: Time = Time::from_micros(20);
const READY: u8 = 0xAA;
/// Bit 7 of both status ports carries the news. The rest float high.
const FLAG_CLEAR: u8 = 0x7F;
const FLAG_SET: u8 = 0xFF;
/// The DSP's processor cannot go faster than 22,727 samples a second and still take commands.
const FASTEST_NORMAL: u8 = 212;
const FASTEST: u8 = 234;

#[derive(Clone, Copy, Debug)]
enum Rate {
    /// 256 less the microseconds between samples.
    TimeConstant(u8),
    Hertz(u16),
}

/// All that a reset puts back.
#[derive(Clone, Debug)]
struct Dsp {
    /// When it comes out of reset and says so.
    waking: Option<Time>,
    incoming: Vec<u8>,
    outgoing: VecDeque<u8>,
    last_read: u8,
    rate: Rate,
    block_size: u32,
    transfer: Option<Transfer>,
    /// The 16 has ended a block with the IRQ of the one before still not acknowledged.
    stalled: bool,
    adpcm: Decoder,
    dac: [i16; 2],
    speaker_on: bool,
    /// Bit 0 for 8-bit transfers and bit 1 for 16-bit ones.
    irqs: u8,
}

impl Dsp {
    fn new(waking: Option<Time>) -> Dsp {
        Dsp {
            waking,
            incoming: Vec::new(),
            outgoing: VecDeque::new(),
            last_read: READY,
            rate: Rate::TimeConstant(156),
            block_size: 0x800,
            transfer: None,
            stalled: false,
            adpcm: Decoder::new(0x80),
            dac: [0; 2],
            speaker_on: false,
            irqs: 0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct SoundBlaster {
    card: SoundCard,
    dsp: Dsp,
    mixer: Mixer,
    test_register: u8,
}

impl SoundBlaster {
    pub fn new(card: SoundCard) -> SoundBlaster {
        SoundBlaster { card, dsp: Dsp::new(None), mixer: Mixer::new(card), test_register: 0 }
    }

    pub fn model(&self) -> SoundCard {
        self.card
    }

    pub fn is_fitted(&self) -> bool {
        self.card != SoundCard::None
    }

    pub fn irq(&self) -> bool {
        self.dsp.irqs != 0
    }

    fn running(&self) -> Option<&Transfer> {
        self.dsp.transfer.as_ref().filter(|transfer| !transfer.paused && !self.dsp.stalled)
    }

    /// Which DMA channel it is pulling samples from.
    pub fn dma_in_use(&self) -> Option<Width> {
        self.running().map(|transfer| transfer.format.width)
    }

    /// How long the running transfer takes over this many bytes or words.
    pub fn time_for(&self, units: u32) -> Time {
        self.running().map_or(Time::ZERO, |transfer| transfer.time_for(units))
    }

    pub fn mixer_index(&self) -> u8 {
        self.mixer.index
    }

    pub fn next_event(&self) -> Time {
        self.running().map_or(Time::NEVER, Transfer::block_end)
    }

    /// Plays every sample that is due by `now`. `fetch` is the DMA request: it fails on a masked channel.
    pub fn catch_up(
        &mut self,
        now: Time,
        mut fetch: impl FnMut(Width) -> Option<u16>,
        signals: &mut Signals,
    ) {
        let Some(mut transfer) = self.dsp.transfer.take_if(|_| !self.dsp.stalled) else { return };
        let Format { width, stereo, auto_init, .. } = transfer.format;
        let rate = transfer.clock().count_at(Time::from_secs(1)) as u32 >> u8::from(stereo);
        while !self.dsp.stalled
            && let Some(time) = transfer.tick(now)
        {
            if let Some(levels) = transfer.play(&mut self.dsp.adpcm, &mut fetch) {
                self.set_dac(time, levels, Some(rate), signals);
            }
            if transfer.finish_block() {
                self.dsp.stalled =
                    auto_init && self.card == SoundCard::Sb16 && bit(self.dsp.irqs, width as u8);
                self.raise(width);
                if !auto_init {
                    return;
                }
            }
        }
        self.dsp.transfer = Some(transfer);
    }

    fn raise(&mut self, width: Width) {
        self.dsp.irqs |= 1 << width as u8;
    }

    fn acknowledge(&mut self, now: Time, width: Width) {
        self.dsp.irqs &= !(1 << width as u8);
        if let Some(transfer) =
            self.dsp.transfer.as_mut().filter(|transfer| self.dsp.stalled && transfer.format.width == width)
        {
            transfer.retime(now, transfer.clock());
            self.dsp.stalled = false;
        }
    }

    /// The 16's speaker switch is only a flag.
    #[inline]
    fn heard(&self) -> [i16; 2] {
        if self.dsp.speaker_on || self.card == SoundCard::Sb16 { self.dsp.dac } else { [0; 2] }
    }

    #[inline]
    fn set_dac(&mut self, time: Time, levels: [i16; 2], rate: Option<u32>, signals: &mut Signals) {
        self.dsp.dac = levels;
        signals.emit(time, SignalKind::Dac { levels: self.heard(), rate });
    }

    /// Tells a listener who has just come how things stand.
    pub fn describe(&self, now: Time, signals: &mut Signals) {
        signals.emit(now, self.mixer.volumes());
        if self.heard() != [0; 2] {
            signals.emit(now, SignalKind::Dac { levels: self.heard(), rate: None });
        }
    }

    /// The Pro's time constant is for a byte, so stereo halves its rate. The 16's rates are for a frame.
    fn tick_clock(&self, format: Format) -> Clock {
        let is_sb16 = self.card == SoundCard::Sb16;
        let ticks = if is_sb16 && format.stereo { 2 } else { 1 };
        match self.dsp.rate {
            Rate::Hertz(hertz) => Clock::from_hz(ticks * u64::from(hertz.clamp(4000, 45_454))),
            Rate::TimeConstant(constant) => {
                let fastest = if is_sb16 || format.high_speed { FASTEST } else { FASTEST_NORMAL };
                Clock::new(ticks, Time::from_micros(256 - u64::from(constant.min(fastest))))
            }
        }
    }

    /// In a high-speed transfer the older DSPs have no time to listen, and only a reset gets through.
    fn is_busy(&self) -> bool {
        let high_speed = self.dsp.transfer.as_ref().is_some_and(|transfer| transfer.format.high_speed);
        self.dsp.waking.is_some() || high_speed && self.card != SoundCard::Sb16
    }

    fn wake(&mut self, now: Time) {
        if self.dsp.waking.take_if(|waking| *waking <= now).is_some() {
            self.dsp.outgoing.push_back(READY);
        }
    }

    pub fn read_port(&mut self, now: Time, port: u16) -> u8 {
        self.wake(now);
        let flag = |set| if set { FLAG_SET } else { FLAG_CLEAR };
        match port {
            port::SB_MIXER_DATA => self.mixer.read(self.dsp.irqs),
            port::SB_READ => {
                self.dsp.last_read = self.dsp.outgoing.pop_front().unwrap_or(self.dsp.last_read);
                self.dsp.last_read
            }
            port::SB_WRITE => flag(self.is_busy()),
            port::SB_READ_STATUS => {
                self.acknowledge(now, Width::Byte);
                flag(!self.dsp.outgoing.is_empty())
            }
            port::SB_ACKNOWLEDGE_16 => {
                self.acknowledge(now, Width::Word);
                0xFF
            }
            _ => 0xFF,
        }
    }

    /// Returns the DSP command that the write completed, if it is one that is not modelled.
    pub fn write_port(&mut self, now: Time, port: u16, value: u8, signals: &mut Signals) -> Option<u8> {
        self.wake(now);
        match port {
            port::SB_MIXER_INDEX => self.mixer.index = value,
            port::SB_MIXER_DATA => {
                self.mixer.write(value);
                signals.emit(now, self.mixer.volumes());
            }
            port::SB_RESET if bit(value, 0) => {
                // A reset is the way out of high-speed mode, and then it keeps the settings.
                let (was_busy, old) =
                    (self.is_busy(), std::mem::replace(&mut self.dsp, Dsp::new(Some(Time::NEVER))));
                if was_busy {
                    (self.dsp.rate, self.dsp.block_size, self.dsp.speaker_on) =
                        (old.rate, old.block_size, old.speaker_on);
                }
                self.set_dac(now, [0; 2], None, signals);
            }
            port::SB_RESET => self.dsp.waking = self.dsp.waking.map(|waking| waking.min(now + RESET_TIME)),
            port::SB_WRITE if !self.is_busy() => return self.take_byte(now, value, signals),
            _ => {}
        }
        None
    }
}
