//! The game itself: everything that moves, and the rules. Nothing here touches the PC.
//!
//! The world moves in equal steps, however often it is drawn. So the same stick gives the same flight on any
//! machine, which is what lets the attract mode play from a tape.

pub mod airframe;
mod collisions;
pub mod enemy;
pub mod jet;
pub mod land;
pub mod pilot;
pub mod shots;
pub mod sorties;

use std::rc::Rc;

use airframe::{Airframe, Stick};
use enemy::{Enemy, Kind, RADAR_FLOOR};
use jet::{Jet, Record};
use land::Land;
use mode13::kit::Rand;
use mode13::kit::three_d::glam::DVec3;
use pilot::{Pilot, Quarry};
use shots::{BULLET_SPEED, Look, Puff, Shot, Side};
use sorties::{Place, Sortie};

/// In seconds.
pub const STEP: f64 = 1.0 / 35.0;
/// How long the player watches a wreck, or a victory, before the game goes on.
const PAUSE: f64 = 3.5;
const SECONDS_BETWEEN_FLIGHTS: f64 = 14.0;
const MOST_PUFFS: usize = 60;

/// Something to be heard or told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Fired { side: Side, is_missile: bool },
    Struck,
    Shielded,
    Destroyed(Kind),
    Hurt,
    JetLost,
    Locked,
    Inbound(Kind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won,
    Lost,
}

#[derive(Clone)]
pub struct World {
    pub land: Rc<Land>,
    pub sortie: &'static Sortie,
    pub record: Record,
    pub seconds: f64,
    pub jet: Jet,
    pub enemies: Vec<Enemy>,
    pub shots: Vec<Shot>,
    pub puffs: Vec<Puff>,
    /// Where buildings burn.
    pub wrecks: Vec<DVec3>,
    /// What has happened since these were last taken, and where.
    pub events: Vec<(Event, DVec3)>,
    pub outcome: Option<Outcome>,
    /// Nothing fires, comes or ends. It is scenery for the other screens.
    is_at_peace: bool,
    steps: u32,
    /// How long the jet has been down, or the sortie won.
    lull: f64,
    flights_sent: usize,
    next_flight: f64,
    rand: Rand,
}

/// From -1 to 1.
fn chance(rand: &mut Rand) -> f64 {
    f64::from(rand.rand()) / 16_383.5 - 1.0
}

fn scatter(rand: &mut Rand) -> DVec3 {
    [(); 3].map(|()| chance(rand)).into()
}

fn above([x, z]: Place, y: f64) -> DVec3 {
    DVec3::new(x, y, z)
}

fn new_jet(sortie: &Sortie) -> Jet {
    Jet::new(Airframe::facing(
        above(sortie.start, 190.0),
        above(sortie.targets[0].1, 0.0),
        jet::HANDLING.cruise,
    ))
}

impl World {
    pub fn new(land: Rc<Land>, sortie: &'static Sortie, record: Record) -> World {
        let build = |(number, &(kind, place)): (usize, &(Kind, Place))| {
            let (position, speed) = match kind {
                Kind::Ship => (above(place, 8.0), 12.0),
                _ => (land.site_near(place) + DVec3::Y * kind.spec().radius * 0.7, 0.0),
            };
            let frame = Airframe { position, yaw: number as f64, speed, ..Airframe::default() };
            Enemy::new(number as u32, kind, frame, number < sortie.targets.len())
        };
        World {
            enemies: sortie.targets.iter().chain(sortie.guards).enumerate().map(build).collect(),
            land,
            sortie,
            record,
            seconds: 0.0,
            jet: new_jet(sortie),
            shots: Vec::new(),
            puffs: Vec::new(),
            wrecks: Vec::new(),
            events: Vec::new(),
            outcome: None,
            is_at_peace: false,
            steps: 0,
            lull: 0.0,
            flights_sent: 0,
            next_flight: SECONDS_BETWEEN_FLIGHTS,
            rand: Rand::seeded(13),
        }
    }

    pub fn made_peace(mut self) -> World {
        self.enemies.retain(|enemy| !enemy.kind.flies());
        World { is_at_peace: true, shots: Vec::new(), ..self }
    }

    /// An estimate of the clocks that a step would take in fixed point.
    pub fn step_clocks(&self) -> u64 {
        let (enemies, flying) = (self.enemies.len(), self.aircraft().count());
        (2500
            + 2500 * flying
            + 250 * enemies
            + (150 + 25 * enemies) * self.shots.len()
            + 20 * self.puffs.len()) as u64
    }

    pub fn step(&mut self, stick: Stick) {
        (self.steps, self.seconds) = (self.steps + 1, self.seconds + STEP);
        self.puffs.retain_mut(Puff::drift);
        self.move_jet(stick);
        self.move_enemies();
        self.move_shots();
        self.smoulder();
        if !self.is_at_peace {
            self.collide();
            self.send_flight();
            self.judge();
        }
    }

    pub fn enemy(&self, number: Option<u32>) -> Option<&Enemy> {
        self.enemies.iter().find(|enemy| Some(enemy.number) == number)
    }

    pub fn aircraft(&self) -> impl Iterator<Item = &Enemy> {
        self.enemies.iter().filter(|enemy| enemy.kind.flies())
    }

    pub fn targets(&self) -> impl Iterator<Item = &Enemy> {
        self.enemies.iter().filter(|enemy| enemy.is_target)
    }

    /// True from the fall of the last target, a pause before the outcome says so.
    pub fn is_won(&self) -> bool {
        self.targets().next().is_none()
    }

    pub fn is_shielded(&self, enemy: &Enemy) -> bool {
        enemy.kind == Kind::Core && self.enemies.iter().any(|other| other.kind == Kind::Pylon)
    }

    fn nearest<'a>(&self, enemies: impl Iterator<Item = &'a Enemy>) -> Option<&'a Enemy> {
        enemies.min_by_key(|enemy| enemy.frame.position.distance(self.jet.frame.position) as u32)
    }

    /// The target that the arrow points to.
    pub fn next_target(&self) -> Option<&Enemy> {
        self.nearest(self.targets().filter(|enemy| !self.is_shielded(enemy)))
    }

    /// Whether a missile is closing on the jet.
    pub fn is_hunted(&self) -> bool {
        let closes = |shot: &Shot| shot.velocity.dot(self.jet.frame.position - shot.position) > 0.0;
        self.shots.iter().any(|shot| shot.side == Side::Warden && shot.is_missile && closes(shot))
    }

    /// What the autopilot would do. It sees to aircraft in front of it, and otherwise to the next target.
    pub fn autopilot(&self, pilot: &mut Pilot) -> Stick {
        let own = &self.jet.frame;
        let is_ahead = |it: &&Enemy| {
            own.alignment(it.frame.position) > 0.75 && own.position.distance(it.frame.position) < 900.0
        };
        let Some(enemy) = self
            .nearest(self.aircraft().filter(is_ahead))
            .or(self.next_target())
            .filter(|_| !self.is_at_peace)
        else {
            return pilot::circle(
                own,
                above(self.sortie.targets[self.sortie.targets.len() / 2].1, 0.0),
                &self.land,
            );
        };
        let quarry = Quarry { frame: enemy.frame, shot_speed: BULLET_SPEED, is_reported: true };
        // The world's own numbers are left alone, so that a tape of this stick plays alike without the pilot.
        let stick =
            pilot.fly(own, &quarry, &self.land, &mut Rand::seeded((self.steps as u16).wrapping_mul(7919)));
        let is_armed = self.shots.iter().any(|shot| shot.target.is_some());
        Stick { missile: stick.missile && !is_armed && self.jet.lock == Some(enemy.number), ..stick }
    }

    fn tell(&mut self, event: Event, place: DVec3) {
        self.events.push((event, place));
    }

    fn puff(&mut self, puff: Puff) {
        if self.puffs.len() == MOST_PUFFS {
            self.puffs.remove(0);
        }
        self.puffs.push(puff);
    }

    fn fire(&mut self, shot: Shot) {
        self.tell(Event::Fired { side: shot.side, is_missile: shot.is_missile }, shot.position);
        self.record.shots += u32::from(shot.side == Side::Player);
        self.shots.push(shot);
    }

    fn move_jet(&mut self, stick: Stick) {
        self.jet.before = self.jet.frame;
        self.jet.seconds_since_hit += STEP;
        if !self.jet.is_flying() {
            return;
        }
        let lock = self.jet.lock;
        self.jet.act(stick, &self.enemies).into_iter().flatten().for_each(|shot| self.fire(shot));
        if self.jet.lock.is_some() && lock.is_none() {
            self.tell(Event::Locked, self.jet.frame.position);
        }
        self.record.seconds += STEP;
        if self.land.clearance(self.jet.frame.position) < RADAR_FLOOR {
            self.record.seconds_low += STEP;
        }
    }

    fn move_enemies(&mut self) {
        let jet = Some(self.jet.frame).filter(|_| self.lull == 0.0 && !self.is_at_peace);
        for place in 0..self.enemies.len() {
            if let Some(shot) = self.enemies[place].act(jet.as_ref(), &self.land, &mut self.rand) {
                self.fire(shot);
            }
        }
    }

    fn move_shots(&mut self) {
        for place in 0..self.shots.len() {
            let Shot { side, target, is_missile, position, .. } = self.shots[place];
            let quarry = if side == Side::Warden {
                Some(self.jet.frame)
            } else {
                self.enemy(target).map(|it| it.frame)
            };
            self.shots[place].advance(quarry.as_ref());
            if is_missile && self.steps.is_multiple_of(3) {
                self.puff(Puff::new(Look::Trail, position, 7.5));
            }
        }
    }

    /// Smoke from the latest wrecks, and from aircraft that are badly hurt.
    fn smoulder(&mut self) {
        let wrecks = self.wrecks.iter().rev().take(2).filter(|_| self.steps.is_multiple_of(18));
        let mut puffs: Vec<Puff> = wrecks.map(|&place| Puff::new(Look::Smoke, place, 60.0)).collect();
        let hurt = self.aircraft().filter(|enemy| 2 * enemy.hull < enemy.kind.spec().hull + 2);
        let hurt = hurt.filter(|_| self.steps.is_multiple_of(5));
        puffs.extend(
            hurt.map(|enemy| Puff { age: 2.0, ..Puff::new(Look::Smoke, enemy.frame.position, 16.0) }),
        );
        puffs.into_iter().for_each(|puff| self.puff(puff));
    }

    /// Aircraft come out of the haze, from about where the jet is going.
    fn send_flight(&mut self) {
        if self.aircraft().count() >= self.sortie.airborne || self.lull > 0.0 {
            self.next_flight = self.next_flight.max(self.seconds + SECONDS_BETWEEN_FLIGHTS / 2.0);
        }
        let Some(&kind) =
            self.sortie.flights.get(self.flights_sent).filter(|_| self.seconds > self.next_flight)
        else {
            return;
        };
        let jet = self.jet.frame;
        let way = Airframe { yaw: jet.yaw + 0.7 * chance(&mut self.rand), ..Airframe::default() }.forward();
        let place = jet.position + way * 2400.0;
        let frame = Airframe::facing(place.with_y(self.land.under(place) + 260.0), jet.position, 120.0);
        self.enemies.push(Enemy::new(1000 + self.flights_sent as u32, kind, frame, false));
        (self.flights_sent, self.next_flight) =
            (self.flights_sent + 1, self.seconds + SECONDS_BETWEEN_FLIGHTS);
        self.tell(Event::Inbound(kind), frame.position);
    }

    /// For what is left of the time and of the hull.
    pub fn bonus(&self) -> u32 {
        20 * self.sortie.par_seconds.saturating_sub(self.seconds as u32) + 10 * self.jet.hull.max(0) as u32
    }

    fn judge(&mut self) {
        let is_won = self.is_won();
        self.lull = if is_won || !self.jet.is_flying() { self.lull + STEP } else { 0.0 };
        if self.lull < PAUSE || self.outcome.is_some() {
            return;
        }
        if is_won {
            self.record.score += self.bonus();
            self.record.sorties_won += 1;
            self.record.jets_replaced = self.record.jets_lost.min(self.record.jets_replaced + 1);
            self.outcome = Some(Outcome::Won);
        } else if self.record.jets_left() == 0 {
            self.outcome = Some(Outcome::Lost);
        } else {
            self.jet = new_jet(self.sortie);
        }
    }
}

#[cfg(test)]
mod tests;
