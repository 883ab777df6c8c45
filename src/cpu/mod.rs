//! A 486 in real mode, with its x87.
//!
//! An instruction takes effect at the instant at which it starts, and the CPU is then busy for as long as
//! it costs. So the clock can stop anywhere, and interrupts come at the same instruction however a run is
//! cut into steps.
//!
//! Not modelled: protected and virtual 8086 mode, the prefetch queue and the caches, debug breakpoints,
//! alignment checks, and the exceptions of the x87.

mod cache;
#[cfg_attr(not(feature = "compiler"), path = "no_compiler.rs")]
mod compiler;
mod compiling;
pub mod decode;
mod execute;
pub mod flags;
pub mod fpu;
mod idle;
pub mod instruction;
mod interpreter;
mod meaning;
mod sampling;
mod socket;
pub mod state;
#[cfg(test)]
mod vectors;

use crate::bios::regs::FarPointer;
use crate::halt::Halt;
use crate::hardware::bus::{Bus, VideoPath};
use crate::hardware::high_memory::HighMemory;
use crate::hardware::profile::Family;
use crate::hardware::ram::Mark;
use crate::time::Time;
use cache::Cache;
use compiler::{Compiler, Scene};
pub use compiling::{Compiling, Worker};
use execute::{Then, execute};
use flags::Flag;
use interpreter::quick::Op;
use interpreter::{Full, system};
pub use meaning::Exception;
use socket::Socket;
use state::State;

/// Far more interrupts than a DOS stack would hold.
const DEEPEST_NESTING: usize = 64;

/// Where [`Machine::step_until_break`](crate::Machine::step_until_break) is to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Breakpoint {
    /// Before the instruction at this linear address.
    Address(u32),
    /// After an instruction that writes the byte at this linear address.
    Write(u32),
    /// After an instruction that reads or writes this port.
    Port(u16),
    /// Before the first instruction of any program that DOS starts.
    Entry,
    /// After any instruction, or the start of an interrupt.
    Step,
}

/// What is behind the service instructions in ROM.
pub trait Firmware {
    /// Takes over at CS:IP, moves it on, and says how long it took. Gives nothing if no service is there.
    fn serve(&mut self, state: &mut State, bus: &mut Bus) -> Option<Result<Time, Halt>>;
}

#[derive(Clone)]
pub struct Cpu {
    pub state: State,
    /// When the instruction that last took effect is over.
    busy_until: Time,
    cache: Cache,
    compiler: Compiler,
    /// When next to look for a polling loop, and the clocks that were left before that.
    next_look: Time,
    patience: u64,
    vain_looks: u32,
    breakpoints: Vec<Breakpoint>,
    hit: Option<Breakpoint>,
    /// No instruction has run since the breakpoints were set, so one that is here has been seen.
    is_leaving: bool,
    /// The IRQs whose handlers have not returned: each one's vector, and the stack before it.
    handlers: Vec<(u8, FarPointer)>,
    /// The main line has halted, and no interrupt has yet returned to it.
    has_slept: bool,
    /// When an IRQ last went to a handler in RAM.
    pub last_handler: Option<Time>,
}

/// The text of the instruction at an address, and its bytes.
pub fn disassemble(bus: &Bus, at: FarPointer) -> (String, Vec<u8>) {
    let bytes = cache::fetch(bus, at);
    let (text, length) = decode::disassemble(&bytes, at.offset);
    (text, bytes[..length].to_vec())
}

impl Cpu {
    pub fn new(bus: &Bus, skip_idle: bool, compiling: Compiling) -> Cpu {
        Cpu {
            state: State::new(bus.costs.family != Family::I386),
            busy_until: Time::ZERO,
            cache: Cache::default(),
            compiler: Compiler::new(compiling, &bus.costs),
            next_look: if skip_idle { Time::ZERO } else { Time::NEVER },
            patience: idle::SHORTEST_PATIENCE,
            vain_looks: 0,
            breakpoints: Vec::new(),
            hit: None,
            is_leaving: false,
            handlers: Vec::new(),
            has_slept: false,
            last_handler: None,
        }
    }

    pub fn lend_worker(&mut self, worker: Worker) {
        self.compiler.worker = Some(worker);
    }

    /// Whether a breakpoint has been hit, and the instruction that hit it is over.
    pub fn has_stopped(&self, bus: &Bus) -> bool {
        self.hit.is_some() && bus.now() >= self.busy_until
    }

    /// Returns the one of those before that was hit.
    pub fn set_breakpoints(&mut self, bus: &mut Bus, breakpoints: &[Breakpoint]) -> Option<Breakpoint> {
        let old = std::mem::replace(&mut self.breakpoints, breakpoints.to_vec());
        let mut addresses = Vec::new();
        for (breakpoint, on) in
            old.iter().map(|it| (it, false)).chain(breakpoints.iter().map(|it| (it, true)))
        {
            match *breakpoint {
                Breakpoint::Write(address) => {
                    bus.ram.mark(address..address.saturating_add(1), Mark::Watched, on)
                }
                Breakpoint::Address(address) if on => addresses.push(address),
                _ => {}
            }
        }
        // An instruction that is marked for no reason only runs a little more slowly.
        if !addresses.is_empty() {
            self.cache.set_breakpoints(addresses);
        }
        self.is_leaving = bus.now() == self.busy_until;
        self.hit.take()
    }

    /// Runs until the bus's deadline, or a breakpoint.
    pub fn run(&mut self, bus: &mut Bus, firmware: &mut dyn Firmware) -> Result<(), Halt> {
        loop {
            let sleeps = self.state.halted && !self.is_interrupted(bus) && self.hit.is_none();
            if sleeps {
                bus.set_waiting(true);
                self.has_slept = true;
            }
            if !bus.advance(if sleeps { Time::NEVER } else { self.busy_until.max(bus.now()) }) {
                if bus.is_at_deadline() {
                    return Ok(());
                }
            } else if self.hit.is_some() {
                bus.stop_now();
                return Ok(());
            } else if self.is_interrupted(bus) {
                self.take_interrupt(bus);
            } else if !self.is_free(bus) || self.is_leaving || self.breakpoints.contains(&Breakpoint::Step) {
                self.step(bus, firmware)?;
            } else if bus.now() >= self.next_look && self.breakpoints.is_empty() {
                self.look_for_polling(bus, firmware)?;
            } else {
                self.run_quickly(bus, firmware)?;
            }
        }
    }

    #[inline]
    fn is_interrupted(&self, bus: &Bus) -> bool {
        bus.is_interrupting() && self.state.flags.get(Flag::Interrupt) && !self.state.shadowed
    }

    /// Whether nothing but the clock stands between this instruction and the next.
    #[inline]
    fn is_free(&self, bus: &Bus) -> bool {
        let state = &self.state;
        !(state.halted
            || state.flags.get(Flag::Trap)
            || bus.is_interrupting() && state.flags.get(Flag::Interrupt))
    }

    fn take_interrupt(&mut self, bus: &mut Bus) {
        let (vector, ip) = (bus.acknowledge_interrupt(), self.state.ip);
        if self.handlers.len() == DEEPEST_NESTING {
            bus.leave_handler(self.handlers.remove(0).0);
        }
        self.handlers.push((vector, self.state.stack()));
        let mut socket = Socket::new(bus, &self.breakpoints);
        system::interrupt(&mut Full { state: &mut self.state, memory: &mut socket }, vector, ip);
        self.hit = socket.hit.or(self.breakpoints.contains(&Breakpoint::Step).then_some(Breakpoint::Step));
        self.busy_until = bus.now() + bus.costs.interrupt;
        if !HighMemory::is_rom(self.state.code().linear()) {
            self.last_handler = Some(bus.now());
        }
        self.is_leaving = false;
    }

    /// A handler is over when the stack is as it was before it, or when the program has thrown its frame away.
    fn leave_handlers(&mut self, bus: &mut Bus) {
        let (now, is_open) = (self.state.stack(), self.state.flags.get(Flag::Interrupt));
        let is_over = |then: FarPointer| {
            then == now || is_open && then.segment == now.segment && then.offset < now.offset
        };
        while let Some((vector, _)) = self.handlers.pop_if(|&mut (_, then)| is_over(then)) {
            bus.leave_handler(vector);
            if self.handlers.is_empty() && std::mem::take(&mut self.has_slept) {
                bus.set_waiting(false);
            }
        }
    }

    /// The instructions from CS:IP on.
    #[inline]
    fn load(&mut self, bus: &mut Bus) -> &[Op] {
        if let Some(changed) = bus.ram.changed_code.take() {
            self.compiler.revise(&changed);
            self.cache.revise(bus, changed);
        }
        self.cache.load(bus, self.state.code())
    }

    /// Runs one instruction.
    fn step(&mut self, bus: &mut Bus, firmware: &mut dyn Firmware) -> Result<(), Halt> {
        let op = self.load(bus)[0];
        self.run_in_full(bus, firmware, &op)
    }

    /// Runs on the quick interpreter until the horizon, or until something needs a closer look.
    fn run_quickly(&mut self, bus: &mut Bus, firmware: &mut dyn Firmware) -> Result<(), Halt> {
        const LONGEST_RUN: Time = Time::from_secs(1);
        let look = if self.breakpoints.is_empty() { self.next_look } else { Time::NEVER };
        let latest = bus.horizon().min(look).min(sampling::next_due(bus)).min(bus.now() + LONGEST_RUN);
        let mut now = bus.now();
        self.load(bus);
        self.compiler.prepare();
        let Some(mut ops) = self.cache.find(self.state.code()) else { return self.step(bus, firmware) };
        self.state.shadowed = false;
        // Compiled code does not stop at breakpoints.
        let (compiles, reaches_video) = (self.breakpoints.is_empty(), !bus.is_traffic_logged());
        let (mut video, mut has_arrived) = (None, false);
        loop {
            let (path, until) =
                video.as_ref().map_or((&VideoPath::SHUT, latest), |(path, until)| (path, *until));
            let (direct, end) = (&mut bus.direct(path), latest.min(until).as_picos());
            let mut time_left = end.wrapping_sub(now.as_picos()) as i64;
            let undone = loop {
                if has_arrived && self.compiler.notices(&self.state) {
                    let scene =
                        &mut Scene { state: &mut self.state, direct, cache: &self.cache, reaches_video };
                    time_left = self.compiler.run(scene, time_left);
                    match self.cache.find(self.state.code()) {
                        Some(next) if time_left > 0 => ops = next,
                        _ => break 0,
                    }
                }
                let pause = (ops[0].code.quick)(&mut self.state, direct, ops, time_left);
                (time_left, has_arrived) = (pause.time_left(), compiles);
                match self.cache.find(self.state.code()) {
                    Some(next) if pause.undone() == 0 && time_left > 0 => ops = next,
                    _ => break pause.undone(),
                }
            };
            now = Time::from_picos(end.wrapping_sub(time_left as u64));
            if undone == 0 {
                self.busy_until = now;
                self.sample(bus, self.state.code(), now);
                return Ok(());
            }

            ops = &ops[ops.len() - undone..];
            bus.advance(now);
            if !self.breakpoints.is_empty() {
                let op = ops[0];
                return self.run_in_full(bus, firmware, &op);
            }
            bus.instruction = Some(ops[0].at.into());
            let mut socket = Socket::new(bus, &[]);
            let (then, cost) = execute(&mut self.state, &mut socket, &ops[0]);
            let (cost, used_video) = (Time::from_picos(cost).max(socket.bus_time), socket.used_video);
            now += cost;
            let is_plain = then == Then::Next && bus.horizon() >= latest && bus.ram.changed_code.is_none();
            if !(is_plain && now < latest && self.is_free(bus) && !self.state.shadowed) {
                return self.conclude(bus, firmware, ops[0].at, then, cost);
            }
            video = if used_video { bus.video_path(now) } else { None };
            (has_arrived, ops) = (!used_video, &ops[1..]);
        }
    }

    fn run_in_full(&mut self, bus: &mut Bus, firmware: &mut dyn Firmware, op: &Op) -> Result<(), Halt> {
        self.state.ip = op.at.offset;
        let here = Breakpoint::Address(self.state.code().linear());
        if !std::mem::take(&mut self.is_leaving) && !self.state.repeating && self.breakpoints.contains(&here)
        {
            (self.hit, self.busy_until) = (Some(here), bus.now());
            return Ok(());
        }
        bus.instruction = Some(op.at.into());
        let mut socket = Socket::new(bus, &self.breakpoints);
        let (then, cost) = execute(&mut self.state, &mut socket, op);
        let has_stepped = self.breakpoints.contains(&Breakpoint::Step) && !self.state.repeating;
        self.hit = socket.hit.or(has_stepped.then_some(Breakpoint::Step));
        let cost = Time::from_picos(cost).max(socket.bus_time);
        self.conclude(bus, firmware, op.at, then, cost)
    }

    fn conclude(
        &mut self,
        bus: &mut Bus,
        firmware: &mut dyn Firmware,
        at: FarPointer,
        then: Then,
        cost: Time,
    ) -> Result<(), Halt> {
        if then == Then::Service && bus.is_traffic_logged() {
            bus.instruction = Some(self.to_blame(bus, at).into());
        }
        let more = match then {
            Then::Next => Time::ZERO,
            Then::Elsewhere => {
                self.leave_handlers(bus);
                Time::ZERO
            }
            Then::Handler => bus.costs.interrupt,
            Then::Service => firmware.serve(&mut self.state, bus).unwrap_or_else(|| {
                let ip = self.state.ip;
                let cpu = &mut Full { state: &mut self.state, memory: &mut Socket::new(bus, &[]) };
                system::fault(cpu, Exception::InvalidOpcode, ip);
                Ok(bus.costs.interrupt)
            })?,
            Then::ProtectedMode => return Err(Halt::ProtectedMode(self.state.code())),
        };
        if std::mem::take(&mut self.state.is_starting) && self.breakpoints.contains(&Breakpoint::Entry) {
            self.hit = Some(Breakpoint::Entry);
        }
        self.busy_until = bus.now() + cost + more;
        self.sample(bus, at, self.busy_until);
        Ok(())
    }
}
