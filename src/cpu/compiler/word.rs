//! The compiler's integers. Computing with them writes the code that will do it.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr, Sub};

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{InstBuilder, InstructionData, Opcode, Type, Value, types};
use cranelift_frontend::FunctionBuilder;

use crate::cpu::instruction::Size;
use crate::cpu::interpreter::Bits;
use crate::cpu::meaning::{Int, Operators};

/// The function that is being written.
pub type Pen<'a, 'f> = &'a RefCell<FunctionBuilder<'f>>;

#[derive(Clone, Copy)]
pub enum Word<'a, 'f> {
    Known(u64),
    /// A result, and the bits of it that can be set. Most of a meaning's masks turn out to clear none of those.
    Named {
        pen: Pen<'a, 'f>,
        value: Value,
        possible: u64,
    },
}

use Word::{Known, Named};

pub fn type_of(size: Size) -> Type {
    [types::I8, types::I16, types::I32, types::I64][size as usize]
}

/// All the bits that a number up to this can have.
fn up_to(most: Option<u64>) -> u64 {
    most.map_or(u64::MAX, |most| u64::MAX.checked_shr(most.leading_zeros()).unwrap_or(0))
}

impl From<u64> for Word<'_, '_> {
    fn from(bits: u64) -> Self {
        Known(bits)
    }
}

impl<'a, 'f> Word<'a, 'f> {
    /// From a value of any width, which is zero-extended.
    pub fn of(pen: Pen<'a, 'f>, value: Value) -> Self {
        let builder = &mut pen.borrow_mut();
        let bits = builder.func.dfg.value_type(value).bits();
        let value = if bits < 64 { builder.ins().uextend(types::I64, value) } else { value };
        Named { pen, value, possible: u64::MAX >> (64 - bits) }
    }

    /// From a comparison.
    pub fn truth(pen: Pen<'a, 'f>, value: Value) -> Self {
        Word::of(pen, value).within(1)
    }

    pub fn possible(self) -> u64 {
        match self {
            Known(possible) | Named { possible, .. } => possible,
        }
    }

    fn possible_in_either(self, other: Self) -> u64 {
        self.possible() | other.possible()
    }

    /// Notes that no other bits can be set.
    pub fn within(self, bits: u64) -> Self {
        match self {
            _ if self.possible() & bits == 0 => Known(0),
            Named { pen, value, possible } => Named { pen, value, possible: possible & bits },
            known => known,
        }
    }

    pub fn value(self, pen: Pen) -> Value {
        match self {
            Known(bits) => pen.borrow_mut().ins().iconst(types::I64, bits as i64),
            Named { value, .. } => value,
        }
    }

    /// The low `size` of it, as a value of that width.
    pub fn narrowed(self, pen: Pen, size: Size) -> Value {
        let value = self.value(pen);
        if size == Size::Qword { value } else { pen.borrow_mut().ins().ireduce(type_of(size), value) }
    }

    /// Works the result out now, as the interpreter would, if both are known.
    fn combine(
        self,
        other: Self,
        now: impl FnOnce(Bits, Bits) -> Bits,
        later: impl FnOnce(&mut FunctionBuilder, Value, Value) -> Value,
    ) -> Self {
        match (self, other) {
            (Known(left), Known(right)) => Known(now(Bits(left), Bits(right)).0),
            (Named { pen, .. }, _) | (_, Named { pen, .. }) => {
                let (left, right) = (self.value(pen), other.value(pen));
                let result = later(&mut pen.borrow_mut(), left, right);
                Word::of(pen, result)
            }
        }
    }

    fn compare(self, condition: IntCC, other: Self, now: impl FnOnce(Bits, Bits) -> Bits) -> Self {
        self.combine(other, now, |code, left, right| code.ins().icmp(condition, left, right)).within(1)
    }

    /// The opposite of a comparison, as another comparison. The host can branch on that at once.
    fn opposite(self) -> Option<Self> {
        let Named { pen, value, possible: 1 } = self else { return None };
        let maker = |value| {
            let code = pen.borrow();
            code.func.dfg.value_def(value).inst().map(|instruction| code.func.dfg.insts[instruction])
        };
        let InstructionData::Unary { opcode: Opcode::Uextend, arg } = maker(value)? else { return None };
        let InstructionData::IntCompare { cond, args: [left, right], .. } = maker(arg)? else { return None };
        let truth = pen.borrow_mut().ins().icmp(cond.complement(), left, right);
        Some(Word::truth(pen, truth))
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Known(_), Named { .. }) => other.and(self),
            (_, Known(mask)) if self.possible() & !mask == 0 => self,
            _ if self.possible() & other.possible() == 0 => Known(0),
            // The host has one instruction for each of these, which leaves its operand as it is.
            (Named { pen, .. }, Known(mask @ (0xFF | 0xFFFF | 0xFFFF_FFFF))) => {
                let size = [Size::Byte, Size::Word, Size::Dword].into_iter().find(|size| size.mask() == mask);
                Word::of(pen, self.narrowed(pen, size.unwrap_or(Size::Qword)))
            }
            _ => self.combine(other, Bits::bitand, |code, left, right| code.ins().band(left, right)),
        }
        .within(self.possible() & other.possible())
    }
}

/// Each row has an operator, its instruction, the right operand that changes nothing, and the bits that its result can have.
macro_rules! operators {
    ($($trait:ident $method:ident $instruction:ident $neutral:literal $possible:expr;)*) => {$(
        impl<'a, 'f, T: Into<Word<'a, 'f>>> $trait<T> for Word<'a, 'f> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                let (other, possible): (Self, fn(u64, Self) -> u64) = (other.into(), $possible);
                if let Known($neutral) = other {
                    return self;
                }
                let result = self.combine(other, Bits::$method, |code, left, right| code.ins().$instruction(left, right));
                result.within(possible(self.possible(), other))
            }
        }
    )*};
}

operators! {
    Add add iadd 0 |left, right| up_to(left.checked_add(right.possible()));
    Sub sub isub 0 |_, _| u64::MAX;
    Mul mul imul 1 |left, right| up_to(left.checked_mul(right.possible()));
    BitOr bitor bor 0 |left, right| left | right.possible();
    Shl shl ishl 0 |left, count| if let Known(count) = count { left.wrapping_shl(count as u32) } else { u64::MAX };
    Shr shr ushr 0 |left, count| if let Known(count) = count { left.wrapping_shr(count as u32) } else { up_to(Some(left)) };
}

impl<'a, 'f, T: Into<Word<'a, 'f>>> BitXor<T> for Word<'a, 'f> {
    type Output = Self;

    fn bitxor(self, other: T) -> Self {
        match other.into() {
            Known(0) => self,
            Known(1) if let Some(opposite) = self.opposite() => opposite,
            other => self
                .combine(other, Bits::bitxor, |code, left, right| code.ins().bxor(left, right))
                .within(self.possible_in_either(other)),
        }
    }
}

impl<'a, 'f, T: Into<Word<'a, 'f>>> BitAnd<T> for Word<'a, 'f> {
    type Output = Self;

    fn bitand(self, other: T) -> Self {
        self.and(other.into())
    }
}

impl<'a, 'f, T: Into<Word<'a, 'f>>> Operators<T> for Word<'a, 'f> {}

impl Not for Word<'_, '_> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ u64::MAX
    }
}

impl Int for Word<'_, '_> {
    fn signed(self, size: Size) -> Self {
        match self {
            Known(bits) => Known(Bits(bits).signed(size).0),
            _ if size == Size::Qword => self,
            Named { pen, .. } => {
                let narrow = self.narrowed(pen, size);
                let value = pen.borrow_mut().ins().sextend(types::I64, narrow);
                Word::of(pen, value)
            }
        }
    }

    fn shift_right_signed(self, count: Self) -> Self {
        self.combine(count, Bits::shift_right_signed, |code, value, count| code.ins().sshr(value, count))
    }

    fn ones(self) -> Self {
        self.combine(self, |bits, _| bits.ones(), |code, value, _| code.ins().popcnt(value)).within(0x7F)
    }

    fn equals(self, other: impl Into<Self>) -> Self {
        self.compare(IntCC::Equal, other.into(), Bits::equals)
    }

    fn differs(self, other: impl Into<Self>) -> Self {
        self.compare(IntCC::NotEqual, other.into(), Bits::differs)
    }

    fn is_below(self, other: impl Into<Self>) -> Self {
        match (self, other.into()) {
            (_, Known(limit)) if self.possible() < limit => Known(1),
            (Known(limit), other) if other.possible() <= limit => Known(0),
            (_, other) => self.compare(IntCC::UnsignedLessThan, other, Bits::is_below),
        }
    }

    fn choose(self, if_true: Self, if_false: Self) -> Self {
        match self {
            Known(0) => if_false,
            Known(_) => if_true,
            Named { pen, value, .. } => {
                let (first, second) = (if_true.value(pen), if_false.value(pen));
                let chosen = pen.borrow_mut().ins().select(value, first, second);
                Word::of(pen, chosen).within(if_true.possible_in_either(if_false))
            }
        }
    }

    /// The host would trap on a divisor of zero, so even one that cannot come is kept from it.
    fn divide(self, divisor: Self) -> (Self, Self) {
        let divisor = divisor | divisor.equals(0);
        let quotient = self.combine(divisor, |a, b| a.divide(b).0, |code, a, b| code.ins().udiv(a, b));
        (quotient.within(up_to(Some(self.possible()))), self - quotient * divisor)
    }

    /// It would also trap on the lowest number over -1.
    fn divide_signed(self, divisor: Self) -> (Self, Self) {
        let is_awkward = (divisor + 1).is_below(2);
        let safe = is_awkward.choose(Known(1), divisor);
        let quotient = self.combine(safe, |a, b| a.divide_signed(b).0, |code, a, b| code.ins().sdiv(a, b));
        let quotient = is_awkward.choose(Known(0) - self, quotient);
        (quotient, self - quotient * divisor)
    }
}
