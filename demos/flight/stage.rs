//! What every screen has to work with, and the loop that they all run in.

use std::rc::Rc;

use mode13::guest::Pc;
use mode13::kit::canvas::{Canvas, Xy};
use mode13::kit::graphics::{HEIGHT, WIDTH};
use mode13::kit::pages::Pages;
use mode13::kit::timer::Timer;
use mode13::kit::video;

use super::art::{Art, colors};
use super::controls::{Controls, Input};
use super::settings::{Detail, Settings};
use super::show::text::Pens;
use super::show::view::{Eye, Moment, View};
use super::sound::Sounds;
use super::world::airframe::Stick;
use super::world::land::Land;
use super::world::pilot::Pilot;
use super::world::{STEP, World};

/// Screens fade in and out over this many seconds, so that no change of scene is a flash.
const FADE: f64 = 0.3;
/// A machine that takes longer than this over a frame plays in slow motion.
const LONGEST_FRAME: f64 = 0.25;

pub struct Stage {
    pub timer: Timer,
    pub settings: Settings,
    pub controls: Controls,
    pub sounds: Sounds,
    pub land: Rc<Land>,
    pub art: Art,
    pub pens: Pens,
    /// The back buffer.
    pub screen: Canvas,
    /// Absent in text mode.
    pub pages: Option<Pages>,
}

/// One turn of the loop.
pub struct Frame {
    /// Since the screen began.
    pub seconds: f64,
    /// Since the frame before.
    pub elapsed: f64,
    pub input: Input,
}

impl Stage {
    /// The game loop: read the input, let `turn` move and draw, and show the frame, until `turn` has an answer.
    pub fn run<T>(
        &mut self,
        pc: &mut Pc,
        light: [f32; 3],
        mut turn: impl FnMut(&mut Pc, &mut Stage, &Frame) -> Option<T>,
    ) -> T {
        let mut pages = self.pages.take().unwrap_or_else(|| {
            let pages = Pages::open(pc);
            video::set_colors(pc, 0, &[[0; 3]; 256]);
            pages
        });
        let (began, mut answer, mut brightness) = (self.timer.seconds(pc), None, 0.0);
        let mut then = began;
        // What was pressed while the last screen faded was meant for that one.
        self.controls.poll(pc, self.settings.device());
        loop {
            let now = self.timer.seconds(pc);
            let elapsed = (now - std::mem::replace(&mut then, now)).min(LONGEST_FRAME);
            self.sounds.keep_time(pc, now);
            if answer.is_none() {
                let input = self.controls.poll(pc, self.settings.device());
                answer = turn(pc, self, &Frame { seconds: now - began, elapsed, input });
                pc.work(self.screen.take_clocks());
            }
            pages.show(pc, &self.screen);

            let faded =
                (brightness + if answer.is_some() { -elapsed } else { elapsed } / FADE).clamp(0.0, 1.0);
            if std::mem::replace(&mut brightness, faded) != faded {
                pages.wait(pc);
                video::set_colors(pc, 0, &colors::lit(&self.art.colors, light, brightness as f32));
            }
            if let Some(answer) = answer.take_if(|_| brightness == 0.0) {
                self.sounds.hush(pc);
                self.pages = Some(pages);
                return answer;
            }
        }
    }

    pub fn view(&self, height: i32) -> View {
        View::new(self.settings.detail(), height)
    }

    pub fn draw_world(&mut self, pc: &mut Pc, view: &mut View, moment: Moment, eye: Eye) {
        let clocks = view.draw(&mut self.screen, &mut self.art, moment, eye);
        pc.work(clocks);
    }

    /// A pane of dark glass to write on. A slow machine has no time to see through it.
    pub fn pane(&mut self, at: Xy, size: Xy) {
        match self.settings.detail() {
            Detail::Low => self.screen.fill(at, size, colors::NAVY),
            _ => self.screen.recolor(at, size, &self.art.smoked_glass),
        }
        self.screen.outline(at, size, colors::grey(9));
    }

    /// Blacks out the rows from `top` down.
    pub fn clear_below(&mut self, top: i32) {
        self.screen.fill((0, top), (WIDTH, HEIGHT - top), colors::BLACK);
    }
}

/// A world that keeps up with the clock.
pub struct Motion {
    pub world: World,
    /// The time that has passed and is not yet a whole step.
    owed: f64,
    pilot: Pilot,
}

impl Motion {
    pub fn new(world: World) -> Motion {
        Motion { world, owed: 0.0, pilot: Pilot::default() }
    }

    /// Takes the steps that are due. `hand` is offered the autopilot's stick for each, and gives the one to use.
    pub fn advance(&mut self, pc: &mut Pc, elapsed: f64, mut hand: impl FnMut(Stick) -> Stick) {
        self.world.events.clear();
        self.owed += elapsed;
        while self.owed >= STEP {
            self.owed -= STEP;
            let stick = hand(self.world.autopilot(&mut self.pilot));
            self.world.step(stick);
            pc.work(self.world.step_clocks());
        }
    }

    pub fn moment(&self) -> Moment<'_> {
        Moment { world: &self.world, part: self.owed / STEP }
    }
}
