//! The [`Core`] whose values are names, so that running a meaning on it writes the instruction's code.
//!
//! Registers and flags are only names too, until a block ends. So a flag that nothing reads is never worked
//! out, and an instruction that meets anything unusual can leave as if it had not begun.

use std::cell::Cell;

use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, Signature, Type, Value};
use cranelift_frontend::Variable;

use super::frame::{Habits, Needs, Stack, slot, slot_of};
use super::notes::Note;
use super::word::{Pen, Word, type_of};
use crate::cpu::flags::{self, Flag};
use crate::cpu::fpu::Format;
use crate::cpu::instruction::{Constant, Instruction, NONE, Register, Segment, Size};
use crate::cpu::meaning::{Core, Exception, Int, Operation};
use crate::hardware::profile::Costs;

/// How an instruction's code ends, other than by reaching its end.
pub enum End<'a, 'f> {
    Finished,
    Jump {
        truth: Word<'a, 'f>,
        offset: Word<'a, 'f>,
    },
    /// The interpreter has to do it.
    GiveUp,
}

pub type Step<'a, 'f, T = ()> = Result<T, End<'a, 'f>>;

/// What a region does with the frame. Its code is written on a guess at this, until the guess holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// A bit for each slot that it changes. Those live in the host's registers, and the rest stay in the frame.
    pub changes: u32,
    /// A bit for each general register whose upper half it uses.
    pub wide: u8,
    pub needs: Needs,
}

impl Usage {
    pub fn changes(&self, slot: usize) -> bool {
        slot < slot::CHANGING && self.changes >> slot & 1 != 0
    }

    /// How much of a slot is in use.
    pub fn size(&self, slot: usize) -> Size {
        match slot {
            ..slot::CARRY if self.wide >> slot & 1 == 0 => Size::Word,
            slot::RESULT | slot::TIME_LEFT | slot::READ_COSTS..slot::PLANES => Size::Qword,
            _ => Size::Dword,
        }
    }
}

/// The parts of a general register as they were last set, so that using one does not wait for the others.
#[derive(Clone, Copy, Default)]
pub struct Parts<'a, 'f> {
    bytes: [Option<Word<'a, 'f>>; 2],
    low: Option<Word<'a, 'f>>,
    /// In its place, above the low half.
    high: Option<Word<'a, 'f>>,
}

/// How the CPU differs from what it was at the start of the block.
#[derive(Clone, Default)]
pub struct Changes<'a, 'f> {
    pub slots: [Option<Word<'a, 'f>>; slot::CHANGING],
    pub parts: [Parts<'a, 'f>; 8],
    /// The last result, zero-extended, which is quicker to test for zero.
    pub result: Option<Word<'a, 'f>>,
    pub reals: Option<[Value; 8]>,
    pub stack: Stack,
    /// Picoseconds that are yet to be taken from the time that is left.
    pub owed: u64,
}

/// What stays the same all through a function.
pub struct Desk<'a, 'f> {
    pub pen: Pen<'a, 'f>,
    pub frame: Value,
    pub cells: Value,
    pub planes: Value,
    pub high: Value,
    pub integers: [Variable; slot::CHANGING],
    pub reals: [Variable; 8],
    pub costs: &'a Costs,
    pub guess: Usage,
    /// What the steady slots can be taken to hold, unless the region changes them.
    pub habits: Habits,
    /// Those of them that the code has relied on.
    pub relied_on: Cell<Habits>,
}

impl<'a, 'f> Desk<'a, 'f> {
    /// A slot as it is in the frame.
    pub fn stored(&self, slot: usize) -> Word<'a, 'f> {
        let kind = type_of(self.guess.size(slot));
        let value =
            self.pen.borrow_mut().ins().load(kind, MemFlagsData::trusted(), self.frame, 8 * slot as i32);
        Word::of(self.pen, value)
    }

    /// Calls an `extern "C"` function whose parameters are of the arguments' types.
    pub fn call(&self, function: *const (), arguments: &[Value], result: Type) -> Value {
        let address = Word::Known(function.expose_provenance() as u64).value(self.pen);
        let code = &mut self.pen.borrow_mut();
        let params =
            arguments.iter().map(|&argument| AbiParam::new(code.func.dfg.value_type(argument))).collect();
        let signature =
            Signature { params, returns: vec![AbiParam::new(result)], ..code.func.signature.clone() };
        let signature = code.import_signature(signature);
        let call = code.ins().call_indirect(signature, address, arguments);
        code.inst_results(call)[0]
    }

    fn habit(&self, slot: usize) -> Option<Word<'a, 'f>> {
        let (place, mut relied_on) = (slot.checked_sub(slot::STEADY.start)?, self.relied_on.get());
        let habit = (*self.habits.0.get(place)?)?;
        relied_on.0[place] = Some(habit);
        self.relied_on.set(relied_on);
        Some(u64::from(habit).into())
    }

    /// A slot as it is after some changes.
    pub fn read(&self, changes: &Changes<'a, 'f>, slot: usize) -> Word<'a, 'f> {
        let word = match changes.slots.get(slot) {
            Some(&Some(word)) => return word,
            _ if !self.guess.changes(slot) => self.habit(slot).unwrap_or_else(|| self.stored(slot)),
            _ => {
                let value = self.pen.borrow_mut().use_var(self.integers[slot]);
                Word::of(self.pen, value).within(self.guess.size(slot).mask())
            }
        };
        if (slot::CARRY..slot::BASES).contains(&slot) { word & 1 } else { word }
    }
}

/// One instruction on its way to becoming code.
pub struct Emitter<'a, 'f> {
    pub(super) desk: &'a Desk<'a, 'f>,
    pub(super) note: &'a Note,
    pub(super) now: Changes<'a, 'f>,
    pub(super) usage: Usage,
    /// Where to go to leave the instruction undone, once anything needs to.
    pub(super) way_out: Option<Block>,
    /// If this is true as the code runs, the instruction is to end with only these changes.
    early_end: Option<(Word<'a, 'f>, Changes<'a, 'f>)>,
    /// The picoseconds that its accesses to video memory take, and the most that they can.
    pub(super) bus_time: Word<'a, 'f>,
    pub(super) most_bus_time: u64,
}

impl<'a, 'f> Emitter<'a, 'f> {
    pub(super) fn new(desk: &'a Desk<'a, 'f>, note: &'a Note, now: Changes<'a, 'f>, usage: Usage) -> Self {
        Emitter {
            desk,
            note,
            now,
            usage,
            way_out: None,
            early_end: None,
            bus_time: 0.into(),
            most_bus_time: 0,
        }
    }

    pub(super) fn read(&self, slot: usize) -> Word<'a, 'f> {
        self.desk.read(&self.now, slot)
    }

    pub(super) fn write(&mut self, slot: usize, value: Word<'a, 'f>) {
        self.usage.changes |= 1 << slot;
        self.now.slots[slot] = Some(value);
    }

    pub(super) fn way_out(&mut self) -> Block {
        *self.way_out.get_or_insert_with(|| self.desk.pen.borrow_mut().create_block())
    }

    /// Goes to `elsewhere` if a truth is as `when` says, and otherwise carries on.
    pub(super) fn divert(&self, truth: Word<'a, 'f>, when: bool, elsewhere: Block) {
        let value = truth.value(self.desk.pen);
        let code = &mut self.desk.pen.borrow_mut();
        let onward = code.create_block();
        let [if_true, if_false] = if when { [elsewhere, onward] } else { [onward, elsewhere] };
        code.ins().brif(value, if_true, &[], if_false, &[]);
        code.seal_block(onward);
        code.switch_to_block(onward);
    }

    pub(super) fn give_up_if(&mut self, truth: Word<'a, 'f>) {
        if !matches!(truth, Word::Known(0)) {
            let way_out = self.way_out();
            self.divert(truth, true, way_out);
        }
    }

    /// An early end is made by choosing between values. This comes before any step that cannot be undone so.
    pub(super) fn commit(&mut self) {
        if let Some((truth, _)) = self.early_end.take() {
            self.give_up_if(truth);
        }
    }

    /// Call it after the meaning.
    pub(super) fn conclude(&mut self) {
        let Some((truth, early)) = self.early_end.take() else { return };
        for slot in 0..slot::CHANGING {
            if let Some(late) = self.now.slots[slot] {
                self.now.slots[slot] = Some(truth.choose(self.desk.read(&early, slot), late));
            }
        }
        (self.now.parts, self.now.result) = Default::default();
        if let Some(late) = self.now.reals {
            let (early, truth) = (self.reals_after(&early), truth.value(self.desk.pen));
            let code = &mut self.desk.pen.borrow_mut();
            self.now.reals =
                Some(std::array::from_fn(|depth| code.ins().select(truth, early[depth], late[depth])));
        }
    }
}

impl<'a, 'f> Core for Emitter<'a, 'f> {
    type Int = Word<'a, 'f>;
    type Real = Value;
    type Exit = End<'a, 'f>;

    fn constant(&mut self, it: Instruction, constant: Constant) -> Self::Int {
        self.patched(constant).unwrap_or(u64::from(constant.of(&it)).into())
    }

    fn get(&mut self, register: Register, size: Size) -> Self::Int {
        let Some(&parts) = self.now.parts.get(usize::from(register.number)).filter(|_| register != NONE)
        else {
            return 0.into();
        };
        match size {
            Size::Byte => parts.bytes[usize::from(register.shift / 8)]
                .unwrap_or_else(|| self.get(register, Size::Word) >> u64::from(register.shift) & 0xFF),
            Size::Word => parts.low.unwrap_or_else(|| self.read(register.number.into()) & 0xFFFF),
            _ => {
                self.usage.wide |= 1 << register.number;
                self.read(register.number.into())
            }
        }
    }

    fn set(&mut self, register: Register, size: Size, value: Self::Int) {
        let (slot, value) = (usize::from(register.number & 7), value & size.mask());
        let (low, bytes) = match size {
            Size::Byte => {
                let other = self.get(Register { shift: register.shift ^ 8, ..register }, Size::Byte);
                let [first, second] = if register.shift == 0 { [value, other] } else { [other, value] };
                (first | second << 8, [Some(first), Some(second)])
            }
            Size::Word => (value, [None; 2]),
            _ => {
                self.usage.wide |= 1 << slot;
                self.now.parts[slot] = Parts::default();
                return self.write(slot, value & 0xFFFF_FFFF);
            }
        };
        let high = self.now.parts[slot].high.unwrap_or_else(|| self.read(slot) >> 16 << 16);
        self.now.parts[slot] = Parts { bytes, low: Some(low), high: Some(high) };
        self.write(slot, high | low);
    }

    fn selector(&mut self, segment: Segment) -> Self::Int {
        self.base(segment) >> 4
    }

    fn load_segment(&mut self, segment: Segment, selector: Self::Int) {
        self.write(slot::BASES + segment as usize, (selector & 0xFFFF) << 4);
    }

    fn load(&mut self, segment: Segment, offset: Self::Int, size: Size) -> Step<'a, 'f, Self::Int> {
        self.access(segment, offset, size, None)
    }

    fn store(&mut self, segment: Segment, offset: Self::Int, size: Size, value: Self::Int) -> Step<'a, 'f> {
        self.access(segment, offset, size, Some(value)).map(drop)
    }

    fn reserve(&mut self, segment: Segment, offset: Self::Int, size: Size) -> Step<'a, 'f> {
        let (address, way_out) = self.locate(segment, offset, size);
        self.require_ram(address, size, true, way_out);
        Ok(())
    }

    fn flag(&mut self, flag: Flag) -> Self::Int {
        match (slot_of(flag), self.now.result) {
            (Some(slot), _) => self.read(slot),
            (None, Some(result)) if flag == Flag::Zero => result.equals(0),
            _ => flags::in_result(self.read(slot::RESULT), flag),
        }
    }

    fn set_flag(&mut self, flag: Flag, truth: Self::Int) {
        match slot_of(flag) {
            Some(slot) => self.write(slot, truth & 1),
            None => {
                let result = flags::result_with(|other| if other == flag { truth } else { self.flag(other) });
                self.write(slot::RESULT, result);
                self.now.result = None;
            }
        }
    }

    fn set_result(&mut self, result: Self::Int, size: Size) {
        self.write(slot::RESULT, result.signed(size));
        self.now.result = Some(result & size.mask());
    }

    fn fault_if(&mut self, truth: Self::Int, _: Exception) -> Step<'a, 'f> {
        self.give_up_if(truth);
        Ok(())
    }

    fn finish_if(&mut self, truth: Self::Int) -> Step<'a, 'f> {
        self.commit();
        match truth {
            Word::Known(0) => {}
            Word::Known(_) => return Err(End::Finished),
            _ => self.early_end = Some((truth, self.now.clone())),
        }
        Ok(())
    }

    fn jump_if(&mut self, truth: Self::Int, offset: Self::Int) -> Step<'a, 'f> {
        self.commit();
        if let Word::Known(0) = truth { Ok(()) } else { Err(End::Jump { truth, offset: offset & 0xFFFF }) }
    }

    fn st(&mut self, depth: u8) -> Value {
        self.register(depth)
    }

    fn set_st(&mut self, depth: u8, value: Value) {
        self.set_register(depth, value);
    }

    fn push_st(&mut self, value: Value) {
        self.give_up_if(u64::from(self.now.stack.full >> 7).into());
        self.rotate(7);
        self.set_register(0, value);
    }

    fn pop_st(&mut self) {
        self.now.stack.full &= !1;
        self.rotate(1);
    }

    fn decode(&mut self, bits: Self::Int, format: Format) -> Value {
        self.real_from(bits, format)
    }

    fn encode(&mut self, value: Value, format: Format) -> Self::Int {
        self.bits_from(value, format)
    }

    fn calculate(&mut self, operation: Operation, left: Value, right: Value) -> Value {
        self.operate(operation, left, right)
    }

    fn order(&mut self, left: Value, right: Value) -> Self::Int {
        self.condition_for(left, right)
    }

    fn set_condition(&mut self, bits: Self::Int, mask: u16) {
        self.usage.needs.x87 = true;
        self.write(slot::STATUS, (self.read(slot::STATUS) & u64::from(!mask) | bits) & 0xFFFF);
    }

    fn status_word(&mut self) -> Self::Int {
        self.usage.needs.x87 = true;
        self.read(slot::STATUS) | (self.read(slot::TOP) & 7) << 11
    }

    fn control_word(&mut self) -> Self::Int {
        self.usage.needs.x87 = true;
        self.read(slot::CONTROL)
    }

    /// The code that follows is written for the rounding that this instruction was seen to choose.
    fn set_control_word(&mut self, word: Self::Int) {
        self.give_up_if((word >> 10 & 3).differs(u64::from(self.note.rounding)));
        (self.usage.needs.x87, self.now.stack.rounding) = (true, self.note.rounding);
        self.write(slot::CONTROL, word & 0xFFFF);
    }
}
