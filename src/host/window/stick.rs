//! Playing the host's keys and pad on the PC's joystick, so that only changes are sent and no tap is lost.

use std::collections::BTreeSet;

use super::hands::{SHORTEST_PRESS, soon};
use super::keymap::Action;
use crate::hardware::bus::Input;
use crate::{JoystickAction, Key, Machine, Time};

pub const FULL_TILT: i8 = 100;
const KEYS: [Key; 6] = [Key::Left, Key::Right, Key::Up, Key::Down, Key::LeftCtrl, Key::LeftAlt];

/// How a joystick is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grip {
    /// To the right and towards the user, from -100 to 100.
    pub axes: [i8; 2],
    pub buttons: [bool; 2],
}

impl Grip {
    /// From switches for left, right, up, down and the two buttons. Opposite directions cancel.
    pub fn from_switches([left, right, up, down, first, second]: [bool; 6]) -> Grip {
        let axis = |less, more| FULL_TILT * (i8::from(more) - i8::from(less));
        Grip { axes: [axis(left, right), axis(up, down)], buttons: [first, second] }
    }

    /// Both at once. On an axis that both move, this one wins.
    pub fn or(self, other: Grip) -> Grip {
        Grip {
            axes: [0, 1].map(|at| if self.axes[at] == 0 { other.axes[at] } else { self.axes[at] }),
            buttons: [0, 1].map(|at| self.buttons[at] || other.buttons[at]),
        }
    }

    /// Which of the axes and buttons have switched since `before`. An axis that glides has not.
    fn switched(self, before: Grip) -> [bool; 4] {
        let [x, y] = [0, 1].map(|at| self.axes[at].abs_diff(before.axes[at]) >= FULL_TILT.unsigned_abs());
        let [first, second] = [0, 1].map(|at| self.buttons[at] != before.buttons[at]);
        [x, y, first, second]
    }
}

#[derive(Default)]
pub struct Stick {
    /// The keys that are down. Absent while the keys are the keyboard's.
    keys: Option<BTreeSet<Key>>,
    pad: Grip,
    /// What the machine was last sent. Absent until the joystick is plugged in.
    sent: Option<Grip>,
    /// When that is due.
    due: Time,
    /// The earliest that each axis and button may switch again.
    free: [Time; 4],
}

impl Stick {
    pub fn new(takes_keys: bool) -> Stick {
        Stick { keys: takes_keys.then(BTreeSet::new), ..Stick::default() }
    }

    /// Plugs it in at this very instant, since games look for a joystick as they start.
    pub fn plug_in(&mut self, machine: &mut Machine) {
        self.sent = Some(Grip::default());
        machine.joystick(JoystickAction::Stick(0, 0));
    }

    pub fn takes_keys(&self) -> bool {
        self.keys.is_some()
    }

    pub fn toggle_keys(&mut self, machine: &mut Machine) {
        self.keys = self.keys.is_none().then(BTreeSet::new);
        self.send(machine);
    }

    /// Returns true if the keyboard is not to have the action. It hears of every key that comes up, for it
    /// may have had that key since before the joystick took over.
    pub fn take(&mut self, action: Action, machine: &mut Machine) -> bool {
        let Some(held) = &mut self.keys else { return false };
        match action {
            Action::Down(key, _) if KEYS.contains(&key) => _ = held.insert(key),
            Action::Up(key) => _ = held.remove(&key),
            Action::ReleaseAll => held.clear(),
            Action::Down(..) | Action::Type(_) => return false,
        }
        self.send(machine);
        matches!(action, Action::Down(..))
    }

    pub fn follow_pad(&mut self, grip: Grip, machine: &mut Machine) {
        self.pad = grip;
        self.send(machine);
    }

    fn send(&mut self, machine: &mut Machine) {
        let is_down = |key| self.keys.as_ref().is_some_and(|held| held.contains(&key));
        let grip = Grip::from_switches(KEYS.map(is_down)).or(self.pad);
        let sent = self.sent.replace(grip);
        if sent == Some(grip) {
            return;
        }
        let before = sent.unwrap_or_default();
        let switched = || (0..).zip(grip.switched(before)).filter_map(|(at, is)| is.then_some(at));
        self.due = switched().map(|at| self.free[at]).fold(self.due.max(soon(machine)), Time::max);
        switched().for_each(|at| self.free[at] = self.due + SHORTEST_PRESS);

        let Grip { axes: [right, down], buttons: [first, second] } = grip;
        for (has_changed, action) in [
            (sent.is_none() || grip.axes != before.axes, JoystickAction::Stick(right, down)),
            (first != before.buttons[0], JoystickAction::Button1(first)),
            (second != before.buttons[1], JoystickAction::Button2(second)),
        ] {
            if has_changed {
                machine.queue(Input::joystick(self.due, action));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guest::port;
    use crate::kit::{console, video};
    use crate::lab::Rewind;
    use crate::{Event, EventKind, Span};

    /// Prints the buttons' bits whenever a look at the retrace finds them changed.
    fn watcher() -> Machine {
        Machine::with_guest(|pc| {
            let mut before = 0b11;
            loop {
                video::wait_for_retrace(pc);
                let buttons = pc.read_port(port::GAME_PORT) >> 4 & 0b11;
                if std::mem::replace(&mut before, buttons) != buttons {
                    console::print(pc, &buttons.to_string());
                }
            }
        })
    }

    fn sent(machine: &mut Machine) -> Vec<JoystickAction> {
        let mut events: Vec<Event> = Vec::new();
        machine.step_observed(Time::from_secs(1), &mut events).unwrap();
        let action = |event: Event| match event.kind {
            EventKind::Joystick(action) => Some(action),
            _ => None,
        };
        events.into_iter().filter_map(action).collect()
    }

    #[test]
    fn a_guest_that_looks_once_a_frame_sees_every_tap_and_so_does_its_past() {
        let (mut machine, mut stick, mut rewind) = (watcher(), Stick::new(true), Rewind::new(watcher));
        for key in [Key::LeftCtrl; 3] {
            assert!(stick.take(Action::Down(key, None), &mut machine));
            stick.take(Action::Up(key), &mut machine);
        }
        machine.step_observed(Span::Frames(30), &mut rewind).unwrap();
        assert_eq!(machine.console(), "23".repeat(3));
        assert_eq!(rewind.after_frame(29, &mut ()).unwrap().console(), machine.console());
    }

    #[test]
    fn a_pad_plugs_the_joystick_in_and_sends_only_changes() {
        let (mut machine, mut stick) = (watcher(), Stick::new(false));
        let tilted = Grip { axes: [35, 0], ..Grip::default() };
        let firing = Grip { buttons: [false, true], ..tilted };
        for grip in [Grip::default(), Grip::default(), tilted, tilted, firing, firing] {
            stick.follow_pad(grip, &mut machine);
        }
        assert_eq!(
            sent(&mut machine),
            [JoystickAction::Stick(0, 0), JoystickAction::Stick(35, 0), JoystickAction::Button2(true)]
        );
    }

    #[test]
    fn giving_the_keys_back_centres_the_stick() {
        let (mut machine, mut stick) = (watcher(), Stick::new(true));
        assert!(stick.take(Action::Down(Key::Up, None), &mut machine));
        stick.toggle_keys(&mut machine);
        assert!(!stick.take(Action::Down(Key::Left, None), &mut machine));
        assert_eq!(sent(&mut machine), [JoystickAction::Stick(0, -100), JoystickAction::Stick(0, 0)]);
    }
}
