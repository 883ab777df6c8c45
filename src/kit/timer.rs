//! Sharing IRQ 0: routines at any rates, while the BIOS's clock keeps its own.
//!
//! ```
//! use mode13::kit::{clock, timer::Timer};
//!
//! let mut machine = mode13::Machine::with_guest(|pc| {
//!     let (timer, calls) = (Timer::install(pc), pc.share(0u8));
//!     timer.every(pc, 100, move |pc| pc[calls] += 1);
//!     clock::delay(pc, 18);
//!     let calls = pc[calls];
//!     timer.remove(pc);
//!     pc.exit(calls);
//! });
//! // 18 ticks are 0.99 seconds.
//! assert!((95..=100).contains(&machine.step_until_exit(mode13::Time::from_secs(2))?));
//! # Ok::<(), mode13::Error>(())
//! ```

use std::rc::Rc;

use crate::guest::{FarPointer, Pc, Regs, Shared, port, vector};

/// The 8254's clock, to the nearest hertz.
pub const PIT_HZ: u32 = 1_193_182;
const CLOCKS_PER_TICK: u32 = 65_536;
/// The 8254 cannot count much more slowly.
const SLOWEST: u32 = 19;
const FASTEST: u32 = 100_000;
/// Counter 0, both bytes: as a rate generator, and as the square wave that the BIOS set.
const RATE_GENERATOR: u8 = 0x34;
const SQUARE_WAVE: u8 = 0x36;
const LATCH: u8 = 0x00;
/// Saving registers, and the sums that say whose turn it is.
const HANDLER_CLOCKS: u64 = 60;

/// The hooked timer.
#[derive(Clone, Copy)]
pub struct Timer {
    state: Shared<State>,
    previous: FarPointer,
}

/// Names a routine so that it can be [cancelled](Timer::cancel).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Routine(usize);

#[derive(Default)]
struct State {
    /// Interrupts a second, or `None` while the timer is as the BIOS set it.
    rate: Option<u32>,
    count: u32,
    /// What the counts so far have fallen short of the exact period, in parts of `rate`.
    shortfall: u32,
    /// The 8254's clocks since the BIOS was last called.
    bios_clocks: u32,
    /// The 8254's clocks up to the last interrupt, and the most that [`Timer::seconds`] has seen.
    clocks: u64,
    latest: u64,
    named: usize,
    /// Oldest first.
    clients: Vec<Client>,
}

struct Client {
    name: Routine,
    rate: u32,
    /// Grows by `rate` on each interrupt, and is due when it reaches the timer's rate.
    credit: u32,
    busy: bool,
    routine: Rc<dyn Fn(&mut Pc)>,
}

impl Timer {
    /// Hooks IRQ 0. The rate stays the BIOS's until there is a routine.
    pub fn install(pc: &mut Pc) -> Timer {
        let timer = Timer { state: pc.share(State::default()), previous: pc.vector(vector::TIMER) };
        pc.hook(vector::TIMER, move |pc, regs| timer.interrupt(pc, regs));
        timer
    }

    /// Calls `routine` this many times a second, from 1 to 100,000. The timer runs at the fastest
    /// routine's rate. Routines run with interrupts on, and one that is still running misses its turn.
    pub fn every(self, pc: &mut Pc, rate: u32, routine: impl Fn(&mut Pc) + 'static) -> Routine {
        pc[self.state].named += 1;
        let (name, clients) = (Routine(pc[self.state].named), &mut pc[self.state].clients);
        clients.push(Client {
            name,
            rate: rate.clamp(1, FASTEST),
            credit: 0,
            busy: false,
            routine: Rc::new(routine),
        });
        self.reprogram(pc);
        name
    }

    /// A stopwatch that is good to a few microseconds, for the main line. It never runs backwards, but
    /// loses up to one period when the timer's rate changes.
    pub fn seconds(self, pc: &mut Pc) -> f64 {
        // The BIOS's square wave counts down twice a period, so its count does not tell the time.
        if pc[self.state].rate.is_none() {
            self.every(pc, SLOWEST, |_| {});
        }
        loop {
            let before = pc[self.state].clocks;
            pc.write_port(port::PIT_CONTROL, LATCH);
            let left = u16::from_le_bytes([(); 2].map(|()| pc.read_port(port::PIT_COUNTER_0)));
            let state = &mut pc[self.state];
            if state.clocks == before {
                state.latest = state.latest.max(before + u64::from(state.count.saturating_sub(left.into())));
                return state.latest as f64 / f64::from(PIT_HZ);
            }
        }
    }

    /// Stops calling a routine.
    pub fn cancel(self, pc: &mut Pc, routine: Routine) {
        pc[self.state].clients.retain(|client| client.name != routine);
        self.reprogram(pc);
    }

    /// Whether a routine has been neither cancelled nor removed with the timer.
    pub fn is_calling(self, pc: &Pc, routine: Routine) -> bool {
        pc[self.state].clients.iter().any(|client| client.name == routine)
    }

    /// Gives IRQ 0 back to the BIOS, at the BIOS's rate.
    pub fn remove(self, pc: &mut Pc) {
        pc[self.state].clients.clear();
        self.reprogram(pc);
        pc.set_vector(vector::TIMER, self.previous);
    }

    fn reprogram(self, pc: &mut Pc) {
        let rate = pc[self.state].clients.iter().map(|client| client.rate.max(SLOWEST)).max();
        if rate == pc[self.state].rate {
            return;
        }
        pc.without_interrupts(|pc| {
            let state = &mut pc[self.state];
            state.clients.iter_mut().for_each(|client| client.credit = 0);
            let count = rate.map_or(CLOCKS_PER_TICK, |rate| PIT_HZ / rate);
            (state.rate, state.count, state.shortfall) = (rate, count, 0);
            state.clocks = state.clocks.max(state.latest);
            pc.write_port(port::PIT_CONTROL, if rate.is_some() { RATE_GENERATOR } else { SQUARE_WAVE });
            write_count(pc, count);
        });
    }

    fn interrupt(self, pc: &mut Pc, regs: &mut Regs) {
        let state = &mut pc[self.state];
        let Some(rate) = state.rate else { return pc.call(self.previous, regs) };
        state.clocks += u64::from(state.count);
        state.bios_clocks += state.count;
        let bios_is_due = state.bios_clocks >= CLOCKS_PER_TICK;
        state.bios_clocks %= CLOCKS_PER_TICK;

        // Few rates divide the 8254's clock, so now and then a period is one clock longer.
        state.shortfall += PIT_HZ % rate;
        let count = PIT_HZ / rate + state.shortfall / rate;
        state.shortfall %= rate;
        if std::mem::replace(&mut state.count, count) != count {
            write_count(pc, count);
        }
        pc.work(HANDLER_CLOCKS);
        match bios_is_due {
            true => pc.call(self.previous, regs),
            false => pc.write_port(port::PIC1_COMMAND, port::END_OF_INTERRUPT),
        }

        // A routine may add or cancel others, so each is looked up afresh.
        let mut last = 0;
        while let Some(client) = pc[self.state].clients.iter_mut().find(|client| client.name.0 > last) {
            last = client.name.0;
            client.credit += client.rate;
            let is_due = client.credit >= rate;
            client.credit %= rate;
            if is_due && !std::mem::replace(&mut client.busy, true) {
                let routine = client.routine.clone();
                pc.with_interrupts(|pc| routine(pc));
                pc[self.state]
                    .clients
                    .iter_mut()
                    .filter(|client| client.name.0 == last)
                    .for_each(|client| client.busy = false);
            }
        }
    }
}

fn write_count(pc: &mut Pc, count: u32) {
    (count as u16).to_le_bytes().into_iter().for_each(|byte| pc.write_port(port::PIT_COUNTER_0, byte));
}
