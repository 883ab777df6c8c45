//! Interrupts through the real vector table, into the BIOS or into a guest's own handlers.

use std::rc::Rc;

use super::Pc;
use crate::bios::regs::{FarPointer, Regs};
use crate::bios::{self, Callee, Reply, Service, rom, vector};
use crate::board::Appetite;
use crate::hardware::port;

/// A Rust handler has no address, so each is given a place in an empty stretch of ROM.
const HANDLER_SEGMENT: u16 = 0xF000;
const MOST_HANDLERS: usize = 0x8000;
/// Far more than a DOS stack would have held.
const DEEPEST_NESTING: u32 = 256;
/// The BIOS lets no interrupt in beyond this, so an 8259 that has been aimed at its services cannot
/// make it recurse for ever.
const DEEPEST_BIOS_NESTING: u32 = 64;

type Handler = Rc<dyn Fn(&mut Pc, &mut Regs)>;

#[derive(Clone)]
pub(super) struct State {
    /// The CPU's interrupt flag.
    enabled: bool,
    depth: u32,
    /// The vectors of those that are IRQs.
    irqs: Vec<u8>,
    handlers: Vec<Handler>,
}

impl State {
    pub fn new() -> State {
        State { enabled: true, depth: 0, irqs: Vec::new(), handlers: Vec::new() }
    }

    fn enable_for_bios(&mut self) {
        self.enabled = self.depth < DEEPEST_BIOS_NESTING;
    }
}

impl Pc<'_> {
    /// Where a vector points.
    pub fn vector(&mut self, vector: u8) -> FarPointer {
        self.read::<u32>(vector::address(vector)).into()
    }

    /// Points a vector somewhere, usually back where [`Pc::hook`] found it.
    pub fn set_vector(&mut self, vector: u8, target: FarPointer) {
        self.write(vector::address(vector), u32::from(target));
    }

    /// Points a vector at `handler`, and returns where it pointed before.
    ///
    /// The handler starts with interrupts off. One for an IRQ must either [call](Pc::call) the
    /// previous handler or end the interrupt at the 8259 itself.
    ///
    /// # Panics
    /// After 32,768 handlers in one program.
    pub fn hook(&mut self, vector: u8, handler: impl Fn(&mut Pc, &mut Regs) + 'static) -> FarPointer {
        assert!(self.interrupts.handlers.len() < MOST_HANDLERS, "too many interrupt handlers");
        let offset = self.interrupts.handlers.len() as u16;
        self.interrupts.handlers.push(Rc::new(handler));
        let previous = self.vector(vector);
        self.set_vector(vector, FarPointer { segment: HANDLER_SEGMENT, offset });
        previous
    }

    /// Calls a vector, like `INT`, and returns the registers that come back.
    ///
    /// ```
    /// # use mode13::guest::{Pc, Regs, vector};
    /// fn video_mode(pc: &mut Pc) -> u8 {
    ///     pc.int(vector::VIDEO, Regs::function(0x0F, 0)).al()
    /// }
    /// ```
    pub fn int(&mut self, vector: u8, mut regs: Regs) -> Regs {
        self.enter_vector(vector, &mut regs);
        self.take_interrupts();
        regs
    }

    /// Calls the handler at `target` as an interrupt would. This is how a hook chains.
    ///
    /// # Panics
    /// If there is no handler there, or if interrupts are nested 256 deep.
    pub fn call(&mut self, target: FarPointer, regs: &mut Regs) {
        self.enter(target, regs);
        self.take_interrupts();
    }

    /// Turns interrupts on or off, like `STI` and `CLI`, and returns whether they were on.
    pub fn set_interrupts(&mut self, enabled: bool) -> bool {
        let before = std::mem::replace(&mut self.interrupts.enabled, enabled);
        if before != enabled {
            self.bus().disturb();
        }
        self.work(3);
        before
    }

    /// Runs `critical` with interrupts off.
    pub fn without_interrupts<T>(&mut self, critical: impl FnOnce(&mut Pc) -> T) -> T {
        self.with_flag(false, critical)
    }

    /// Runs `lengthy` with interrupts on, as a handler does that has much to do.
    pub fn with_interrupts<T>(&mut self, lengthy: impl FnOnce(&mut Pc) -> T) -> T {
        self.with_flag(true, lengthy)
    }

    fn with_flag<T>(&mut self, enabled: bool, body: impl FnOnce(&mut Pc) -> T) -> T {
        let before = self.set_interrupts(enabled);
        let result = body(self);
        self.set_interrupts(before);
        result
    }

    /// Serves the IRQs that are waiting, and says whether there were any.
    #[inline]
    pub(super) fn take_interrupts(&mut self) -> bool {
        let any = self.bus().is_interrupting() && self.interrupts.enabled;
        if any {
            self.serve_irqs();
        }
        any
    }

    #[cold]
    fn serve_irqs(&mut self) {
        while self.bus().is_interrupting() {
            let vector = self.bus().acknowledge_interrupt();
            if vector == vector::KEYBOARD {
                self.board().signs.appetite = Appetite::None;
            }
            self.interrupts.irqs.push(vector);
            self.enter_vector(vector, &mut Regs::default());
            self.interrupts.irqs.pop();
            self.bus().leave_handler(vector);
        }
    }

    /// Goes back to an earlier state, and ends the IRQs whose handlers a program has left by exiting.
    pub(super) fn restore_interrupts(&mut self, earlier: State) {
        for vector in self.interrupts.irqs.split_off(earlier.irqs.len()).into_iter().rev() {
            self.bus().leave_handler(vector);
            self.bus().write_port(port::PIC2_COMMAND, port::END_OF_INTERRUPT);
            self.bus().write_port(port::PIC1_COMMAND, port::END_OF_INTERRUPT);
        }
        self.bus().set_waiting(false);
        self.interrupts = earlier;
    }

    fn enter_vector(&mut self, vector: u8, regs: &mut Regs) {
        let target = self.bus().read::<u32>(vector::address(vector));
        self.enter(target.into(), regs);
    }

    fn enter(&mut self, target: FarPointer, regs: &mut Regs) {
        assert!(self.interrupts.depth < DEEPEST_NESTING, "interrupts are nested {DEEPEST_NESTING} deep");
        self.interrupts.depth += 1;
        let enabled = std::mem::replace(&mut self.interrupts.enabled, false);
        let costs = &self.bus().costs;
        let (entry, exit) = (costs.interrupt, costs.interrupt_return);
        self.spend(entry);

        let own = self.interrupts.handlers.get(usize::from(target.offset));
        if let Some(handler) = own.filter(|_| target.segment == HANDLER_SEGMENT).cloned() {
            // It may keep state that the machine cannot see, so no call of it is skipped.
            self.bus().disturb();
            self.board().signs.last_handler = Some(self.bus().now());
            handler(self, regs);
        } else if let Some(vector) = rom::stub_at(target) {
            self.drive_bios(Service::Entry(vector), regs);
        } else {
            panic!("an interrupt went to {target}, where there is no handler");
        }

        self.spend(exit);
        self.interrupts.enabled = enabled;
        self.interrupts.depth -= 1;
    }

    fn drive_bios(&mut self, mut service: Service, regs: &mut Regs) {
        loop {
            let (reply, cost) = bios::run(service, self.bus(), regs);
            if let Reply::WaitForKey(retry) = reply {
                // Interrupts stay off until the CPU sleeps, or a key could slip in and not wake it.
                self.interrupts.enabled = false;
                self.spend(cost);
                self.wait_for_key();
                service = retry;
                continue;
            }
            if reply == Reply::NoKey {
                self.board().signs.appetite = Appetite::Polling;
            }
            if service.enables_interrupts() || reply == Reply::Patient {
                self.interrupts.enable_for_bios();
            }
            self.spend_interruptibly(cost);
            let Reply::Call { callee, mut with, then } = reply else { return };
            match callee {
                Callee::Vector(vector) => self.enter_vector(vector, &mut with),
                Callee::Far(target) => self.enter(target, &mut with),
            }
            return self.drive_bios(then, &mut with);
        }
    }

    fn wait_for_key(&mut self) {
        self.interrupts.enable_for_bios();
        self.board().signs.appetite = Appetite::Waiting;
        self.halt();
        self.board().signs.appetite = Appetite::None;
    }
}
