//! The sound hardware's wiring: the card to DMA and memory, and counter 2 to the speaker.

use super::Bus;
use crate::hardware::bit;
use crate::hardware::event::{EventKind, Unsupported};
use crate::hardware::port::*;
use crate::hardware::ram::Mark;
use crate::hardware::signal::{Signal, SignalKind};
use crate::hardware::sound_blaster::Width;
use crate::hardware::target::Target;

pub(super) const SPEAKER_COUNTER: usize = 2;
/// The card is on the second channel of each controller: DMA 1 and DMA 5.
const CHANNEL: usize = 1;

/// The DMA controller and the register of it that a port is.
fn dma_register(port: u16) -> (usize, u8) {
    if port < DMA2_FIRST { (0, port as u8) } else { (1, (port - DMA2_FIRST) as u8 / 2) }
}

/// The DMA controller and the channel of it whose page register a port is.
fn dma_page(port: u16) -> Option<(usize, usize)> {
    let channel = DMA_PAGES.iter().position(|&page| page == port)?;
    Some((channel / 4, channel % 4))
}

/// The FM chip answers at the AdLib's ports and twice among the card's own.
fn fm_offset(port: u16) -> Option<u16> {
    matches!(port, FM_INDEX..=FM_DATA_2 | SB_FIRST..=0x223 | 0x228 | 0x229).then_some(port % 4)
}

impl Bus {
    /// Whatever is about to change must not reach samples that were due before now.
    pub(super) fn catch_up_card(&mut self) {
        let (dma, ram, high) = (&mut self.dma, self.ram.bytes(), &self.high);
        let fetch = |width: Width| {
            let address = dma[width as usize].transfer(CHANNEL)?;
            let byte =
                |address| u16::from(ram.get(address as usize).copied().unwrap_or_else(|| high.read(address)));
            Some(byte(address) | if width == Width::Word { byte(address + 1) << 8 } else { 0 })
        };
        self.blaster.catch_up(self.now, fetch, &mut self.signals);
    }

    /// A buffer stays marked when its transfer ends, because the next is likely to use it again.
    pub(super) fn watch_played_memory(&mut self) {
        let Some(width) = self.blaster.dma_in_use() else { return };
        let buffer = self.dma[width as usize].buffer_of(CHANNEL);
        if buffer != self.played {
            self.ram.mark(std::mem::replace(&mut self.played, buffer.clone()), Mark::Played, false);
            self.ram.mark(buffer, Mark::Played, true);
        }
    }

    pub(super) fn note_queued_sound(&mut self, address: u32) {
        if self.is_timed()
            && let Some(width) = self.blaster.dma_in_use()
            && let Some(units) = self.dma[width as usize].transfers_before(CHANNEL, address)
        {
            self.note(EventKind::SoundQueued(self.blaster.time_for(units + 1)));
        }
    }

    pub(super) fn sound_target(&self, port: u16) -> Target {
        match fm_offset(port) {
            Some(1 | 3) => Target::Fm(self.opl.index),
            _ if port == SB_MIXER_DATA => Target::Mixer(self.blaster.mixer_index()),
            _ => Target::Port(port),
        }
    }

    pub(super) fn read_dma(&mut self, port: u16) -> u8 {
        self.catch_up_card();
        match (port, dma_page(port), dma_register(port)) {
            (_, Some((chip, channel)), _) => *self.dma[chip].page(channel),
            (DMA_PAGES_FIRST..=DMA_PAGES_LAST, ..) => 0xFF,
            (_, _, (chip, register)) => self.dma[chip].read(register),
        }
    }

    pub(super) fn write_dma(&mut self, port: u16, value: u8) {
        self.catch_up_card();
        match (port, dma_page(port), dma_register(port)) {
            (_, Some((chip, channel)), _) => *self.dma[chip].page(channel) = value,
            (DMA_PAGES_FIRST..=DMA_PAGES_LAST, ..) => {}
            (_, _, (chip, register)) => self.dma[chip].write(register, value),
        }
        self.rewire_card();
    }

    pub(super) fn read_card(&mut self, port: u16) -> u8 {
        match fm_offset(port) {
            _ if !self.blaster.is_fitted() => 0xFF,
            Some(offset) => self.opl.read(self.now, offset),
            None => {
                self.catch_up_card();
                let value = self.blaster.read_port(self.now, port);
                self.rewire_card();
                value
            }
        }
    }

    pub(super) fn write_card(&mut self, port: u16, value: u8) {
        if !self.blaster.is_fitted() {
            return;
        }
        self.catch_up_card();
        match fm_offset(port) {
            Some(offset) => self.opl.write(self.now, offset, value, &mut self.signals),
            None => {
                if let Some(command) = self.blaster.write_port(self.now, port, value, &mut self.signals) {
                    self.report(Unsupported::DspCommand(command));
                }
                self.rewire_card();
            }
        }
    }

    /// Does something that moves counter 2 on or changes it, without the speaker missing an edge.
    pub(super) fn with_speaker<T>(&mut self, access: impl FnOnce(&mut Bus) -> T) -> T {
        if !self.signals.listening {
            return access(self);
        }
        if bit(self.system_control, 1) {
            self.pit.edges(self.now, SPEAKER_COUNTER, |time, out| {
                self.signals.emit(time, SignalKind::Speaker(out))
            });
        }
        let before = self.speaker();
        let result = access(self);
        if self.speaker() != before {
            self.signals.emit(self.now, SignalKind::Speaker(!before));
        }
        result
    }

    /// The speaker gets counter 2's output ANDed with bit 1 of port 61h.
    fn speaker(&mut self) -> bool {
        self.pit.out(self.now, SPEAKER_COUNTER) && bit(self.system_control, 1)
    }

    pub fn set_listening(&mut self, listening: bool, from_scratch: bool) {
        if listening == self.signals.listening && !from_scratch {
            return;
        }
        self.catch_up_card();
        self.signals.gathered.retain(|_| listening);
        self.signals.listening = listening;
        self.blaster.describe(self.now, &mut self.signals);
        self.opl.describe(self.now, &mut self.signals);
        let speaker = self.speaker();
        self.signals.emit(self.now, SignalKind::Speaker(speaker));
    }

    /// Replaces the contents of `signals` with all that there are up to now, in order of time.
    pub fn take_signals(&mut self, signals: &mut Vec<Signal>) {
        self.catch_up_card();
        self.with_speaker(|_| {});
        signals.clear();
        std::mem::swap(signals, &mut self.signals.gathered);
        // The card and the speaker each catch up in their own time.
        signals.sort_by_key(|signal| signal.time);
    }
}
