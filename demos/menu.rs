//! The menu: a text screen that runs the other demos as its children.

use mode13::guest::{Key, Pc};
use mode13::kit::{console, keys, video};

use super::arguments::Syntax;
use super::{guess, light, mixer, movie, scroll};

struct Entry {
    title: &'static str,
    about: &'static str,
    keys: &'static str,
    main: fn(&mut Pc),
    args: &'static [&'static str],
    /// It ends with something on the screen that is worth reading.
    leaves_text: bool,
}

const ENTRIES: &[Entry] = &[
    Entry {
        title: "GUESS",
        about: "Guess the number. The loop waits for you.",
        keys: "Type a number and press Enter. Ctrl-C gives up.",
        main: guess::main,
        args: &[],
        leaves_text: true,
    },
    Entry {
        title: "LIGHT",
        about: "A light cycle. The loop waits for nobody.",
        keys: "A turns left, S turns right, Q comes back here.",
        main: light::main,
        args: &[],
        leaves_text: false,
    },
    Entry {
        title: "RIVAL",
        about: "A light cycle duel against the computer.",
        keys: "A turns left, S turns right, Q comes back here.",
        main: light::main,
        args: &["--rival"],
        leaves_text: false,
    },
    Entry {
        title: "MIXER",
        about: "Hear and see what mixing sound costs.",
        keys: "Letters change the mixing, Q comes back here.",
        main: mixer::main,
        args: &[],
        leaves_text: false,
    },
    #[cfg(feature = "3d")]
    Entry {
        title: "VIEW",
        about: "A jet fighter, drawn in software.",
        keys: "H lists the keys, Q comes back here.",
        main: super::view::main,
        args: &["--detail", "600"],
        leaves_text: false,
    },
    Entry {
        title: "MOVIE",
        about: "A ray-traced loop, from an FLC file.",
        keys: "Space pauses, Q comes back here.",
        main: movie::main,
        args: &[],
        leaves_text: false,
    },
    Entry {
        title: "SCROLL",
        about: "An island, scrolled in two ways.",
        keys: "Arrows walk, Shift runs, H switches the way, Q comes back here.",
        main: scroll::main,
        args: &[],
        leaves_text: false,
    },
    #[cfg(feature = "3d")]
    Entry {
        title: "FLIGHT",
        about: "A whole game: your jet against the Warden.",
        keys: "Arrows fly, Space fires, X launches a missile.",
        main: super::flight::main,
        args: &[],
        leaves_text: false,
    },
];

const LOGO: [&str; 4] = [
    "                     ██          ▄██  ▄████▄",
    "██▀██▀█▄ ▄█▀▀█▄ ▄█▀▀▀██ ▄█▀▀█▄    ██    ▄▄█▀",
    "██ ██ ██ ██  ██ ██   ██ ██▀▀▀▀    ██  ▄▄  ██",
    "▀▀ ▀▀ ▀▀  ▀▀▀▀   ▀▀▀▀▀▀  ▀▀▀▀    ▀▀▀▀  ▀▀▀▀ ",
];

const LEFT: u8 = 11;
const INNER_WIDTH: usize = 56;
const FIRST_ROW: u8 = 11;

// Attributes: background, then foreground.
const PLAIN: u8 = 0x17;
const BRIGHT: u8 = 0x1F;
const BORDER: u8 = 0x1B;
const TITLE: u8 = 0x1E;
const BAR: u8 = 0x70;

/// Shows the menu until Esc is pressed.
pub fn main(pc: &mut Pc) {
    Syntax::new("menu").read(pc, |_, _| None);
    let mut chosen = 0;
    draw_backdrop(pc);
    loop {
        draw_entries(pc, chosen);
        let key = keys::read(pc);
        let numbered = key.character().to_digit(10).and_then(|digit| (digit as usize).checked_sub(1));
        match numbered.filter(|&entry| entry < ENTRIES.len()) {
            Some(entry) => {
                chosen = entry;
                launch(pc, &ENTRIES[chosen]);
            }
            None if key.is(Key::Up) => chosen = (chosen + ENTRIES.len() - 1) % ENTRIES.len(),
            None if key.is(Key::Down) => chosen = (chosen + 1) % ENTRIES.len(),
            None if key.is(Key::Enter) => launch(pc, &ENTRIES[chosen]),
            None if key.is(Key::Escape) => return video::set_mode(pc, video::TEXT),
            None => {}
        }
    }
}

fn launch(pc: &mut Pc, entry: &Entry) {
    video::set_mode(pc, video::TEXT);
    let status = pc.run_program(entry.args.iter().map(|&argument| argument.into()).collect(), entry.main);
    if entry.leaves_text || status != 0 {
        console::print(pc, "\nPress any key for the menu.\n");
        keys::read(pc);
    }
    draw_backdrop(pc);
}

fn draw_backdrop(pc: &mut Pc) {
    console::clear_to(pc, PLAIN);
    for (row, line) in (2..).zip(LOGO) {
        console::put(pc, 18, row, TITLE, line);
    }
    console::put(pc, 24, 7, PLAIN, "A DOS-era PC with a real VGA beam");

    let (rule, blank) = ("═".repeat(INNER_WIDTH), " ".repeat(INNER_WIDTH));
    let (top, bottom) = (FIRST_ROW - 2, FIRST_ROW + ENTRIES.len() as u8 + 1);
    console::put(pc, LEFT, top, BORDER, &format!("╔{rule}╗"));
    for row in top + 1..bottom {
        console::put(pc, LEFT, row, BORDER, &format!("║{blank}║"));
    }
    console::put(pc, LEFT, bottom, BORDER, &format!("╚{rule}╝"));
    console::put(pc, 0, 24, BAR, &format!("{:^80}", "↑↓ Choose    Enter Run    Esc Quit    F12 Window keys"));
}

fn draw_entries(pc: &mut Pc, chosen: usize) {
    for (index, entry) in ENTRIES.iter().enumerate() {
        let line = format!(" {}  {:<7} {}", index + 1, entry.title, entry.about);
        let color = if index == chosen { BAR } else { BRIGHT };
        console::put(pc, LEFT + 2, FIRST_ROW + index as u8, color, &format!("{line:<0$}", INNER_WIDTH - 2));
    }
    let hint_row = FIRST_ROW + ENTRIES.len() as u8 + 3;
    console::put(pc, 0, hint_row, PLAIN, &format!("{:^80}", ENTRIES[chosen].keys));
}
