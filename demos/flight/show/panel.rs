//! The instrument panel under the view.

use mode13::kit::canvas::{Canvas, Xy};
use mode13::kit::graphics::{HEIGHT, WIDTH};
use mode13::kit::three_d::glam::{DVec2, DVec3};

use super::text::Pens;
use crate::demos::flight::art::Art;
use crate::demos::flight::art::colors::{
    BLACK, CYAN, DARK_GREEN, FIRE, GREEN, MID_GREEN, NAVY, RED, WHITE, YELLOW, along, grey,
};
use crate::demos::flight::world::World;
use crate::demos::flight::world::airframe::Airframe;
use crate::demos::flight::world::jet::{FULL_HULL, JETS, MOST_MISSILES};

pub const TOP: i32 = 152;

/// Each instrument's place and size.
type Window = (Xy, Xy);
const PORTRAIT: Window = ((6, TOP + 8), (36, 34));
const SCORE: Window = ((48, TOP + 8), (72, 34));
const RADAR: Window = ((126, TOP + 4), (68, 42));
const STATE: Window = ((200, TOP + 8), (72, 34));
const HORIZON: Window = ((278, TOP + 8), (36, 34));

/// Metres for a pixel of the radar, across and down.
const RADAR_SCALE: DVec2 = DVec2::new(75.0, 90.0);
const MISSILE: &str = "..w.. .www. .www. .rrr. .www. .www. .www. wwwww w.w.w";
const JET: &str = "...w... ...w... ..www.. .wwwww. wwwwwww ...w... ..www..";

/// Draws the metal, which then stays.
pub fn draw_frame(screen: &mut Canvas, art: &Art) {
    for (y, step) in (TOP..HEIGHT).zip([9, 7, 6].into_iter().chain((0..).map(|row| 5 - row / 17))) {
        screen.fill((0, y), (WIDTH, 1), grey(step));
    }
    for ((x, y), (width, height)) in [PORTRAIT, SCORE, RADAR, STATE, HORIZON] {
        screen.fill((x - 1, y - 1), (width + 2, height + 2), grey(8));
        screen.fill((x - 1, y - 1), (width + 1, height + 1), BLACK);
    }
    for (x, y) in [2, 44, 122, 197, 274, 317].into_iter().flat_map(|x| [(x, TOP + 4), (x, HEIGHT - 4)]) {
        screen.plot((x, y), grey(11));
        screen.plot((x, y + 1), grey(1));
    }
    screen.copy(PORTRAIT.0, &art.portrait.small);
}

pub fn draw_instruments(screen: &mut Canvas, pens: &Pens, world: &World) {
    score(screen, pens, world);
    radar(screen, world);
    state(screen, pens, world);
    horizon(screen, &world.jet.frame);
}

fn score(screen: &mut Canvas, pens: &Pens, world: &World) {
    let ((x, y), size) = SCORE;
    screen.fill((x, y), size, NAVY);
    pens.large.write(screen, (x + 12, y + 3), WHITE, &format!("{:06}", world.record.score));
    pens.tiny.write(screen, (x + 4, y + 15), YELLOW, &format!("TARGETS LEFT {:>3}", world.targets().count()));
    let seconds = world.seconds as u32;
    pens.tiny.write(screen, (x + 4, y + 25), CYAN, &format!("{}:{:02}", seconds / 60, seconds % 60));
    for jet in 0..JETS {
        let color = if jet < world.record.jets_left() { WHITE } else { grey(3) };
        screen.sprite((x + 41 + 10 * jet as i32, y + 24), &Canvas::from_art(JET, &[('w', color)]));
    }
}

fn state(screen: &mut Canvas, pens: &Pens, world: &World) {
    let (((x, y), size), jet) = (STATE, &world.jet);
    screen.fill((x, y), size, NAVY);
    let hull_color = match jet.hull {
        _ if jet.seconds_since_hit < 0.3 => WHITE,
        ..=30 => RED,
        31..=60 => YELLOW,
        _ => GREEN,
    };
    let bars = [
        ("HULL", f64::from(jet.hull) / f64::from(FULL_HULL), hull_color),
        ("PWR", jet.frame.speed / 230.0, CYAN),
    ];
    for (y, (name, part, color)) in (y + 3..).step_by(9).zip(bars) {
        pens.tiny.write(screen, (x + 3, y), grey(12), name);
        screen.fill((x + 22, y), (47, 5), grey(2));
        screen.fill((x + 22, y), ((47.0 * part.min(1.0)).ceil() as i32, 5), color);
    }
    pens.tiny.write(screen, (x + 3, y + 24), grey(12), "MSL");
    for missile in 0..MOST_MISSILES {
        let legend = if missile < jet.missiles {
            [('w', WHITE), ('r', RED)]
        } else {
            [('w', grey(3)), ('r', grey(3))]
        };
        screen.sprite((x + 23 + 8 * missile as i32, y + 22), &Canvas::from_art(MISSILE, &legend));
    }
}

/// A map with the way ahead at the top. A target that is off it stays at its edge.
fn radar(screen: &mut Canvas, world: &World) {
    let ((left, top), (width, height)) = RADAR;
    let (jet, middle) = (Airframe { pitch: 0.0, roll: 0.0, ..world.jet.frame }, DVec2::new(34.0, 25.0));
    let (right, back) = (jet.right() * RADAR_SCALE.x, -jet.forward() * RADAR_SCALE.y);
    screen.fill((left, top), (width, height), DARK_GREEN);
    for (x, y) in (0..height / 2).flat_map(|y| (0..width / 2).map(move |x| (2 * x + y % 2, 2 * y))) {
        if world
            .land
            .under(jet.position + right * (f64::from(x) - middle.x) + back * (f64::from(y) - middle.y))
            > 2.0
        {
            screen.fill((left + x, top + y), (1, 2), MID_GREEN);
        }
    }
    let mut blip = |place: DVec3, color: u8, size: i32, stays: bool| {
        let apart = place - jet.position;
        let at = middle + DVec2::new(apart.dot(right), apart.dot(back)) / (RADAR_SCALE * RADAR_SCALE);
        let kept = at.clamp(DVec2::ZERO, DVec2::new((width - size).into(), (height - size).into()));
        if stays || kept == at {
            screen.fill((left + kept.x as i32, top + kept.y as i32), (size, size), color);
        }
    };
    for enemy in &world.enemies {
        let color = if enemy.is_target {
            YELLOW
        } else if enemy.kind.flies() {
            RED
        } else {
            grey(11)
        };
        blip(enemy.frame.position, color, 2, enemy.is_target || enemy.kind.flies());
    }
    world.shots.iter().filter(|shot| shot.is_missile).for_each(|shot| blip(shot.position, WHITE, 1, false));
    screen.sprite((left + 33, top + 24), &Canvas::from_art(".w. .w. www", &[('w', WHITE)]));
}

fn horizon(screen: &mut Canvas, jet: &Airframe) {
    let (((left, top), (width, height)), (sine, cosine)) = (HORIZON, libm::sincos(jet.roll));
    screen.fill((left, top), (width, height), CYAN);
    for x in 0..width {
        let drop = (22.0 * jet.pitch - sine * f64::from(x - width / 2) / 1.2) / cosine;
        let y = (height / 2 + drop.round() as i32).clamp(0, height);
        screen.fill((left + x, top + y), (1, height - y), along(FIRE, 0.1));
    }
    let wings = Canvas::from_art("wwwwwww..ww..wwwwwww ......w......w......", &[('w', WHITE)]);
    screen.sprite((left + 8, top + height / 2), &wings);
}
