//! The registers through which services are called, and the pointers that vectors hold.

use std::fmt;

use crate::hardware::bus::linear;

/// The CPU registers and flags that an interrupt handler takes and gives back.
///
/// ```
/// use mode13::guest::Regs;
/// let draw_pixel = Regs { ax: 0x0C0F, cx: 160, dx: 100, ..Regs::default() };
/// assert_eq!((draw_pixel.ah(), draw_pixel.al()), (0x0C, 15));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Regs {
    /// AX. AH names the function.
    pub ax: u16,
    /// BX.
    pub bx: u16,
    /// CX.
    pub cx: u16,
    /// DX.
    pub dx: u16,
    /// SI.
    pub si: u16,
    /// DI.
    pub di: u16,
    /// BP.
    pub bp: u16,
    /// DS.
    pub ds: u16,
    /// ES.
    pub es: u16,
    /// The carry flag, which services set on failure.
    pub carry: bool,
    /// The zero flag.
    pub zero: bool,
}

macro_rules! halves {
    ($($word:ident: $low:ident $set_low:ident $high:ident $set_high:ident;)*) => {$(
        #[doc = concat!("The low byte of `", stringify!($word), "`.")]
        pub const fn $low(&self) -> u8 {
            self.$word as u8
        }

        #[doc = concat!("The high byte of `", stringify!($word), "`.")]
        pub const fn $high(&self) -> u8 {
            (self.$word >> 8) as u8
        }

        #[doc = concat!("Sets the low byte of `", stringify!($word), "`.")]
        pub const fn $set_low(&mut self, value: u8) {
            self.$word = word(self.$high(), value);
        }

        #[doc = concat!("Sets the high byte of `", stringify!($word), "`.")]
        pub const fn $set_high(&mut self, value: u8) {
            self.$word = word(value, self.$low());
        }
    )*};
}

impl Regs {
    /// AH and AL as given, and everything else zero.
    pub fn function(ah: u8, al: u8) -> Regs {
        Regs { ax: word(ah, al), ..Regs::default() }
    }

    halves! {
        ax: al set_al ah set_ah;
        bx: bl set_bl bh set_bh;
        cx: cl set_cl ch set_ch;
        dx: dl set_dl dh set_dh;
    }
}

/// Two bytes as one register, such as DH and DL as DX.
pub const fn word(high: u8, low: u8) -> u16 {
    u16::from_be_bytes([high, low])
}

/// A real-mode address, as an interrupt vector holds it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FarPointer {
    /// The segment.
    pub segment: u16,
    /// The offset in it.
    pub offset: u16,
}

impl FarPointer {
    /// The linear address.
    pub const fn linear(self) -> u32 {
        linear(self.segment, self.offset)
    }

    /// So many bytes on, wrapping round the segment.
    pub const fn plus(self, bytes: u16) -> FarPointer {
        FarPointer { offset: self.offset.wrapping_add(bytes), ..self }
    }
}

/// From the doubleword that memory holds.
impl From<u32> for FarPointer {
    fn from(stored: u32) -> FarPointer {
        FarPointer { segment: (stored >> 16) as u16, offset: stored as u16 }
    }
}

impl From<FarPointer> for u32 {
    fn from(pointer: FarPointer) -> u32 {
        u32::from(pointer.segment) << 16 | u32::from(pointer.offset)
    }
}

impl fmt::Display for FarPointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04X}:{:04X}", self.segment, self.offset)
    }
}

impl fmt::Debug for FarPointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
