//! What the CPU can reach without the bus hearing of each access.

use super::Bus;
use crate::hardware::ram::Cells;
use crate::hardware::vga::{Aperture, Card};
use crate::time::Time;

/// A way into video memory, with the picoseconds that a byte, a word, a doubleword and two of those take.
#[derive(Clone, Default)]
pub struct VideoPath {
    pub aperture: Aperture,
    pub read_costs: [u32; 4],
    pub write_costs: [u32; 4],
}

pub struct Direct<'a> {
    pub cells: &'a mut Cells,
    pub card: &'a mut Card,
    pub video: VideoPath,
}

impl Bus {
    #[inline]
    pub fn direct(&mut self, video: VideoPath) -> Direct<'_> {
        Direct { cells: &mut self.ram.cells, card: self.vga.card(), video }
    }

    /// A path that holds until the time that comes with it, or until a port is written.
    #[inline]
    pub fn video_path(&mut self) -> Option<(VideoPath, Time)> {
        let (aperture, until) = self.vga.aperture(self.now).filter(|_| !self.log_traffic)?;
        let picos = |&[byte, word, dword]: &[Time; 3]| {
            [byte, word, dword, dword * 2].map(|cost| cost.as_picos() as u32)
        };
        let path = VideoPath {
            aperture,
            read_costs: picos(&self.costs.video_read),
            write_costs: picos(self.video_write_costs()),
        };
        Some((path, until.min(self.below_picture.1)))
    }
}
