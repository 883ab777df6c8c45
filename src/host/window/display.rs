//! The minifb window, and the 4:3 picture in it.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::keymap::{HostInput, Listener};
use super::pointer::Pointer;
use super::{WindowError, fullscreen, overlay};
use crate::Frame;
use crate::host::capture::scaler::{Scaler, Size};
use crate::host::capture::{Camera, MONITOR, Picture};

/// minifb does not say when the window has been uncovered, so a still picture is sent again this often.
const REFRESH: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Frame(&'a Frame),
    Picture(&'a Picture),
}

pub struct Display {
    window: minifb::Window,
    inputs: Sender<HostInput>,
    /// The size to go back to from the full screen.
    windowed: Option<Size>,
    focused: bool,
    pub pointer: Pointer,
    /// What the canvas was last painted from. With no frame, that was the picture in `dots`.
    painted: Option<(Option<Frame>, Size, String)>,
    sent: Instant,
    scaler: Scaler,
    dots: Vec<u32>,
    canvas: Vec<u32>,
}

/// The largest 4:3 picture in a window of this size.
pub fn fitted((width, height): Size) -> Size {
    (width.min(height * 4 / 3).max(1), height.min(width * 3 / 4).max(1))
}

fn create(
    title: &str,
    size: Size,
    inputs: &Sender<HostInput>,
    cover_screen: bool,
) -> Result<minifb::Window, WindowError> {
    let options = minifb::WindowOptions {
        resize: true,
        title: !cover_screen,
        borderless: cover_screen,
        topmost: cover_screen,
        scale: if cover_screen { minifb::Scale::FitScreen } else { minifb::Scale::X1 },
        scale_mode: minifb::ScaleMode::UpperLeft,
        ..Default::default()
    };
    let window = minifb::Window::new(title, size.0, size.1, options);
    let mut window = window.map_err(|error| match error {
        minifb::Error::WindowCreate(cause) => WindowError::Open(cause),
        other => WindowError::Open(other.to_string()),
    })?;
    window.set_target_fps(0);
    window.set_input_callback(Box::new(Listener(inputs.clone())));
    // On macOS, minifb has nowhere to put input until after its first update.
    window.update();
    Ok(window)
}

impl Display {
    pub fn open(title: &str, scale: u8, inputs: Sender<HostInput>) -> Result<Display, WindowError> {
        let scale = usize::from(scale.clamp(1, Camera::MAX_SCALE));
        Ok(Display {
            window: create(title, (MONITOR.0 * scale, MONITOR.1 * scale), &inputs, false)?,
            inputs,
            windowed: None,
            focused: false,
            pointer: Pointer::default(),
            painted: None,
            sent: Instant::now(),
            scaler: Scaler::default(),
            dots: Vec::new(),
            canvas: Vec::new(),
        })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    pub fn set_title(&mut self, title: &str) {
        self.window.set_title(title);
    }

    /// Takes in the window's events. Returns whether it has just lost the keyboard.
    pub fn poll(&mut self) -> bool {
        self.window.update();
        self.pointer.look(&self.window, self.focused);
        let focused = self.window.is_active();
        std::mem::replace(&mut self.focused, focused) && !focused
    }

    pub fn toggle_fullscreen(&mut self) -> Result<(), WindowError> {
        self.window.update();
        let back_to = self.windowed.take();
        self.windowed = back_to.is_none().then(|| self.window.get_size());
        if !fullscreen::switch(&self.window, back_to) {
            // All that minifb offers by itself is a new window without a border, as large as fits.
            self.window = create("mode13", back_to.unwrap_or(MONITOR), &self.inputs, back_to.is_none())?;
            self.focused = true;
        }
        self.window.set_cursor_visibility(back_to.is_some());
        Ok(())
    }

    pub fn show(&mut self, subject: Subject, overlay: &str) -> Result<(), WindowError> {
        let size = self.window.get_size();
        if size.0 == 0 || size.1 == 0 {
            return Ok(());
        }
        match &self.painted {
            Some((old, old_size, old_overlay))
                if (*old_size, &**old_overlay) == (size, overlay)
                    && match (subject, old) {
                        (Subject::Frame(frame), Some(old)) => old.is_drawn_like(frame),
                        (Subject::Picture(picture), None) => picture.colors() == self.dots,
                        _ => false,
                    } =>
            {
                if self.sent.elapsed() < REFRESH {
                    return Ok(());
                }
            }
            _ => self.paint(subject, size, overlay),
        }
        self.sent = Instant::now();
        self.window
            .update_with_buffer(&self.canvas, size.0, size.1)
            .map_err(|error| WindowError::Draw(error.to_string()))?;
        self.pointer.look(&self.window, self.focused);
        Ok(())
    }

    fn paint(&mut self, subject: Subject, size: Size, overlay: &str) {
        // The bars beside the picture stay black unless the size changes or text was drawn over them.
        if self
            .painted
            .as_ref()
            .is_none_or(|(_, old_size, old_overlay)| *old_size != size || !old_overlay.is_empty())
        {
            self.canvas.clear();
            self.canvas.resize(size.0 * size.1, 0);
        }
        let fitted = fitted(size);
        let (left, top) = ((size.0 - fitted.0) / 2, (size.1 - fitted.1) / 2);
        let rows = self.canvas.chunks_mut(size.0).skip(top).map(|row| &mut row[left..][..fitted.0]);
        let (frame, source) = match subject {
            Subject::Frame(frame) => {
                frame.render(&mut self.dots);
                (Some(frame.clone()), frame.dots())
            }
            Subject::Picture(picture) => {
                picture.colors().clone_into(&mut self.dots);
                (None, picture.size())
            }
        };
        self.scaler.scale(&self.dots, source, rows, fitted);
        overlay::draw(&mut self.canvas, size, overlay);
        self.painted = Some((frame, size, overlay.into()));
    }
}
