//! Between the CPU and the services: it fetches the registers, and acts on the reply.
//!
//! Whatever a service has still to do is kept on the program's stack, as a real one would keep it. So a
//! handler that breaks in may call the same service, switch stacks or never return.

use super::call::{Call, Outcome, regs_of};
use super::{Dos, console, rom, shell, vectors, xms};
use crate::bios::bda;
use crate::bios::regs::{FarPointer, Regs};
use crate::bios::rom::{SERVICE_OPCODE, stub, stub_at};
use crate::bios::{Bios, Callee, Reply, Service, vector};
use crate::board::{Appetite, Signs};
use crate::cpu::Firmware;
use crate::cpu::flags::Flag;
use crate::cpu::state::State;
use crate::files::Files;
use crate::halt::Halt;
use crate::hardware::bus::Bus;
use crate::time::Time;

/// A service that takes longer than this lets interrupts in as often.
const LONGEST_STRETCH: Time = Time::from_micros(50);

pub struct Gate<'a> {
    pub(super) dos: &'a mut Dos,
    pub files: &'a mut Files,
    pub signs: &'a mut Signs,
}

impl Gate<'_> {
    pub fn call<'a>(&'a mut self, cpu: &'a mut State, bus: &'a mut Bus) -> Call<'a> {
        Call {
            bios: Bios::new(bus),
            regs: regs_of(cpu),
            cpu,
            dos: self.dos,
            files: self.files,
            signs: self.signs,
        }
    }
}

impl Firmware for Gate<'_> {
    fn serve(&mut self, state: &mut State, bus: &mut Bus) -> Option<Result<Time, Halt>> {
        let (here, call) = (state.code(), &mut self.call(state, bus));
        let is = |routine: FarPointer| here.linear() == routine.linear();
        call.cpu.ip = here.plus(SERVICE_OPCODE.len() as u16).offset;
        let mut outcome = Ok(());
        match stub_at(here) {
            Some(vector) => outcome = drive(call, Service::Entry(vector)),
            None if is(rom::WOKEN) || is(rom::RETURNED) => {
                let service = pop_service(call);
                // The flags that a call gave back are the next service's input.
                if is(rom::RETURNED) {
                    store_flags(call);
                }
                outcome = drive(call, service);
            }
            None if is(rom::LINGER) => linger(call, here),
            None if is(rom::XMS_SERVICE) => xms::serve(call),
            None if is(rom::SHELL) => shell::serve(call),
            None if is(rom::AFTER_CONTROL_C) => outcome = console::after_control_c(call),
            None if is(rom::RESET) => outcome = Err(Halt::Restart),
            None => {
                call.cpu.jump(here);
                return None;
            }
        }
        Some(outcome.map(|()| call.bios.cost))
    }
}

fn push_service(call: &mut Call, service: Service) {
    let place = Service::CONTINUATIONS.iter().position(|&other| other == service).unwrap_or(0);
    call.push(if let Service::Entry(vector) = service { vector.into() } else { 0x100 + place as u16 });
}

fn pop_service(call: &mut Call) -> Service {
    match call.pop().to_be_bytes() {
        [0, vector] => Service::Entry(vector),
        [_, place] => Service::CONTINUATIONS.get(usize::from(place)).copied().unwrap_or(Service::Return),
    }
}

/// A service's carry and zero flags are those that its IRET will pop.
fn store_flags(call: &mut Call) {
    let (address, Regs { carry, zero, .. }) = (call.stacked(2), call.regs);
    let others = call.bios.read::<u16>(address) & !((Flag::Carry.bit() | Flag::Zero.bit()) as u16);
    call.bios.write(
        address,
        others | u16::from(carry) << Flag::Carry as u16 | u16::from(zero) << Flag::Zero as u16,
    );
}

/// Runs a service whose caller's IRET frame is on top of the stack, and whose IRET is next.
fn drive(call: &mut Call, service: Service) -> Result<(), Halt> {
    let flags = u32::from(call.bios.read::<u16>(call.stacked(2)));
    (call.regs.carry, call.regs.zero) = (flags & Flag::Carry.bit() != 0, flags & Flag::Zero.bit() != 0);
    if call.signs.appetite == Appetite::Waiting || service == Service::Entry(vector::KEYBOARD) {
        call.signs.appetite = Appetite::None;
    }
    let Outcome::Reply(reply) = vectors::run(call, service)? else { return Ok(()) };
    let reply = follow_own_calls(call, reply);
    store_flags(call);
    call.load_registers(call.regs);
    match reply {
        Reply::WaitForKey(retry) => {
            call.signs.appetite = Appetite::Waiting;
            push_service(call, retry);
            call.cpu.jump(rom::SLEEP);
        }
        Reply::Call { callee, with, then } => call_program(call, callee, with, then),
        Reply::Done | Reply::NoKey | Reply::Patient => {
            if reply == Reply::NoKey {
                call.signs.appetite = Appetite::Polling;
            }
            if service.enables_interrupts()
                || service == Service::Entry(vector::DOS)
                || reply == Reply::Patient
            {
                let_interrupts_in(call);
            }
        }
    }
    Ok(())
}

/// A vector that nobody has hooked is called with no trip through the CPU, so the BIOS's tick takes no more
/// of the program's stack than IBM's did.
fn follow_own_calls(call: &mut Call, mut reply: Reply) -> Reply {
    while let Reply::Call { callee: Callee::Vector(vector), mut with, then } = reply
        && call.bios.vector(vector) == stub(vector)
    {
        call.bios.cost += call.bios.bus.costs.interrupt + call.bios.bus.costs.interrupt_return;
        call.bios.serve(Service::Entry(vector), &mut with);
        reply = call.bios.serve(then, &mut with);
    }
    reply
}

fn call_program(call: &mut Call, callee: Callee, mut with: Regs, then: Service) {
    call.signs.last_handler = Some(call.bios.bus.now());
    if callee == Callee::Vector(vector::USER_TICK) {
        // IBM's BIOS leaves the other registers alone, and intros count time in them.
        [call.regs.ds, call.regs.ax, call.regs.dx].into_iter().for_each(|word| call.push(word));
        call.push_frame(rom::RESTORE_TICK);
        with = Regs { ds: (bda::BASE / 16) as u16, ..call.regs };
    } else {
        call.push_registers();
        call.push_frame(rom::RESTORE);
    }
    push_service(call, then);
    call.load_registers(with);
    let target = match callee {
        Callee::Vector(vector) => {
            call.push_frame(rom::RETURNED);
            call.bios.vector(vector)
        }
        Callee::Far(target) => {
            call.push_far(rom::RETURNED);
            target
        }
    };
    call.bios.cost += call.bios.bus.costs.interrupt;
    call.cpu.jump(target);
}

fn let_interrupts_in(call: &mut Call) {
    call.cpu.flags.set(Flag::Interrupt, true);
    if call.bios.cost > LONGEST_STRETCH {
        let owed = std::mem::take(&mut call.bios.cost);
        push_time(call, owed);
        call.cpu.jump(rom::LINGER);
    }
}

fn push_time(call: &mut Call, time: Time) {
    (0..4).rev().for_each(|place| call.push((time.as_picos() >> (16 * place)) as u16));
}

fn linger(call: &mut Call, here: FarPointer) {
    let owed = Time::from_picos((0..4).map(|place| u64::from(call.pop()) << (16 * place)).sum());
    if owed > LONGEST_STRETCH {
        push_time(call, owed - LONGEST_STRETCH);
        call.cpu.jump(here);
    }
    call.bios.cost = owed.min(LONGEST_STRETCH);
}
