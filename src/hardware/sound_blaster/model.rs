//! The three generations of the card.

use std::fmt;
use std::str::FromStr;

/// Which sound card is fitted. Each is at port 220h with IRQ 7 and DMA 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SoundCard {
    /// `none`: only the PC speaker.
    None,
    /// `sb2`: a Sound Blaster 2.0, with 8-bit mono and an OPL2.
    Sb2,
    /// `sbpro`: a Sound Blaster Pro 2, with 8-bit stereo, a mixer chip and an OPL3.
    SbPro,
    /// `sb16`: a Sound Blaster 16, which adds 16-bit samples on DMA 5. The default.
    #[default]
    Sb16,
}

impl SoundCard {
    /// Every choice, oldest first.
    pub const ALL: [SoundCard; 4] = [SoundCard::None, SoundCard::Sb2, SoundCard::SbPro, SoundCard::Sb16];

    /// The name that `--sound` takes.
    pub fn name(self) -> &'static str {
        ["none", "sb2", "sbpro", "sb16"][self as usize]
    }

    pub(super) fn dsp_version(self) -> [u8; 2] {
        [[0, 0], [2, 1], [3, 2], [4, 5]][self as usize]
    }
}

/// No sound card has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown sound card {0:?}; the choices are sb2, sbpro, sb16 and none")]
pub struct UnknownSoundCard(String);

impl FromStr for SoundCard {
    type Err = UnknownSoundCard;

    fn from_str(name: &str) -> Result<SoundCard, UnknownSoundCard> {
        let known = SoundCard::ALL.into_iter().find(|card| card.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| UnknownSoundCard(name.into()))
    }
}

impl fmt::Display for SoundCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
