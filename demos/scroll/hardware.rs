//! Scrolling by the card: the picture stays where it is in video memory, and the view moves over it.
//!
//! The start address moves the view by rows and by groups of four pixels, and pel panning does the rest.
//! Only the edges that come into view are drawn, and the sprites that have changed. Two pages take turns,
//! so that no sprite is seen half drawn. The status line is a split screen, which always shows address 0.

use mode13::guest::{Pc, port, word};
use mode13::kit::canvas::Canvas;
use mode13::kit::graphics::{self, SCREEN};
use mode13::kit::video::{self, Unchained};

use super::Method;
use super::scene::{Area, Figure, HEIGHT, ROW_CLOCKS, Scene, WIDTH};

/// Pixels at one address, one in each plane.
const GROUP: i32 = 4;
/// Addresses from row to row: an even number, with room for the group that panning brings into view.
const STRIDE: i32 = WIDTH / GROUP + 2;
const STATUS_BYTES: i32 = (graphics::HEIGHT - HEIGHT) * STRIDE;
/// How far a page can travel through memory. Then it starts again at the other end, and is drawn afresh.
/// The pages are half of this apart, which is over 100 rows more than their height.
const TRAVEL: i32 = 0x10000 - STATUS_BYTES - HEIGHT * STRIDE;

const CRTC_OVERFLOW: u8 = 0x07;
const CRTC_MAXIMUM_SCAN_LINE: u8 = 0x09;
const CRTC_OFFSET: u8 = 0x13;
const CRTC_LINE_COMPARE: u8 = 0x18;
const ATTRIBUTE_MODE: u8 = 0x10;
const ATTRIBUTE_PEL_PANNING: u8 = 0x13;
/// Graphics in 256 colours, with no panning below the split.
const MODE_WITH_STILL_SPLIT: u8 = 0x61;

/// What a page holds.
struct Page {
    area: Area,
    /// The address that the world's top left corner would have.
    origin: i32,
    figures: Vec<Figure>,
}

pub struct Hardware {
    pages: [Option<Page>; 2],
    hidden: usize,
    start: u16,
    panning: u8,
}

impl Hardware {
    pub fn open(pc: &mut Pc) -> Hardware {
        video::set_unchained_mode(pc, Unchained::Size320x200);
        // Line compare has ten bits. The BIOS leaves them all set, and the ninth is to stay so.
        let [_, last_line] = (2 * HEIGHT as u16 - 1).to_be_bytes();
        for (register, value) in [
            (CRTC_OFFSET, STRIDE as u8 / 2),
            (CRTC_LINE_COMPARE, last_line),
            (CRTC_OVERFLOW, 0x1F),
            (CRTC_MAXIMUM_SCAN_LINE, 0x01),
        ] {
            pc.write_port_word(port::CRTC_INDEX, word(value, register));
        }
        video::set_attribute(pc, ATTRIBUTE_MODE, MODE_WITH_STILL_SPLIT);
        Hardware { pages: [None, None], hidden: 0, start: 0, panning: 0 }
    }
}

impl Method for Hardware {
    fn name(&self) -> &'static str {
        "HARDWARE"
    }

    fn draw(&mut self, pc: &mut Pc, scene: &Scene) {
        let area = whole_groups(scene.view());
        let start = STATUS_BYTES + (offset(area) + self.hidden as i32 * TRAVEL / 2) % TRAVEL;
        let page = Page { area, origin: start - offset(area), figures: scene.figures.clone() };
        let stale = match &self.pages[self.hidden] {
            Some(old) if old.origin == page.origin => changes(old, &page),
            _ => vec![area],
        };
        for part in stale {
            let (picture, clocks) = scene.picture(part);
            pc.work(clocks);
            write_planes(pc, page.origin + offset(part), &picture);
        }
        self.pages[self.hidden] = Some(page);
        self.hidden ^= 1;
        // In 256 colours a pixel is two steps of panning.
        (self.start, self.panning) = (start as u16, 2 * (scene.camera.0 % GROUP) as u8);
    }

    fn before_retrace(&mut self, pc: &mut Pc) {
        // The address is latched as the retrace begins, and panning acts at once. While the beam is in
        // the picture, the same retrace is sure to get both.
        pc.wait_until(|pc| pc.read_port_bits(port::INPUT_STATUS, port::NO_PICTURE) == 0);
        video::set_start_address(pc, self.start);
    }

    fn show(&mut self, pc: &mut Pc) {
        video::set_attribute(pc, ATTRIBUTE_PEL_PANNING, self.panning);
    }

    fn show_status(&mut self, pc: &mut Pc, status: &Canvas) {
        write_planes(pc, 0, status);
    }
}

/// The parts of a page that differ from what it held two frames ago.
fn changes(old: &Page, new: &Page) -> Vec<Area> {
    let (area, kept) = (new.area, new.area.within(old.area));
    let edges = [
        Area { bottom: kept.top, ..area },
        Area { top: kept.bottom, ..area },
        Area { left: area.left, right: kept.left, ..kept },
        Area { left: kept.right, right: area.right, ..kept },
    ];
    let gone = old.figures.iter().filter(|figure| !new.figures.contains(figure));
    let come = new.figures.iter().filter(|figure| !old.figures.contains(figure));
    let sprites = gone.chain(come).map(|figure| whole_groups(figure.area));

    let mut parts: Vec<Area> = Vec::new();
    for part in sprites.chain(edges).map(|part| part.within(area)).filter(|part| part.pixels() > 0) {
        // A sprite's old and new places are mostly the same pixels.
        match parts.iter_mut().find(|other| other.joined(part).pixels() <= other.pixels() + part.pixels()) {
            Some(other) => *other = other.joined(part),
            None => parts.push(part),
        }
    }
    parts
}

fn whole_groups(area: Area) -> Area {
    Area { left: area.left & -GROUP, right: (area.right + GROUP - 1) & -GROUP, ..area }
}

fn offset(area: Area) -> i32 {
    area.top * STRIDE + area.left / GROUP
}

/// As in [`mode13::kit::pages`], sorting pixels into planes is not charged: a game kept its art that way.
fn write_planes(pc: &mut Pc, address: i32, picture: &Canvas) {
    for plane in 0..GROUP as usize {
        video::select_planes(pc, 1 << plane);
        for (y, row) in (0..).zip(picture.pixels().chunks(picture.size().0 as usize)) {
            let bytes: Vec<u8> = row[plane..].iter().step_by(GROUP as usize).copied().collect();
            pc.work(ROW_CLOCKS);
            pc.write_bytes(SCREEN + (address + y * STRIDE) as u32, &bytes);
        }
    }
}
