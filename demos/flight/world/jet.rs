//! The player's jet and its weapons, and the record of how the player has flown.

use mode13::kit::three_d::glam::DVec3;

use super::STEP;
use super::airframe::{Airframe, Handling, Stick, lead};
use super::enemy::Enemy;
use super::shots::{BULLET_SPEED, Shot, Side};

pub const HANDLING: Handling = Handling { cruise: 135.0, turn: 0.8 };
pub const RADIUS: f64 = 10.0;
pub const FULL_HULL: i32 = 100;
pub const MOST_MISSILES: u32 = 6;
pub const JETS: u32 = 3;

const LOCK_RANGE: f64 = 1700.0;
/// The cosines of the angles from the nose within which the seeker locks on, and the gun finds its mark.
const LOCK_CONE: f64 = 0.95;
const GUN_CONE: f64 = 0.9955;
const RELOADS: [f64; 2] = [0.11, 0.7];

/// It goes on from one sortie to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    pub score: u32,
    pub sorties_won: u32,
    pub aircraft: u32,
    pub ground_targets: u32,
    pub shots: u32,
    pub hits: u32,
    pub jets_lost: u32,
    /// Each sortie that is won replaces one.
    pub jets_replaced: u32,
    pub scrapes: u32,
    pub seconds: f64,
    pub seconds_low: f64,
}

impl Record {
    pub fn jets_left(&self) -> u32 {
        JETS + self.jets_replaced - self.jets_lost
    }
}

#[derive(Clone, Debug)]
pub struct Jet {
    pub frame: Airframe,
    /// As it was a step ago.
    pub before: Airframe,
    pub stick: Stick,
    pub hull: i32,
    pub missiles: u32,
    /// The number of the enemy that the seeker holds.
    pub lock: Option<u32>,
    pub seconds_since_hit: f64,
    reloads: [f64; 2],
}

impl Jet {
    pub fn new(frame: Airframe) -> Jet {
        Jet {
            frame,
            before: frame,
            stick: Stick::default(),
            hull: FULL_HULL,
            missiles: MOST_MISSILES,
            lock: None,
            seconds_since_hit: 60.0,
            reloads: [0.0; 2],
        }
    }

    pub fn is_flying(&self) -> bool {
        self.hull > 0
    }

    /// Where the gun's rounds would go to hit an enemy, if that is inside the ring of the sight.
    pub fn firing_solution(&self, enemy: &Enemy) -> Option<DVec3> {
        let aim = lead(self.frame.position, BULLET_SPEED, &enemy.frame);
        let is_in_ring = self.frame.alignment(aim).max(self.frame.alignment(enemy.frame.position)) > GUN_CONE;
        (is_in_ring && self.frame.position.distance(aim) < 1.25 * BULLET_SPEED).then_some(aim)
    }

    /// Moves, and returns what it fires.
    pub fn act(&mut self, stick: Stick, enemies: &[Enemy]) -> [Option<Shot>; 2] {
        self.stick = stick;
        self.frame.fly(stick, HANDLING);
        self.reloads = self.reloads.map(|seconds| seconds - STEP);
        let (here, forward) = (self.frame.position, self.frame.forward());
        let alignment = |enemy: &&Enemy| self.frame.alignment(enemy.frame.position);
        let locked = enemies
            .iter()
            .filter(|enemy| here.distance(enemy.frame.position) < LOCK_RANGE && alignment(enemy) > LOCK_CONE)
            .max_by(|a, b| alignment(a).total_cmp(&alignment(b)));
        self.lock = locked.map(|enemy| enemy.number);

        let aim = locked.and_then(|enemy| self.firing_solution(enemy));
        let mut fires = |weapon: usize, wanted: bool| {
            (wanted && self.reloads[weapon] <= 0.0).then(|| self.reloads[weapon] = RELOADS[weapon])
        };
        let (gun, missile) = (fires(0, stick.gun), fires(1, stick.missile && self.missiles > 0));
        let wing = self.frame.right() * if self.missiles.is_multiple_of(2) { 6.0 } else { -6.0 };
        self.missiles -= u32::from(missile.is_some());
        [
            gun.map(|()| {
                Shot::bullet(Side::Player, here, aim.map_or(forward, |aim| (aim - here).normalize()))
            }),
            missile.map(|()| Shot::missile(Side::Player, here + wing, forward, self.lock)),
        ]
    }
}
