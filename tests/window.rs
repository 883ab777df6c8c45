//! The real window on a real X server, with real key presses.
#![cfg(target_os = "linux")]

mod support;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use mode13::capture::Picture;
use support::{Running, Scratch, eventually};

const SCREEN: (usize, usize) = (1280, 720);
const LIGHT_BLUE: u32 = 0x5555FF;
const MENU_BLUE: u32 = 0x0000AA;

/// mode13 on an X server of its own.
struct Desk {
    mode13: Running,
    _server: Running,
    display: String,
    window: String,
    scratch: Scratch,
}

impl Desk {
    fn start(words: &str) -> Desk {
        let options = format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {}x{}x24", SCREEN.0, SCREEN.1);
        let mut server =
            Running(Command::new("Xvfb").args(options.split(' ')).stdout(Stdio::piped()).spawn().unwrap());
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
        );
        let scratch = Scratch::new();
        let mode13 = Running(scratch.command(words).env("DISPLAY", &display).spawn().unwrap());
        let mut desk = Desk { mode13, _server: server, display, window: String::new(), scratch };
        desk.window =
            eventually("the window", || Some(desk.xdotool("search --name F12")).filter(|id| !id.is_empty()));
        desk.xdotool(&format!("mousemove 640 360 windowfocus --sync {}", desk.window));
        desk
    }

    fn tool(&self, name: &str, words: &str) -> Vec<u8> {
        Command::new(name).args(words.split(' ')).env("DISPLAY", &self.display).output().unwrap().stdout
    }

    fn xdotool(&self, words: &str) -> String {
        String::from_utf8(self.tool("xdotool", words)).unwrap().trim().into()
    }

    #[track_caller]
    fn title_with(&self, text: &str) -> String {
        eventually(text, || {
            Some(self.xdotool(&format!("getwindowname {}", self.window))).filter(|title| title.contains(text))
        })
    }

    /// Waits until the X server's own screen has this much of a colour, and returns the box round it.
    #[track_caller]
    fn sees(&self, color: u32, pixels: std::ops::RangeFrom<usize>) -> (usize, usize) {
        eventually("a colour on the screen", || {
            let dump = self.tool("xwd", "-root -silent");
            let (screen, _) = dump[dump.len() - 4 * SCREEN.0 * SCREEN.1..].as_chunks::<4>();
            let places: Vec<usize> =
                (0..screen.len()).filter(|&at| u32::from_le_bytes(screen[at]) & 0xFF_FFFF == color).collect();
            let extent = |of: fn(&usize) -> usize| {
                Some(places.iter().map(of).max()? - places.iter().map(of).min()? + 1)
            };
            extent(|at| at % SCREEN.0)
                .zip(extent(|at| at / SCREEN.0))
                .filter(|_| pixels.contains(&places.len()))
        })
    }

    /// The actions of the recording, once it has `last`.
    #[track_caller]
    fn recorded_until(&self, last: &str) -> Vec<String> {
        let text = eventually(last, || Some(self.scratch.text("run.txt")).filter(|text| text.contains(last)));
        let timed = text.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
        timed.map(|line| line.split_once(' ').unwrap().1.trim().into()).collect()
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn bare_mode13_opens_the_menu_and_runs_a_demo() {
    let mut desk = Desk::start("");
    assert_eq!(desk.sees(MENU_BLUE, 400_000..).0, 960);
    assert!(desk.title_with("% of real time").contains("486dx2-66"));
    desk.xdotool("key Down Return");
    desk.sees(LIGHT_BLUE, 100..);
    desk.xdotool("key q");
    desk.sees(MENU_BLUE, 400_000..);
    desk.xdotool("key Escape");
    assert_eq!(desk.mode13.status(), Some(0));
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn a_run_recorded_in_the_window_replays_headless_to_the_same_frame() {
    let mut desk = Desk::start("run light --scale 2 --record run.txt --screenshot last.png");
    desk.sees(LIGHT_BLUE, 40..);
    // Down and up arrive together, well inside one frame.
    desk.xdotool("key --delay 0 s sleep 0.5 key --delay 0 a sleep 0.5 key --delay 0 a");
    eventually("a turn to show", || Some(()).filter(|()| desk.sees(LIGHT_BLUE, 150..).0 > 10));
    desk.mode13.signal("INT");
    assert_eq!(desk.mode13.status(), Some(130));
    assert_eq!(
        desk.recorded_until(" end ")[..6],
        ["press s", "release s", "press a", "release a", "press a", "release a"]
    );
    desk.scratch.run("run --headless --input run.txt --expect last.png").success().stderr("");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn fast_typing_loses_no_key() {
    let mut desk = Desk::start("run guess --clock 00:00 --record run.txt");
    desk.xdotool("type --delay 0 The_quick_brown_fox_jumps_over_1234567890_lazy_dogs!\r39\r");
    assert_eq!(desk.mode13.status(), Some(0));
    let replay = desk.scratch.run("run --headless --input run.txt").success();
    assert!(
        String::from_utf8_lossy(&replay.get_output().stdout)
            .contains("?The_quick_brown_fox_jumps_over_1234567890_lazy_dogs!\n")
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn a_held_key_goes_down_once_and_comes_up_when_the_focus_goes() {
    let desk = Desk::start("run guess --record run.txt");
    desk.xdotool("keydown x sleep 1.2");
    let root = desk.xdotool("search --maxdepth 0 --name .*");
    desk.xdotool(&format!("mousemove 1 1 windowfocus {root}"));
    assert_eq!(desk.recorded_until("release x"), ["press x", "release x"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn the_windows_own_keys_act_and_never_reach_the_guest() {
    let desk = Desk::start("run light --record run.txt");
    desk.sees(LIGHT_BLUE, 20..);
    desk.xdotool("key F12+p");
    let frame: u64 = desk.title_with("paused").split(' ').find_map(|word| word.parse().ok()).unwrap();
    desk.xdotool("keydown F12 key --delay 0 n n n keyup F12");
    desk.title_with(&format!("paused at frame {} ", frame + 3));
    desk.xdotool("key F12 c");
    assert_eq!(
        eventually("a screenshot", || Picture::load(desk.scratch.path("mode13-001.png")).ok()).size(),
        (1280, 960)
    );
    desk.xdotool("key F12+s F12+f z");
    desk.title_with("% of real time");
    assert_eq!(desk.recorded_until("release z"), ["press z", "release z"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn the_picture_stays_4_to_3_in_any_window_and_on_the_full_screen() {
    let desk = Desk::start("run menu --scale 1");
    let has_width =
        |width| eventually("the new size", || Some(()).filter(|()| desk.sees(MENU_BLUE, 1..).0 == width));
    has_width(320);
    desk.xdotool(&format!("windowsize {} 700 300", desk.window));
    has_width(400);
    desk.xdotool("key F11");
    has_width(960);
    desk.xdotool("key F11");
    has_width(400);
}
