//! The time-stamped record of what a machine did.

use std::fmt;
use std::ops::RangeInclusive;

use super::game_port::JoystickAction;
use super::keyboard::Key;
use super::mouse::MouseAction;
use super::target::Target;
use super::vga::Beam;
use crate::time::Time;

/// Something that happened in the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// When it happened.
    pub time: Time,
    /// Where the beam was.
    pub beam: Beam,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] reports.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// A key went down.
    KeyDown(Key),
    /// A key came up.
    KeyUp(Key),
    /// Something was done to the mouse.
    Mouse(MouseAction),
    /// Something was done to the joystick.
    Joystick(JoystickAction),
    /// A keystroke was dropped because a buffer was full.
    KeyLost(KeyBuffer),
    /// The guest printed this code page 437 character through the BIOS.
    Printed(u8),
    /// The BIOS set this video mode.
    ModeSet(u8),
    /// The guest read a saved file that this run had neither read nor written.
    FileFound {
        /// The name, in capitals.
        name: String,
        /// What it held.
        contents: Vec<u8>,
    },
    /// The guest saved or deleted the file or folder at this path.
    FileWritten(String),
    /// The guest could not read a file; the text says which, and why.
    ReadFailed(String),
    /// The guest could not save or delete a file; the text says which, and why.
    SaveFailed(String),
    /// DOS could not do what a program or a batch file asked; the text says what, and why.
    DosNotice(String),
    /// The guest used something that this machine lacks. Each is reported once.
    Unsupported(Unsupported),
    /// The guest ended with this status.
    Exit(u8),
    /// Bus traffic: a byte was written to a port.
    PortWrite {
        /// The port's number.
        port: u16,
        /// The byte.
        value: u8,
        /// The register that it reached.
        target: Target,
        /// Whether that now holds something else, and the picture is made from it.
        changes_picture: bool,
    },
    /// Bus traffic: bytes were written to video memory.
    VideoWrite {
        /// The linear address of the first.
        address: u32,
        /// How many.
        length: u32,
        /// The top scan lines of the first and last rows of pixels or text that are in view and have changed.
        changed: Option<RangeInclusive<u16>>,
        /// CS:IP of the x86 instruction that wrote them, as in [`EventKind::Running`].
        instruction: Option<u32>,
    },
    /// Bus traffic: a chip asked for this IRQ.
    IrqRaised(u8),
    /// Bus traffic: the CPU took a hardware interrupt through this vector.
    Interrupt(u8),
    /// Bus traffic: the handler of the hardware interrupt with this vector returned.
    InterruptReturn(u8),
    /// Timing: the guest's main line began or ceased to be halted or only polling.
    Waiting(bool),
    /// Timing: the main line, polling the VGA's status, saw a vertical retrace begin or end. It comes once a retrace at most.
    RetraceCaught {
        /// When the polling began.
        since: Time,
    },
    /// Timing: what the main line has spent on the buses since the last of these, while it was not waiting.
    Spent {
        /// On video memory.
        video: Time,
        /// On ports.
        ports: Time,
    },
    /// Timing: a sample of where an x86 CPU is at work, about every 100 µs. A BIOS or DOS service counts as its INT.
    Running {
        /// CS:IP, which converts into a [`FarPointer`](crate::guest::FarPointer).
        instruction: u32,
        /// The time that it stands for.
        time: Time,
        /// The code from there on.
        code: Vec<u8>,
    },
    /// Timing: the guest took a key's press.
    KeyRead {
        /// The key's scan code.
        scan_code: u8,
        /// Whether it read port 60h itself, or asked the BIOS.
        from: KeyBuffer,
    },
    /// Timing: the guest stored samples that DMA will reach after this long.
    SoundQueued(Time),
}

/// Where a keystroke waits, and is lost if that is full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyBuffer {
    /// The keyboard's own 16 bytes, which port 60h reads.
    Keyboard,
    /// The BIOS's ring of 15 keys, which INT 16h reads.
    Bios,
}

/// A part of the PC that is not modelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Unsupported {
    /// No chip answers at this port.
    Port(u16),
    /// The BIOS or DOS does not have this function.
    Service {
        /// The interrupt that was called.
        vector: u8,
        /// The function that was asked for in AH.
        function: u8,
        /// The subfunction, if the function has any.
        subfunction: Option<u8>,
    },
    /// The Sound Blaster's DSP does not have this command.
    DspCommand(u8),
    /// The 8042 does not have this command.
    KeyboardCommand(u8),
    /// The BIOS does not have this video mode.
    VideoMode(u8),
    /// The MPU-401 does not have this command.
    MpuCommand(u8),
    /// Nothing plays what is sent to the MPU-401.
    Midi,
    /// The XMS driver does not have this function.
    XmsFunction(u8),
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Unsupported::Port(port) => write!(f, "port {port:X}h"),
            Unsupported::Service { vector: 0x10, function: 0x4F, .. } => {
                write!(f, "a VESA BIOS (INT 10h function 4Fh)")
            }
            Unsupported::Service { vector, function, subfunction } => {
                write!(f, "INT {vector:02X}h function {function:02X}h")?;
                subfunction.map_or(Ok(()), |number| write!(f, ", subfunction {number:02X}h"))
            }
            Unsupported::KeyboardCommand(command) => write!(f, "keyboard controller command {command:02X}h"),
            Unsupported::DspCommand(command) => write!(f, "Sound Blaster command {command:02X}h"),
            Unsupported::VideoMode(mode) => write!(f, "video mode {mode:X}h"),
            Unsupported::MpuCommand(command) => write!(f, "MPU-401 command {command:02X}h"),
            Unsupported::XmsFunction(function) => write!(f, "XMS function {function:02X}h"),
            Unsupported::Midi => write!(f, "a MIDI synthesiser"),
        }
    }
}
