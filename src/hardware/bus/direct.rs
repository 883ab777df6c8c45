//! What the CPU can reach without the bus hearing of each access.

use super::Bus;
use crate::hardware::high_memory::HighMemory;
use crate::hardware::ram::Cells;
use crate::hardware::vga::{Aperture, Card};
use crate::time::Time;

/// A way into video memory, with the picoseconds that a byte, a word, a doubleword and two of those take.
pub struct VideoPath {
    pub aperture: Aperture,
    pub read_costs: [u32; 4],
    pub write_costs: [u32; 4],
}

impl VideoPath {
    pub const SHUT: VideoPath =
        VideoPath { aperture: Aperture::SHUT, read_costs: [0; 4], write_costs: [0; 4] };
}

pub struct Direct<'a> {
    pub cells: &'a mut Cells,
    pub card: &'a mut Card,
    /// For reading only.
    pub high: &'a HighMemory,
    pub video: &'a VideoPath,
}

impl Bus {
    #[inline]
    pub fn direct<'a>(&'a mut self, video: &'a VideoPath) -> Direct<'a> {
        Direct { cells: &mut self.ram.cells, card: self.vga.card(), high: &self.high, video }
    }

    /// If so, there is never a path.
    pub fn is_traffic_logged(&self) -> bool {
        self.log_traffic
    }

    /// A path that holds from `start` until the time that comes with it, or until a port is written.
    #[inline]
    pub fn video_path(&mut self, start: Time) -> Option<(VideoPath, Time)> {
        if self.log_traffic {
            return None;
        }
        let (aperture, until) = self.vga.aperture(self.now)?;
        let picos = |&[byte, word, dword]: &[Time; 3]| {
            [byte, word, dword, dword * 2].map(|cost| cost.as_picos() as u32)
        };
        let path = VideoPath {
            aperture,
            read_costs: picos(&self.costs.video_read),
            write_costs: picos(self.video_write_costs()),
        };
        let until = until.min(self.below_picture.1);
        (start < until).then_some((path, until))
    }
}
