//! What hits what, and what comes of it.

use mode13::kit::three_d::glam::DVec3;

use super::enemy::{Enemy, Kind};
use super::jet::{self, FULL_HULL, MOST_MISSILES};
use super::shots::{Look, Puff, Shot, Side};
use super::{Event, World, scatter};

/// Metres a second into the ground. Any less is a scrape.
const FATAL_DESCENT: f64 = 85.0;
const SCRAPE_DAMAGE: i32 = 25;
const RAM_DAMAGE: i32 = 40;
/// A target that falls mends this much of the hull.
const REPAIR: i32 = 12;

impl World {
    pub(super) fn collide(&mut self) {
        let mut shots = std::mem::take(&mut self.shots);
        shots.retain(|shot| !self.lands(shot) && shot.seconds_left > 0.0);
        self.shots = shots;
        if self.jet.is_flying() {
            self.meet_the_ground();
            self.meet_enemies();
        }
        let has_crashed =
            |enemy: &Enemy| enemy.kind.flies() && self.land.clearance(enemy.frame.position) < 0.0;
        let gone: Vec<Enemy> =
            self.enemies.extract_if(.., |enemy| enemy.hull <= 0 || has_crashed(enemy)).collect();
        gone.iter().for_each(|enemy| self.destroy(enemy));
    }

    /// Whether a shot has hit something.
    fn lands(&mut self, shot: &Shot) -> bool {
        let is_hit = |enemy: &Enemy| shot.passed_through(enemy.frame.position, enemy.kind.spec().radius);
        let victim = self.enemies.iter().position(is_hit).filter(|_| shot.side == Side::Player);
        let (ground, width) = (self.land.under(shot.position), if shot.is_missile { 45.0 } else { 14.0 });
        if let Some(place) = victim {
            let is_shielded = self.is_shielded(&self.enemies[place]);
            let enemy = &mut self.enemies[place];
            enemy.hull -= if is_shielded { 0 } else { shot.damage() };
            enemy.pilot.startle(&mut self.rand);
            let spot = enemy.frame.position - shot.velocity.normalize() * enemy.kind.spec().radius;
            self.record.hits += 1;
            self.tell(if is_shielded { Event::Shielded } else { Event::Struck }, spot);
            self.puff(Puff {
                age: 0.25,
                ..Puff::new(if is_shielded { Look::Trail } else { Look::Fire }, spot, width)
            });
        } else if shot.side == Side::Warden && shot.passed_through(self.jet.frame.position, jet::RADIUS) {
            self.hurt(shot.damage());
        } else if shot.position.y < ground {
            let look = if shot.is_missile { Look::Fire } else { Look::Splash };
            self.puff(Puff::new(look, shot.position.with_y(ground + width / 3.0), width));
        } else {
            return false;
        }
        true
    }

    fn meet_the_ground(&mut self) {
        let [before, now] =
            [self.jet.before, self.jet.frame].map(|frame| self.land.clearance(frame.position) - 4.0);
        if now < 0.0 {
            let is_fatal = (before - now) / super::STEP > FATAL_DESCENT;
            let frame = &mut self.jet.frame;
            frame.position.y += 3.0 - now;
            frame.pitch = frame.pitch.max(0.0) + 0.3;
            if is_fatal || self.jet.seconds_since_hit > 0.4 {
                self.record.scrapes += 1;
                self.hurt(if is_fatal { FULL_HULL } else { SCRAPE_DAMAGE });
            }
        }
    }

    fn meet_enemies(&mut self) {
        let here = self.jet.frame.position;
        let touches = |enemy: &Enemy| {
            here.distance(enemy.frame.position) < 0.7 * enemy.kind.spec().radius + jet::RADIUS
        };
        if let Some(place) = self.enemies.iter().position(touches) {
            let is_shielded = self.is_shielded(&self.enemies[place]);
            self.enemies[place].hull -= if is_shielded { 0 } else { 10 };
            self.hurt(if self.enemies[place].kind.flies() { RAM_DAMAGE } else { FULL_HULL });
        }
    }

    /// Nothing can spoil a sortie that has been won.
    fn hurt(&mut self, damage: i32) {
        if !self.jet.is_flying() || self.is_won() {
            return;
        }
        let here = self.jet.frame.position;
        (self.jet.hull, self.jet.seconds_since_hit) = ((self.jet.hull - damage).max(0), 0.0);
        self.tell(Event::Hurt, here);
        if !self.jet.is_flying() {
            (self.record.jets_lost, self.jet.lock, self.jet.frame.speed) =
                (self.record.jets_lost + 1, None, 0.0);
            self.tell(Event::JetLost, here);
            self.explode(here, DVec3::ZERO, 14.0);
            self.wrecks.push(here.with_y(self.land.under(here)));
        }
    }

    fn destroy(&mut self, enemy: &Enemy) {
        let (spec, place) = (enemy.kind.spec(), enemy.frame.position);
        self.record.score += spec.points;
        if enemy.kind.flies() {
            self.record.aircraft += 1;
        } else {
            self.record.ground_targets += 1;
            self.wrecks.push(place);
        }
        if enemy.is_target && self.jet.is_flying() {
            self.jet.hull = FULL_HULL.min(self.jet.hull + REPAIR);
            self.jet.missiles = MOST_MISSILES.min(self.jet.missiles + 1);
        }
        self.tell(Event::Destroyed(enemy.kind), place);
        self.explode(place, 0.5 * enemy.frame.velocity(), spec.radius);
        for burst in (1..=16).filter(|_| enemy.kind == Kind::Core) {
            let (spot, velocity) = (place + 90.0 * scatter(&mut self.rand), 50.0 * DVec3::Y);
            self.puff(Puff { velocity, age: -0.15 * f64::from(burst), ..Puff::new(Look::Fire, spot, 170.0) });
        }
    }

    /// A ball of fire, and smaller ones that fly off it a moment later.
    fn explode(&mut self, place: DVec3, velocity: DVec3, radius: f64) {
        self.puff(Puff { velocity, ..Puff::new(Look::Fire, place, 3.4 * radius) });
        for piece in 1..=5 {
            let velocity = velocity + (scatter(&mut self.rand) + 0.5 * DVec3::Y) * 2.0 * radius;
            self.puff(Puff {
                velocity,
                age: -0.07 * f64::from(piece),
                ..Puff::new(Look::Fire, place, 1.6 * radius)
            });
        }
    }
}
