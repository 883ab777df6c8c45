//! What a write to a port really reaches, by the name that its data sheet gives it.

use std::fmt;

use super::port::*;

/// The register behind a port. Many ports lead to whichever register was last selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Target {
    /// One of the three levels of this entry of the DAC.
    Color(u8),
    /// This register of the CRT controller.
    Crtc(u8),
    /// This register of the sequencer.
    Sequencer(u8),
    /// This register of the graphics controller.
    Graphics(u8),
    /// This register of the attribute controller.
    Attribute(u8),
    /// This register of the FM chip.
    Fm(u16),
    /// This register of the Sound Blaster's mixer.
    Mixer(u8),
    /// A port that is its own register, or that selects one.
    Port(u16),
}

const CRTC: &str = "horizontal total,horizontal display end,horizontal blank start,horizontal blank end,\
    horizontal retrace start,horizontal retrace end,vertical total,overflow,preset row scan,maximum scan line,\
    cursor start,cursor end,start address high,start address low,cursor location high,cursor location low,\
    vertical retrace start,vertical retrace end,vertical display end,offset,underline location,\
    vertical blank start,vertical blank end,mode control,line compare";
const SEQUENCER: &str = "reset,clocking mode,map mask,character map select,memory mode";
const GRAPHICS: &str = "set/reset,enable set/reset,colour compare,data rotate,read map select,mode,miscellaneous,colour don't care,bit mask";
/// From 10h on. Those before are the palette.
const ATTRIBUTE: &str = "mode control,overscan colour,colour plane enable,pixel panning,colour select";

fn port_name(port: u16) -> Option<&'static str> {
    Some(match port {
        PIC1_COMMAND | PIC2_COMMAND => "8259 command",
        PIC1_DATA | PIC2_DATA => "8259 mask",
        PIT_COUNTER_0..=PIT_COUNTER_2 => "8254 count",
        PIT_CONTROL => "8254 control",
        KEYBOARD_DATA | KEYBOARD_STATUS => "keyboard",
        SYSTEM_CONTROL => "speaker gate",
        RTC_INDEX | RTC_DATA => "real-time clock",
        DMA1_FIRST..=DMA1_LAST | DMA2_FIRST..=DMA2_LAST => "8237",
        DMA_PAGES_FIRST..=DMA_PAGES_LAST => "DMA page",
        GAME_PORT => "game port",
        MPU_DATA | MPU_STATUS => "MPU-401",
        SB_MIXER_INDEX => "mixer index",
        SB_RESET => "DSP reset",
        SB_WRITE => "DSP",
        FM_INDEX | FM_INDEX_2 => "FM index",
        ATTRIBUTE_WRITE => "attribute index",
        MISC_WRITE => "VGA miscellaneous output",
        SEQUENCER_INDEX => "sequencer index",
        PEL_MASK => "DAC mask",
        DAC_READ_INDEX | DAC_WRITE_INDEX => "DAC index",
        GRAPHICS_INDEX => "graphics index",
        CRTC_INDEX => "CRTC index",
        _ => return None,
    })
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |names: &'static str, place: u8| names.split(',').nth(place.into());
        let (chip, number, name) = match *self {
            Target::Color(index) => return write!(f, "DAC colour {index}"),
            Target::Crtc(index) => ("CRTC", index.into(), name(CRTC, index)),
            Target::Sequencer(index) => ("sequencer", index.into(), name(SEQUENCER, index)),
            Target::Graphics(index) => ("graphics", index.into(), name(GRAPHICS, index)),
            Target::Attribute(index @ ..0x10) => ("attribute", index.into(), Some("palette")),
            Target::Attribute(index) => ("attribute", index.into(), name(ATTRIBUTE, index - 0x10)),
            Target::Fm(index) => ("FM register", index, None),
            Target::Mixer(index) => ("mixer register", index.into(), None),
            Target::Port(port) => ("port", port, port_name(port)),
        };
        write!(f, "{chip} {number:02X}h")?;
        name.map_or(Ok(()), |name| write!(f, " {name}"))
    }
}
