//! Showing whole frames without a tear, on any machine.
//!
//! Mode 13h has one page, and over ISA a copy to it is slower than the beam. Unchained, the same picture
//! has four. One is on show, one may be waiting for the retrace, and a third is drawn on meanwhile.
//!
//! ```
//! use mode13::kit::{canvas::Canvas, pages::Pages};
//!
//! let mut machine = mode13::Machine::with_guest(|pc| {
//!     let mut pages = Pages::open(pc);
//!     pages.show(pc, &Canvas::from_fn(320, 200, |x, y| (x + y) as u8));
//!     loop {
//!         pc.halt();
//!     }
//! });
//! machine.step_frames(10)?;
//! assert_eq!(machine.frame().index(101, 50), 151);
//! # Ok::<(), mode13::Error>(())
//! ```

use super::canvas::Canvas;
use super::graphics::{HEIGHT, SCREEN, WIDTH};
use super::video::{self, Unchained};
use crate::guest::{Pc, port, word};

/// Pages differ only in the start address's high byte, so a flip cannot be latched half done.
const PAGE_BYTES: u16 = 0x4000;
const PAGES: u16 = 3;

const RETRACE_END: u8 = 0x11;
/// Values for that register which clear the card's retrace flag, and which let it be set again.
const CLEAR_THEN_ARM: [u8; 2] = [0x0E, 0x1E];
/// In input status 0, which is read where the miscellaneous register is written.
const RETRACE_FLAG: u8 = 0x80;

/// The screen, as pages of 320x200. Setting any video mode ends it.
#[derive(Debug)]
pub struct Pages {
    hidden: u16,
}

impl Pages {
    /// Sets the mode, which loads the default colours.
    pub fn open(pc: &mut Pc) -> Pages {
        video::set_unchained_mode(pc, Unchained::Size320x200);
        Pages::watch_for_retrace(pc);
        Pages { hidden: 1 }
    }

    /// The retrace lasts 64 µs, and polling misses it whenever a handler runs for longer. The card's flag
    /// stays up until it is cleared.
    fn watch_for_retrace(pc: &mut Pc) {
        CLEAR_THEN_ARM
            .into_iter()
            .for_each(|value| pc.write_port_word(port::CRTC_INDEX, word(value, RETRACE_END)));
    }

    /// Waits until the frame that was last given is on show.
    pub fn wait(&self, pc: &mut Pc) {
        pc.wait_until(|pc| pc.read_port_bits(port::MISC_WRITE, RETRACE_FLAG) != 0);
    }

    /// Copies a frame to the card, to be shown from the next retrace on. It waits only if the one before
    /// has yet to be. A program of the period would have drawn plane by plane, so sorting is not charged.
    ///
    /// # Panics
    /// If the frame is not 320x200.
    pub fn show(&mut self, pc: &mut Pc, frame: &Canvas) {
        assert_eq!(frame.size(), (WIDTH, HEIGHT), "a page is 320x200");
        let (start, groups) = (self.hidden * PAGE_BYTES, frame.pixels().as_chunks::<4>().0);
        for plane in 0..4 {
            video::select_planes(pc, 1 << plane);
            let bytes: Vec<u8> = groups.iter().map(|group| group[plane]).collect();
            pc.write_bytes(SCREEN + u32::from(start), &bytes);
        }
        self.wait(pc);
        video::set_start_address(pc, start);
        Pages::watch_for_retrace(pc);
        self.hidden = (self.hidden + 1) % PAGES;
    }
}
