//! Who and what is on the island, and how they move.

use mode13::kit::Rand;

use super::art::{self, Facing, Look};
use super::land::{self, BEACH, FOREST, Land, MEADOW, SIZE, TILE, TILES};
use super::scene::{Figure, HEIGHT, Scene, WIDTH};

/// Steps a second: the monitor's rate, so that a pixel a step is a pixel on every sweep.
pub const STEP_RATE: f64 = 70.086;
const POSE_RATE: f64 = 12.0;

/// How far the player can go from the middle of the view before it follows.
const SLACK: (i32, i32) = (20, 12);
const REACH: i32 = 10;
/// Creatures further away than this stand still, and cost nothing.
const AWAKE: i32 = 240;
const STEP_CLOCKS: u64 = 250;
const FIGURE_CLOCKS: u64 = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Tree(u8),
    Rock,
    Coin,
    Sheep,
    Crab,
    Slime,
    Butterfly,
}

#[derive(Clone, Copy)]
struct Thing {
    kind: Kind,
    /// Where it meets the ground.
    at: (i32, i32),
    heading: (i32, i32),
    facing: Facing,
}

/// What the player asks for.
#[derive(Clone, Copy)]
pub struct Controls {
    pub heading: (i32, i32),
    pub running: bool,
}

pub struct World {
    pub land: Land,
    pub coins: usize,
    pub all_coins: usize,
    /// The trees and rocks, tile by tile.
    fixtures: Vec<Option<Thing>>,
    things: Vec<Thing>,
    player: (i32, i32),
    facing: Facing,
    walking: bool,
    camera: (i32, i32),
    steps: u32,
    rand: Rand,
}

impl World {
    pub fn new() -> World {
        let land = Land::new();
        let start = landing_place();
        let mainland = land::reachable_from(start);
        let (mut fixtures, mut things) = (Vec::new(), Vec::new());
        for (x, y) in (0..TILES * TILES).map(|at| (at % TILES, at / TILES)) {
            let thing = native(x, y).filter(|thing| land.is_dry(thing.at.0, thing.at.1));
            let is_fixed = |thing: &Thing| matches!(thing.kind, Kind::Tree(_) | Kind::Rock);
            fixtures.push(thing.filter(is_fixed));
            let is_marooned = |thing: &Thing| thing.kind == Kind::Coin && !mainland.contains(&(x, y));
            things.extend(thing.filter(|thing| !is_fixed(thing) && !is_marooned(thing)));
        }
        let player = (start.0 * TILE, start.1 * TILE);
        World {
            land,
            coins: 0,
            all_coins: things.iter().filter(|thing| thing.kind == Kind::Coin).count(),
            fixtures,
            things,
            player,
            facing: Facing::Down,
            walking: false,
            camera: (player.0 - WIDTH / 2, player.1 - HEIGHT / 2),
            steps: 0,
            rand: Rand::seeded(13),
        }
    }

    /// Counts up twelve times a second.
    pub fn pose(&self) -> u32 {
        (f64::from(self.steps) * POSE_RATE / STEP_RATE) as u32
    }

    /// Moves everything on by one step, and returns the clocks that it would have taken.
    pub fn step(&mut self, controls: Controls) -> u64 {
        self.steps += 1;
        let before = self.player;
        for _ in 0..=u8::from(controls.running) {
            self.player = self.slide(self.player, controls.heading);
        }
        (self.walking, self.facing) = (self.player != before, self.facing.turned(controls.heading));

        // The view moves by the player's own whole pixels, so neither can shake against the other.
        let follow = |camera: i32, centred: i32, slack: i32| camera.clamp(centred - slack, centred + slack);
        self.camera = (
            follow(self.camera.0, self.player.0 - WIDTH / 2, SLACK.0).clamp(0, SIZE - WIDTH),
            follow(self.camera.1, self.player.1 - HEIGHT / 2, SLACK.1).clamp(0, SIZE - HEIGHT),
        );

        let (player, count) = (self.player, self.things.len());
        self.things.retain(|thing| thing.kind != Kind::Coin || distance(thing.at, player) > REACH);
        self.coins += count - self.things.len();

        let mut clocks = STEP_CLOCKS;
        for index in 0..self.things.len() {
            let thing = self.things[index];
            if thing.kind != Kind::Coin && distance(thing.at, player) < AWAKE {
                self.things[index] = self.roam(thing);
                clocks += STEP_CLOCKS;
            }
        }
        clocks
    }

    fn roam(&mut self, mut thing: Thing) -> Thing {
        // The steps for which it keeps a heading, and a rest, on average.
        let (stamina, patience) = match thing.kind {
            Kind::Butterfly => (14, 1),
            Kind::Sheep => (25, 160),
            _ => (35, 60),
        };
        let is_resting = thing.heading == (0, 0);
        if self.rand.rand().is_multiple_of(if is_resting { patience } else { stamina }) {
            let mut any = || i32::from(self.rand.rand() % 3) - 1;
            thing.heading = if is_resting { (any(), any()) } else { (0, 0) };
        }
        if matches!(thing.kind, Kind::Sheep | Kind::Crab) && distance(thing.at, self.player) < 2 * REACH {
            thing.heading = ((thing.at.0 - self.player.0).signum(), (thing.at.1 - self.player.1).signum());
        }
        thing.facing = thing.facing.turned((thing.heading.0, 0));
        thing.at = match thing.kind {
            Kind::Butterfly => (thing.at.0 + thing.heading.0, thing.at.1 + thing.heading.1),
            _ => self.slide(thing.at, thing.heading),
        };
        thing
    }

    /// Goes a pixel, or sideways along whatever is in the way.
    fn slide(&self, (x, y): (i32, i32), (dx, dy): (i32, i32)) -> (i32, i32) {
        // Every way gains ground along one axis, so nothing shakes back and forth in a corner.
        let ways: &[(i32, i32)] = match (dx, dy) {
            (0, 0) => return (x, y),
            (0, _) => &[(0, dy), (1, dy), (-1, dy)],
            (_, 0) => &[(dx, 0), (dx, 1), (dx, -1)],
            _ => &[(dx, dy), (dx, 0), (0, dy), (dx, -dy)],
        };
        ways.iter().map(|(dx, dy)| (x + dx, y + dy)).find(|&to| self.is_free(to)).unwrap_or((x, y))
    }

    fn is_free(&self, (x, y): (i32, i32)) -> bool {
        // A diamond is a shape that `slide` gets round from every side.
        let blocks = |thing: Thing| (thing.at.0 - x).abs() + (thing.at.1 - 2 - y).abs() < 8;
        self.land.is_dry(x, y) && !self.fixtures_in((x - TILE, y - TILE), (x + TILE, y + TILE)).any(blocks)
    }

    fn fixtures_in(&self, from: (i32, i32), to: (i32, i32)) -> impl Iterator<Item = Thing> {
        let tiles = |from: i32, to: i32| (from / TILE).max(0)..=(to / TILE).min(TILES - 1);
        let places = tiles(from.1, to.1).flat_map(move |y| tiles(from.0, to.0).map(move |x| y * TILES + x));
        places.filter_map(|at| self.fixtures[at as usize])
    }

    /// What is in view, and the clocks that finding and sorting it would have taken.
    pub fn scene<'a>(&'a self, art: &'a art::Art) -> (Scene<'a>, u64) {
        let ((left, top), pose) = (self.camera, self.pose());
        let far_corner = (left + WIDTH + art::WIDEST, top + HEIGHT + art::TALLEST);
        let near = self.fixtures_in((left - art::WIDEST, top), far_corner).chain(self.things.iter().copied());
        let player = (Look::Player(self.facing, if self.walking { pose } else { 0 }), self.player);
        let looks = near.map(|thing| (thing.look(pose), thing.at)).chain([player]);
        let mut scene = Scene { land: &self.land, art, camera: self.camera, figures: Vec::new() };
        let figures = looks.map(|(look, at)| Figure::standing(art, look, at));
        scene.figures = figures.filter(|figure| figure.area.overlaps(scene.view())).collect();
        scene.figures.sort_by_key(|figure| (figure.area.bottom, figure.area.left, figure.sprite));
        let clocks = FIGURE_CLOCKS * (scene.figures.len() as u64 + (WIDTH * HEIGHT / TILE / TILE) as u64);
        (scene, clocks)
    }
}

impl Thing {
    fn look(self, pose: u32) -> Look {
        let stride = if self.heading == (0, 0) { 0 } else { pose };
        match self.kind {
            Kind::Tree(variety) => Look::Tree(variety),
            Kind::Rock => Look::Rock,
            Kind::Coin => Look::Coin(pose + (self.at.0 / TILE) as u32),
            Kind::Sheep => Look::Sheep(self.facing, stride),
            Kind::Crab => Look::Crab(stride),
            Kind::Slime => Look::Slime(pose),
            Kind::Butterfly => Look::Butterfly(pose),
        }
    }
}

/// What a tile starts out with.
fn native(x: i32, y: i32) -> Option<Thing> {
    let kind = match (land::height(x, y), land::hash(x, y, 2) % 1000) {
        (FOREST, ..150) if (x + y) % 2 == 0 => Kind::Tree(0),
        (FOREST, ..280) if (x + y) % 2 == 0 => Kind::Tree(1),
        (FOREST, 300..310) => Kind::Slime,
        (MEADOW, ..14) => Kind::Tree(2),
        (MEADOW, 300..314) => Kind::Sheep,
        (MEADOW, 320..330) => Kind::Butterfly,
        (BEACH, 300..318) => Kind::Crab,
        (BEACH.., 400..410) => Kind::Rock,
        (BEACH.., 500..514) => Kind::Coin,
        _ => return None,
    };
    let [dx, dy] = [3, 4].map(|seed| (land::hash(x, y, seed) % 8) as i32);
    Some(Thing { kind, at: (x * TILE + dx, y * TILE + dy), heading: (0, 0), facing: Facing::Left })
}

/// The tile of clear meadow nearest to the middle that has both water and woods in view.
fn landing_place() -> (i32, i32) {
    let middle = (TILES / 2, TILES / 2);
    let around = |(x, y): (i32, i32), dx: i32, dy: i32| {
        (y - dy..=y + dy).flat_map(move |y| (x - dx..=x + dx).map(move |x| (x, y)))
    };
    let suits = |&at: &(i32, i32)| {
        let sees = |height| around(at, 8, 4).filter(|&(x, y)| land::height(x, y) == height).count() > 12;
        let is_clear = |(x, y)| land::height(x, y) == MEADOW && native(x, y).is_none();
        around(at, 1, 1).all(is_clear) && sees(BEACH - 1) && sees(FOREST)
    };
    let mut places: Vec<_> = around(middle, TILES / 4, TILES / 4).collect();
    places.sort_by_key(|&at| distance(at, middle));
    places.into_iter().find(suits).unwrap_or(middle)
}

fn distance(a: (i32, i32), b: (i32, i32)) -> i32 {
    (a.0 - b.0).abs().max((a.1 - b.1).abs())
}
