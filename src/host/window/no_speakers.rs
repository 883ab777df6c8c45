//! What stands in for the window's sound without the `audio` feature.

use crate::Observer;

pub struct Speakers;

impl Speakers {
    pub fn open(_volume: u8, _report: fn(&str)) -> Speakers {
        Speakers
    }

    pub fn louder(&mut self) -> String {
        self.status()
    }

    pub fn quieter(&mut self) -> String {
        self.status()
    }

    pub fn toggle_mute(&mut self) -> String {
        self.status()
    }

    pub fn listener(&mut self, _real_time: bool) -> Option<&mut dyn Observer> {
        None
    }

    pub fn status(&self) -> String {
        "no sound".into()
    }

    pub fn close(&mut self) {}

    pub fn describe() -> String {
        "none (this build has no audio)".into()
    }
}
