//! The sprites. Each gets a dark edge, which hides the streaks that the eye sees behind fast motion.

use std::f32::consts::PI;

use mode13::kit::canvas::{Canvas, Xy};

use super::colors::{EDGE, Ramp, WHITE};
use super::land::{hash, noise};

/// No sprite or tile is wider.
pub const WIDEST: i32 = 32;
/// No sprite or tile is taller.
pub const TALLEST: i32 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    Down,
    Up,
    Left,
    Right,
}

impl Facing {
    pub fn turned(self, heading: Xy) -> Facing {
        match heading {
            (..=-1, _) => Facing::Left,
            (1.., _) => Facing::Right,
            (_, ..=-1) => Facing::Up,
            (_, 1..) => Facing::Down,
            _ => self,
        }
    }
}

/// What to show. A number counts poses, and may go round any number of times.
#[derive(Clone, Copy)]
pub enum Look {
    Player(Facing, u32),
    Sheep(Facing, u32),
    Crab(u32),
    Slime(u32),
    Butterfly(u32),
    Coin(u32),
    Tree(u8),
    Rock,
}

const LEGEND: &[(char, u8)] = &[
    ('#', EDGE),
    ('W', WHITE),
    ('w', Ramp::Stone.shade(6)),
    ('s', Ramp::Stone.shade(2)),
    ('R', Ramp::Red.shade(7)),
    ('r', Ramp::Red.shade(4)),
    ('B', Ramp::Blue.shade(6)),
    ('b', Ramp::Blue.shade(3)),
    ('F', Ramp::Skin.shade(7)),
    ('f', Ramp::Skin.shade(4)),
    ('H', Ramp::Wood.shade(7)),
    ('h', Ramp::Wood.shade(3)),
    ('Y', Ramp::Gold.shade(7)),
    ('y', Ramp::Gold.shade(4)),
];

const FRONT: &str = "
    ....RRRr....
    ...RRRRRr...
    ..RRRRRRrr..
    ..YYYYYYyy..
    rRRRRRRRRrrr
    ..hffffffh..
    ..hF#FF#Fh..
    ..FF#FF#Ff..
    ...FFFFFf...
    ..BBbYYbBb..
    .BBBBBBBBbb.
    .FbBBBBBbbf.
    ..hhhYyhhh..";
const BACK: &str = "
    ....RRRr....
    ...RRRRRr...
    ..RRRRRRrr..
    ..YYYYYYyy..
    rRRRRRRRRrrr
    ..hhhhhhhh..
    ..hHHHHHhh..
    ..fhHHHhhf..
    ...hhhhhh...
    ..BHHHHHhb..
    .BBHHYyHhbb.
    .FbHHHHHhbf.
    ..bhhhhhhb..";
const SIDE: &str = "
    .....RRRr...
    ....RRRRRr..
    ...RRRRRRr..
    ...YYYYYyy..
    rRRRRRRRRrr.
    ...ffffhhh..
    ...F#FFFhh..
    ..FF#FFfhh..
    ...FFFFfh...
    ....YBBBHH..
    ...BBBbBHHh.
    ...BBFFbHHh.
    ...hhhhhhh..";
const LEGS: [&str; 4] = [
    "...bb..bb... ...bb..bb... ..hhh..hhh..",
    "...bb..bb... ...bb..hhh.. ..hhh.......",
    "...bb..bb... ...bb..bb... ..hhh..hhh..",
    "...bb..bb... ..hhh..bb... .......hhh..",
];
const SIDE_LEGS: [&str; 4] = [
    "....bbbb.... ....bbb..... ...hhhh.....",
    "...bbbbbb... .hbb...bbh.. .hhh....hh..",
    "....bbbb.... ....bbbh.... ...hhh......",
    "...bbbbbb... ..bb...bb... .hhh..hhh...",
];
const SHEEP: &str = "
    ......WW.WWW.W..
    ..WWWWWWWWWWWWW.
    .sWWsWWWWWWwWWWW
    sssssWWwWWWWWWWW
    sWsswWWWWWWWWwW.
    ssswWWWWWwWWWWw.
    .s.wwWWWWWWWwww.
    ....wwwwwwwwww..";
const SHEEP_LEGS: [&str; 2] = [".....s.....s.... .....s.....s....", "....s.s...s.s... ...s...s.s...s.."];
const CRAB: &str = "
    R.R......R.R
    RRr.W..W.RRr
    .r..r..r..r.
    ..rRRRRRRr..
    ..RRRRRRRr..";
const CRAB_LEGS: [&str; 2] = [".r.rrrrrr.r. r..r....r..r", "rr.rrrrrr.rr ..r......r.."];
const BUTTERFLY: [&str; 3] =
    ["YY...YY YRYhYRY .YYhYY. .yy.yy.", ".Y...Y. .YYhYY. ..YhY.. ..y.y..", "....... ..YhY.. ..YhY.. ...y..."];

/// Every sprite.
pub struct Art {
    sprites: Vec<Canvas>,
    /// Where each series of poses starts, and then where the last one ends.
    series: Vec<usize>,
}

impl Art {
    pub fn new() -> Art {
        let walk = |body: &str, legs: &[&str]| -> Vec<Canvas> {
            legs.iter().map(|legs| Canvas::from_art(&format!("{body} {legs}"), LEGEND)).collect()
        };
        let series = [
            walk(FRONT, &LEGS),
            walk(BACK, &LEGS),
            walk(SIDE, &SIDE_LEGS),
            walk(SIDE, &SIDE_LEGS).iter().map(mirrored).collect(),
            walk(SHEEP, &SHEEP_LEGS),
            walk(SHEEP, &SHEEP_LEGS).iter().map(mirrored).collect(),
            walk(CRAB, &CRAB_LEGS),
            [0, 1, 2, 1, 0, -1, -2, -1].map(slime).into(),
            [0, 1, 2, 1].map(|pose| Canvas::from_art(BUTTERFLY[pose], LEGEND)).into(),
            (0..8).map(|pose| coin(pose as f32 * PI / 8.0)).collect(),
            vec![fir(), tree(false), tree(true)],
            vec![rock()],
        ];
        let mut art = Art { sprites: Vec::new(), series: vec![0] };
        for poses in series {
            art.sprites.extend(poses.iter().map(edged));
            art.series.push(art.sprites.len());
        }
        assert!(art.sprites.iter().map(Canvas::size).all(|size| size.0 <= WIDEST && size.1 <= TALLEST));
        art
    }

    /// The number of the sprite that shows something.
    pub fn find(&self, look: Look) -> usize {
        let (series, pose) = match look {
            Look::Player(facing, pose) => (facing as usize, pose),
            Look::Sheep(facing, pose) => (4 + usize::from(facing == Facing::Right), pose),
            Look::Crab(pose) => (6, pose),
            Look::Slime(pose) => (7, pose),
            Look::Butterfly(pose) => (8, pose),
            Look::Coin(pose) => (9, pose),
            Look::Tree(variety) => (10, variety.into()),
            Look::Rock => (11, 0),
        };
        self.series[series] + pose as usize % (self.series[series + 1] - self.series[series])
    }

    pub fn sprite(&self, number: usize) -> &Canvas {
        &self.sprites[number]
    }
}

fn edged(sprite: &Canvas) -> Canvas {
    Canvas::from_fn(sprite.size().0 + 2, sprite.size().1 + 2, |x, y| {
        let near = |(dx, dy): Xy| sprite.get((x - 1 + dx, y - 1 + dy));
        match near((0, 0)) {
            Canvas::CLEAR if [(-1, 0), (1, 0), (0, -1), (0, 1)].map(near) != [Canvas::CLEAR; 4] => EDGE,
            color => color,
        }
    })
}

fn mirrored(sprite: &Canvas) -> Canvas {
    let (width, height) = sprite.size();
    Canvas::from_fn(width, height, |x, y| sprite.get((width - 1 - x, y)))
}

/// How bright a pixel of an oval ball is, lit from the top left, if it is on the ball.
fn ball((x, y): Xy, centre: (f32, f32), radii: (f32, f32)) -> Option<f32> {
    let (across, down) = ((x as f32 + 0.5 - centre.0) / radii.0, (y as f32 + 0.5 - centre.1) / radii.1);
    let depth = 1.0 - across * across - down * down;
    (depth >= 0.0).then(|| 0.35 + 0.35 * depth.sqrt() - 0.22 * across - 0.3 * down)
}

fn tree(has_apples: bool) -> Canvas {
    /// Nearest first.
    const BOUGHS: [(f32, f32, f32); 5] =
        [(15.0, 19.0, 8.0), (7.5, 16.0, 7.5), (22.5, 16.0, 7.5), (11.0, 8.0, 8.0), (19.0, 8.5, 7.5)];
    Canvas::from_fn(30, 34, |x, y| {
        let leaves =
            BOUGHS.iter().find_map(|&(left, top, size)| ball((x, y), (left, top), (size, size - 0.5)));
        match leaves {
            Some(0.45..) if has_apples && hash(x / 2, y / 2, 5).is_multiple_of(13) => {
                Ramp::Red.shade(7 - 2 * (y % 2) as u8)
            }
            Some(light) => Ramp::Leaf.lit(light + 0.45 * (noise(x, y, 2, 64, 6) - 0.4) - y as f32 / 150.0),
            None => trunk(x - 15, y - 26),
        }
    })
}

fn fir() -> Canvas {
    Canvas::from_fn(24, 38, |x, y| {
        let (tier, down) = (y / 8, (y % 8) as f32);
        let (across, reach) = (x as f32 - 11.5, 0.6 + 1.9 * tier as f32 + 0.8 * down);
        let light = 0.2 + down / 20.0 - 0.25 * across / reach + 0.3 * (noise(x, y, 2, 64, 8) - 0.5);
        if tier < 4 && across.abs() <= reach { Ramp::Leaf.lit(light) } else { trunk(x - 12, y - 30) }
    })
}

/// Measured from the middle of its top.
fn trunk(x: i32, y: i32) -> u8 {
    let reach = if y < 6 { 2 } else { y - 3 };
    let shade = if y < 3 { 2 } else { (4 - x).clamp(2, 7) as u8 };
    if y >= 0 && (-reach..reach).contains(&x) { Ramp::Wood.shade(shade) } else { Canvas::CLEAR }
}

fn rock() -> Canvas {
    Canvas::from_fn(15, 9, |x, y| {
        let light = ball((x, y), (11.0, 7.0), (4.0, 4.0)).or(ball((x, y), (6.0, 6.0), (6.0, 6.0)));
        light.map_or(Canvas::CLEAR, |light| Ramp::Stone.lit(light + 0.3 * (noise(x, y, 2, 64, 9) - 0.7)))
    })
}

fn slime(stretch: i32) -> Canvas {
    let (width, height) = (12 - stretch / 2 * 2, 9 + stretch);
    let radii = (width as f32 / 2.0, height as f32 * 0.7);
    Canvas::from_fn(width, height, |x, y| match ball((x, y), radii, radii) {
        Some(_) if [-2, 1].contains(&(x - width / 2)) && (0..2).contains(&(y - height / 2)) => EDGE,
        Some(light) => Ramp::Violet.lit(light + 0.15),
        None => Canvas::CLEAR,
    })
}

fn coin(turn: f32) -> Canvas {
    let radii = (1.0 + 3.0 * libm::cosf(turn).abs(), 4.5);
    Canvas::from_fn(8, 9, |x, y| match ball((x, y), (4.0, 4.5), radii) {
        Some(_) if x == 4 && (2..7).contains(&y) => Ramp::Gold.shade(3),
        Some(light) => Ramp::Gold.lit(light + 0.25),
        None => Canvas::CLEAR,
    })
}
