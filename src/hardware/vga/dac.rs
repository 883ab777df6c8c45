//! The DAC: 256 colours of six bits a channel.
//!
//! Reading and writing have an index each, and a colour takes effect once its blue has arrived.

use super::frame::{Palette, Rgb};

/// Red, green and blue, from 0 to 63.
pub type Levels = [u8; 3];

#[derive(Clone, Debug)]
pub struct Dac {
    colors: [Levels; 256],
    pub mask: u8,
    read_index: u8,
    write_index: u8,
    reading: bool,
    /// Red, green or blue is next.
    channel: usize,
    incoming: Levels,
}

impl Dac {
    pub fn new() -> Dac {
        Dac {
            colors: [[0; 3]; 256],
            mask: 0xFF,
            read_index: 0,
            write_index: 0,
            reading: false,
            channel: 0,
            incoming: [0; 3],
        }
    }

    pub fn begin_read(&mut self, index: u8) {
        // The real chip has one address register, and fetching the entry has already stepped it.
        (self.read_index, self.write_index) = (index, index.wrapping_add(1));
        (self.reading, self.channel) = (true, 0);
    }

    pub fn begin_write(&mut self, index: u8) {
        (self.write_index, self.reading, self.channel) = (index, false, 0);
    }

    pub fn write_index(&self) -> u8 {
        self.write_index
    }

    pub fn state(&self) -> u8 {
        if self.reading { 3 } else { 0 }
    }

    pub fn read(&mut self) -> u8 {
        let value = self.colors[usize::from(self.read_index)][self.channel];
        self.channel = (self.channel + 1) % 3;
        if self.channel == 0 {
            self.read_index = self.read_index.wrapping_add(1);
        }
        value
    }

    /// Whether the next write changes a colour.
    pub fn expects_blue(&self) -> bool {
        self.channel == 2
    }

    /// Whether this write would complete a colour that differs from the entry's.
    pub fn would_change(&self, value: u8) -> bool {
        let [red, green, _] = self.incoming;
        self.expects_blue() && self.colors[usize::from(self.write_index)] != [red, green, value & 63]
    }

    /// Returns the entry and its new colour if this write completed one.
    pub fn write(&mut self, value: u8) -> Option<(u8, Rgb)> {
        self.incoming[self.channel] = value & 63;
        self.channel = (self.channel + 1) % 3;
        (self.channel == 0).then(|| {
            let index = self.write_index;
            self.colors[usize::from(index)] = self.incoming;
            self.write_index = index.wrapping_add(1);
            (index, Rgb::from_dac(self.incoming))
        })
    }

    pub fn palette(&self) -> Palette {
        Palette { colors: self.colors.map(Rgb::from_dac), mask: self.mask, blanked: false }
    }
}
