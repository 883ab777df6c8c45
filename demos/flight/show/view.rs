//! The world as a camera sees it.

use std::cmp::Reverse;

use libm::sincos;
use mode13::kit::canvas::{Canvas, Xy};
use mode13::kit::graphics::WIDTH;
use mode13::kit::three_d::glam::{DMat4, DVec2, DVec3};
use mode13::kit::three_d::{Camera, Fog, Renderer, Shot, Style, Work};

use crate::demos::flight::art::colors::{CYAN, RED, YELLOW};
use crate::demos::flight::art::terrain::{SUN, TILE_SIDE};
use crate::demos::flight::art::{Art, Prop};
use crate::demos::flight::settings::Detail;
use crate::demos::flight::world::airframe::Airframe;
use crate::demos::flight::world::enemy::Enemy;
use crate::demos::flight::world::shots::Side;
use crate::demos::flight::world::{STEP, World};

/// Pixels down for a slope of 1, at any height of picture.
const FOCAL: f32 = 185.0;
/// Choosing whether to draw a tile or a thing.
const CULLING_CLOCKS: u64 = 90;
/// A sprite that would look wider than this slope is left out. It would cost a frame, and be a flash.
const WIDEST_SPRITE: f64 = 0.55;
/// A sprite that takes less is drawn however late the frame is.
const SMALL_SPRITE_CLOCKS: u64 = 2500;
const CLOUDS: u8 = 11;

/// What a level of detail draws.
struct Quality {
    pixel: Xy,
    /// How far one sees, and how far tiles have all their triangles.
    far: f64,
    fine: f64,
    jet: Prop,
    /// A frame that has taken this many clocks gets no more sprites.
    budget: u64,
}

impl Quality {
    fn of(detail: Detail) -> Quality {
        let (pixel, far, fine, jet, budget) = match detail {
            Detail::Low => ((2, 2), 1500.0, 520.0, Prop::PlainJet, 520_000),
            Detail::Medium => ((2, 1), 2000.0, 900.0, Prop::PlainJet, 1_250_000),
            Detail::High => ((1, 1), 2800.0, 1400.0, Prop::Jet, 2_250_000),
            Detail::Ultra => ((1, 1), 4500.0, 4500.0, Prop::FineJet, u64::MAX),
        };
        Quality { pixel, far, fine, jet, budget }
    }
}

/// Where the camera is, and what it looks at.
#[derive(Clone, Copy)]
pub struct Eye {
    pub position: DVec3,
    pub target: DVec3,
    pub up: DVec3,
}

impl Eye {
    pub fn in_cockpit(jet: &Airframe) -> Eye {
        Eye { position: jet.position, target: jet.position + jet.forward(), up: jet.up() }
    }

    /// It leans less than the jet, and hangs back in a turn and at speed.
    pub fn behind(jet: &Airframe) -> Eye {
        let rig =
            Airframe { yaw: jet.yaw + 0.1 * jet.roll, pitch: 0.8 * jet.pitch, roll: 0.4 * jet.roll, ..*jet };
        let position = jet.position - rig.forward() * (27.0 + 0.08 * jet.speed) + rig.up() * 12.0;
        Eye { position, target: position + rig.forward() - 0.07 * rig.up(), up: rig.up() }
    }

    pub fn circling(target: DVec3, angle: f64, distance: f64, height: f64) -> Eye {
        let (sine, cosine) = sincos(angle);
        Eye {
            position: target + DVec3::new(sine * distance, height, cosine * distance),
            target,
            up: DVec3::Y,
        }
    }
}

/// The world at an instant between its last two steps.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub world: &'a World,
    /// From 0, the step before, to 1.
    pub part: f64,
}

impl Moment<'_> {
    pub fn jet(&self) -> Airframe {
        self.world.jet.before.towards(&self.world.jet.frame, self.part)
    }

    pub fn enemy(&self, enemy: &Enemy) -> Airframe {
        enemy.before.towards(&enemy.frame, self.part)
    }

    /// How long before the last step it is.
    fn lag(&self) -> f64 {
        (1.0 - self.part) * STEP
    }
}

pub struct View {
    renderer: Renderer,
    quality: Quality,
    camera: Camera,
    size: Xy,
}

fn shape((width, height): Xy) -> f32 {
    width as f32 / (1.2 * height as f32)
}

impl View {
    /// A view of the top `height` rows of the screen.
    pub fn new(detail: Detail, height: i32) -> View {
        let (quality, size) = (Quality::of(detail), (WIDTH, height));
        let camera = Camera {
            half_height: height as f32 / 2.0 / FOCAL,
            near: 2.0,
            far: quality.far as f32,
            ..Camera::orbiting(0.0, 0.0, 1.0)
        };
        let renderer = Renderer::sized((WIDTH / quality.pixel.0, height / quality.pixel.1), shape(size));
        View { renderer, quality, camera, size }
    }

    pub fn size(&self) -> Xy {
        self.size
    }

    /// Where a point was on the screen in the last picture, if it was in front.
    pub fn locate(&self, point: DVec3) -> Option<Xy> {
        let (place, _) = self.camera.locate(point, self.size, shape(self.size))?;
        (place.abs().max_element() < 1e4).then(|| place.floor().as_ivec2().into())
    }

    /// Returns the clocks that it took, beside those that the canvas counts.
    pub fn draw(&mut self, screen: &mut Canvas, art: &mut Art, moment: Moment, eye: Eye) -> u64 {
        let position = eye.position.with_y(eye.position.y.max(moment.world.land.under(eye.position) + 3.0));
        self.camera =
            Camera { position, target: eye.target + position - eye.position, up: eye.up, ..self.camera };
        // From high up one sees farther, or there would be no ground in the picture.
        self.camera.far = self.quality.far.max(3.0 * position.y) as f32;
        art.scene.fog = Some(Fog { start: 0.3 * self.camera.far, end: self.camera.far });
        let mut painter = Painter {
            shot: self.renderer.begin(&art.scene, &self.camera, Style::default()),
            art,
            quality: &self.quality,
            moment,
            eye: position,
            far: self.camera.far.into(),
            forward: (eye.target - eye.position).normalize(),
            considered: 0,
        };
        painter.jet();
        painter.enemies();
        painter.terrain();
        painter.sky();
        painter.sprites();
        painter.tracers();
        let clocks = CULLING_CLOCKS * painter.considered + painter.shot.finish().clocks();
        screen.enlarge((0, 0), self.renderer.canvas(), self.quality.pixel);
        clocks
    }
}

struct Painter<'a> {
    shot: Shot<'a>,
    art: &'a Art,
    quality: &'a Quality,
    moment: Moment<'a>,
    eye: DVec3,
    far: f64,
    forward: DVec3,
    considered: u64,
}

impl Painter<'_> {
    /// Whether any of a sphere may be in view. It is a quick test against a cone.
    fn may_see(&mut self, centre: DVec3, radius: f64) -> bool {
        let ahead = (centre - self.eye).dot(self.forward);
        self.considered += 1;
        ahead - radius < self.far && ahead + 2.0 * radius > 0.7 * centre.distance(self.eye)
    }

    fn jet(&mut self) {
        let (jet, world) = (self.moment.jet(), self.moment.world);
        if !world.jet.is_flying() || jet.position.distance(self.eye) < 8.0 {
            return;
        }
        self.shot.object(self.art.prop(self.quality.jet), jet.transform());
        let level = Airframe { pitch: 0.0, roll: 0.0, ..jet };
        let ends = [level.forward(), -level.forward(), level.right(), -level.right()];
        let ground =
            ends.map(|way| world.land.under(jet.position + 7.0 * way)).into_iter().fold(0.0, f64::max);
        let shadow = Airframe { position: jet.position.with_y(ground + 0.5), ..level };
        self.shot.object(self.art.prop(Prop::Shadow), shadow.transform());
    }

    fn enemies(&mut self) {
        for enemy in &self.moment.world.enemies {
            let frame = self.moment.enemy(enemy);
            if self.may_see(frame.position, 2.0 * enemy.kind.spec().radius) {
                self.shot.object(self.art.enemy(enemy.kind), frame.transform());
            }
        }
    }

    /// Nearest first, so that what hills hide is not textured.
    fn terrain(&mut self) {
        let (eye, reach) = (DVec2::new(self.eye.x, self.eye.z), 1.3 * self.far);
        let [first, last] = [eye - reach, eye + reach].map(|corner| (corner / TILE_SIDE).floor().as_ivec2());
        let mut tiles = Vec::new();
        for (x, z) in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| (x, z))) {
            let corner = TILE_SIDE * DVec3::new(x.into(), 0.0, z.into());
            let centre = corner + DVec3::new(TILE_SIDE / 2.0, 120.0, TILE_SIDE / 2.0);
            if self.may_see(centre, 0.85 * TILE_SIDE) {
                let distance = centre.with_y(self.eye.y).distance(self.eye);
                tiles.push((
                    distance as u32,
                    self.art.tiles.mesh(x, z, distance > self.quality.fine),
                    corner,
                ));
            }
        }
        tiles.sort_by_key(|&(distance, ..)| distance);
        for (_, mesh, corner) in tiles {
            self.shot.part(&self.art.prop(Prop::Terrain).parts[mesh], DMat4::from_translation(corner));
        }
    }

    /// The sun and the clouds keep their bearings, just short of the far plane.
    fn sky(&mut self) {
        let sprites = &self.art.sprites;
        let clouds = (0..CLOUDS).map(|number| {
            let (scatter, sprite) =
                ((0.618 * f64::from(number)).fract(), &sprites.clouds[usize::from(number) % 3]);
            let bearing = Airframe {
                yaw: 0.571 * f64::from(number),
                pitch: 0.13 + 0.3 * scatter,
                ..Airframe::default()
            };
            (sprite, bearing.forward(), 0.2 + 0.22 * scatter)
        });
        let sun = (&sprites.sun, (SUN * DVec3::new(1.0, 0.5, 1.0)).normalize(), 0.11);
        for (sprite, way, width) in [sun].into_iter().chain(clouds) {
            let facing = way.dot(self.forward);
            let distance = 0.99 * self.far / facing;
            if facing > 0.6 {
                self.shot.sprite(sprite, self.eye + way * distance, (width * distance * facing) as f32);
            }
        }
    }

    fn sprites(&mut self) {
        let (world, art, lag) = (self.moment.world, &self.art.sprites, self.moment.lag());
        let mut puffs: Vec<_> = world.puffs.iter().rev().collect();
        puffs.sort_by_key(|puff| puff.look as u8);
        let puffs = puffs.into_iter().filter_map(|puff| {
            Some((art.puff(puff.look, puff.age - lag)?, puff.position - puff.velocity * lag, puff.width))
        });
        let tail = if self.quality.jet == Prop::PlainJet { 5.8 } else { 7.8 };
        let flame = art.flame(world.seconds - lag);
        let missiles = world.shots.iter().filter(|shot| shot.is_missile);
        let (jet, thrust) =
            (self.moment.jet(), 1.1 + 0.9 * f64::from(world.jet.stick.throttle.max(0)) / 100.0);
        let mut sprites: Vec<_> = puffs
            .chain(missiles.map(|shot| (flame, shot.position - shot.velocity * lag, 6.0)))
            .chain(world.jet.is_flying().then(|| (flame, jet.position - jet.forward() * tail, thrust)))
            .filter(|&(_, centre, width)| {
                self.may_see(centre, width) && width < WIDEST_SPRITE * centre.distance(self.eye)
            })
            .collect();
        // Fire is what the player needs to see, so when time is short it is smoke that goes.
        let mut spent = self.shot.work().clocks();
        sprites.retain(|&(_, centre, width)| {
            let across = f64::from(FOCAL) * width / centre.distance(self.eye);
            let sprite_pixels =
                (1.6 * across * across) as u64 / (self.quality.pixel.0 * self.quality.pixel.1) as u64;
            let clocks = Work { sprites: 1, sprite_pixels, ..Work::default() }.clocks();
            let fits = spent + clocks <= self.quality.budget || clocks < SMALL_SPRITE_CLOCKS;
            spent += if fits { clocks } else { 0 };
            fits
        });
        sprites.sort_by_key(|(_, centre, _)| Reverse(centre.distance(self.eye) as u32));
        for (sprite, centre, width) in sprites {
            // It stands in front of its middle, or a slope would cut it in half.
            let nearer = 1.0 - 0.4 * width / centre.distance(self.eye);
            self.shot.sprite(sprite, self.eye.lerp(centre, nearer), (width * nearer) as f32);
        }
    }

    fn tracers(&mut self) {
        let world = self.moment.world;
        for shot in world.shots.iter().filter(|shot| !shot.is_missile) {
            let tail = shot.position - shot.velocity * self.moment.lag();
            if self.may_see(tail, 50.0) {
                let color = if shot.side == Side::Player { YELLOW } else { RED };
                self.shot.line([tail, tail + shot.velocity * 0.06], color);
            }
        }
        // The beams that feed the shield.
        for shielded in world.enemies.iter().filter(|enemy| world.is_shielded(enemy)) {
            for pylon in world.targets().filter(|enemy| !world.is_shielded(enemy)) {
                self.shot.line([pylon, shielded].map(|end| end.frame.position + 36.0 * DVec3::Y), CYAN);
            }
        }
    }
}
