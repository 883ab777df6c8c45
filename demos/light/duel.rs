//! The chapter's exercise: a second cycle, crashes and a score. The screen itself is the map.

use mode13::guest::{Key, Pc, bda};
use mode13::kit::{Rand, clock, console, graphics, keys, video};

use super::cycle::{Cycle, Heading};
use super::{LIGHT_BLUE, START, WHITE, rival, tally};

const LIGHT_RED: u8 = 12;
const YELLOW: u8 = 14;
const GREY: u8 = 7;
/// Dim, so that the trails stand out.
const GRID: u8 = 19;
/// Text that looks like the trails but is not to be crashed into.
const PLAYER_INK: u8 = 56;
const RIVAL_INK: u8 = 64;

const RIVAL_START: Cycle = Cycle { x: 150, y: 50, heading: Heading::South };
const ROUNDS_TO_WIN: u32 = 3;
const BREATHER_TICKS: u32 = 36;

#[derive(Clone, Copy, Default)]
struct Score {
    player: u32,
    rival: u32,
}

/// The player has pressed Q.
struct Quit;

pub fn play(pc: &mut Pc) {
    let mut rand = Rand::seeded(pc.read(bda::TICKS));
    while play_match(pc, &mut rand).is_ok() {}
}

fn play_match(pc: &mut Pc, rand: &mut Rand) -> Result<(), Quit> {
    let mut score = Score::default();
    draw_arena(pc, score);
    banner(pc, START, &[(WHITE, "You are blue. Touch no trail."), (GREY, "A left   S right   Q quits")]);
    breathe(pc)?;
    loop {
        draw_arena(pc, score);
        let (player_wreck, rival_wreck) = ride(pc, rand)?;
        let wrecks: Vec<Cycle> = player_wreck.into_iter().chain(rival_wreck).collect();
        explode(pc, rand, &wrecks);
        score.player += u32::from(player_wreck.is_none());
        score.rival += u32::from(rival_wreck.is_none());
        draw_score(pc, score);

        if score.player.max(score.rival) == ROUNDS_TO_WIN {
            let won = score.player > score.rival;
            let (verdict, tally) =
                (if won { "YOU WIN THE MATCH" } else { "THE RIVAL WINS THE MATCH" }, tally::add(pc, won));
            banner(
                pc,
                wrecks[0],
                &[(YELLOW, verdict), (GREY, &tally), (GREY, "Space plays again   Q quits")],
            );
            return wait_for_space(pc);
        }
        let news = match (player_wreck, rival_wreck) {
            (Some(_), Some(_)) => (WHITE, "YOU BOTH CRASHED"),
            (Some(_), None) => (RIVAL_INK, "YOU CRASHED"),
            (None, _) => (PLAYER_INK, "THE RIVAL CRASHED"),
        };
        banner(pc, wrecks[0], &[news]);
        breathe(pc)?;
    }
}

/// One round. Returns where the player and the rival crashed, if they did.
fn ride(pc: &mut Pc, rand: &mut Rand) -> Result<(Option<Cycle>, Option<Cycle>), Quit> {
    let (mut player, mut rival) = (START, RIVAL_START);
    while super::steer(pc, &mut player) {
        rival = rival::steer(pc, rand, rival, player);
        (player, rival) = (player.moved(), rival.moved());

        let head_on = player.place() == rival.place();
        let wrecks = [player, rival].map(|cycle| (head_on || is_trail(pc, cycle)).then_some(cycle));
        graphics::set_pixel(pc, player.x, player.y, LIGHT_BLUE);
        graphics::set_pixel(pc, rival.x, rival.y, LIGHT_RED);
        if wrecks != [None, None] {
            return Ok(wrecks.into());
        }
        clock::delay(pc, 1);
    }
    Err(Quit)
}

pub fn is_trail(pc: &mut Pc, cycle: Cycle) -> bool {
    matches!(graphics::pixel(pc, cycle.x, cycle.y), LIGHT_BLUE | LIGHT_RED)
}

/// A pause between rounds. It swallows the turns that came too late to save the player.
fn breathe(pc: &mut Pc) -> Result<(), Quit> {
    for _ in 0..BREATHER_TICKS {
        if keys::poll(pc).is_some_and(|key| key.is(Key::Q)) {
            return Err(Quit);
        }
        clock::delay(pc, 1);
    }
    Ok(())
}

fn wait_for_space(pc: &mut Pc) -> Result<(), Quit> {
    loop {
        match keys::read(pc) {
            key if key.is(Key::Q) => return Err(Quit),
            key if key.is(Key::Space) => return Ok(()),
            _ => {}
        }
    }
}

fn draw_arena(pc: &mut Pc, score: Score) {
    video::wait_for_retrace(pc);
    graphics::fill_rectangle(pc, 0, 0, graphics::WIDTH, graphics::HEIGHT, 0);
    super::draw_grid(pc, GRID);
    draw_score(pc, score);
}

fn draw_score(pc: &mut Pc, score: Score) {
    console::put(pc, 1, 1, PLAYER_INK, &format!("YOU {}", score.player));
    console::put(pc, 32, 1, RIVAL_INK, &format!("RIVAL {}", score.rival));
}

/// Shows some lines on a panel, in the half of the screen that leaves `cycle` in view.
fn banner(pc: &mut Pc, cycle: Cycle, lines: &[(u8, &str)]) {
    let first_row: u8 = if cycle.y < graphics::HEIGHT / 2 { 18 } else { 4 };
    let (top, height) = (8 * i32::from(first_row) - 6, 16 * lines.len() as i32 + 3);
    graphics::fill_rectangle(pc, 31, top - 1, 258, height + 2, GREY);
    graphics::fill_rectangle(pc, 32, top, 256, height, 0);
    for (row, &(color, text)) in (first_row..).step_by(2).zip(lines) {
        console::put(pc, 20u8.saturating_sub(text.len().div_ceil(2) as u8), row, color, text);
    }
}

/// Sparks fly out and cool from yellow to red, for about a second.
fn explode(pc: &mut Pc, rand: &mut Rand, wrecks: &[Cycle]) {
    const HOTTEST: u8 = 44;
    for age in 1..=16 {
        for wreck in wrecks.iter().cycle().take(12 * wrecks.len()) {
            let [x, y] = [(); 2].map(|()| i32::from(rand.rand()) % (2 * age + 1) - age);
            if x * x + y * y <= age * age {
                graphics::set_pixel(pc, wreck.x + x, wreck.y + y, HOTTEST - age as u8 / 4);
            }
        }
        clock::delay(pc, 1);
    }
}
