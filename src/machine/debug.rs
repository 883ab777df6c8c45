//! Looking into a DOS program's CPU, and stopping it where you like.

use std::fmt;

use super::runner::Runner;
use super::{Error, Machine};
use crate::bios::regs::FarPointer;
use crate::cpu::instruction::{Register, Segment, Size};
use crate::cpu::{self, Breakpoint};
use crate::span::Span;
use crate::time::{Goal, Time};

/// The CPU's registers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "they have Intel's names")]
pub struct Registers {
    pub eax: u32,
    pub ecx: u32,
    pub edx: u32,
    pub ebx: u32,
    pub esp: u32,
    pub ebp: u32,
    pub esi: u32,
    pub edi: u32,
    pub es: u16,
    pub cs: u16,
    pub ss: u16,
    pub ds: u16,
    pub fs: u16,
    pub gs: u16,
    pub ip: u16,
    pub eflags: u32,
    /// The x87's stack from ST(0) on, with nothing for an empty register.
    pub st: [Option<f64>; 8],
}

impl Registers {
    /// CS:IP, where the next instruction is.
    pub fn code(&self) -> FarPointer {
        FarPointer { segment: self.cs, offset: self.ip }
    }
}

/// An instruction in memory. It prints as a line of a listing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// Where it is.
    pub address: FarPointer,
    /// Its bytes.
    pub bytes: Vec<u8>,
    /// It in NASM's syntax.
    pub text: String,
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes: String = self.bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        write!(f, "{}  {bytes:<14} {}", self.address, self.text)
    }
}

impl Machine {
    /// The registers, with the effect of every instruction that has begun. A Rust guest has none.
    pub fn registers(&self) -> Result<Registers, Error> {
        let Runner::Dos(computer, _) = &self.runner else { return Err(Error::NoCpu) };
        let state = &computer.cpu.state;
        let [eax, ecx, edx, ebx, esp, ebp, esi, edi] =
            std::array::from_fn(|number| state.get(Register::numbered(number as u8), Size::Dword));
        let [es, cs, ss, ds, fs, gs] = Segment::ALL.map(|segment| state.selector(segment));
        let st = std::array::from_fn(|depth| state.fpu.peek(depth as u8).map(|real| real.value()));
        let (ip, eflags) = (state.ip, state.flags.bits());
        Ok(Registers { eax, ecx, edx, ebx, esp, ebp, esi, edi, es, cs, ss, ds, fs, gs, ip, eflags, st })
    }

    /// The instructions from an address on.
    pub fn disassemble(&self, from: FarPointer) -> impl Iterator<Item = Instruction> {
        let at = |address| {
            let (text, bytes) = cpu::disassemble(self.bus(), address);
            Instruction { address, bytes, text }
        };
        std::iter::successors(Some(at(from)), move |last| {
            Some(at(last.address.plus(last.bytes.len() as u16)))
        })
    }

    /// Runs one instruction, with all its repetitions, or into the handler of an interrupt that comes first.
    /// If the CPU is halted, it waits up to a minute for one.
    pub fn step_instruction(&mut self) -> Result<(), Error> {
        self.step_until_break(Time::from_secs(60), &[Breakpoint::Step]).map(drop)
    }

    /// Runs until one of the breakpoints, and says which. It leaves the instruction that it is at, so it can be
    /// called again and again. Stopping never changes the run.
    ///
    /// ```
    /// use mode13::{Breakpoint, Machine, Program, Time};
    ///
    /// // mov al, 0x2A and out 0x80, al and ret
    /// let mut machine = Machine::with_program(Program::from_bytes("A.COM", [0xB0, 0x2A, 0xE6, 0x80, 0xC3])?);
    /// machine.step_until_break(Time::from_secs(1), &[Breakpoint::Port(0x80)])?;
    /// let registers = machine.registers()?;
    /// assert_eq!(registers.eax, 0x2A);
    /// assert_eq!(machine.disassemble(registers.code()).next().unwrap().text, "ret");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn step_until_break(
        &mut self,
        limit: impl Into<Span>,
        breakpoints: &[Breakpoint],
    ) -> Result<Breakpoint, Error> {
        let (limit, had_ended) = (self.goal_after(limit.into()), self.has_ended());
        self.set_breakpoints(breakpoints)?;
        let outcome = self.advance(limit, Goal::time(self.time()), &mut ());
        match (self.set_breakpoints(&[])?, self.exit_status()) {
            (Some(hit), _) => outcome.and(Ok(hit)),
            (None, Some(status)) if !had_ended => outcome.and(Err(Error::Exited(status))),
            (None, _) => outcome.and(Err(Error::Timeout(self.time()))),
        }
    }

    /// Returns the one of the last set that was hit.
    fn set_breakpoints(&mut self, breakpoints: &[Breakpoint]) -> Result<Option<Breakpoint>, Error> {
        let Runner::Dos(computer, board) = &mut self.runner else { return Err(Error::NoCpu) };
        Ok(computer.cpu.set_breakpoints(&mut board.bus, breakpoints))
    }
}
