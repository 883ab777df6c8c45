//! What stands in for the host's game pads without the `pad` feature.

use super::WindowError;
use super::stick::Grip;

pub enum Pads {}

impl Pads {
    pub fn open() -> Result<Pads, WindowError> {
        Err(WindowError::Pad("this build lacks the `pad` feature".into()))
    }

    pub fn is_any_connected(&self) -> bool {
        match *self {}
    }

    pub fn poll(&mut self) -> Vec<Grip> {
        match *self {}
    }
}
