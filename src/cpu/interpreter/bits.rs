//! The interpreter's integers.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr, Sub};

use crate::cpu::instruction::Size;
use crate::cpu::meaning::{Int, Operators};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits(pub u64);

impl From<u64> for Bits {
    #[inline(always)]
    fn from(bits: u64) -> Bits {
        Bits(bits)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $function:expr;)*) => {$(
        impl<T: Into<Bits>> $trait<T> for Bits {
            type Output = Bits;

            #[inline(always)]
            fn $method(self, other: T) -> Bits {
                Bits($function(self.0, other.into().0))
            }
        }
    )*};
}

operators! {
    Add add u64::wrapping_add;
    Sub sub u64::wrapping_sub;
    Mul mul u64::wrapping_mul;
    BitAnd bitand u64::bitand;
    BitOr bitor u64::bitor;
    BitXor bitxor u64::bitxor;
    Shl shl |bits: u64, count| bits.wrapping_shl(count as u32);
    Shr shr |bits: u64, count| bits.wrapping_shr(count as u32);
}

impl<T: Into<Bits>> Operators<T> for Bits {}

impl Not for Bits {
    type Output = Bits;

    #[inline(always)]
    fn not(self) -> Bits {
        Bits(!self.0)
    }
}

impl Int for Bits {
    #[inline(always)]
    fn signed(self, size: Size) -> Bits {
        let unused = 64 - size.bits();
        (self << unused).shift_right_signed(unused.into())
    }

    #[inline(always)]
    fn shift_right_signed(self, count: Bits) -> Bits {
        Bits((self.0 as i64).wrapping_shr(count.0 as u32) as u64)
    }

    #[inline(always)]
    fn ones(self) -> Bits {
        Bits(self.0.count_ones().into())
    }

    #[inline(always)]
    fn equals(self, other: impl Into<Bits>) -> Bits {
        Bits((self == other.into()).into())
    }

    #[inline(always)]
    fn is_below(self, other: impl Into<Bits>) -> Bits {
        Bits((self.0 < other.into().0).into())
    }

    #[inline(always)]
    fn choose(self, if_true: Bits, if_false: Bits) -> Bits {
        if self.0 != 0 { if_true } else { if_false }
    }

    #[inline(always)]
    fn divide(self, divisor: Bits) -> (Bits, Bits) {
        (Bits(self.0 / divisor.0), Bits(self.0 % divisor.0))
    }

    #[inline(always)]
    fn divide_signed(self, divisor: Bits) -> (Bits, Bits) {
        let (dividend, divisor) = (self.0 as i64, divisor.0 as i64);
        (Bits(dividend.wrapping_div(divisor) as u64), Bits(dividend.wrapping_rem(divisor) as u64))
    }
}
