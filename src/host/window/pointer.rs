//! The host's mouse, as the PC's. minifb gives only where it is now, so its moves are differences.

use minifb::{MouseButton, MouseMode};

use super::display::fitted;
use crate::{Button, MouseAction};

/// Counts across the picture, whatever its size.
const COUNTS_ACROSS: f32 = 640.0;
/// What minifb reports for one notch.
const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 2.0 };

#[derive(Default)]
pub struct Pointer {
    place: Option<(i16, i16)>,
    down: [bool; 3],
    pub actions: Vec<MouseAction>,
}

impl Pointer {
    /// Call it after each update of the window, since each clears the wheel.
    pub fn look(&mut self, window: &minifb::Window, is_focused: bool) {
        let scale = COUNTS_ACROSS / fitted(window.get_size()).0 as f32;
        // What the pointer does in other programs is none of the guest's business.
        let outside =
            if is_focused || self.down.contains(&true) { MouseMode::Pass } else { MouseMode::Discard };
        let place =
            window.get_unscaled_mouse_pos(outside).map(|(x, y)| ((x * scale) as i16, (y * scale) as i16));
        if let Some((from, to)) =
            std::mem::replace(&mut self.place, place).zip(place).filter(|(from, to)| from != to)
        {
            self.actions.push(MouseAction::Move(to.0.saturating_sub(from.0), to.1.saturating_sub(from.1)));
        }
        for ((button, host), down) in Button::ALL
            .into_iter()
            .zip([MouseButton::Left, MouseButton::Right, MouseButton::Middle])
            .zip(&mut self.down)
        {
            if std::mem::replace(down, window.get_mouse_down(host)) != *down {
                self.actions.push(if *down {
                    MouseAction::Press(button)
                } else {
                    MouseAction::Release(button)
                });
            }
        }
        if let Some((_, up)) = window.get_scroll_wheel().filter(|&(_, up)| up != 0.0) {
            self.actions.push(MouseAction::Wheel(-(up.abs() / NOTCH).ceil().copysign(up) as i16));
        }
    }
}
