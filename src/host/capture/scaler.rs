//! Resizing that stays sharp at any ratio.
//!
//! Each new pixel is the mean of the area that it covers. Enlarged, a dot stays a flat block, and only
//! a pixel that straddles two dots is a blend, so all dots look the same size.

pub type Size = (usize, usize);

/// Weights are in 256ths, so that red and blue can be summed side by side in one `u32`.
const WHOLE: usize = 256;

/// For each new pixel along one axis: the first old pixel under it, and the shares from there on.
#[derive(Default)]
struct Axis {
    taps: usize,
    firsts: Vec<usize>,
    weights: Vec<u32>,
}

impl Axis {
    fn new(from: usize, to: usize) -> Axis {
        let taps = (from.div_ceil(to) + 1).min(from);
        let firsts: Vec<usize> = (0..to).map(|new| (new * from / to).min(from - taps)).collect();
        // How much of the new pixel lies before an old one.
        let before = |new: usize, old: usize| {
            ((old * to).saturating_sub(new * from).min(from) * WHOLE + from / 2) / from
        };
        let shares = |(new, &first)| {
            (first..first + taps).map(move |old| (before(new, old + 1) - before(new, old)) as u32)
        };
        Axis { taps, weights: firsts.iter().enumerate().flat_map(shares).collect(), firsts }
    }

    fn pixels(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.firsts.iter().copied().zip(self.weights.chunks_exact(self.taps))
    }
}

#[inline]
fn mix(parts: impl Iterator<Item = (u32, u32)>) -> u32 {
    let (red_blue, green) = parts.fold((0x80_0080, 0x8000), |(red_blue, green), (color, weight)| {
        (red_blue + (color & 0xFF_00FF) * weight, green + (color & 0xFF00) * weight)
    });
    (red_blue >> 8 & 0xFF_00FF) | (green >> 8 & 0xFF00)
}

#[derive(Default)]
pub struct Scaler {
    sizes: (Size, Size),
    across: Axis,
    down: Axis,
    /// The old rows at the new width.
    widened: Vec<u32>,
}

impl Scaler {
    /// Fills `rows`, which are `to.0` long and `to.1` in number, from a picture of size `from`.
    pub fn scale<'a>(
        &mut self,
        source: &[u32],
        from: Size,
        rows: impl Iterator<Item = &'a mut [u32]>,
        to: Size,
    ) {
        if std::mem::replace(&mut self.sizes, (from, to)) != (from, to) {
            (self.across, self.down) = (Axis::new(from.0, to.0), Axis::new(from.1, to.1));
        }
        if from.0 != to.0 {
            self.widen(source);
        }
        let widened = if from.0 == to.0 { source } else { &self.widened };
        let old_row = |y: usize| &widened[y * to.0..][..to.0];
        for (row, (first, weights)) in rows.zip(self.down.pixels()) {
            match *weights {
                _ if let Some(only) = weights.iter().position(|&weight| weight as usize == WHOLE) => {
                    row.copy_from_slice(old_row(first + only));
                }
                [upper, lower] => {
                    for (new, (&above, &below)) in
                        row.iter_mut().zip(old_row(first).iter().zip(old_row(first + 1)))
                    {
                        *new = mix([(above, upper), (below, lower)].into_iter());
                    }
                }
                _ => {
                    for (x, new) in row.iter_mut().enumerate() {
                        *new = mix((first..).zip(weights).map(|(y, &weight)| (old_row(y)[x], weight)));
                    }
                }
            }
        }
    }

    fn widen(&mut self, source: &[u32]) {
        let (from, to) = self.sizes;
        self.widened.resize(to.0 * from.1, 0);
        let mut above: Option<(&[u32], &[u32])> = None;
        for (old, row) in source.chunks(from.0).zip(self.widened.chunks_mut(to.0)) {
            let pixels = row.iter_mut().zip(self.across.pixels());
            match above {
                Some((same, widened)) if same == old => row.copy_from_slice(widened),
                _ if self.across.taps == 2 => pixels.for_each(|(new, (first, weights))| {
                    *new = mix([(old[first], weights[0]), (old[first + 1], weights[1])].into_iter());
                }),
                _ => pixels.for_each(|(new, (first, weights))| {
                    *new = mix(old[first..].iter().copied().zip(weights.iter().copied()));
                }),
            }
            above = Some((old, row));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scaled(source: &[u32], from: Size, to: Size) -> Vec<u32> {
        let mut target = vec![0; to.0 * to.1];
        Scaler::default().scale(source, from, target.chunks_mut(to.0), to);
        target
    }

    #[test]
    fn only_a_pixel_that_straddles_two_dots_is_a_blend() {
        let expected = [0, 0, 0x64_6464, 0xC8_C8C8, 0xC8_C8C8];
        assert_eq!(scaled(&[0, 0xC8_C8C8], (2, 1), (5, 1)), expected);
        assert_eq!(scaled(&[0, 0xC8_C8C8], (1, 2), (1, 5)), expected);
    }

    #[test]
    fn shrinking_takes_the_mean_and_a_flat_colour_stays_itself() {
        assert_eq!(scaled(&[0, 40, 80, 120], (4, 1), (1, 1)), [60]);
        for to in [(1, 1), (3, 50), (641, 7), (1000, 999)] {
            assert!(scaled(&[0xFF_80FE; 720 * 400], (720, 400), to).iter().all(|&color| color == 0xFF_80FE));
        }
    }
}
