//! Letting time pass: computing, halting and polling.

use super::Pc;
use crate::time::Time;

impl Pc<'_> {
    /// What each turn of [`Pc::wait_until`] costs beside its accesses: a compare and a jump.
    pub const POLL_CLOCKS: u64 = 4;

    /// Moves the clock towards `time`, and says whether it got there with nothing in between.
    #[inline]
    fn advance(&mut self, time: Time) -> bool {
        let arrived = self.bus().advance(time);
        if !arrived && self.bus().is_at_deadline() {
            self.suspend();
        }
        arrived
    }

    /// Lets time pass with no interrupt.
    #[inline]
    pub(super) fn spend(&mut self, cost: Time) {
        let end = self.bus().now() + cost;
        while !self.advance(end) {}
    }

    /// Lets time pass, not counting what interrupt handlers take meanwhile.
    pub(super) fn spend_interruptibly(&mut self, mut cost: Time) {
        self.take_interrupts();
        loop {
            let end = self.bus().now() + cost;
            let arrived = self.advance(end);
            cost = end - self.bus().now();
            self.take_interrupts();
            if arrived {
                return;
            }
        }
    }

    /// Declares that the guest's own computing would take this many clocks on a 486. Rust code is
    /// otherwise free. A 386DX is charged 2.5 times as many of its own clocks, and a 386SX 3 times.
    /// On `turbo` any amount takes one clock.
    pub fn work(&mut self, clocks: u64) {
        let costs = &self.bus().costs;
        let cost = (costs.work * clocks).max(costs.clock);
        self.spend_interruptibly(cost);
    }

    /// Sleeps until an interrupt has been handled, like `HLT`.
    pub fn halt(&mut self) {
        let was_waiting = self.bus().set_waiting(true);
        while !self.take_interrupts() {
            self.advance(Time::NEVER);
        }
        self.bus().set_waiting(was_waiting);
    }

    /// Polls until `done` returns true. It ends at the very instant that
    /// `while !done(pc) { pc.work(Pc::POLL_CLOCKS) }` would, but jumps over the turns on which nothing
    /// can have changed.
    ///
    /// `done` must go by what it reads through the `Pc`, and keep no state of its own.
    ///
    /// ```
    /// # use mode13::guest::{Pc, bda};
    /// fn wait_for_next_tick(pc: &mut Pc) {
    ///     let then: u32 = pc.read(bda::TICKS);
    ///     pc.wait_until(|pc| pc.read::<u32>(bda::TICKS) != then);
    /// }
    /// ```
    pub fn wait_until(&mut self, done: impl Fn(&mut Pc) -> bool) {
        let was_waiting = self.bus().set_waiting(true);
        loop {
            let began = self.bus().now();
            self.bus().begin_poll();
            if done(self) {
                self.bus().set_waiting(was_waiting);
                return self.bus().disturb();
            }
            self.work(Pc::POLL_CLOCKS);
            if self.board().skip_idle {
                self.bus().skip_polls(began);
            }
        }
    }
}
