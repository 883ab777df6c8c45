//! The jet's paint: two-tone camouflage, panel lines and markings of no air force in particular.

use libm::{hypotf, sinf};
use mode13::kit::image::Image;

const SIDE: u32 = 256;
const LIGHT: [u8; 3] = [176, 186, 196];
const DARK: [u8; 3] = [104, 120, 140];
const BELLY: [u8; 3] = [200, 206, 210];
const RED: [u8; 3] = [214, 48, 40];
const GOLD: [u8; 3] = [250, 196, 48];
const WHITE: [u8; 3] = [244, 244, 240];
const NAVY: [u8; 3] = [28, 44, 104];

fn painted(color: impl Fn(f32, f32) -> [u8; 3]) -> Image {
    Image::from_fn(SIDE, SIDE, |x, y| color((x as f32 + 0.5) / SIDE as f32, (y as f32 + 0.5) / SIDE as f32))
}

/// `x` and `y` are in metres.
fn camouflage(x: f32, y: f32) -> [u8; 3] {
    if sinf(1.1 * y + 1.6 * sinf(1.3 * x)) + 0.7 * sinf(1.7 * x - 0.9 * y + 1.0) > 0.1 { DARK } else { LIGHT }
}

fn with_seams(color: [u8; 3], places: &[(f32, &[f32])]) -> [u8; 3] {
    let on_seam =
        places.iter().any(|(at, seams)| seams.iter().any(|seam| (at - seam).abs() < 0.7 / SIDE as f32));
    color.map(|level| if on_seam { level / 4 * 3 } else { level })
}

fn roundel(radius: f32) -> Option<[u8; 3]> {
    [(0.5, GOLD), (0.78, NAVY), (1.0, WHITE)]
        .into_iter()
        .find_map(|(edge, color)| (radius < edge).then_some(color))
}

/// `u` goes round from the belly and `v` from the nose to the tail.
pub fn fuselage() -> Image {
    painted(|u, v| {
        let from_top = (u - 0.5).abs();
        let color = match v {
            ..0.11 => [72, 78, 88],
            0.17..0.33 if (0.17..0.2).contains(&from_top) => RED,
            _ if from_top > 0.29 => BELLY,
            _ => camouflage(5.0 * u, 14.0 * v),
        };
        with_seams(color, &[(v, &[0.11, 0.42, 0.55, 0.68, 0.8, 0.92]), (from_top, &[0.29])])
    })
}

/// Five metres of span across, and eight of chord down.
pub fn wing() -> Image {
    painted(|u, v| {
        let plain = roundel(hypotf(5.0 * u - 3.2, 8.0 * v - 5.65) / 0.55)
            .unwrap_or(camouflage(5.0 * u + 3.0, 8.0 * v + 5.0));
        with_seams(plain, &[(u, &[0.24, 0.48]), (v, &[0.8]), (v - 0.5 * u, &[0.3])])
    })
}

/// Three metres of height across, and five of chord down.
pub fn fin() -> Image {
    painted(|u, v| {
        let color = match u {
            0.82.. => RED,
            0.74.. => GOLD,
            _ => roundel(hypotf(3.0 * u - 1.3, 5.0 * v - 3.3) / 0.45).unwrap_or(DARK),
        };
        with_seams(color, &[(v - 0.17 * u, &[0.72])])
    })
}

/// Petals round the nozzle. The texture is tiled, so it is one petal wide.
pub fn nozzle() -> Image {
    Image::from_fn(16, 16, |x, y| {
        if x < 2 { [40, 38, 38] } else { [128 - 3 * y as u8, 116 - 3 * y as u8, 110 - 2 * y as u8] }
    })
}
