//! VIEW: a model, turning, drawn in software for every retrace.

mod controls;
pub mod jet;
mod options;
mod paint;

use controls::{Controls, HELP};
use mode13::guest::Pc;
use mode13::kit::font::Font;
use mode13::kit::sound::{Audio, Blaster, Play, Settings};
use mode13::kit::three_d::{Backdrop, Renderer, Scene};
use mode13::kit::timer::Timer;
use mode13::kit::{keys, mouse, video};
use options::Options;
pub(super) use options::SYNTAX;

use super::quits;

/// As many as the F-16 has in the article that this engine follows.
const DEFAULT_DETAIL: usize = 174_399;
const SKY: Backdrop = Backdrop { sky: [10, 22, 72], horizon: [64, 104, 168], ground: [16, 24, 44] };

const BLACK: u8 = 0;
const WHITE: u8 = 15;
const YELLOW: u8 = 14;

/// Shows the model until Q or Esc is pressed.
pub fn main(pc: &mut Pc) {
    let Options { model, detail, music } = Options::read(pc);
    let model = model.unwrap_or_else(|| jet::model(detail.unwrap_or(DEFAULT_DETAIL)));
    let (framing, triangles) = (model.framing(), model.triangles());
    let controls = Controls::framing(model.points().map(|point| framing.transform_point3(point)));
    let mut scene = Scene::new(&[model], SKY);
    scene.objects[0].transform = framing;

    let timer = Timer::install(pc);
    let audio = music.zip(Blaster::detect(pc)).map(|(music, card)| {
        let audio = Audio::start(pc, card, timer, Settings { rate: music.rate(), ..Settings::default() });
        let music = music.resampled(audio.format(pc).rate);
        pc[audio.mixer].play(&music, Play { looping: true, ..Play::default() });
        audio
    });
    video::set_mode(pc, video::MODE_13H);
    scene.set_palette(pc);
    show(pc, &mut scene, controls, triangles, timer);
    if let Some(audio) = audio {
        audio.stop(pc);
    }
    timer.remove(pc);
    video::set_mode(pc, video::TEXT);
}

fn show(pc: &mut Pc, scene: &mut Scene, mut controls: Controls, triangles: usize, timer: Timer) {
    let (mut renderer, font, has_mouse) = (Renderer::new(), Font::load(pc), mouse::reset(pc));
    let mut then = timer.seconds(pc);
    let (mut counted_from, mut frames, mut rate) = (then, 0, String::new());
    let mut notice = ("H for help".to_string(), then + 3.0);
    loop {
        let now = timer.seconds(pc);
        controls.pass(now - std::mem::replace(&mut then, now));
        while let Some(key) = keys::poll(pc) {
            if quits(key) {
                return;
            }
            notice = controls.take_key(key).map_or(notice, |text| (text, now + 2.0));
        }
        if has_mouse {
            controls.take_mouse(mouse::motion(pc));
        }
        if now - counted_from >= 1.0 {
            rate = format!("{:.1} fps", f64::from(frames) / (now - counted_from));
            (counted_from, frames) = (now, 0);
        }

        (scene.lights, scene.fog) = (controls.lights(), controls.fog());
        let work = renderer.draw(scene, &controls.camera(), controls.style);
        pc.work(work.clocks());
        let mut write = |column: i32, row: i32, color, text: &str| {
            renderer.canvas().fill((8 * column, 8 * row), (font.width(text), 8), BLACK);
            font.write(renderer.canvas(), (8 * column, 8 * row), color, text);
        };
        write(0, 24, WHITE, &format!("{:<30}{rate:>10}", format!("{triangles} triangles")));
        write(0, 0, YELLOW, if now < notice.1 { &notice.0 } else { "" });
        (2..)
            .zip(HELP)
            .filter(|_| controls.help)
            .for_each(|(row, line)| write(1, row, WHITE, &format!(" {line:<30}")));
        pc.work(renderer.canvas().take_clocks());

        video::wait_for_retrace(pc);
        renderer.present(pc);
        frames += 1;
    }
}
