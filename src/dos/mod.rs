//! Enough of MS-DOS 5 for real programs, and the PC that runs them.
//!
//! Like the BIOS, DOS is Rust behind service instructions in ROM. What programs look into is in the
//! machine's memory, as MS-DOS lays it out: vectors, memory blocks, program segment prefixes, handle tables
//! and environments. The rest is in [`Dos`].

mod ansi;
mod arena;
mod batch;
mod calendar;
mod call;
mod commands;
mod console;
mod drive;
mod ems;
mod error;
mod folders;
mod functions;
mod gate;
mod handles;
mod image;
mod names;
mod process;
mod program;
mod rom;
mod shell;
mod transfers;
mod vectors;
mod xms;

use crate::board::{Board, Crash};
use crate::cpu::Compiling;
use crate::cpu::Cpu;
use crate::hardware::bus::Bus;
use crate::time::Time;
use call::Call;
use gate::Gate;
pub use program::{Program, ProgramError};

/// What DOS keeps to itself.
#[derive(Clone, Default)]
struct Dos {
    processes: process::Processes,
    /// How memory is allocated: first, best or last fit.
    strategy: u16,
    handles: handles::Handles,
    written: drive::Written,
    folders: folders::Folders,
    console: console::Console,
    shells: Vec<shell::Shell>,
    ems: ems::Ems,
    xms: xms::Xms,
    last_error: u16,
    /// The settings of BREAK and VERIFY, which make no difference here.
    switches: [u8; 2],
}

/// The CPU and DOS.
#[derive(Clone)]
pub struct Computer {
    pub cpu: Cpu,
    dos: Dos,
}

impl Computer {
    /// Starts a command interpreter that is to run these lines, in no time at all.
    pub fn boot(board: &mut Board, commands: Vec<String>, compiling: Compiling) -> Computer {
        let mut computer =
            Computer { cpu: Cpu::new(&board.bus, board.skip_idle, compiling), dos: Dos::default() };
        computer.with_call(board, |call| {
            rom::install(call);
            arena::install(call);
            shell::start_first(call, commands);
        });
        computer
    }

    fn with_call(&mut self, board: &mut Board, act: impl FnOnce(&mut Call)) {
        let mut gate = Gate { dos: &mut self.dos, files: &mut board.files, signs: &mut board.signs };
        act(&mut gate.call(&mut self.cpu.state, &mut board.bus));
    }

    /// Runs until the bus's deadline. After a crash only the beam moves.
    pub fn resume(&mut self, board: &mut Board) {
        let Board { bus, files, signs, .. } = board;
        if let Some(Err(_)) = signs.ending {
            return pass_time(bus);
        }
        let outcome = self.cpu.run(bus, &mut Gate { dos: &mut self.dos, files, signs });
        signs.last_handler = signs.last_handler.max(self.cpu.last_handler);
        if let Err(halt) = outcome {
            signs.ending = Some(Err(Crash::Halt(halt)));
            bus.stop_now();
            self.save_open_files(board);
        }
    }

    /// Saves what has been written to files that are still open.
    pub fn save_open_files(&mut self, board: &mut Board) {
        self.with_call(board, handles::save_all);
    }
}

fn pass_time(bus: &mut Bus) {
    while !bus.is_at_deadline() {
        bus.advance(Time::NEVER);
    }
}
