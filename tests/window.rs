//! The real window on a real X server, with real key presses.
#![cfg(target_os = "linux")]

mod support;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use mode13::capture::Picture;
use support::spectrum::{sine_file, tone};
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
        Desk::start_in(Scratch::new(), words)
    }

    fn start_in(scratch: Scratch, words: &str) -> Desk {
        let options = format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {}x{}x24", SCREEN.0, SCREEN.1);
        let mut server =
            Running(Command::new("Xvfb").args(options.split(' ')).stdout(Stdio::piped()).spawn().unwrap());
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
        );
        let errors = File::create(scratch.path("stderr")).unwrap();
        let mode13 = Running(scratch.command(words).env("DISPLAY", &display).stderr(errors).spawn().unwrap());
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
fn the_beam_view_steps_back_and_by_lines_and_leaves_the_run_alone() {
    const BLANKING: u32 = 0x2A2A34;
    let mut desk = Desk::start("run light --record run.txt");
    desk.sees(LIGHT_BLUE, 200..);
    desk.xdotool("key F12+p F12+n");
    let frame: u64 = desk.title_with("paused").split(' ').find_map(|word| word.parse().ok()).unwrap();
    desk.xdotool("key F12+c u sleep 0.2 key u sleep 0.2 key u");
    let earlier =
        |title: &String| title.split(' ').find_map(|word| word.parse::<u64>().ok()) < Some(frame - 1);
    eventually("an earlier frame", || Some(desk.title_with("paused")).filter(earlier));
    desk.xdotool("key l l");
    assert_eq!(desk.sees(BLANKING, 50_000..), (704, 528));
    desk.xdotool("key b F12+p s");
    assert_eq!(desk.recorded_until("release s"), ["press s", "release s"]);
    desk.mode13.signal("INT");
    assert_eq!(desk.mode13.status(), Some(130));
    desk.scratch.run("run --headless --input run.txt").success().stderr("");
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
#[ignore = "needs Xvfb and xdotool"]
fn the_joysticks_keys_move_it_and_never_reach_the_keyboard() {
    let mut desk = Desk::start("run light --joystick keys --record run.txt");
    desk.xdotool("keydown Left keydown Right keyup Left keyup Right key Control_L Alt_L z");
    desk.xdotool("keydown Up keydown Control_L sleep 1");
    let root = desk.xdotool("search --maxdepth 0 --name .*");
    desk.xdotool(&format!("mousemove 1 1 windowfocus {root}"));
    desk.recorded_until("stick 0 -100");
    eventually("the buttons to come up", || {
        (desk.scratch.text("run.txt").matches("release button1").count() == 2).then_some(())
    });
    desk.mode13.signal("INT");
    assert_eq!(desk.mode13.status(), Some(130));

    // The keyboard and the joystick each keep their own order.
    let (keys, stick): (Vec<_>, Vec<_>) =
        desk.recorded_until(" end ").into_iter().partition(|action| action.ends_with(" z"));
    assert_eq!(keys, ["press z", "release z"]);
    assert_eq!(
        stick[..stick.len() - 1].join(", "),
        "stick 0 0, stick -100 0, stick 0 0, stick 100 0, stick 0 0, \
         press button1, release button1, press button2, release button2, \
         stick 0 -100, press button1, stick 0 0, release button1"
    );
    desk.scratch.run("run --headless --input run.txt").success().stderr("");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_program_finds_the_joystick_as_it_starts_and_sees_the_shortest_tap() {
    let program: &[&[u8]] = &[
        // Starts the one-shots, and reads the port 2,000 times, which outlasts them.
        b"\xBA\x01\x02\xEE\xB9\xD0\x07\xEC\xE2\xFD\x88\xC3",
        // Looks at the buttons at the start of each retrace, until one is down.
        b"\xBA\xDA\x03\xEC\xA8\x08\x75\xFB\xEC\xA8\x08\x74\xFB",
        b"\xBA\x01\x02\xEC\x24\x30\x3C\x30\x74\xE9",
        // Ends with the buttons' bits, and those of any one-shot that did not end.
        b"\x80\xE3\x03\x08\xD8\xB4\x4C\xCD\x21",
    ];
    let scratch = Scratch::new();
    fs::write(scratch.path("a.com"), program.concat()).unwrap();
    let mut desk = Desk::start_in(scratch, "run a.com --joystick keys --record run.txt");
    desk.xdotool("key --delay 0 Alt_L");
    assert_eq!(desk.mode13.status(), Some(0x10));
    desk.scratch.run("run --headless --input run.txt").code(0x10);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn f12_j_gives_the_arrows_to_the_joystick_and_back() {
    let desk = Desk::start("run light --record run.txt");
    desk.xdotool("key --delay 0 F12+j Down sleep 0.3 key --delay 0 F12+j Down");
    assert_eq!(
        desk.recorded_until("release down"),
        ["stick 0 0", "stick 0 100", "stick 0 0", "press down", "release down"]
    );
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

/// A sound server of the test's own whose sink keeps real time, and a recorder on that sink.
fn sound_server(scratch: &Scratch) -> (Running, Running) {
    let socket = scratch.path("pulse");
    let in_scratch = |name: &str| {
        let mut command = Command::new(name);
        command
            .env("HOME", scratch.path(""))
            .env("XDG_RUNTIME_DIR", scratch.path("run"))
            .stderr(Stdio::null());
        command
    };
    fs::create_dir(scratch.path("run")).unwrap();
    let listen = format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display());
    let modules = ["-L", "module-null-sink sink_name=sink rate=48000 norewinds=1", "-L", &listen];
    let server =
        Running(in_scratch("pulseaudio").args(["-n", "--exit-idle-time=-1"]).args(modules).spawn().unwrap());
    eventually("the sound server", || socket.exists().then_some(()));
    let mut recorder = in_scratch("parec");
    recorder.args(
        "-d sink.monitor --raw --format=float32le --rate=48000 --channels=1 --latency-msec=10 -s".split(' '),
    );
    (
        server,
        Running(
            recorder.arg(&socket).stdout(File::create(scratch.path("heard.raw")).unwrap()).spawn().unwrap(),
        ),
    )
}

fn heard(scratch: &Scratch) -> Vec<f64> {
    fs::read(scratch.path("heard.raw"))
        .unwrap()
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes).into())
        .collect()
}

#[test]
#[ignore = "needs Xvfb, xdotool and PulseAudio"]
fn the_sound_device_gets_the_right_pitch_and_no_click_from_the_windows_keys() {
    let scratch = Scratch::new();
    sine_file(&scratch.path("tone.wav"), 22_050, 200.0, 1);
    let _sound = sound_server(&scratch);
    let mut desk = Desk::start_in(scratch, "run mixer --scale 1 --volume 100 -- tone.wav --loop on");
    let latest = |count| {
        let mut all = heard(&desk.scratch);
        all.split_off(all.len().saturating_sub(count))
    };
    let plays_at = |amplitude: f64| {
        eventually("a pure tone", || {
            let tone = tone(&latest(9600), 48_000.0, 200.0);
            (tone.rest < -50.0
                && (tone.hertz - 200.0).abs() < 0.2
                && (tone.amplitude / amplitude - 1.0).abs() < 0.02)
                .then_some(())
        })
    };
    plays_at(0.375);
    for (off, on) in
        [("key F12+p", "key F12+p"), ("key F12+f", "key F12+f F12+f"), ("key F12+m", "key F12+m")]
    {
        desk.xdotool(off);
        eventually("silence", || latest(4800).iter().all(|&level| level == 0.0).then_some(()));
        desk.xdotool(on);
        plays_at(0.375);
    }
    desk.xdotool("key F12+Down");
    plays_at(0.375 * 0.81);
    desk.mode13.signal("INT");
    assert_eq!(desk.mode13.status(), Some(130));

    // The tone itself moves by up to 0.01 a sample. A busy host can make the server itself drop out.
    let clicks = heard(&desk.scratch).windows(2).filter(|pair| (pair[1] - pair[0]).abs() > 0.02).count();
    assert!(clicks == 0 || desk.scratch.text("stderr").contains("underruns"), "{clicks} clicks");
}

#[test]
#[ignore = "needs Xvfb, xdotool and PulseAudio"]
fn a_sound_device_that_is_missing_or_goes_away_costs_one_line() {
    for unplugged in [false, true] {
        let scratch = Scratch::new();
        let sound = unplugged.then(|| sound_server(&scratch));
        let mut desk = Desk::start_in(scratch, "run mixer --scale 1");
        desk.title_with("real time");
        drop(sound);
        desk.title_with("no sound");
        desk.xdotool("key q");
        assert_eq!((desk.mode13.status(), desk.scratch.text("stderr").lines().count()), (Some(0), 1));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and PulseAudio"]
fn the_sound_comes_back_after_the_program_was_stopped_and_a_stuck_server_holds_nothing_up() {
    let scratch = Scratch::new();
    let (server, _recorder) = sound_server(&scratch);
    let mut desk = Desk::start_in(scratch, "run mixer --scale 1");
    for (signal, silent) in [("CONT", false), ("STOP", true), ("CONT", false)] {
        desk.mode13.signal(signal);
        let is_silent = || heard(&desk.scratch).iter().rev().take(24_000).all(|&level| level == 0.0);
        eventually("the sound to follow", || (is_silent() == silent).then_some(()));
    }
    server.signal("STOP");
    desk.xdotool("key q");
    assert_eq!(desk.mode13.status(), Some(0));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_drag_and_the_wheel_reach_the_guest_and_replay() {
    let mut desk = Desk::start("run view --scale 2 --record run.txt -- --detail 600");
    desk.title_with("real time");
    for (action, recorded) in [
        ("mousedown 1", "press leftbutton"),
        ("mousemove_relative 40 10", "move 40 10"),
        ("mouseup 1", "release leftbutton"),
        ("click 4", "wheel -1"),
    ] {
        desk.xdotool(action);
        desk.recorded_until(recorded);
    }
    desk.mode13.signal("INT");
    assert_eq!(desk.mode13.status(), Some(130));
    desk.scratch.run("run --headless --input run.txt").success().stderr("");
}
