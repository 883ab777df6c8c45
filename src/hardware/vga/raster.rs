//! Where the beam is. It can be moved any distance at once, and knows nothing of pixels.
//!
//! A dot here is one period of the selected crystal, whatever the sequencer divides it by.

use crate::time::{Clock, Goal, Time};

pub const CLOCK_25_MHZ: Clock = Clock::from_hz(25_175_000);
pub const CLOCK_28_MHZ: Clock = Clock::from_hz(28_322_000);
/// Mode 13h's totals, which stand in for "a line" and "a frame" where no mode is in question.
pub const STANDARD_DOTS: u64 = 800;
pub const STANDARD_LINES: u64 = 449;

/// Bounds on a frame, whatever a guest writes to the registers.
const MOST_LINES: u64 = 2 * 1025;
const LONGEST_FRAME: Time = Time::from_millis(450);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    pub clock: Clock,
    pub total_dots: u32,
    pub shown_dots: u32,
    pub total_lines: u32,
    pub shown_lines: u32,
    /// The first line of vertical retrace, and the first line after it.
    pub retrace: (u32, u32),
}

impl Timing {
    /// The text mode's, at power-on.
    pub const TEXT: Timing = Timing {
        clock: CLOCK_28_MHZ,
        total_dots: 900,
        shown_dots: 720,
        total_lines: 449,
        shown_lines: 400,
        retrace: (412, 414),
    };

    #[cfg(feature = "lab")]
    pub fn period(&self) -> Time {
        self.time_for_lines(self.total_lines)
    }

    #[cfg(feature = "lab")]
    pub fn time_for_lines(&self, lines: u32) -> Time {
        self.clock.time_of(u64::from(lines) * u64::from(self.total_dots))
    }
}

/// Where the beam is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beam {
    /// Frames finished since power-on.
    pub frame: u64,
    /// The scan line; 0 is the top of the picture.
    pub line: u32,
    /// The dot on that line; 0 is the left edge of the picture.
    pub dot: u32,
    /// Whether it is inside the picture. Bit 0 of port 3DAh says the opposite.
    pub in_picture: bool,
    /// Whether it is in vertical retrace: bit 3 of port 3DAh.
    pub in_retrace: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Raster {
    pub timing: Timing,
    /// When this crystal was selected, and how many of its dots the beam has moved since.
    origin: Time,
    dots: u64,
    pub dot: u32,
    pub line: u32,
    /// Lines and frames finished since power-on.
    pub lines: u64,
    pub frames: u64,
}

impl Raster {
    pub fn new(timing: Timing) -> Raster {
        Raster { timing, origin: Time::ZERO, dots: 0, dot: 0, line: 0, lines: 0, frames: 0 }
    }

    /// The beam, which must have caught up to `now`, stays where it is and goes on by the new rules.
    pub fn retime(&mut self, now: Time, timing: Timing) {
        if timing.clock != self.timing.clock {
            (self.origin, self.dots) = (now, 0);
        }
        self.timing = timing;
    }

    #[inline]
    pub fn dots_until(&self, time: Time) -> u64 {
        self.timing.clock.count_at(time - self.origin) - self.dots
    }

    pub fn time_after(&self, dots: u64) -> Time {
        self.origin + self.timing.clock.time_of(self.dots.saturating_add(dots))
    }

    /// A counter that a new total has overtaken turns round at once.
    pub fn dots_left_in_line(&self) -> u64 {
        self.timing.total_dots.saturating_sub(self.dot).max(1).into()
    }

    fn lines_left_in_frame(&self) -> u64 {
        self.timing.total_lines.saturating_sub(self.line).max(1).into()
    }

    #[inline]
    pub fn advance(&mut self, dots: u64) {
        self.dots += dots;
        let Some(beyond) = dots.checked_sub(self.dots_left_in_line()) else {
            self.dot += dots as u32;
            return;
        };
        let (total_dots, total_lines) =
            (u64::from(self.timing.total_dots), u64::from(self.timing.total_lines));
        let lines = 1 + beyond / total_dots;
        self.dot = (beyond % total_dots) as u32;
        self.lines += lines;
        match lines.checked_sub(self.lines_left_in_frame()) {
            Some(beyond) => {
                self.frames += 1 + beyond / total_lines;
                self.line = (beyond % total_lines) as u32;
            }
            None => self.line += lines as u32,
        }
    }

    #[inline]
    pub fn at(mut self, time: Time) -> Raster {
        self.advance(self.dots_until(time));
        self
    }

    /// Dots until `count` more lines have finished.
    pub fn dots_for_lines(&self, count: u64) -> u64 {
        let Some(whole) = count.checked_sub(1) else { return 0 };
        whole.saturating_mul(self.timing.total_dots.into()).saturating_add(self.dots_left_in_line())
    }

    /// Dots until `count` more frames have finished.
    pub fn dots_for_frames(&self, count: u64) -> u64 {
        let Some(whole) = count.checked_sub(1) else { return 0 };
        self.dots_for_lines(
            whole.saturating_mul(self.timing.total_lines.into()).saturating_add(self.lines_left_in_frame()),
        )
    }

    /// Dots until `line` next starts, if the frame has such a line.
    pub fn dots_to_line(&self, line: u32) -> Option<u64> {
        let count = match line > self.line {
            true => u64::from(line - self.line),
            false => self.lines_left_in_frame() + u64::from(line),
        };
        (line < self.timing.total_lines).then(|| self.dots_for_lines(count))
    }

    /// Whether the vertical retrace begins in so many dots, and with it the start address is latched.
    pub fn retraces_within(&self, dots: u64) -> bool {
        self.dots_to_line(self.timing.retrace.0).is_some_and(|to_retrace| to_retrace <= dots)
    }

    /// Dots until the first of `lines` or the next frame starts.
    fn dots_to_any(&self, lines: &[u32]) -> u64 {
        lines.iter().filter_map(|&line| self.dots_to_line(line)).fold(self.dots_for_frames(1), u64::min)
    }

    pub fn beam(&self) -> Beam {
        let (start, end) = self.timing.retrace;
        Beam {
            frame: self.frames,
            line: self.line,
            dot: self.dot,
            in_picture: self.dot < self.timing.shown_dots && !self.below_picture(),
            in_retrace: (start..end).contains(&self.line),
        }
    }

    pub fn below_picture(&self) -> bool {
        self.line >= self.timing.shown_lines
    }

    /// Until when [`Raster::below_picture`] keeps its value.
    pub fn below_picture_steady_until(&self) -> Time {
        self.time_after(self.dots_to_any(&[self.timing.shown_lines]))
    }

    /// Until when [`Beam::in_retrace`] keeps its value.
    pub fn retrace_steady_until(&self) -> Time {
        self.time_after(self.dots_to_any(&[self.timing.retrace.0, self.timing.retrace.1]))
    }

    /// Until when [`Beam::in_picture`] keeps its value.
    pub fn in_picture_steady_until(&self) -> Time {
        self.time_after(match (self.below_picture(), self.beam().in_picture) {
            (true, _) => self.dots_for_frames(1),
            (false, true) => (self.timing.shown_dots - self.dot).into(),
            (false, false) => self.dots_left_in_line(),
        })
    }

    /// When the goal is reached if the timing stays as it is.
    pub fn time_of(&self, goal: Goal) -> Time {
        let by_frames = goal.frame.map(|frame| self.dots_for_frames(frame.saturating_sub(self.frames)));
        let by_lines = goal.line.map(|line| self.dots_for_lines(line.saturating_sub(self.lines)));
        by_frames.into_iter().chain(by_lines).map(|dots| self.time_after(dots)).fold(goal.time, Time::min)
    }

    /// Nothing that the beam draws before this time can be part of the last whole frame at `goal`.
    pub fn unseen_before(&self, goal: Goal) -> Time {
        self.time_of(Goal {
            time: goal.time - LONGEST_FRAME * 2,
            frame: goal.frame.map(|frame| frame.saturating_sub(1)),
            line: goal.line.map(|line| line.saturating_sub(2 * MOST_LINES)),
        })
    }
}
