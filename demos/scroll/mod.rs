//! SCROLL: a walk round an island, scrolled by the CPU or by the card.

mod art;
mod colors;
mod hardware;
mod land;
mod scene;
mod software;
mod status;
mod world;

use art::Art;
use hardware::Hardware;
use mode13::guest::{Key, Pc};
use mode13::kit::canvas::Canvas;
use mode13::kit::keyboard::{Keyboard, Keys};
use mode13::kit::timer::Timer;
use mode13::kit::video;
use scene::Scene;
use software::Software;
use status::Status;
use world::{Controls, STEP_RATE, World};

use super::arguments::Syntax;

const SYNTAX: Syntax = Syntax { switches: &["--hardware"], ..Syntax::new("scroll [--hardware]") };
/// After a longer frame than this the world slows down, and does not jump.
const MOST_STEPS: u32 = 16;

/// A way to get scenes onto the screen.
trait Method {
    fn name(&self) -> &'static str;
    /// Draws a scene out of sight.
    fn draw(&mut self, pc: &mut Pc, scene: &Scene);
    /// Does what the card has to know before the retrace.
    fn before_retrace(&mut self, _: &mut Pc) {}
    /// Brings what was drawn into sight. The retrace has just begun.
    fn show(&mut self, pc: &mut Pc);
    fn show_status(&mut self, pc: &mut Pc, status: &Canvas);
}

/// Runs until Q or Esc is pressed.
pub fn main(pc: &mut Pc) {
    let mut by_hardware = SYNTAX.read_switches(pc);
    let (timer, keyboard) = (Timer::install(pc), Keyboard::install(pc));
    let mut game = Game { timer, keyboard, art: Art::new(), world: World::new(), paused: false };
    loop {
        let mut method: Box<dyn Method> =
            if by_hardware { Box::new(Hardware::open(pc)) } else { Box::new(Software::open(pc)) };
        colors::load(pc);
        match game.play(pc, method.as_mut()) {
            Wish::Switch => by_hardware = !by_hardware,
            Wish::Quit => break,
        }
    }
    keyboard.remove(pc);
    timer.remove(pc);
    video::set_mode(pc, video::TEXT);
}

enum Wish {
    Switch,
    Quit,
}

struct Game {
    timer: Timer,
    keyboard: Keyboard,
    art: Art,
    world: World,
    paused: bool,
}

impl Game {
    fn play(&mut self, pc: &mut Pc, method: &mut dyn Method) -> Wish {
        let timer = self.timer;
        let (mut status, mut last_retrace) = (Status::new(pc, method.name()), None);
        loop {
            let (scene, clocks) = self.world.scene(&self.art);
            pc.work(clocks);
            let began = timer.seconds(pc);
            method.draw(pc, &scene);
            let drawing = timer.seconds(pc) - began;

            method.before_retrace(pc);
            video::wait_for_retrace(pc);
            let retrace = timer.seconds(pc);
            colors::ripple(pc, self.world.pose());
            method.show(pc);
            let drawing = drawing + timer.seconds(pc) - retrace;

            let elapsed = last_retrace.replace(retrace).map_or(0.0, |last| retrace - last);
            status.count_frame(elapsed, drawing);
            if let Some(line) = status.redraw(pc, &self.world, &self.art, self.paused) {
                method.show_status(pc, &line);
            }

            let keys = self.keyboard.read(pc);
            if keys.pressed(Key::Q) || keys.pressed(Key::Escape) {
                return Wish::Quit;
            }
            if keys.pressed(Key::H) || keys.pressed(Key::Tab) {
                return Wish::Switch;
            }
            self.paused ^= keys.pressed(Key::P);
            // From retrace to retrace is a whole number of steps, so rounding loses only the clock's jitter.
            let steps = if self.paused { 0 } else { (elapsed * STEP_RATE).round() as u32 };
            for _ in 0..steps.min(MOST_STEPS) {
                pc.work(self.world.step(controls(&keys)));
            }
        }
    }
}

fn controls(keys: &Keys) -> Controls {
    let across = keys.axis(&[Key::Left, Key::A], &[Key::Right, Key::D]);
    let down = keys.axis(&[Key::Up, Key::W], &[Key::Down, Key::S]);
    let running = keys.held(Key::LeftShift) || keys.held(Key::RightShift);
    Controls { heading: (across.into(), down.into()), running }
}
