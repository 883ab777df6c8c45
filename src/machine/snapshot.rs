//! Going back to an earlier instant.

use super::console::Console;
use super::runner::Runner;
use super::stepping::Stage;
use super::typist::Typist;
use super::{Error, Machine};
use crate::board::Signs;
use crate::dos::Computer;
use crate::files::Versions;
use crate::hardware::bus::Bus;
use crate::hardware::profile::Profile;

/// A machine that runs a DOS program, as it was: the CPU, memory, every chip, queued input, and the files that
/// the program had written.
#[derive(Clone)]
pub struct Snapshot {
    computer: Box<Computer>,
    bus: Bus,
    signs: Signs,
    files: Versions,
    profile: Profile,
    console: Console,
    typist: Typist,
    stage: Stage,
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Snapshot({} at {})", self.profile, self.bus.now())
    }
}

impl Machine {
    /// Notes how everything is. A Rust guest's stack cannot be copied, so this is for DOS programs.
    pub fn snapshot(&mut self) -> Result<Snapshot, Error> {
        let Runner::Dos(computer, board) = &mut self.runner else { return Err(Error::NoCpu) };
        Ok(Snapshot {
            computer: computer.clone(),
            bus: board.bus.clone(),
            signs: board.signs.clone(),
            files: board.files.snapshot()?,
            profile: self.profile,
            console: self.console.clone(),
            typist: self.typist.clone(),
            stage: self.stage,
        })
    }

    /// Goes back, or forward, to a snapshot of this machine or of another with the same files.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let Runner::Dos(computer, board) = &mut self.runner else { return Err(Error::NoCpu) };
        board.files.restore(&snapshot.files)?;
        Snapshot {
            computer: *computer,
            bus: board.bus,
            signs: board.signs,
            files: _,
            profile: self.profile,
            console: self.console,
            typist: self.typist,
            stage: self.stage,
        } = snapshot.clone();
        self.screen_text = Default::default();
        Ok(())
    }
}
