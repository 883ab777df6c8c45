//! The ways in which a DOS program can stop the machine.

use crate::bios::regs::FarPointer;

/// Why the CPU cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// The program set the lowest bit of CR0, at this address.
    #[error("the program enters protected mode at {0}, and this machine has only real mode")]
    ProtectedMode(FarPointer),
    /// The program has no handler for an instruction that this CPU lacks.
    #[error("the program has crashed or needs a later CPU: at {address}, a 486 cannot run `{text}`")]
    Instruction {
        /// Where it is.
        address: FarPointer,
        /// It, disassembled.
        text: String,
    },
    /// The program has restarted the PC.
    #[error("the program has restarted the machine")]
    Restart,
    /// The program has overwritten the headers of DOS's blocks of memory.
    #[error("the program has overwritten DOS's records of memory")]
    MemoryDamaged,
}
