//! Ray-traces one swing of a Newton's cradle, and writes it as the movie that `mode13 run movie` loops.
//!
//! `cargo run --release --example cradle demos/movie/cradle.flc`

mod flc;
mod palette;
mod scene;

use std::{env, fs, io};

use palette::Palette;

const WIDTH: usize = 320;
const HEIGHT: usize = 200;
const FRAMES: usize = 40;
const MILLISECONDS: u32 = 28;

fn main() -> io::Result<()> {
    let path = env::args_os().nth(1).ok_or_else(|| io::Error::other("usage: cradle OUT.flc"))?;
    let pictures: Vec<_> = (0..FRAMES).map(|frame| scene::render(frame as f32 / FRAMES as f32)).collect();
    let mut palette = Palette::fit(pictures.iter().step_by(FRAMES / 4).flatten().copied().collect());
    let frames: Vec<Vec<u8>> =
        pictures.iter().map(|picture| picture.iter().map(|&color| palette.index(color)).collect()).collect();
    fs::write(path, flc::encode(&palette.colors, &frames))
}
