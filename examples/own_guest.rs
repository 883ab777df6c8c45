//! A guest of your own in the window: `cargo run --release --example own_guest`.

use mode13::Machine;
use mode13::guest::Pc;
use mode13::kit::{graphics, keys, video};
use mode13::window::{Window, WindowOptions};

/// Draws a pattern once, and then moves it by changing only the palette, until a key is pressed.
fn rings(pc: &mut Pc) {
    video::set_mode(pc, video::MODE_13H);
    let pixel = |at: i32| (((at % 320 - 160).pow(2) + (at / 320 - 100).pow(2) * 3 / 2) / 24) as u8;
    pc.write_bytes(graphics::SCREEN, &(0..64_000).map(pixel).collect::<Vec<u8>>());

    let ramp = |index: u8| index.abs_diff(128).min(127) / 2;
    let mut colors: Vec<[u8; 3]> = (0..=255).map(|index| [ramp(index), ramp(index) / 2, 24]).collect();
    while !keys::hit(pc) {
        video::wait_for_retrace(pc);
        video::set_colors(pc, 0, &colors);
        colors.rotate_right(1);
    }
}

fn main() -> Result<(), mode13::window::WindowError> {
    Window::open(WindowOptions::default())?.run(&mut Machine::with_guest(rings))?;
    Ok(())
}
