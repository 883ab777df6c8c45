//! The window's own keys. F11 and F12 came after most DOS software, and the BIOS's original calls
//! do not even report them.

use super::keymap::Action;
use crate::Key;

/// Fourteen lines fill the smallest window.
pub const HELP: &str = "\
Hold or tap F12, then:
P   pause (or the Pause key)
N   step one frame
L   step one scan line
U   step back one frame
B   beam view
S   slow motion: 1/4, 1/16, off
F   fast forward: x4, x16, off
C   capture a screenshot
↑ ↓ volume
M   mute
J   arrows, Ctrl, Alt as joystick
F11 full screen
Esc closes this";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Pause,
    StepFrame,
    StepLine,
    StepBack,
    BeamView,
    Slower,
    Faster,
    Louder,
    Quieter,
    Mute,
    Joystick,
    Screenshot,
    Fullscreen,
}

#[derive(Default)]
pub struct Controls {
    help: bool,
    /// While the machine is paused, the keys for stepping, the beam view and resuming work without F12.
    pub is_paused: bool,
    /// The keys that are down and that the guest was not told of.
    held: Vec<Key>,
    /// The keys that are down and that are the guest's.
    passed: Vec<Key>,
}

impl Controls {
    pub fn shows_help(&self) -> bool {
        self.help
    }

    /// Returns true if the action was the window's, and adds what it asks for to `commands`.
    pub fn take(&mut self, action: Action, commands: &mut Vec<Command>) -> bool {
        let prefixed = self.help || self.held.contains(&Key::F12);
        match action {
            Action::ReleaseAll => {
                self.held.clear();
                self.passed.clear();
                false
            }
            Action::Up(key) => {
                self.held.retain(|&held| held != key);
                self.passed.retain(|&passed| passed != key);
                false
            }
            Action::Type(_) => prefixed,
            Action::Down(key, _) if self.passed.contains(&key) => false,
            // The host's auto-repeat goes on stepping or changing the volume, and does nothing else.
            Action::Down(key, _) if self.held.contains(&key) => {
                commands.extend(command(key).filter(|_| is_step(key) || matches!(key, Key::Up | Key::Down)));
                true
            }
            Action::Down(key, _)
                if prefixed
                    || (is_step(key) || matches!(key, Key::B | Key::P)) && self.is_paused
                    || matches!(key, Key::F11 | Key::F12 | Key::Pause) =>
            {
                self.held.push(key);
                self.is_paused = is_step(key) || self.is_paused != (command(key) == Some(Command::Pause));
                self.help = key == Key::F12 && !self.help;
                commands.extend(command(key));
                true
            }
            Action::Down(key, _) => {
                self.passed.push(key);
                false
            }
        }
    }
}

fn is_step(key: Key) -> bool {
    matches!(key, Key::N | Key::L | Key::U)
}

fn command(key: Key) -> Option<Command> {
    Some(match key {
        Key::P | Key::Pause => Command::Pause,
        Key::N => Command::StepFrame,
        Key::L => Command::StepLine,
        Key::U => Command::StepBack,
        Key::B => Command::BeamView,
        Key::S => Command::Slower,
        Key::F => Command::Faster,
        Key::Up => Command::Louder,
        Key::Down => Command::Quieter,
        Key::M => Command::Mute,
        Key::J => Command::Joystick,
        Key::C => Command::Screenshot,
        Key::F11 => Command::Fullscreen,
        _ => return None,
    })
}
