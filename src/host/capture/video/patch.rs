//! The part of a picture that has changed, which is all that GIF and APNG need to store.

use crate::capture::Picture;

pub struct Patch {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
    pub colors: Vec<u32>,
}

impl Patch {
    /// The smallest rectangle, of at least one pixel, that turns `shown` into `next`. Then `next` is shown.
    pub fn between(shown: &mut Option<Picture>, next: Picture) -> Patch {
        let (width, height) = next.size;
        let (mut across, mut down) = ((0, width - 1), (0, height - 1));
        if let Some(shown) = shown {
            let rows = shown.colors.chunks(width).zip(next.colors.chunks(width)).enumerate();
            let changes = rows.filter(|(_, (old, new))| old != new).filter_map(|(y, (old, new))| {
                let differs = |&x: &usize| old[x] != new[x];
                Some((((0..width).find(differs)?, (0..width).rfind(differs)?), (y, y)))
            });
            let union = |a: (usize, usize), b: (usize, usize)| (a.0.min(b.0), a.1.max(b.1));
            (across, down) = changes.reduce(|a, b| (union(a.0, b.0), union(a.1, b.1))).unwrap_or_default();
        }
        let rows: Vec<&[u32]> =
            (down.0..=down.1).map(|y| &next.colors[y * width..][across.0..=across.1]).collect();
        let patch = Patch {
            left: across.0,
            top: down.0,
            width: rows[0].len(),
            height: rows.len(),
            colors: rows.concat(),
        };
        *shown = Some(next);
        patch
    }
}
