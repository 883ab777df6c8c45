//! Materials and textures as inks, ready for the rasterizer.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{Vec2, Vec3};
use image::{RgbImage, imageops};

use super::{Mesh, Model};
use crate::kit::quantize::{choose, levels, nearest};

/// More than this cannot be seen on 320x200 pixels.
const LARGEST_SIDE: u32 = 512;
const SAMPLES_A_MODEL: usize = 3000;

/// One size of a texture. Its sides are powers of two, so wrapping is a mask.
pub struct Level {
    pub width: u32,
    pub height: u32,
    pub inks: Vec<u8>,
}

/// A texture from its full size down to one texel. A plain colour is that last level alone.
pub type Skin = Rc<Vec<Level>>;

fn base_image(model: &Model, mesh: &Mesh) -> RgbImage {
    let mut image = match mesh.material.texture.and_then(|place| model.textures.get(place)) {
        Some(texture) => {
            let (source, side) = (&texture.image.0, |side: u32| side.next_power_of_two().min(LARGEST_SIDE));
            let shrunk = match source.dimensions() {
                (..=LARGEST_SIDE, ..=LARGEST_SIDE) => source.clone(),
                (width, height) => {
                    imageops::thumbnail(source, width.min(LARGEST_SIDE), height.min(LARGEST_SIDE))
                }
            };
            imageops::resize(
                &shrunk,
                side(source.width()),
                side(source.height()),
                imageops::FilterType::Nearest,
            )
        }
        None => RgbImage::from_pixel(1, 1, [255; 3].into()),
    };
    image.pixels_mut().for_each(|pixel| {
        pixel.0 = (levels(pixel.0) * mesh.material.color).to_array().map(|level| level.round() as u8)
    });
    image
}

/// Returns the inks with their shares of the surface, and each mesh's skin.
pub fn make(models: &[Model]) -> (Vec<(Vec3, f32)>, Vec<Skin>) {
    let (mut images, mut known, mut image_of, mut samples) =
        (Vec::new(), HashMap::new(), Vec::new(), Vec::new());
    for (number, model) in models.iter().enumerate() {
        let stride = model.triangles().div_ceil(SAMPLES_A_MODEL).max(1);
        let first = samples.len();
        for mesh in &model.meshes {
            let look = (number, mesh.material.texture, mesh.material.color.to_array().map(f32::to_bits));
            let place = *known.entry(look).or_insert_with(|| {
                images.push(base_image(model, mesh));
                images.len() - 1
            });
            image_of.push(place);
            let each = (SAMPLES_A_MODEL / model.triangles().max(1)).max(1);
            sample(mesh, &images[place], stride, each, &mut samples);
        }
        // Half by area and half by count, so that small bright details are not forgotten.
        let (area, count) =
            (samples[first..].iter().map(|(_, area)| area).sum::<f64>(), (samples.len() - first) as f64);
        samples[first..]
            .iter_mut()
            .for_each(|(_, weight)| *weight = *weight / area.max(f64::MIN_POSITIVE) + count.recip());
    }
    let samples: Vec<(Vec3, f32)> = samples
        .into_iter()
        .map(|(color, weight)| (color, weight as f32))
        .chain([(Vec3::splat(200.0), 1e-6)])
        .collect();
    let colors = choose(&samples, 256);
    let mut inks: Vec<(Vec3, f32)> = colors.iter().map(|&color| (color, 0.0)).collect();
    samples.iter().for_each(|&(color, weight)| inks[nearest(&colors, color)].1 += weight);

    // Six bits a gun, as many as the DAC has, are enough to remember the nearest ink by.
    let mut memory = vec![None; 1 << 18];
    let mut ink_of = |color: [u8; 3]| {
        let key = color.iter().fold(0, |key, &level| key << 6 | usize::from(level >> 2));
        *memory[key].get_or_insert_with(|| nearest(&colors, levels(color)) as u8)
    };
    let halved = |image: &RgbImage| {
        (image.len() > 3)
            .then(|| imageops::thumbnail(image, image.width().div_ceil(2), image.height().div_ceil(2)))
    };
    let mut level = |image: RgbImage| Level {
        width: image.width(),
        height: image.height(),
        inks: image.pixels().map(|pixel| ink_of(pixel.0)).collect(),
    };
    let skins: Vec<Skin> = images
        .into_iter()
        .map(|image| Rc::new(std::iter::successors(Some(image), halved).map(&mut level).collect()))
        .collect();
    (inks, image_of.into_iter().map(|place| skins[place].clone()).collect())
}

/// Takes colours from `each` places on every `stride`th triangle, with the area that each stands for.
fn sample(mesh: &Mesh, image: &RgbImage, stride: usize, each: usize, samples: &mut Vec<(Vec3, f64)>) {
    // Steps by these irrational amounts cover a square evenly.
    const STEP: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
    for &triangle in mesh.triangles.iter().step_by(stride) {
        let [a, b, c] = triangle.map(|corner| mesh.material.uv_of(&mesh.vertices[corner as usize]));
        for _ in 0..each {
            let spot = (STEP * samples.len() as f32).fract();
            let spot = if spot.element_sum() > 1.0 { 1.0 - spot } else { spot };
            let uv = (a + (b - a) * spot.x + (c - a) * spot.y).fract_gl();
            let texel = |along: f32, side: u32| ((along * side as f32) as u32).min(side - 1);
            let color = image.get_pixel(texel(uv.x, image.width()), texel(uv.y, image.height()));
            samples.push((levels(color.0), mesh.area_vector(triangle).length()));
        }
    }
}
