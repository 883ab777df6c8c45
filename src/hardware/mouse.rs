//! A mouse with three buttons and a wheel, as counters that its driver reads.
//!
//! It has the IRQ of a PS/2 mouse, but not the port: only the driver can reach it.

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// `leftbutton`
    Left,
    /// `rightbutton`
    Right,
    /// `middlebutton`
    Middle,
}

impl Button {
    /// Every button, in the driver's order.
    pub const ALL: [Button; 3] = [Button::Left, Button::Right, Button::Middle];

    /// Its name in an input script.
    pub fn name(self) -> &'static str {
        ["leftbutton", "rightbutton", "middlebutton"][self as usize]
    }
}

/// Something that is done to the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseAction {
    /// It is moved this many counts to the right and towards the user.
    Move(i16, i16),
    /// A button goes down.
    Press(Button),
    /// A button comes up.
    Release(Button),
    /// The wheel is turned this many notches towards the user.
    Wheel(i16),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mouse {
    /// Whether a program has asked for it, and so whether the host need pass its own mouse on.
    pub in_use: bool,
    /// Whether the driver wants an IRQ for each thing that happens.
    pub interrupts: bool,
    /// What has happened since the last IRQ was served: bit 0 for motion, then each button's press and release.
    pub news: u8,
    pub buttons: u8,
    /// What has happened since the driver last took each count.
    pub moved: [i16; 2],
    pub wheel: i16,
    /// For each button, its presses and its releases.
    pub clicks: [[u16; 2]; 3],
}

impl Mouse {
    pub fn act(&mut self, action: MouseAction) {
        match action {
            MouseAction::Move(right, down) => {
                self.news |= 1;
                self.moved = [self.moved[0].saturating_add(right), self.moved[1].saturating_add(down)]
            }
            MouseAction::Wheel(notches) => self.wheel = self.wheel.saturating_add(notches),
            MouseAction::Press(button) | MouseAction::Release(button) => {
                let (bit, up) = (1 << button as u8, matches!(action, MouseAction::Release(_)));
                if (self.buttons & bit != 0) == up {
                    self.buttons ^= bit;
                    self.news |= 2 << (2 * button as u8 + u8::from(up));
                    let count = &mut self.clicks[button as usize][usize::from(up)];
                    *count = count.saturating_add(1);
                }
            }
        }
    }
}
