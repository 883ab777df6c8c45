//! What a Rust guest may touch: the [`Pc`], and names for its ports, vectors and BIOS data.
//!
//! A guest is a function that takes a `&mut Pc`. It is straight-line code, like the C of the period:
//! calls block, interrupt handlers break in between any two accesses, and the host can stop it at any
//! access and carry on later.
//!
//! ```
//! use mode13::Machine;
//! use mode13::guest::{Pc, vector};
//! use mode13::kit::console;
//!
//! fn count_ticks(pc: &mut Pc) {
//!     let ticks = pc.share(0);
//!     let previous = pc.vector(vector::USER_TICK);
//!     pc.hook(vector::USER_TICK, move |pc, regs| {
//!         pc[ticks] += 1;
//!         pc.call(previous, regs);
//!     });
//!     pc.wait_until(|pc| pc[ticks] == 18);
//!     console::print(pc, "about a second");
//! }
//!
//! let mut machine = Machine::with_guest(count_ticks);
//! machine.step_ticks(18)?;
//! assert_eq!(machine.console(), "about a second");
//! # Ok::<(), mode13::Error>(())
//! ```

mod access;
mod interrupts;
pub(crate) mod process;
mod shared;
mod waiting;

use std::io;

pub use crate::bios::regs::{FarPointer, Regs, word};
pub use crate::bios::{bda, vector};
pub use crate::hardware::bus::{Value, linear};
pub use crate::hardware::keyboard::Key;
pub use crate::hardware::port;
pub use crate::{cp437, files::MAX_FILE_BYTES};
pub use shared::Shared;

use crate::board::Board;
use crate::files::disk::dos_name;
use crate::hardware::bus::Bus;
use process::Suspender;

/// The PC as a guest sees it. Virtual time passes only inside its methods.
pub struct Pc<'host> {
    /// Absent only while the guest is suspended and the host has it.
    board: Option<Box<Board>>,
    host: &'host Suspender,
    args: Vec<String>,
    interrupts: interrupts::State,
    shared: shared::Store,
    unwinding: process::Unwinding,
}

impl Pc<'_> {
    #[inline]
    fn board(&mut self) -> &mut Board {
        self.board.as_mut().expect("a running guest has the board")
    }

    #[inline]
    fn bus(&mut self) -> &mut Bus {
        &mut self.board().bus
    }

    /// The guest's arguments: what follows `--` on the command line.
    pub fn args(&self) -> &[String] {
        &self.args
    }

    /// Reads a saved file by its 8.3 name, in any letter case.
    pub fn read_file(&mut self, name: &str) -> io::Result<Vec<u8>> {
        self.use_files(|board| board.files.read_named(&mut board.bus, name))
    }

    /// Creates or replaces a saved file: all of it, or else nothing.
    pub fn write_file(&mut self, name: &str, contents: &[u8]) -> io::Result<()> {
        self.use_files(|board| board.files.write(&mut board.bus, &dos_name(name)?, Some(contents)))
    }

    /// Deletes a saved file.
    pub fn remove_file(&mut self, name: &str) -> io::Result<()> {
        self.use_files(|board| board.files.write(&mut board.bus, &dos_name(name)?, None))
    }

    /// The disk's own time is not modelled, only that of calling DOS.
    fn use_files<T>(&mut self, call: impl FnOnce(&mut Board) -> T) -> T {
        const DOS_CALL_CLOCKS: u64 = 2000;
        self.work(DOS_CALL_CLOCKS);
        self.bus().disturb();
        call(self.board())
    }
}
