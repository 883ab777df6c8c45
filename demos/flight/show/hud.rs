//! The head-up display: the sight, the marks on enemies, and the warnings.

use std::f64::consts::TAU;

use libm::sincos;
use mode13::kit::canvas::{Canvas, Xy};
use mode13::kit::three_d::glam::{DVec2, IVec2};

use super::text::Pens;
use super::view::{Moment, View};
use crate::demos::flight::art::colors::{BLACK, CYAN, DARK_GREEN, GREEN, RED, WHITE, YELLOW};
use crate::demos::flight::world::enemy::{Enemy, RADAR_FLOOR};

/// The sight's radii, which span the cone that the gun aims itself in.
const RING: DVec2 = DVec2::new(21.0, 17.5);
const MARK_RANGE: f64 = 2600.0;

pub struct Hud<'a> {
    pub screen: &'a mut Canvas,
    pub pens: &'a Pens,
    pub view: &'a View,
    pub moment: Moment<'a>,
}

fn beside((x, y): Xy, offset: DVec2) -> Xy {
    (IVec2::new(x, y) + offset.round().as_ivec2()).into()
}

fn way(angle: f64) -> DVec2 {
    let (sine, cosine) = sincos(angle);
    DVec2::new(sine, -cosine)
}

impl Hud<'_> {
    /// `mouse` is where the mouse is holding the stick, if it is.
    pub fn draw(&mut self, mouse: Option<[f64; 2]>) {
        let (jet, world) = (self.moment.jet(), self.moment.world);
        let sight = self.view.locate(jet.position + 700.0 * jet.forward()).unwrap_or_default();
        world.enemies.iter().for_each(|enemy| self.mark(enemy));
        self.sight(sight);
        self.arrow(sight);
        self.readings();
        if let Some(stick) = mouse {
            self.screen.outline(beside(sight, DVec2::from(stick) * 2.0 * RING - 2.0), (5, 5), WHITE);
        }
        let soon = jet.position + 1.3 * jet.velocity();
        let warnings = [(world.is_hunted(), "MISSILE"), (world.land.clearance(soon) < 0.0, "PULL UP")];
        for (y, (_, warning)) in (28..).step_by(10).zip(warnings.into_iter().filter(|&(is_due, _)| is_due)) {
            self.pens.large.centre(self.screen, y, RED, warning);
        }
    }

    /// With shadows, so that they show against the sky too.
    fn lines(&mut self, lines: &[[Xy; 2]], color: u8) {
        for (drop, color) in [(1, DARK_GREEN), (0, color)] {
            lines
                .iter()
                .for_each(|&[(x0, y0), (x1, y1)]| self.screen.line((x0, y0 + drop), (x1, y1 + drop), color));
        }
    }

    fn sight(&mut self, middle: Xy) {
        let world = self.moment.world;
        let is_on = world.enemy(world.jet.lock).and_then(|enemy| world.jet.firing_solution(enemy)).is_some();
        let color = if is_on { RED } else { GREEN };
        let rim = |step: i32| way(TAU * f64::from(step) / 24.0) * RING;
        let arcs = (0..24).filter(|step| (1..5).contains(&(step % 6))).map(|step| [rim(step), rim(step + 1)]);
        let ticks = (0..24).step_by(6).map(|step| [0.75 * rim(step), 1.1 * rim(step)]);
        let lines: Vec<_> = arcs.chain(ticks).map(|ends| ends.map(|end| beside(middle, end))).collect();
        self.lines(&lines, color);
        self.screen.plot(middle, color);
    }

    fn mark(&mut self, enemy: &Enemy) {
        let (world, position) = (self.moment.world, self.moment.enemy(enemy).position);
        let distance = position.distance(world.jet.frame.position);
        let is_locked = world.jet.lock == Some(enemy.number);
        let is_wanted = enemy.is_target || distance < MARK_RANGE && (enemy.kind.flies() || is_locked);
        let Some((x, y)) = self.view.locate(position).filter(|_| is_wanted) else { return };
        let color = match () {
            _ if world.is_shielded(enemy) => CYAN,
            _ if enemy.is_target => YELLOW,
            _ => RED,
        };
        let size = (3.0 + 200.0 * enemy.kind.spec().radius / distance).min(30.0) as i32;
        let arm = if is_locked { size } else { 1 + size / 4 };
        let corners = [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|(across, down)| {
            let (x, y) = (x + across * size, y + down * size);
            [[(x, y), (x - across * arm, y)], [(x, y), (x, y - down * arm)]]
        });
        self.lines(corners.as_flattened(), color);
        if is_locked {
            let name = if world.is_shielded(enemy) { "SHIELDED" } else { enemy.kind.spec().name };
            let top = self.view.size().1 - 20;
            self.screen.fill((6, top), (62, 15), DARK_GREEN);
            self.pens.tiny.write(self.screen, (9, top + 2), color, &format!("{name:<9}{distance:>5.0}"));
            self.screen.fill((9, top + 10), (56, 3), BLACK);
            self.screen.fill((9, top + 10), (56 * enemy.hull / enemy.kind.spec().hull, 3), GREEN);
        }
    }

    /// Outside the sight, pointing the way to turn.
    fn arrow(&mut self, middle: Xy) {
        let (world, jet) = (self.moment.world, self.moment.jet());
        let Some(target) = world.next_target().filter(|it| jet.alignment(it.frame.position) < 0.97) else {
            return;
        };
        let (right, up) = jet.bearing(target.frame.position);
        let way = DVec2::new(right, -up).normalize_or_zero();
        let tip = beside(middle, way * RING * 1.9);
        let base = |side: i8| beside(middle, (way * 1.45 + way.perp() * 0.04 * f64::from(side)) * RING);
        self.lines(&(-5..=5).map(|side| [tip, base(side)]).collect::<Vec<_>>(), YELLOW);
        let distance = format!("{:.1}", jet.position.distance(target.frame.position) / 1000.0);
        self.pens.tiny.write_around(
            self.screen,
            beside(middle, way * RING * 2.4 - 2.0 * DVec2::Y),
            YELLOW,
            &distance,
        );
    }

    fn readings(&mut self) {
        let (jet, tiny, (width, height)) = (self.moment.jet(), &self.pens.tiny, self.view.size());
        let clearance = self.moment.world.land.clearance(jet.position);
        let height_color = if clearance < RADAR_FLOOR { CYAN } else { GREEN };
        for (x, side, value, color, unit) in [
            (30, 1, jet.speed * 3.6, GREEN, "KM/H"),
            (width - 30, -1, clearance.max(0.0), height_color, "ALT"),
        ] {
            // A tape of ticks that slides past the figure.
            for tick in -4..4 {
                self.screen.fill(
                    (x + 15 * side - 1, height / 2 + 8 * tick + (0.8 * value) as i32 % 8),
                    (3, 1),
                    color,
                );
            }
            self.screen.fill((x - 11, height / 2 - 5), (21, 9), DARK_GREEN);
            tiny.write_around(self.screen, (x, height / 2 - 3), color, &format!("{value:.0}"));
            tiny.write_around(self.screen, (x, height / 2 + 8), color, unit);
        }
        for degrees in
            (-30..=30).map(|offset| jet.heading() as i32 + offset).filter(|degrees| degrees % 15 == 0)
        {
            let x = width / 2 + (2.0 * (f64::from(degrees) - jet.heading())) as i32;
            self.screen.fill((x, 2), (1, 2), GREEN);
            if degrees % 45 == 0 {
                let point =
                    ["N", "NE", "E", "SE", "S", "SW", "W", "NW"][(degrees / 45).rem_euclid(8) as usize];
                tiny.write_around(self.screen, (x + 1, 6), GREEN, point);
            }
        }
    }
}
