//! One call of a service: the caller's registers, and everything that DOS can reach.

use super::Dos;
use crate::bios::regs::{FarPointer, Regs};
use crate::bios::{Bios, Reply, Service};
use crate::board::Signs;
use crate::cp437;
pub use crate::cp437::to_text as text;
use crate::cpu::flags::Flag;
use crate::cpu::instruction::{AX, BP, BX, CX, DI, DX, SI, SP, Segment};
use crate::cpu::state::State;
use crate::files::Files;
use crate::hardware::bus::linear;
use crate::hardware::event::EventKind;

/// The longest name that DOS reads.
const LONGEST_TEXT: u16 = 128;

pub struct Call<'a> {
    pub bios: Bios<'a>,
    /// These go back to the CPU when the service is done.
    pub regs: Regs,
    pub cpu: &'a mut State,
    pub(super) dos: &'a mut Dos,
    pub files: &'a mut Files,
    pub signs: &'a mut Signs,
}

/// How a service leaves the CPU.
pub enum Outcome {
    Reply(Reply),
    /// It has gone to another program or another handler, and set the registers itself.
    Gone,
}

pub const DONE: Outcome = Outcome::Reply(Reply::Done);

pub fn regs_of(cpu: &State) -> Regs {
    let [ax, bx, cx, dx, si, di, bp] = [AX, BX, CX, DX, SI, DI, BP].map(|register| cpu.word(register));
    let [carry, zero] = [Flag::Carry, Flag::Zero].map(|flag| cpu.flags.get(flag));
    Regs {
        ax,
        bx,
        cx,
        dx,
        si,
        di,
        bp,
        ds: cpu.selector(Segment::Ds),
        es: cpu.selector(Segment::Es),
        carry,
        zero,
    }
}

/// Any character that code page 437 lacks becomes a question mark.
pub fn bytes(text: &str) -> Vec<u8> {
    text.chars().map(cp437::from_char_lossy).collect()
}

impl Call<'_> {
    pub fn load_registers(&mut self, regs: Regs) {
        let Regs { ax, bx, cx, dx, si, di, bp, ds, es, carry, zero } = regs;
        for (register, value) in [AX, BX, CX, DX, SI, DI, BP].into_iter().zip([ax, bx, cx, dx, si, di, bp]) {
            self.cpu.set_word(register, value);
        }
        self.cpu.load_segment(Segment::Ds, ds);
        self.cpu.load_segment(Segment::Es, es);
        self.cpu.flags.set(Flag::Carry, carry);
        self.cpu.flags.set(Flag::Zero, zero);
    }

    /// The address of the word that is so many below the top of the stack.
    pub fn stacked(&self, depth: u16) -> u32 {
        self.bios.bus.through_a20_gate(self.cpu.stack().plus(2 * depth).linear())
    }

    /// Where the IRET frame on top of the stack leads.
    pub fn return_address(&mut self) -> FarPointer {
        FarPointer { offset: self.bios.read(self.stacked(0)), segment: self.bios.read(self.stacked(1)) }
    }

    pub fn push(&mut self, word: u16) {
        self.cpu.set_word(SP, self.cpu.word(SP).wrapping_sub(2));
        self.bios.write(self.stacked(0), word);
    }

    pub fn pop(&mut self) -> u16 {
        let word = self.bios.read(self.stacked(0));
        self.cpu.set_word(SP, self.cpu.word(SP).wrapping_add(2));
        word
    }

    pub fn push_far(&mut self, address: FarPointer) {
        self.push(address.segment);
        self.push(address.offset);
    }

    /// What an IRET needs to go to `back`.
    pub fn push_frame(&mut self, back: FarPointer) {
        self.push(self.cpu.flags.bits() as u16);
        self.push_far(back);
    }

    /// The caller's registers, as the routine [`RESTORE`](super::rom::RESTORE) pops them.
    pub fn push_registers(&mut self) {
        let Regs { ax, bx, cx, dx, si, di, bp, ds, es, .. } = self.regs;
        [es, ds, bp, di, si, dx, cx, bx, ax].into_iter().for_each(|word| self.push(word));
    }

    /// Calls the BIOS's own handler for a vector.
    pub fn int(&mut self, vector: u8, mut regs: Regs) -> Regs {
        self.bios.serve(Service::Entry(vector), &mut regs);
        regs
    }

    /// Where most functions have their name or their buffer.
    pub fn ds_dx(&self) -> u32 {
        linear(self.regs.ds, self.regs.dx)
    }

    /// The bytes before the first `end`, of at most `longest`.
    pub fn bytes_before(&mut self, segment: u16, offset: u16, end: u8, longest: u16) -> Vec<u8> {
        let bytes = (0..longest).map(|place| self.bios.read(linear(segment, offset.wrapping_add(place))));
        bytes.take_while(|&byte| byte != end).collect()
    }

    /// A string that ends with a zero.
    pub fn text_at(&mut self, segment: u16, offset: u16) -> String {
        text(&self.bytes_before(segment, offset, 0, LONGEST_TEXT))
    }

    pub fn write_text(&mut self, address: u32, text: &str) {
        self.bios.write_bytes(address, &[&bytes(text)[..], &[0]].concat());
    }

    pub fn notice(&mut self, notice: String) {
        self.bios.bus.log(EventKind::DosNotice(notice));
    }
}
