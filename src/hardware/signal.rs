//! What the sound hardware puts out, before any of it is turned into samples for the host.

use crate::time::Time;

/// A change on the way to the loudspeakers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    /// When it happened.
    pub time: Time,
    /// What changed.
    pub kind: SignalKind,
}

/// What a [`Signal`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignalKind {
    /// The Sound Blaster's DAC took a sample, and holds it until the next.
    Dac {
        /// Left and right.
        levels: [i16; 2],
        /// The samples a second that the DSP is set to, unless the CPU wrote this one itself.
        rate: Option<u32>,
    },
    /// The mixer chip changed its volumes. Each is decibels below full, left and right.
    Volume {
        /// For the DAC.
        dac: [u8; 2],
        /// For the FM chip.
        fm: [u8; 2],
    },
    /// A register of the FM chip was written.
    Fm {
        /// From 100h up in the OPL3's second bank.
        register: u16,
        /// The byte.
        value: u8,
    },
    /// The PC speaker's cone was pushed out or let go.
    Speaker(bool),
}

/// Where chips leave their signals. It keeps none unless somebody is listening.
#[derive(Clone, Debug, Default)]
pub(crate) struct Signals {
    pub listening: bool,
    pub gathered: Vec<Signal>,
}

impl Signals {
    #[inline]
    pub fn emit(&mut self, time: Time, kind: SignalKind) {
        if self.listening {
            self.gathered.push(Signal { time, kind });
        }
    }
}
