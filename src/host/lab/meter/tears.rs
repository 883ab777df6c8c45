//! A guest's frame is torn if its writes do not all first show in the same sweep of the beam.

use std::ops::RangeInclusive;

use super::MOST_LISTED;
use crate::guest::FarPointer;
use crate::lab::{Stretch, Tear};
use crate::{Beam, Frame};

#[derive(Default)]
pub struct Tears {
    /// The number of the monitor frame that first shows the guest's latest write, within one frame of its own.
    shows_in: Option<u64>,
    last_torn: u64,
    pub count: u64,
    pub list: Vec<Tear>,
    /// The first torn frame that was still to be had when its tear was found.
    pub example: Option<(Tear, Frame)>,
}

impl Tears {
    pub fn begin_update(&mut self) {
        self.shows_in = None;
    }

    pub fn write(
        &mut self,
        beam: Beam,
        rows: &RangeInclusive<u16>,
        writer: Option<FarPointer>,
        last_frame: Option<&Frame>,
    ) {
        let frame_of = |row: u16| beam.frame + if u32::from(row) > beam.line { 1 } else { 2 };
        for (row, line) in [(*rows.start(), *rows.start()), (*rows.end(), beam.line as u16)] {
            let shows_in = frame_of(row);
            let before = self.shows_in.replace(shows_in).unwrap_or(shows_in);
            for frame in before.min(shows_in).max(self.last_torn + 1)..before.max(shows_in) {
                (self.last_torn, self.count) = (frame, self.count + 1);
                if self.list.len() < MOST_LISTED {
                    let code =
                        writer.map(|at| Stretch { segment: at.segment, first: at.offset, last: at.offset });
                    self.list.push(Tear { frame, line, code });
                }
                last_frame.into_iter().for_each(|frame| self.frame(frame));
            }
        }
    }

    pub fn frame(&mut self, frame: &Frame) {
        if self.example.is_none()
            && let Some(&tear) = self.list.iter().rfind(|tear| tear.frame == frame.number())
        {
            self.example = Some((tear, frame.clone()));
        }
    }
}
