//! The joystick, by timing the game port's one-shots.
//!
//! ```
//! use mode13::kit::{clock, joystick::Joystick};
//! use mode13::{JoystickAction, Machine, Time};
//!
//! let mut machine = Machine::with_guest(|pc| {
//!     clock::delay(pc, 1);
//!     let Some(joystick) = Joystick::detect(pc) else { pc.exit(1) };
//!     clock::delay(pc, 18);
//!     let [right, back] = joystick.read(pc).axes;
//!     assert!((right - 0.5).abs() < 0.02 && (back + 1.0).abs() < 0.02);
//! });
//! machine.joystick(JoystickAction::Stick(0, 0));
//! machine.step_ticks(9)?;
//! machine.joystick(JoystickAction::Stick(50, -100));
//! assert_eq!(machine.step_until_exit(Time::from_secs(1))?, 0);
//! # Ok::<(), mode13::Error>(())
//! ```

use crate::guest::{Pc, port};

/// A port read takes at least a microsecond, and no stick's pulse is this long.
const PATIENCE: u16 = 2000;
/// The pulse is 24 µs with the stick at one end, and 574 µs in the middle.
const SHORTEST: f64 = 24.2 / 574.2;
const FIRST_BUTTON: u8 = 0x10;

/// A stick that has been found, and where its middle is.
#[derive(Clone, Copy, Debug)]
pub struct Joystick {
    centre: [u16; 2],
}

/// How the stick is being held.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grip {
    /// To the right and towards the user, from -1 to 1.
    pub axes: [f64; 2],
    /// Which buttons are down.
    pub buttons: [bool; 2],
}

/// Counts the turns of a loop until each axis's pulse ends. An interrupt would spoil the count.
fn measure(pc: &mut Pc) -> Option<([u16; 2], u8)> {
    pc.without_interrupts(|pc| {
        let mut counts = [0; 2];
        pc.write_port(port::GAME_PORT, 0);
        for _ in 0..PATIENCE {
            let bits = pc.read_port(port::GAME_PORT);
            if bits & 3 == 0 {
                return Some((counts, bits));
            }
            counts = [0, 1].map(|axis| counts[axis] + u16::from(bits >> axis & 1));
        }
        None
    })
}

fn buttons(bits: u8) -> [bool; 2] {
    [0, 1].map(|button| bits & FIRST_BUTTON << button == 0)
}

impl Joystick {
    /// Which buttons are down. It is one read of the port, so a timer routine can afford to ask often.
    pub fn buttons(pc: &mut Pc) -> [bool; 2] {
        buttons(pc.read_port(port::GAME_PORT))
    }

    /// Finds a stick, and takes where it is now for its middle.
    pub fn detect(pc: &mut Pc) -> Option<Joystick> {
        measure(pc).map(|(centre, _)| Joystick { centre })
    }

    /// Takes up to 1.1 ms, with interrupts off. A stick that has been unplugged is at rest.
    pub fn read(&self, pc: &mut Pc) -> Grip {
        let Some((counts, bits)) = measure(pc) else { return Grip::default() };
        let away = |axis: usize| f64::from(counts[axis]) / f64::from(self.centre[axis].max(1)) - 1.0;
        Grip {
            axes: [0, 1].map(|axis| (away(axis) / (1.0 - SHORTEST)).clamp(-1.0, 1.0)),
            buttons: buttons(bits),
        }
    }
}
