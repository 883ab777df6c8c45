//! IBM's Video Graphics Array, with a beam.
//!
//! Before any write that could change the picture, scan-out catches up to the present dot. Tearing
//! and raster bars follow from that. Not modelled: the border outside the picture, horizontal blanking
//! inside it, skews other than the cursor's, sequencer reset, and the second odd/even page.

mod aperture;
pub mod attributes;
mod card;
pub mod crtc;
mod dac;
mod frame;
pub mod graphics;
mod raster;
mod scanout;
pub mod sequencer;
mod shifter;
mod watch;

use std::ops::Range;

use super::port;
use crate::time::{Goal, Time};
pub use aperture::Aperture;
pub use card::Card;
pub use dac::Levels;
use frame::PaletteChange;
pub use frame::{Frame, Rgb};
#[cfg(feature = "lab")]
pub use raster::Timing;
pub use raster::{Beam, CLOCK_25_MHZ, Raster, STANDARD_DOTS, STANDARD_LINES};
use scanout::Scanout;
#[cfg(feature = "compiler")]
pub use {aperture::Plainly, card::Planes};

/// In input status 0: a colour monitor is attached.
const SWITCH_SENSE: u8 = 0x10;
/// In input status 0.
const INTERRUPT_PENDING: u8 = 0x80;
/// From the monochrome adapter's ports to the colour one's.
const MONO_TO_COLOR: u16 = 0x20;

#[derive(Clone)]
pub struct Vga {
    card: Card,
    feature_control: u8,
    /// Where the beam was when scan-out last caught up.
    raster: Raster,
    scanout: Scanout,
    last_frame: Frame,
    /// The start address as it stood when retrace last began.
    start_address: u16,
    interrupt: bool,
    /// Counts writes, so that a reader of the screen can tell that nothing has changed.
    pub writes: u64,
    /// When somebody next looks at the picture, and until when nothing need be painted for that.
    next_look: Goal,
    unseen_before: Time,
    /// Until this time, scan-out need not catch up for writes outside these addresses.
    harmless: (Time, Range<u32>),
    /// Input status 1, and until when its retrace bit and its picture bit keep their values.
    status: (u8, Time, Time),
    /// Room for what memory held before a write that is being watched.
    watched: Vec<u32>,
}

impl Vga {
    pub fn new() -> Vga {
        let card = Card::new();
        Vga {
            raster: Raster::new(card.timing()),
            card,
            feature_control: 0,
            scanout: Scanout::new(),
            last_frame: Frame::dark(),
            start_address: 0,
            interrupt: false,
            writes: 0,
            next_look: Goal::time(Time::ZERO),
            unseen_before: Time::ZERO,
            harmless: (Time::ZERO, 0..0),
            status: (0, Time::ZERO, Time::ZERO),
            watched: Vec::new(),
        }
    }

    /// Starts the first frame, once the BIOS has set a mode.
    pub fn switch_on(&mut self) {
        self.scanout.begin_frame(&self.card, &self.raster, self.start_address);
    }

    /// Promises that [`Vga::frame`] is not called before `goal`.
    pub fn set_next_look(&mut self, goal: Goal) {
        self.next_look = goal;
        self.unseen_before = self.raster.unseen_before(goal);
    }

    #[inline]
    pub fn raster(&self, now: Time) -> Raster {
        self.raster.at(now)
    }

    /// The last whole frame.
    pub fn frame(&mut self, now: Time) -> &Frame {
        self.catch_up(now);
        &self.last_frame
    }

    /// The frame that the beam would draw if nothing changed from now on.
    pub fn still(&self) -> Frame {
        let (raster, mut scanout) = (Raster::new(self.raster.timing), Scanout::new());
        scanout.begin_frame(&self.card, &raster, self.card.crtc.start_address());
        scanout.paint(&self.card, &raster, raster.dots_for_frames(1));
        scanout.frame
    }

    /// In a text mode, the character codes that are on the screen, row by row.
    pub fn text(&self) -> Option<Vec<Vec<u8>>> {
        let crtc = &self.card.crtc;
        let row = |row: u32| {
            let start = crtc.start_address().wrapping_add(crtc.row_pitch().wrapping_mul(row as u16));
            let code =
                |column: u32| self.card.planes[usize::from(start.wrapping_add(column as u16) << 1)] as u8;
            (0..crtc.shown_characters()).map(code).collect()
        };
        (!self.card.attributes.is_graphics())
            .then(|| (0..self.raster.timing.shown_lines / crtc.row_height()).map(row).collect())
    }

    pub fn peek_memory(&self, address: u32) -> u8 {
        self.card.fetch(address).map_or(0xFF, |(_, value)| value)
    }

    pub fn read_memory(&mut self, address: u32) -> u8 {
        self.card.read(address)
    }

    #[inline]
    pub fn write_memory(&mut self, now: Time, address: u32, bytes: &[u8]) {
        let (until, fetched) = &self.harmless;
        let is_harmless =
            now < *until && (address >= fetched.end || address + bytes.len() as u32 <= fetched.start);
        if now >= self.unseen_before && !is_harmless {
            self.catch_up(now);
            self.harmless = self.harmless_writes();
        }
        self.writes += 1;
        self.card.write(address, bytes);
    }

    /// For use with an [`Aperture`].
    #[inline]
    pub fn card(&mut self) -> &mut Card {
        &mut self.card
    }

    /// An aperture, and until when it holds.
    #[inline]
    pub fn aperture(&mut self, now: Time) -> Option<(Aperture, Time)> {
        let (until, fetched) =
            if now < self.unseen_before { (self.unseen_before, 0..0) } else { self.harmless.clone() };
        self.writes += 1;
        Some((Aperture::open(&self.card, fetched).filter(|_| now < until)?, until))
    }

    /// The beam cannot tell when a write was made unless it is fetching that address.
    fn harmless_writes(&self) -> (Time, Range<u32>) {
        match self.scanout.addresses_of_line(&self.card) {
            Some(fetched) => (self.raster.time_after(self.raster.dots_left_in_line()), fetched),
            None => (self.raster.time_after(self.raster.dots_for_frames(1)), 0..0),
        }
    }

    /// The CRTC and the status register answer at one of two places. Returns the colour one.
    fn decode(&self, port: u16) -> Option<u16> {
        match (port, self.card.is_color()) {
            (0x3B0..=0x3BF, false) => Some(port + MONO_TO_COLOR),
            (0x3C0..=0x3CF, _) | (0x3D0..=0x3DF, true) => Some(port),
            _ => None,
        }
    }

    pub fn read_port(&mut self, now: Time, port: u16) -> u8 {
        let Some(port) = self.decode(port) else { return 0xFF };
        let card = &mut self.card;
        match port {
            port::ATTRIBUTE_WRITE => card.attributes.index(),
            port::ATTRIBUTE_READ => card.attributes.read(),
            port::MISC_WRITE => SWITCH_SENSE | if self.interrupt { INTERRUPT_PENDING } else { 0 },
            port::VIDEO_ENABLE => 1,
            port::SEQUENCER_INDEX => card.sequencer.index,
            port::SEQUENCER_DATA => card.sequencer.read(),
            port::PEL_MASK => card.dac.mask,
            port::DAC_READ_INDEX => card.dac.state(),
            port::DAC_WRITE_INDEX => card.dac.write_index(),
            port::DAC_DATA => card.dac.read(),
            port::FEATURE_READ => self.feature_control,
            port::MISC_READ => card.misc,
            port::GRAPHICS_INDEX => card.graphics.index,
            port::GRAPHICS_DATA => card.graphics.read(),
            port::CRTC_INDEX => card.crtc.index,
            port::CRTC_DATA => card.crtc.read(),
            port::INPUT_STATUS => {
                card.attributes.reset_flip_flop();
                self.status(now).0
            }
            _ => 0xFF,
        }
    }

    /// Programs ask for this a million times a second.
    #[inline]
    fn status(&mut self, now: Time) -> (u8, Time, Time) {
        let (_, retrace_until, picture_until) = self.status;
        if now >= retrace_until.min(picture_until) {
            let raster = self.raster(now);
            let Beam { in_picture, in_retrace, .. } = raster.beam();
            let bits =
                (u8::from(!in_picture) * port::NO_PICTURE) | (u8::from(in_retrace) * port::VERTICAL_RETRACE);
            let retrace_until =
                if now < retrace_until { retrace_until } else { raster.retrace_steady_until() };
            self.status = (bits, retrace_until, raster.in_picture_steady_until());
        }
        self.status
    }

    /// Until when both bits of input status 1 keep their values, or the one of them that is in `bits`.
    #[inline]
    pub fn status_steady_until(&mut self, now: Time, bits: u8) -> Time {
        let (_, retrace, picture) = self.status(now);
        let until = |bit: u8, time| if bits & bit != 0 { time } else { Time::NEVER };
        until(port::VERTICAL_RETRACE, retrace).min(until(port::NO_PICTURE, picture))
    }

    /// Until when the retrace bit keeps the value that it had at some time, which may be past.
    pub fn retrace_steady_until(&self, time: Time) -> Time {
        self.raster(time).retrace_steady_until()
    }

    /// Returns whether the write moved the beam's timetable or the interrupt.
    pub fn write_port(&mut self, now: Time, port: u16, value: u8) -> bool {
        let Some(port) = self.decode(port) else { return false };
        if self.changes_picture(port) {
            self.writes += 1;
            self.catch_up(now);
        }
        self.harmless.0 = Time::ZERO;
        let was_armed = self.card.crtc.interrupt_armed();
        let card = &mut self.card;
        match port {
            port::ATTRIBUTE_WRITE => card.attributes.write(value),
            port::MISC_WRITE => card.misc = value,
            port::SEQUENCER_INDEX => card.sequencer.index = value,
            port::SEQUENCER_DATA => card.sequencer.write(value),
            port::PEL_MASK => {
                card.dac.mask = value;
                self.scanout.change_palette(PaletteChange::Mask(value));
            }
            port::DAC_READ_INDEX => card.dac.begin_read(value),
            port::DAC_WRITE_INDEX => card.dac.begin_write(value),
            port::DAC_DATA => {
                if let Some((index, color)) = card.dac.write(value) {
                    self.scanout.change_palette(PaletteChange::Color(index, color));
                }
            }
            port::GRAPHICS_INDEX => card.graphics.index = value,
            port::GRAPHICS_DATA => card.graphics.write(value),
            port::CRTC_INDEX => card.crtc.index = value,
            port::CRTC_DATA => card.crtc.write(value),
            port::INPUT_STATUS => self.feature_control = value,
            _ => {}
        }
        matches!(port, port::MISC_WRITE | port::SEQUENCER_DATA | port::CRTC_DATA)
            && self.retime(now, was_armed)
    }

    fn changes_picture(&self, port: u16) -> bool {
        match port {
            port::ATTRIBUTE_WRITE | port::MISC_WRITE | port::PEL_MASK | port::CRTC_DATA => true,
            port::SEQUENCER_DATA => self.card.sequencer.selected() != sequencer::MAP_MASK,
            port::GRAPHICS_DATA => self.card.graphics.selected() == graphics::MODE,
            port::DAC_DATA => self.card.dac.expects_blue(),
            _ => false,
        }
    }

    fn retime(&mut self, now: Time, was_armed: bool) -> bool {
        let (timing, armed) = (self.card.timing(), self.card.crtc.interrupt_armed());
        let changed = timing != self.raster.timing || armed != was_armed;
        if changed {
            self.interrupt &= armed;
            self.raster.retime(now, timing);
            self.status = (0, Time::ZERO, Time::ZERO);
            self.set_next_look(self.next_look);
        }
        changed
    }

    /// High from the start of a retrace until the guest clears it in CRTC register 11h.
    pub fn irq(&self) -> bool {
        self.interrupt
    }

    pub fn next_event(&self, now: Time) -> Time {
        if self.interrupt || !self.card.crtc.interrupt_armed() {
            return Time::NEVER;
        }
        let raster = self.raster(now);
        raster.dots_to_line(raster.timing.retrace.0).map_or(Time::NEVER, |dots| raster.time_after(dots))
    }

    pub fn run_event(&mut self) {
        self.interrupt = true;
    }

    fn catch_up(&mut self, now: Time) {
        let mut dots = self.raster.dots_until(now);
        if now < self.unseen_before {
            return self.pass_unpainted(dots);
        }
        while dots >= self.raster.dots_for_frames(1) {
            let frames = self.raster(now).frames - self.raster.frames;
            // Only the last of the frames that end on the way can be asked for.
            let step = self.raster.dots_for_frames(if frames > 1 { frames - 1 } else { 1 });
            self.scanout.whole &= frames == 1;
            self.pass(step);
            if self.scanout.whole {
                self.scanout.end_frame(self.raster.time_after(0));
                std::mem::swap(&mut self.scanout.frame, &mut self.last_frame);
            }
            self.scanout.begin_frame(&self.card, &self.raster, self.start_address);
            dots -= step;
        }
        self.pass(dots);
    }

    fn pass_unpainted(&mut self, dots: u64) {
        self.scanout.whole = false;
        self.pass(dots);
    }

    fn pass(&mut self, dots: u64) {
        self.scanout.paint(&self.card, &self.raster, dots);
        if self.raster.retraces_within(dots) {
            self.start_address = self.card.crtc.start_address();
        }
        self.raster.advance(dots);
    }
}
