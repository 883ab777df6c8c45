//! The game port, with one joystick. A write starts a one-shot for each axis, and the stick's
//! potentiometers set how long they run.

use crate::time::Time;

const SHORTEST_PULSE: Time = Time::from_nanos(24_200);
/// 0.011 µs an ohm, for a hundredth of the way from the centre to the end of 100 kΩ.
const PULSE_PER_STEP: Time = Time::from_nanos(5_500);

/// Something that is done to the joystick. The first of them plugs it in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoystickAction {
    /// The stick is held this far to the right and towards the user, from -100 to 100.
    Stick(i8, i8),
    /// The first button goes down, or up.
    Button1(bool),
    /// The second button goes down, or up.
    Button2(bool),
}

#[derive(Clone, Debug, Default)]
pub struct GamePort {
    /// Absent while nothing is plugged in.
    stick: Option<[i8; 2]>,
    buttons: [bool; 2],
    pulses_end: [Time; 2],
}

impl GamePort {
    pub fn act(&mut self, action: JoystickAction) {
        let stick = self.stick.get_or_insert_default();
        match action {
            JoystickAction::Stick(right, down) => *stick = [right, down],
            JoystickAction::Button1(down) => self.buttons[0] = down,
            JoystickAction::Button2(down) => self.buttons[1] = down,
        }
    }

    /// How long each axis's one-shot runs.
    pub fn pulses(&self) -> Option<[Time; 2]> {
        let pulse =
            |axis: i8| SHORTEST_PULSE + PULSE_PER_STEP * (100 + i64::from(axis.clamp(-100, 100))) as u64;
        self.stick.map(|stick| stick.map(pulse))
    }

    pub fn start(&mut self, now: Time) {
        self.pulses_end = self.pulses().unwrap_or_default().map(|pulse| now + pulse);
    }

    /// With no resistor to charge it, a one-shot never ends. A button that is down reads as 0.
    pub fn read(&self, now: Time) -> u8 {
        let [x, y] = self.pulses_end.map(|end| u8::from(self.stick.is_none() || now < end));
        let [first, second] = self.buttons.map(|down| u8::from(!down));
        0b1100_1100 | second << 5 | first << 4 | y << 1 | x
    }
}
