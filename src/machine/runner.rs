//! The two kinds of guest, behind one face.

use crate::board::Board;
use crate::dos::Computer;
use crate::guest::process::Process;

pub enum Runner {
    Rust(Process),
    Dos(Box<Computer>, Box<Board>),
}

impl Runner {
    pub fn board(&self) -> &Board {
        match self {
            Runner::Rust(process) => process.board(),
            Runner::Dos(_, board) => board,
        }
    }

    pub fn board_mut(&mut self) -> &mut Board {
        match self {
            Runner::Rust(process) => process.board_mut(),
            Runner::Dos(_, board) => board,
        }
    }

    /// Runs the guest until the bus's deadline.
    pub fn resume(&mut self) {
        match self {
            Runner::Rust(process) => process.resume(),
            Runner::Dos(computer, board) => computer.resume(board),
        }
    }

    pub fn is_at_breakpoint(&self) -> bool {
        matches!(self, Runner::Dos(computer, board) if computer.cpu.has_stopped(&board.bus))
    }

    pub fn save_open_files(&mut self) {
        if let Runner::Dos(computer, board) = self {
            computer.save_open_files(board);
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.save_open_files();
    }
}
