//! The camera and the switches, under the keys and the mouse.

use mode13::guest::Key;
use mode13::kit::keys::Keystroke;
use mode13::kit::mouse::Motion;
use mode13::kit::three_d::glam::DVec3;
use mode13::kit::three_d::{Camera, Fog, Light, Shading, Style};

pub const HELP: [&str; 11] = [
    "Arrows, drag   turn",
    "+ -, wheel     zoom",
    "Right drag     slide",
    "Space  spin    R  start again",
    "S  shading     T  textures",
    "L  lights      F  fog",
    "D  dithering   Z  z-buffer",
    "C  back faces  H  this help",
    "B  mesh boxes  O  object box",
    "",
    "Q or Esc quits",
];

/// In radians: for a second of spinning, a key, and a count of the mouse.
const SPIN: f64 = 0.6;
const KEY_TURN: f64 = 0.12;
const MOUSE_TURN: f64 = 0.01;
const PITCH: f64 = 0.3;
const ZOOM: f64 = 1.12;
const LIGHTINGS: [&str; 3] = ["sun", "circling lamp", "ambient only"];

#[derive(Clone, Copy)]
pub struct Controls {
    yaw: f64,
    pitch: f64,
    distance: f64,
    home: f64,
    target: DVec3,
    spinning: bool,
    seconds: f64,
    lighting: usize,
    fog: bool,
    pub style: Style,
    pub help: bool,
}

impl Controls {
    /// Starts as near as it can with the points still on the screen all the way round.
    pub fn framing(points: impl Iterator<Item = DVec3>) -> Controls {
        // The tangents of the view's half angles, less the lines of text.
        const ACROSS: f64 = 0.68;
        const UP: f64 = 0.47;
        let (sine, cosine) = libm::sincos(PITCH);
        let needed = |point: DVec3| {
            let radius = libm::hypot(point.x, point.z);
            let passing = |z: f64| (point.y * cosine - z * sine).abs() / UP + point.y * sine + z * cosine;
            passing(radius)
                .max(passing(-radius))
                .max(radius * libm::hypot(ACROSS.recip(), cosine) + point.y * sine)
        };
        Controls::at_distance(points.map(needed).fold(1.0, f64::max))
    }

    fn at_distance(home: f64) -> Controls {
        Controls {
            yaw: 0.7,
            pitch: PITCH,
            distance: home,
            home,
            target: DVec3::ZERO,
            spinning: true,
            seconds: 0.0,
            lighting: 0,
            fog: false,
            style: Style::default(),
            help: false,
        }
    }

    pub fn pass(&mut self, seconds: f64) {
        self.seconds += seconds;
        self.yaw -= if self.spinning { SPIN * seconds } else { 0.0 };
    }

    pub fn camera(&self) -> Camera {
        let camera = Camera::orbiting(self.yaw, self.pitch, self.distance);
        Camera { position: camera.position + self.target, target: self.target, ..camera }
    }

    /// The sun stays over the viewer's shoulder, so that it is the model that seems to turn.
    pub fn lights(&self) -> Vec<Light> {
        let from = |yaw: f64, pitch: f64| Camera::orbiting(yaw, pitch, 1.2).position;
        match self.lighting {
            0 => vec![
                Light::Ambient(0.3),
                Light::Directional { from: from(self.yaw - 0.7, 0.5 * self.pitch + 0.6), strength: 0.78 },
                Light::Directional { from: from(self.yaw + 1.0, self.pitch - 0.9), strength: 0.25 },
            ],
            1 => vec![
                Light::Ambient(0.12),
                Light::Point { position: from(1.7 * self.seconds, 0.5), strength: 2.2, reach: 0.9 },
            ],
            _ => vec![Light::Ambient(0.9)],
        }
    }

    pub fn fog(&self) -> Option<Fog> {
        self.fog.then_some(Fog { start: self.distance as f32 - 0.7, end: self.distance as f32 + 1.0 })
    }

    pub fn take_mouse(&mut self, mouse: Motion) {
        let (right, down) = (f64::from(mouse.right), f64::from(mouse.down));
        if mouse.left_button {
            self.turn(-MOUSE_TURN * right, MOUSE_TURN * down);
        } else if mouse.right_button {
            let camera = self.camera();
            let sideways = camera.up.cross(camera.position - camera.target).normalize();
            self.target += (camera.up * down - sideways * right) * self.distance / 460.0;
        }
        self.zoom(libm::pow(ZOOM, mouse.wheel.into()));
    }

    fn turn(&mut self, yaw: f64, pitch: f64) {
        (self.yaw, self.pitch, self.spinning) =
            (self.yaw + yaw, (self.pitch + pitch).clamp(-1.55, 1.55), false);
    }

    fn zoom(&mut self, factor: f64) {
        self.distance = (self.distance * factor).clamp(0.05, 30.0);
    }

    /// Returns what to tell the user, if anything.
    pub fn take_key(&mut self, key: Keystroke) -> Option<String> {
        let switch = |flag: &mut bool, name: &str| {
            *flag = !*flag;
            Some(format!("{name} {}", if *flag { "on" } else { "off" }))
        };
        let style = &mut self.style;
        match key.character().to_ascii_lowercase() {
            't' => return switch(&mut style.textures, "Textures"),
            'd' => return switch(&mut style.dither, "Dithering"),
            'z' => return switch(&mut style.z_buffer, "Z-buffer"),
            'c' => return switch(&mut style.cull_backs, "Back-face culling"),
            'b' => return switch(&mut style.mesh_boxes, "Mesh boxes"),
            'o' => return switch(&mut style.object_boxes, "Object box"),
            'f' => return switch(&mut self.fog, "Fog"),
            's' => {
                style.shading = match style.shading {
                    Shading::Gouraud => Shading::Flat,
                    Shading::Flat => Shading::Wireframe,
                    Shading::Wireframe => Shading::Gouraud,
                };
                return Some(format!("{:?}", style.shading));
            }
            'l' => {
                self.lighting = (self.lighting + 1) % LIGHTINGS.len();
                return Some(format!("Light: {}", LIGHTINGS[self.lighting]));
            }
            'h' => self.help = !self.help,
            'r' => *self = Controls::at_distance(self.home),
            ' ' => self.spinning = !self.spinning,
            '+' | '=' => self.zoom(ZOOM.recip()),
            '-' => self.zoom(ZOOM),
            _ if key.is(Key::Left) => self.turn(KEY_TURN, 0.0),
            _ if key.is(Key::Right) => self.turn(-KEY_TURN, 0.0),
            _ if key.is(Key::Up) => self.turn(0.0, -KEY_TURN),
            _ if key.is(Key::Down) => self.turn(0.0, KEY_TURN),
            _ => {}
        }
        None
    }
}
