//! From keys, mouse and joystick to what the player meant.

use mode13::guest::{Key, Pc, Shared};
use mode13::kit::joystick::{Grip, Joystick};
use mode13::kit::keyboard::{Keyboard, Keys};
use mode13::kit::mouse;
use mode13::kit::timer::Timer;

use super::settings::{Device, Settings};
use super::world::STEP;
use super::world::airframe::{Stick, axis};

/// The mouse's counts from the middle to full stick.
const MOUSE_TRAVEL: f64 = 150.0;
const DEAD_ZONE: f64 = 0.08;
/// Parts of full stick a second. A tap gives a nudge, and letting go acts at once.
const KEY_PUSH: f64 = 4.5;
const KEY_RETURN: f64 = 12.0;

/// The game port has no interrupt, so its buttons are looked at this often for presses that fall between frames.
const BUTTON_RATE: u32 = 280;

const LEFT: &[Key] = &[Key::Left, Key::Keypad4];
const RIGHT: &[Key] = &[Key::Right, Key::Keypad6];
const FORWARD: &[Key] = &[Key::Up, Key::Keypad8];
const BACK: &[Key] = &[Key::Down, Key::Keypad2];
const GUN: &[Key] = &[Key::Space, Key::LeftCtrl, Key::RightCtrl];
const MISSILE: &[Key] = &[Key::X, Key::D, Key::Enter];

/// A move in a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nudge {
    Up,
    Down,
    Left,
    Right,
    Accept,
    Back,
}

impl Nudge {
    pub fn of(key: &Key) -> Option<Nudge> {
        let meanings = [
            (FORWARD, Nudge::Up),
            (BACK, Nudge::Down),
            (LEFT, Nudge::Left),
            (RIGHT, Nudge::Right),
            (&[Key::Enter, Key::KeypadEnter, Key::Space], Nudge::Accept),
            (&[Key::Escape], Nudge::Back),
        ];
        meanings.into_iter().find_map(|(keys, nudge)| keys.contains(key).then_some(nudge))
    }
}

/// What has been done since the last frame.
pub struct Input {
    pub keys: Keys,
    pub nudges: Vec<Nudge>,
}

impl Input {
    pub fn any(&self) -> bool {
        self.keys.any_pressed() || !self.nudges.is_empty()
    }

    pub fn has(&self, nudge: Nudge) -> bool {
        self.nudges.contains(&nudge)
    }
}

/// What keys and buttons ask for, kept until a step has had it.
#[derive(Clone, Copy, Default)]
struct Wanted {
    /// Right, back and throttle.
    axes: [i8; 3],
    /// The gun and the missile.
    buttons: [bool; 2],
}

pub struct Controls {
    keyboard: Keyboard,
    pub joystick: Option<Joystick>,
    /// The joystick's buttons that have been down since the last frame.
    clicked: Shared<[bool; 2]>,
    pub has_mouse: bool,
    /// The joystick, or the mouse as if it were one.
    pub grip: Grip,
    wanted: Wanted,
    is_taken: bool,
    /// Where the keys have pushed the stick so far.
    pushed: [f64; 2],
}

/// Nothing near the middle, where no stick rests exactly, and then gently at first.
fn curved(amount: f64) -> f64 {
    let beyond = ((amount.abs() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).max(0.0);
    (beyond * (0.45 + 0.55 * beyond * beyond)).copysign(amount)
}

fn nudges_of(grip: Grip, device: Device) -> [Option<Nudge>; 3] {
    let lean = |axis: usize, less, more| {
        (device == Device::Joystick && grip.axes[axis].abs() > 0.6).then_some(if grip.axes[axis] < 0.0 {
            less
        } else {
            more
        })
    };
    [
        lean(0, Nudge::Left, Nudge::Right),
        lean(1, Nudge::Up, Nudge::Down),
        grip.buttons[0].then_some(Nudge::Accept),
    ]
}

impl Controls {
    pub fn install(pc: &mut Pc, timer: Timer) -> Controls {
        let clicked = pc.share([false; 2]);
        timer.every(pc, BUTTON_RATE, move |pc| {
            let down = Joystick::buttons(pc);
            pc[clicked] = [0, 1].map(|button| pc[clicked][button] || down[button]);
        });
        Controls {
            clicked,
            keyboard: Keyboard::install(pc),
            joystick: Joystick::detect(pc),
            has_mouse: mouse::reset(pc),
            grip: Grip::default(),
            wanted: Default::default(),
            is_taken: true,
            pushed: [0.0; 2],
        }
    }

    pub fn remove(self, pc: &mut Pc) {
        self.keyboard.remove(pc);
    }

    /// Takes where a joystick is now for its middle, and says whether there is one.
    pub fn find_joystick(&mut self, pc: &mut Pc) -> bool {
        self.joystick = Joystick::detect(pc);
        self.joystick.is_some()
    }

    /// Lets go of the stick, and finds a joystick that has been plugged in since.
    pub fn centre(&mut self, pc: &mut Pc) {
        self.joystick = self.joystick.or_else(|| Joystick::detect(pc));
        (self.grip.axes, self.pushed, self.wanted) = Default::default();
    }

    /// Call it once a frame. The keys work whichever device is chosen.
    pub fn poll(&mut self, pc: &mut Pc, device: Device) -> Input {
        let (keys, before) = (self.keyboard.read(pc), nudges_of(self.grip, device));
        let clicked = std::mem::take(&mut pc[self.clicked]);
        self.grip = match (device, self.joystick) {
            (Device::Joystick, Some(joystick)) => Grip { buttons: clicked, ..joystick.read(pc) },
            (Device::Mouse, _) if self.has_mouse => {
                let (motion, clicks) = (mouse::motion(pc), mouse::clicks(pc));
                let moved = |axis: usize, counts: i16| {
                    (self.grip.axes[axis] + f64::from(counts) / MOUSE_TRAVEL).clamp(-1.0, 1.0)
                };
                Grip {
                    axes: [moved(0, motion.right), moved(1, motion.down)],
                    buttons: [motion.left_button || clicks[0], motion.right_button || clicks[1]],
                }
            }
            _ => Grip::default(),
        };

        let axes = [
            keys.axis(LEFT, RIGHT),
            keys.axis(FORWARD, BACK),
            keys.axis(&[Key::S, Key::Z], &[Key::W, Key::A]),
        ];
        let buttons =
            [0, 1].map(|button| self.grip.buttons[button] || keys.axis(&[], [GUN, MISSILE][button]) > 0);
        // A fast machine draws frames between steps, and a tap that came in one must wait for the next step.
        let old = if std::mem::take(&mut self.is_taken) { Wanted::default() } else { self.wanted };
        self.wanted = Wanted {
            axes: [0, 1, 2].map(|axis| if axes[axis] == 0 { old.axes[axis] } else { axes[axis] }),
            buttons: [0, 1].map(|button| buttons[button] || old.buttons[button]),
        };

        let leans =
            nudges_of(self.grip, device).into_iter().filter(|nudge| !before.contains(nudge)).flatten();
        Input { nudges: keys.presses().iter().filter_map(Nudge::of).chain(leans).collect(), keys }
    }

    /// Call it once a step.
    pub fn stick(&mut self, settings: &Settings) -> Stick {
        let Wanted { axes, buttons: [gun, missile] } = self.wanted;
        self.is_taken = true;
        let [right, back] = [0, 1].map(|axis| {
            let (pushed, goal) = (&mut self.pushed[axis], f64::from(axes[axis]));
            let most = STEP * if goal != 0.0 && goal * *pushed >= 0.0 { KEY_PUSH } else { KEY_RETURN };
            *pushed += (goal - *pushed).clamp(-most, most);
            *pushed + curved(self.grip.axes[axis])
        });
        let up = if settings.pulls_to_climb() { back } else { -back };
        Stick { right: axis(right), up: axis(up), throttle: 100 * axes[2], gun, missile }
    }
}
