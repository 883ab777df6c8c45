//! Code for the x87, on the host's doubles. NaNs, empty registers and the like are left to the interpreter.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};

use super::emitter::{Changes, Emitter};
use super::frame::slot;
use super::native::apply;
use super::word::Word;
use crate::cpu::fpu::{C0, C2, C3, Format, INVALID};
use crate::cpu::instruction::Size;
use crate::cpu::meaning::{Int, Operation};

/// Every integer of up to this many bits is a double.
const EXACT_BITS: u64 = 53;

impl<'a, 'f> Emitter<'a, 'f> {
    pub(super) fn reals_after(&self, changes: &Changes) -> [Value; 8] {
        changes
            .reals
            .unwrap_or_else(|| self.desk.reals.map(|variable| self.desk.pen.borrow_mut().use_var(variable)))
    }

    fn reals(&mut self) -> &mut [Value; 8] {
        self.usage.needs.x87 = true;
        let reals = self.reals_after(&self.now);
        self.now.reals.insert(reals)
    }

    pub(super) fn register(&mut self, depth: u8) -> Value {
        self.give_up_if(u64::from(!self.now.stack.full >> (depth & 7) & 1).into());
        self.reals()[usize::from(depth & 7)]
    }

    pub(super) fn set_register(&mut self, depth: u8, value: Value) {
        if self.now.stack.full >> (depth & 7) & 1 == 0 {
            self.commit();
            self.now.stack.full |= 1 << (depth & 7);
        }
        self.reals()[usize::from(depth & 7)] = value;
    }

    pub(super) fn rotate(&mut self, steps: u8) {
        self.commit();
        self.reals().rotate_left(steps.into());
        self.now.stack.full = self.now.stack.full.rotate_right(steps.into());
        self.write(slot::TOP, (self.read(slot::TOP) + u64::from(steps)) & 0xFFFF_FFFF);
    }

    fn holds(&self, condition: FloatCC, left: Value, right: Value) -> Word<'a, 'f> {
        let truth = self.desk.pen.borrow_mut().ins().fcmp(condition, left, right);
        Word::truth(self.desk.pen, truth)
    }

    fn real(&self, value: f64) -> Value {
        self.desk.pen.borrow_mut().ins().f64const(value)
    }

    fn unless_nan(&mut self, value: Value) -> Value {
        self.give_up_if(self.holds(FloatCC::Unordered, value, value));
        value
    }

    pub(super) fn real_from(&mut self, bits: Word<'a, 'f>, format: Format) -> Value {
        let pen = self.desk.pen;
        match format {
            Format::Integer(size) => {
                if size == Size::Qword {
                    self.give_up_if((bits + (1 << EXACT_BITS)) >> (EXACT_BITS + 1));
                }
                let integer = bits.signed(size).value(pen);
                pen.borrow_mut().ins().fcvt_from_sint(types::F64, integer)
            }
            Format::Real(Size::Dword) => {
                let bits = bits.narrowed(pen, Size::Dword);
                let single = pen.borrow_mut().ins().bitcast(types::F32, MemFlagsData::new(), bits);
                let double = pen.borrow_mut().ins().fpromote(types::F64, single);
                self.unless_nan(double)
            }
            Format::Real(_) => {
                let bits = bits.value(pen);
                pen.borrow_mut().ins().bitcast(types::F64, MemFlagsData::new(), bits)
            }
        }
    }

    fn rounded(&mut self, value: Value) -> Value {
        let code = &mut self.desk.pen.borrow_mut();
        match self.now.stack.rounding {
            0 => code.ins().nearest(value),
            1 => code.ins().floor(value),
            2 => code.ins().ceil(value),
            _ => code.ins().trunc(value),
        }
    }

    pub(super) fn bits_from(&mut self, value: Value, format: Format) -> Word<'a, 'f> {
        let pen = self.desk.pen;
        let bits = match format {
            Format::Real(Size::Dword) => {
                self.give_up_if(u64::from(self.now.stack.rounding != 0).into());
                let value = self.unless_nan(value);
                let single = pen.borrow_mut().ins().fdemote(types::F32, value);
                pen.borrow_mut().ins().bitcast(types::I32, MemFlagsData::new(), single)
            }
            Format::Real(_) => pen.borrow_mut().ins().bitcast(types::I64, MemFlagsData::new(), value),
            Format::Integer(size) => {
                // Intros overflow on purpose, so this case is compiled too.
                let (whole, lowest) = (self.rounded(value), 1u64 << (size.bits() - 1));
                let fits = self.holds(FloatCC::GreaterThanOrEqual, whole, self.real(-(lowest as f64)))
                    & self.holds(FloatCC::LessThan, whole, self.real(lowest as f64));
                self.write(slot::STATUS, self.read(slot::STATUS) | ((fits ^ 1) * u64::from(INVALID)));
                let integer = pen.borrow_mut().ins().fcvt_to_sint_sat(types::I64, whole);
                return fits.choose(Word::of(pen, integer), lowest.into());
            }
        };
        Word::of(pen, bits)
    }

    pub(super) fn operate(&mut self, operation: Operation, left: Value, right: Value) -> Value {
        let pen = self.desk.pen;
        let result = match operation {
            Operation::Negate => return pen.borrow_mut().ins().fneg(left),
            Operation::Absolute => return pen.borrow_mut().ins().fabs(left),
            Operation::Round => self.rounded(left),
            Operation::Add => pen.borrow_mut().ins().fadd(left, right),
            Operation::Subtract => pen.borrow_mut().ins().fsub(left, right),
            Operation::Multiply => pen.borrow_mut().ins().fmul(left, right),
            Operation::Divide => {
                self.give_up_if(self.holds(FloatCC::Equal, right, self.real(0.0)));
                pen.borrow_mut().ins().fdiv(left, right)
            }
            Operation::SquareRoot => pen.borrow_mut().ins().sqrt(left),
            Operation::Call(function) => {
                let function = Word::Known((function as *const ()).expose_provenance() as u64).value(pen);
                self.desk.call(apply as *const (), &[function, left, right], types::F64)
            }
        };
        self.unless_nan(result)
    }

    pub(super) fn condition_for(&mut self, left: Value, right: Value) -> Word<'a, 'f> {
        let bits = [(FloatCC::LessThan, C0), (FloatCC::Equal, C3), (FloatCC::Unordered, C0 | C2 | C3)];
        let bits = bits.map(|(condition, bits)| self.holds(condition, left, right) * u64::from(bits));
        bits[0] | bits[1] | bits[2]
    }
}
