//! Choosing 256 colours by median cut.

use std::collections::HashMap;

pub type Color = [u8; 3];

pub struct Palette {
    pub colors: Vec<Color>,
    nearest: HashMap<Color, u8>,
}

impl Palette {
    pub fn fit(mut samples: Vec<Color>) -> Palette {
        // A colour counts by the root of its area, or the floor would take the whole palette.
        samples.sort_unstable();
        let weighted = samples.chunk_by(|a, b| a == b).flat_map(|same| &same[..same.len().isqrt()]);
        let mut boxes = vec![weighted.copied().collect::<Vec<_>>()];
        while boxes.len() < 255 {
            boxes.sort_by_cached_key(|colors| usize::from(widest(colors).0) * colors.len());
            let Some(mut colors) = boxes.pop() else { break };
            let channel = widest(&colors).1;
            colors.sort_by_key(|color| color[channel]);
            boxes.extend([colors.split_off(colors.len() / 2), colors]);
        }
        // The monitor's border shows colour 0.
        let colors = [[0; 3]].into_iter().chain(boxes.iter().map(|colors| mean(colors))).collect();
        Palette { colors, nearest: HashMap::new() }
    }

    pub fn index(&mut self, color: Color) -> u8 {
        let distance = |&index: &u8| -> u32 {
            let levels = self.colors[usize::from(index)].into_iter().zip(color);
            levels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        *self.nearest.entry(color).or_insert_with(|| (0..=255).min_by_key(distance).unwrap_or(0))
    }
}

/// The largest spread in any channel, and that channel.
fn widest(colors: &[Color]) -> (u8, usize) {
    let spread = |channel: usize| {
        let levels = colors.iter().map(|color| color[channel]);
        (levels.clone().max().unwrap_or(0) - levels.min().unwrap_or(0), channel)
    };
    spread(0).max(spread(1)).max(spread(2))
}

fn mean(colors: &[Color]) -> Color {
    let sum = |channel: usize| colors.iter().map(|color| usize::from(color[channel])).sum::<usize>();
    [0, 1, 2].map(|channel| (sum(channel) / colors.len().max(1)) as u8)
}
