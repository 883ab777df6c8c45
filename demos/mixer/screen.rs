//! The scope, the readings and the settings.

use mode13::guest::Pc;
use mode13::kit::console;
use mode13::kit::graphics::{self, SCREEN, WIDTH};
use mode13::kit::sound::{Audio, Blaster, Format, Method};

use super::load::Reading;
use super::options::Options;

const GREEN: u8 = 10;
const CYAN: u8 = 11;
const RED: u8 = 12;
const YELLOW: u8 = 14;
const WHITE: u8 = 15;
const GREY: u8 = 7;
const DIM: u8 = 19;

const SCOPE_TOP: i32 = 13;
const SCOPE_HEIGHT: i32 = 72;
/// Scaling a sample and joining it to the one before.
const COLUMN_CLOCKS: u64 = 40;
const FIRST_OPTION_ROW: u8 = 17;
const NAMES: [&str; 6] = ["Method", "Rate", "Block", "Voices", "Fades", "Tune"];

pub fn draw_backdrop(pc: &mut Pc, card: Blaster) {
    console::put(pc, 1, 0, YELLOW, "MIXER");
    console::put(pc, 7, 0, GREY, &format!("{:>32}", card.name()));
    for y in [SCOPE_TOP - 2, SCOPE_TOP + SCOPE_HEIGHT + 1, 8 * i32::from(FIRST_OPTION_ROW) - 5, 188] {
        graphics::fill_rectangle(pc, 0, y, WIDTH, 1, DIM);
    }
    for (row, label) in (12..).zip(["Interrupts", "CPU", "Delay"]) {
        console::put(pc, 1, row, GREY, label);
    }
    for (row, name) in (FIRST_OPTION_ROW..).zip(NAMES) {
        console::put(pc, 1, row, YELLOW, &name[..1]);
        console::put(pc, 2, row, GREY, &name[1..]);
    }
    console::put(pc, 1, 24, GREY, "Letters step, Shift goes back, Q quits");
}

/// Left above and right below, from a rising zero so that a steady note stands still.
pub fn draw_scope(pc: &mut Pc, audio: &Audio, zoom: i32) {
    const LANE: i32 = SCOPE_HEIGHT / 2;
    let (recent, width) = (audio.recent(pc), WIDTH as usize);
    let stereo = audio.format(pc).stereo;
    let level = |at: usize, side: usize| {
        i32::from(if stereo { recent[at][side] } else { recent[at][0].midpoint(recent[at][1]) })
    };
    let newest = recent.len() - width;
    let start = (1..newest).rfind(|&at| level(at - 1, 0) < 0 && level(at, 0) >= 0).unwrap_or(newest);
    let mut pixels = [0; (WIDTH * SCOPE_HEIGHT) as usize];
    for (side, color) in [GREEN, CYAN].into_iter().enumerate() {
        let middle = side as i32 * LANE + LANE / 2;
        pixels[middle as usize * width..][..width].fill(DIM);
        let y_of = |at: usize| {
            (middle - (level(at, side) * zoom * LANE / 65_536).clamp(1 - LANE / 2, LANE / 2)) as usize
        };
        let mut before = y_of(start);
        for x in 0..width {
            let y = y_of(start + x);
            (y.min(before)..=y.max(before)).for_each(|y| pixels[y * width + x] = color);
            before = y;
        }
    }
    pc.work(2 * width as u64 * COLUMN_CLOCKS);
    pc.write_bytes(SCREEN + (SCOPE_TOP * WIDTH) as u32, &pixels);
}

pub fn draw_reading(pc: &mut Pc, reading: Reading, interrupts_due: f64) {
    const BAR: i32 = 160;
    console::put(pc, 12, 12, WHITE, &format!("{:>5.0} a second", reading.interrupts_a_second));
    console::put(pc, 12, 13, WHITE, &format!("{:>5.1}%", 100.0 * reading.cpu_share));
    let keeps_up = reading.interrupts_a_second + 1.0 > 0.99 * interrupts_due;
    console::put(pc, 27, 12, RED, if keeps_up { "            " } else { "missing some" });
    let used = (reading.cpu_share * f64::from(BAR)).round() as i32;
    graphics::fill_rectangle(pc, 152, 105, used, 5, if reading.cpu_share < 0.5 { GREEN } else { RED });
    graphics::fill_rectangle(pc, 152 + used, 105, BAR - used, 5, DIM);
}

pub fn draw_options(pc: &mut Pc, options: &Options, format: Format) {
    let by_block = options.method == Method::Block;
    let switch = |on| if on { "on" } else { "off" }.to_string();
    let values = [
        if by_block { "a block at a time, by DMA" } else { "a sample at a time, by timer" }.to_string(),
        format.to_string(),
        format!("{} samples{}", options.block, if by_block { "" } else { " (not in use)" }),
        options.voices.to_string(),
        switch(options.fades),
        switch(options.tune) + if options.tune { ", FM from the timer" } else { "" },
    ];
    for (row, value) in (FIRST_OPTION_ROW..).zip(values) {
        console::put(pc, 9, row, WHITE, &format!("{value:<30}"));
    }
    let waiting = 2 * options.frames_an_interrupt();
    console::put(
        pc,
        11,
        14,
        WHITE,
        &format!("{:>6.1} ms at most", 1000.0 * waiting as f64 / f64::from(format.rate)),
    );
}
