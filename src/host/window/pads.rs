//! The host's game pads, all of them as one joystick.

use std::collections::BTreeMap;

use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};

use super::WindowError;
use super::stick::{FULL_TILT, Grip};

const SWITCHES: [Button; 6] =
    [Button::DPadLeft, Button::DPadRight, Button::DPadUp, Button::DPadDown, Button::South, Button::East];
/// An axis moves in steps this large, so that a trembling thumb does not fill a recording.
const STEP: i8 = 5;

pub struct Pads {
    host: Gilrs,
    connected: Connected,
}

impl Pads {
    pub fn open() -> Result<Pads, WindowError> {
        let host = GilrsBuilder::new().with_force_feedback(false).build();
        let host = host.map_err(|error| WindowError::Pad(error.to_string()))?;
        let connected = Connected(host.gamepads().map(|(id, _)| (id.into(), Pad::default())).collect());
        Ok(Pads { host, connected })
    }

    pub fn is_any_connected(&self) -> bool {
        !self.connected.0.is_empty()
    }

    /// The grips that the pads have gone through since the last call.
    pub fn poll(&mut self) -> Vec<Grip> {
        let events = std::iter::from_fn(|| self.host.next_event());
        self.connected.follow(events.map(|event| (event.id.into(), event.event)))
    }
}

#[derive(Default)]
struct Pad {
    axes: [i8; 2],
    /// Which of [`SWITCHES`] are down.
    switches: [bool; 6],
}

impl Pad {
    fn follow(&mut self, event: EventType) {
        let tilt = |value: f32| (value.clamp(-1.0, 1.0) * f32::from(FULL_TILT / STEP)).round() as i8 * STEP;
        match event {
            EventType::AxisChanged(Axis::LeftStickX, right, _) => self.axes[0] = tilt(right),
            EventType::AxisChanged(Axis::LeftStickY, up, _) => self.axes[1] = tilt(-up),
            EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _) => {
                if let Some(at) = SWITCHES.iter().position(|&switch| switch == button) {
                    self.switches[at] = matches!(event, EventType::ButtonPressed(..));
                }
            }
            _ => {}
        }
    }

    fn grip(&self) -> Grip {
        Grip::from_switches(self.switches).or(Grip { axes: self.axes, ..Grip::default() })
    }
}

/// The pads, by gilrs's numbers for them.
#[derive(Default)]
struct Connected(BTreeMap<usize, Pad>);

impl Connected {
    /// A pad can report a thousand times a second, so a run of the stick's moves gives only its last grip.
    fn follow(&mut self, events: impl Iterator<Item = (usize, EventType)>) -> Vec<Grip> {
        let (mut grips, mut was_move) = (Vec::new(), false);
        for (id, event) in events {
            match event {
                EventType::Disconnected => _ = self.0.remove(&id),
                _ => self.0.entry(id).or_default().follow(event),
            }
            let is_move = matches!(event, EventType::AxisChanged(..));
            if std::mem::replace(&mut was_move, is_move) && is_move {
                grips.pop();
            }
            grips.push(self.0.values().map(Pad::grip).fold(Grip::default(), Grip::or));
        }
        grips
    }
}

#[cfg(test)]
mod tests {
    use gilrs::ev::Code;

    use super::*;

    /// The device's own number for a control, which the mapping ignores.
    fn code() -> Code {
        Button::South.to_nec().unwrap()
    }

    fn moved(axis: Axis, value: f32) -> EventType {
        EventType::AxisChanged(axis, value, code())
    }

    fn pressed(button: Button) -> EventType {
        EventType::ButtonPressed(button, code())
    }

    fn released(button: Button) -> EventType {
        EventType::ButtonReleased(button, code())
    }

    fn grips(events: &[EventType]) -> Vec<Grip> {
        Connected::default().follow(events.iter().map(|&event| (0, event)))
    }

    #[test]
    fn the_left_stick_gives_its_last_place_and_forward_is_the_low_end() {
        let moves = [
            moved(Axis::LeftStickX, 0.2),
            moved(Axis::LeftStickX, 0.51),
            moved(Axis::LeftStickY, 1.0),
            moved(Axis::RightStickX, -1.0),
        ];
        assert_eq!(grips(&moves), [Grip { axes: [50, -100], ..Grip::default() }]);
    }

    #[test]
    fn the_d_pad_overrides_the_stick_while_it_is_held() {
        let events = [
            moved(Axis::LeftStickX, 0.3),
            pressed(Button::DPadLeft),
            pressed(Button::DPadDown),
            released(Button::DPadLeft),
        ];
        let axes: Vec<_> = grips(&events).iter().map(|grip| grip.axes).collect();
        assert_eq!(axes, [[30, 0], [-100, 0], [-100, 100], [30, 100]]);
    }

    #[test]
    fn a_tap_between_two_polls_is_kept() {
        let events =
            [pressed(Button::South), released(Button::South), pressed(Button::North), pressed(Button::East)];
        let buttons: Vec<_> = grips(&events).iter().map(|grip| grip.buttons).collect();
        assert_eq!(buttons, [[true, false], [false, false], [false, false], [false, true]]);
    }

    #[test]
    fn a_pad_that_is_unplugged_lets_go_and_leaves_the_others() {
        let events = [
            (0, EventType::Connected),
            (0, pressed(Button::South)),
            (1, pressed(Button::DPadUp)),
            (0, EventType::Disconnected),
        ];
        let grips = Connected::default().follow(events.into_iter());
        assert_eq!(grips[0], Grip::default());
        assert_eq!(grips[2..], [[true, false], [false; 2]].map(|buttons| Grip { axes: [0, -100], buttons }));
    }
}
