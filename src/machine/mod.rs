//! The public face: build a machine, step it, look at it and give it input.

mod builder;
pub(crate) mod console;
mod debug;
mod error;
mod input;
mod inspect;
mod observer;
mod runner;
mod screen_text;
mod snapshot;
mod stepping;
pub(crate) mod typist;

pub use builder::Builder;
pub use debug::{Instruction, Registers};
pub use error::Error;
pub use observer::{Interest, Observer};
pub use snapshot::Snapshot;

use crate::dos::Program;
use crate::guest::Pc;
use crate::hardware::bus::Bus;
use crate::hardware::event::Event;
use crate::hardware::profile::Profile;
use crate::hardware::signal::Signal;
use console::Console;
use typist::Typist;

/// A PC, with or without a guest program. It runs only while one of its `step` methods is running.
///
/// The same guest, profile, clock and input always give the same run, however it is cut into steps.
///
/// ```
/// use mode13::{Key, Machine, demos};
///
/// let mut machine = Machine::with_guest(demos::light::main);
/// machine.tap(Key::S);
/// machine.step_ticks(10)?;
/// assert_eq!(machine.frame().index(169, 150), 9);
/// # Ok::<(), mode13::Error>(())
/// ```
pub struct Machine {
    runner: runner::Runner,
    profile: Profile,
    /// Events that have left the bus but that no step has yet passed on.
    undelivered: Vec<Event>,
    /// Room for a slice's sound, kept from one to the next.
    signals: Vec<Signal>,
    console: Console,
    screen_text: screen_text::ScreenText,
    typist: Typist,
    stage: stepping::Stage,
}

impl Machine {
    /// The default machine with no guest: in text mode, with the BIOS counting ticks and taking keys.
    pub fn new() -> Machine {
        Machine::builder().build()
    }

    /// The default machine, about to run `main`.
    pub fn with_guest(main: impl FnOnce(&mut Pc) + 'static) -> Machine {
        Machine::builder().guest(main).build()
    }

    /// The default machine, about to run a DOS program.
    pub fn with_program(program: Program) -> Machine {
        Machine::builder().program(program).build()
    }

    /// Starts to describe a machine that is not the default one.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Lends the machine a way to get jobs done on another thread. It then compiles x86 code there, so that
    /// no step has to wait for that. The run is the same either way.
    pub fn lend_worker(&mut self, worker: impl Fn(Box<dyn FnOnce() + Send>) + 'static) {
        if let runner::Runner::Dos(computer, _) = &mut self.runner {
            computer.cpu.lend_worker(std::rc::Rc::new(worker));
        }
    }

    /// Which machine this is.
    pub fn profile(&self) -> Profile {
        self.profile
    }

    pub(crate) fn bus(&self) -> &Bus {
        &self.runner.board().bus
    }

    pub(crate) fn bus_mut(&mut self) -> &mut Bus {
        &mut self.runner.board_mut().bus
    }
}

impl Default for Machine {
    fn default() -> Machine {
        Machine::new()
    }
}

impl std::fmt::Debug for Machine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Machine({} at {})", self.profile, self.time())
    }
}
