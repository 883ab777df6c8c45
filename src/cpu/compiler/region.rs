//! Writing a region as one function: its blocks, the jumps among them, and the ways in and out.
//!
//! A block is entered only if it will end in the time that is left, whichever way it goes. The interpreter
//! runs the last few instructions before an event, so that it comes at the same instant as ever.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, Function, InstBuilder, MemFlagsData, UserFuncName, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Switch};

use super::emitter::{Changes, Desk, Emitter, End, Usage};
use super::frame::{Habits, Needs, Stack, Why, pack_exit, slot};
use super::native::Host;
use super::notes::{Note, Notes, Spot};
use super::outline::{MOST_INSTRUCTIONS, Outline};
use super::word::Word;
use crate::cpu::instruction::{Instruction, Segment};
use crate::cpu::meaning::Int;
use crate::hardware::profile::Costs;

/// Where a block begins. Code that is reached with two shapes of the x87's stack is written twice.
pub type Head = (Spot, Stack);

/// A function that only [`write`] can have made, which is what makes it safe to run.
pub struct Written(Function);

impl Written {
    pub fn into_function(self) -> Function {
        self.0
    }
}

/// All that has to be known before the code can be written, and that writing it finds out.
#[derive(Clone, Default, PartialEq)]
struct Facts {
    usage: Usage,
    /// The most picoseconds that each block takes.
    lengths: BTreeMap<Head, u64>,
}

/// Code that is off the straight path, and is written after it.
enum Aside<'a, 'f> {
    Leave(Spot, Why),
    Jump(&'a Note, Word<'a, 'f>),
}

struct Writer<'a, 'f> {
    desk: &'a Desk<'a, 'f>,
    notes: &'a Notes,
    outline: &'a Outline,
    guess: &'a Facts,
    found: Facts,
    blocks: BTreeMap<Head, Block>,
    unwritten: Vec<Head>,
    asides: Vec<(Block, Changes<'a, 'f>, Aside<'a, 'f>)>,
    exit: Block,
    instructions: usize,
}

/// The function takes the number of one of the `entries` in the frame's door. It must be called only while the
/// habits that come with it hold.
pub fn write(
    host: &Host,
    costs: &Costs,
    notes: &Notes,
    outline: &Outline,
    entries: &[Head],
) -> (Written, Needs, Habits) {
    let habits =
        outline.spots.iter().filter_map(|&spot| Some(notes.get(spot)?.habits)).reduce(Habits::shared_with);
    let mut guess = Facts::default();
    guess.usage.changes = 1 << slot::TIME_LEFT;
    loop {
        let mut function = Function::with_name_signature(UserFuncName::default(), host.signature());
        let mut context = FunctionBuilderContext::new();
        let pen = RefCell::new(FunctionBuilder::new(&mut function, &mut context));
        let desk = set_out(&pen, costs, guess.usage, habits.unwrap_or_default());
        let exit = pen.borrow_mut().create_block();
        let (blocks, unwritten, asides, found) = (BTreeMap::new(), Vec::new(), Vec::new(), guess.clone());
        let writer = Writer {
            desk: &desk,
            notes,
            outline,
            guess: &guess,
            found,
            blocks,
            unwritten,
            asides,
            exit,
            instructions: 0,
        };
        // Facts only grow, so this ends, as a rule on the second round.
        let found = writer.write_all(entries);
        if found == guess {
            let relied_on = desk.relied_on.get();
            let mut builder = pen.into_inner();
            builder.seal_all_blocks();
            builder.finalize(host.0.frontend_config());
            return (Written(function), guess.usage.needs, relied_on);
        }
        guess = found;
    }
}

fn ip_of<'a, 'f>(spot: Spot) -> Word<'a, 'f> {
    u64::from(spot.offset()).into()
}

fn set_out<'a, 'f>(
    pen: &'a RefCell<FunctionBuilder<'f>>,
    costs: &'a Costs,
    guess: Usage,
    habits: Habits,
) -> Desk<'a, 'f> {
    let code = &mut pen.borrow_mut();
    let start = code.create_block();
    code.append_block_params_for_function_params(start);
    code.switch_to_block(start);
    code.seal_block(start);
    let [frame, cells, planes, high] = std::array::from_fn(|place| code.block_params(start)[place]);
    let integers = std::array::from_fn(|_| code.declare_var(types::I64));
    let reals = std::array::from_fn(|_| code.declare_var(types::F64));
    Desk {
        pen,
        frame,
        cells,
        planes,
        high,
        integers,
        reals,
        costs,
        guess,
        habits,
        relied_on: Cell::default(),
    }
}

impl<'a, 'f> Writer<'a, 'f> {
    fn changing_slots(&self) -> impl Iterator<Item = usize> + use<> {
        let usage = self.guess.usage;
        (0..slot::CHANGING).filter(move |&slot| usage.changes(slot))
    }

    /// The x87's variables with their places in the frame, if they are in use.
    fn real_slots(&self) -> impl Iterator<Item = (i32, cranelift_frontend::Variable)> + use<> {
        let is_used = self.guess.usage.needs.x87;
        (8 * slot::STACK as i32..).step_by(8).zip(self.desk.reals).filter(move |_| is_used)
    }

    fn begin(&self, block: Block) {
        let code = &mut self.desk.pen.borrow_mut();
        code.seal_block(block);
        code.switch_to_block(block);
    }

    fn write_all(mut self, entries: &[Head]) -> Facts {
        self.write_entrance(entries);
        while let Some(head) = self.unwritten.pop() {
            self.write_block(head);
            self.write_asides();
        }
        self.write_exit();
        self.found
    }

    fn write_entrance(&mut self, entries: &[Head]) {
        let Desk { pen, frame, integers, .. } = *self.desk;
        for slot in self.changing_slots() {
            let value = self.desk.stored(slot).value(pen);
            pen.borrow_mut().def_var(integers[slot], value);
        }
        for (place, variable) in self.real_slots() {
            let value = pen.borrow_mut().ins().load(types::F64, MemFlagsData::trusted(), frame, place);
            pen.borrow_mut().def_var(variable, value);
        }
        let doors: Vec<Block> = entries.iter().map(|_| pen.borrow_mut().create_block()).collect();
        let (mut switch, number) = (Switch::new(), self.desk.stored(slot::DOOR).value(pen));
        (0..).zip(&doors).skip(1).for_each(|(number, &door)| switch.set_entry(number, door));
        switch.emit(&mut pen.borrow_mut(), number, doors[0]);
        for (&door, &(spot, stack)) in doors.iter().zip(entries) {
            self.begin(door);
            let stack = if self.guess.usage.needs.x87 { stack } else { Stack::default() };
            self.go_to(spot, Changes { stack, ..Changes::default() });
        }
        self.write_asides();
    }

    fn write_exit(&mut self) {
        let Desk { pen, frame, .. } = *self.desk;
        let packed = pen.borrow_mut().append_block_param(self.exit, types::I64);
        self.begin(self.exit);
        let store = |value, place: i32| {
            _ = pen.borrow_mut().ins().store(MemFlagsData::trusted(), value, frame, place)
        };
        for slot in self.changing_slots() {
            store(
                self.desk.read(&Changes::default(), slot).narrowed(pen, self.guess.usage.size(slot)),
                8 * slot as i32,
            );
        }
        for (place, variable) in self.real_slots() {
            let value = pen.borrow_mut().use_var(variable);
            store(value, place);
        }
        store(packed, 8 * slot::DOOR as i32);
        let code = &mut pen.borrow_mut();
        code.set_cold_block(self.exit);
        code.ins().return_(&[]);
    }

    fn write_block(&mut self, head @ (mut spot, stack): Head) {
        self.desk.pen.borrow_mut().switch_to_block(self.blocks[&head]);
        let (mut now, mut length) = (Changes { stack, ..Changes::default() }, 0);
        while let Some(after) = self.write_instruction(spot, now, &mut length) {
            (spot, now) = after;
            if self.outline.heads.contains(&spot) || !self.outline.spots.contains(&spot) {
                self.go_to(spot, now);
                break;
            }
        }
        let longest = self.found.lengths.entry(head).or_default();
        *longest = length.max(*longest);
    }

    /// Returns where the code goes on, if it does, and how things are there.
    fn write_instruction(
        &mut self,
        spot: Spot,
        before: Changes<'a, 'f>,
        length: &mut u64,
    ) -> Option<(Spot, Changes<'a, 'f>)> {
        self.instructions += 1;
        let note = self.notes.get(spot).filter(|_| self.instructions <= 2 * MOST_INSTRUCTIONS);
        let Some((note, emit)) = note.and_then(|note| Some((note, note.op.code.emit?))) else {
            self.leave(ip_of(spot), Why::Surprise, before);
            return None;
        };
        let (op, mut cpu) = (&note.op, Emitter::new(self.desk, note, before.clone(), self.found.usage));
        let outcome = emit(&mut cpu, Instruction { shape: op.shape, operands: &op.operands });
        cpu.conclude();
        self.found.usage = cpu.usage;
        *length += cpu.most_bus_time.max(op.cost.max(op.other_cost).into());
        self.asides
            .extend(cpu.way_out.map(|block| (block, before.clone(), Aside::Leave(spot, Why::Surprise))));

        match outcome {
            Ok(()) | Err(End::Finished) => {}
            Err(End::GiveUp) => {
                self.leave(ip_of(spot), Why::Surprise, before);
                return None;
            }
            Err(End::Jump { truth: Word::Known(_), offset }) => {
                self.jump(note, offset, self.charged(&cpu, op.other_cost));
                return None;
            }
            Err(End::Jump { truth, offset }) => {
                let taken = self.desk.pen.borrow_mut().create_block();
                cpu.divert(truth, true, taken);
                self.asides.push((taken, self.charged(&cpu, op.other_cost), Aside::Jump(note, offset)));
            }
        }
        Some((note.next(), self.charged(&cpu, op.cost)))
    }

    /// An instruction takes its own clocks or its time on the bus, whichever is longer.
    fn charged(&self, cpu: &Emitter<'a, 'f>, cost: u32) -> Changes<'a, 'f> {
        let (mut now, cost) = (cpu.now.clone(), u64::from(cost));
        let bus_time = if cpu.most_bus_time > cost { cpu.bus_time } else { 0.into() };
        match bus_time.is_below(cost).choose(cost.into(), bus_time) {
            Word::Known(time) => now.owed += time,
            time => now.slots[slot::TIME_LEFT] = Some(cpu.read(slot::TIME_LEFT) - time),
        }
        now
    }

    fn write_asides(&mut self) {
        while let Some((block, now, aside)) = self.asides.pop() {
            self.begin(block);
            match aside {
                Aside::Leave(spot, why) => {
                    self.desk.pen.borrow_mut().set_cold_block(block);
                    self.leave(ip_of(spot), why, now);
                }
                Aside::Jump(note, offset) => self.jump(note, offset, now),
            }
        }
    }

    /// A jump to an address that is not known is compared with those that it has gone to before.
    fn jump(&mut self, note: &Note, offset: Word<'a, 'f>, now: Changes<'a, 'f>) {
        let (pen, own) = (self.desk.pen, note.op.at.segment);
        let selector =
            now.slots[slot::BASES + Segment::Cs as usize].map_or(u64::from(own).into(), |base| base >> 4);
        let address = selector << 16 | offset;
        let packed = |target: &Spot| u64::from(target.segment) << 16 | u64::from(target.offset());
        for target in note.targets.iter().filter(|target| self.outline.spots.contains(target)) {
            match address.equals(packed(target)) {
                Word::Known(0) => {}
                Word::Known(_) => return self.go_to(*target, now),
                truth => {
                    let [there, elsewhere] = [(); 2].map(|()| pen.borrow_mut().create_block());
                    let truth = truth.value(pen);
                    pen.borrow_mut().ins().brif(truth, there, &[], elsewhere, &[]);
                    self.begin(there);
                    self.go_to(*target, now.clone());
                    self.begin(elsewhere);
                }
            }
        }
        self.leave(offset, Why::Onward, now);
    }

    /// Makes the changes to the function's variables, and returns the time that is left.
    fn settle(&self, mut now: Changes<'a, 'f>) -> Word<'a, 'f> {
        let (pen, time_left) = (self.desk.pen, self.desk.read(&now, slot::TIME_LEFT) - now.owed);
        now.slots[slot::TIME_LEFT] = Some(time_left);
        for (slot, (&variable, word)) in self.desk.integers.iter().zip(now.slots).enumerate() {
            // Readers of a variable take it to be this narrow, and drop checks on the strength of that.
            let is_narrow = word.is_none_or(|word| word.possible() <= self.found.usage.size(slot).mask());
            assert!(is_narrow, "a value is too wide for slot {slot}");
            if let Some(value) = word.map(|word| word.value(pen)) {
                pen.borrow_mut().def_var(variable, value);
            }
        }
        for (&variable, value) in self.desk.reals.iter().zip(now.reals.into_iter().flatten()) {
            pen.borrow_mut().def_var(variable, value);
        }
        time_left
    }

    /// The time is checked on the way to a block, not in it, or each flag would have to be brought there.
    fn go_to(&mut self, spot: Spot, now: Changes<'a, 'f>) {
        if !self.outline.spots.contains(&spot) {
            let is_rare = self.notes.get(spot).is_some_and(|note| !note.is_compilable());
            return self.leave(ip_of(spot), if is_rare { Why::Rare } else { Why::Onward }, now);
        }
        let (pen, head) = (self.desk.pen, (spot, now.stack));
        let block = *self.blocks.entry(head).or_insert_with(|| {
            self.unwritten.push(head);
            pen.borrow_mut().create_block()
        });
        let time_left = self.settle(now).value(pen);
        let length = Word::Known(self.guess.lengths.get(&head).copied().unwrap_or(0)).value(pen);
        let code = &mut pen.borrow_mut();
        let (has_time, too_late) =
            (code.ins().icmp(IntCC::SignedGreaterThan, time_left, length), code.create_block());
        code.ins().brif(has_time, block, &[], too_late, &[]);
        self.asides.push((
            too_late,
            Changes { stack: head.1, ..Changes::default() },
            Aside::Leave(spot, Why::Time),
        ));
    }

    fn leave(&mut self, ip: Word<'a, 'f>, why: Why, now: Changes<'a, 'f>) {
        let packed = (ip | pack_exit(why, now.stack)).value(self.desk.pen);
        self.settle(now);
        let code = &mut self.desk.pen.borrow_mut();
        code.ins().jump(self.exit, &[packed.into()]);
    }
}
