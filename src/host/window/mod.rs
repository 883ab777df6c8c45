//! A machine in a window, in real time.
//!
//! ```no_run
#![doc = include_str!("../../../examples/own_guest.rs")]
//! ```

mod bench;
mod controls;
mod display;
mod fullscreen;
mod hands;
mod keymap;
mod overlay;
mod pace;
#[cfg_attr(not(feature = "pad"), path = "no_pads.rs")]
mod pads;
mod pointer;
#[cfg_attr(not(feature = "audio"), path = "no_speakers.rs")]
mod speakers;
mod status;
mod stick;

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::capture::{Camera, PictureKind};
use super::lab::Rewind;
use super::session::{Ending, Session};
use crate::hardware::bus::Input;
use crate::time::Goal;
use crate::{Machine, Span, Time};
use bench::Bench;
use controls::{Command, Controls};
use display::{Display, Subject};
use hands::Hands;
use keymap::{HostInput, Layout};
use pace::Pace;
use pads::Pads;
use speakers::Speakers;
use status::Status;
use stick::Stick;

/// The longest that the window goes without looking at its keys.
const ATTENTION: Duration = Duration::from_millis(15);
/// Bounds on the time between pictures, for a guest that sets an absurd frame rate.
const SHORTEST_STEP: Time = Time::from_millis(4);
const LONGEST_STEP: Time = Time::from_millis(40);
/// Half a frame: the less sound comes at a time, the less has to be kept in hand.
const SOUND_STEP: Time = Time::from_micros(7200);
const LAST_WORDS: Duration = Duration::from_secs(3);
const SCREENSHOT_SCALE: u8 = 4;

/// Why there is no window, or no longer one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    /// There is no display, or it refused.
    #[error("cannot open a window ({0})")]
    Open(String),
    /// The display stopped taking pictures.
    #[error("cannot draw in the window ({0})")]
    Draw(String),
    /// A pad was asked for, and this build or this host cannot read one.
    #[error("cannot use a game pad ({0})")]
    Pad(String),
    /// The machine could not go on.
    #[error(transparent)]
    Machine(#[from] crate::Error),
}

/// What moves the joystick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joystick {
    /// The arrow keys, left Ctrl and left Alt, which then do not reach the keyboard.
    Keys,
    /// The host's game pads. This needs the `pad` feature.
    Pad,
}

/// How a [`Window`] starts.
#[derive(Clone, Debug)]
pub struct WindowOptions {
    /// What the title begins with.
    pub title: String,
    /// The size, in multiples of 320x240.
    pub scale: u8,
    /// Whether to cover the whole screen.
    pub fullscreen: bool,
    /// Whether keys, the mouse and pads reach the guest. A replay turns this off.
    pub keyboard: bool,
    /// Plugs the joystick in as the run starts. With the `pad` feature, a pad is used whatever this says.
    pub joystick: Option<Joystick>,
    /// From 0 to 100.
    pub volume: u8,
    /// Takes a line about trouble with the sound, which never ends a run. The default prints it.
    pub report: fn(&str),
}

impl Default for WindowOptions {
    fn default() -> WindowOptions {
        WindowOptions {
            title: "mode13".into(),
            scale: 3,
            fullscreen: false,
            keyboard: true,
            joystick: None,
            volume: 60,
            report: |line| eprintln!("{line}"),
        }
    }
}

/// The monitor, the keyboard and the loudspeakers. F12 lists the keys that are the window's own.
pub struct Window {
    display: Display,
    inputs: Receiver<HostInput>,
    layout: Layout,
    controls: Controls,
    hands: Option<Hands>,
    stick: Stick,
    pads: Option<Pads>,
    starts_with_stick: bool,
    speakers: Speakers,
    status: Status,
    bench: Bench,
}

impl Window {
    /// Opens the window. macOS allows that only on the main thread.
    pub fn open(options: WindowOptions) -> Result<Window, WindowError> {
        let pads = match options.joystick {
            Some(Joystick::Pad) => Some(Pads::open()?),
            _ => Pads::open().ok(),
        };
        let wants_stick = options.joystick.is_some() || pads.as_ref().is_some_and(Pads::is_any_connected);
        let (sender, inputs) = mpsc::channel();
        let mut display = Display::open(&options.title, options.scale, sender)?;
        if options.fullscreen {
            display.toggle_fullscreen()?;
        }
        let hands = options.keyboard.then(Hands::default);
        Ok(Window {
            display,
            inputs,
            layout: Layout::default(),
            controls: Controls::default(),
            hands,
            stick: Stick::new(options.joystick == Some(Joystick::Keys)),
            pads: pads.filter(|_| options.keyboard),
            starts_with_stick: wants_stick && options.keyboard,
            speakers: Speakers::open(options.volume, options.report),
            status: Status::new(options.title),
            bench: Bench::default(),
        })
    }

    /// Lets the user step back. The machine must then be run from power-on.
    pub fn with_rewind(mut self, rewind: Rewind) -> Window {
        self.bench.rewind = Some(rewind);
        self
    }

    /// Runs a `&mut Machine` or a [`Session`] until it ends or the window is closed.
    pub fn run<'a>(mut self, session: impl Into<Session<'a>>) -> Result<Ending, WindowError> {
        let session = &mut session.into();
        // A job that gets no thread is dropped, and the interpreter carries on.
        session.machine.lend_worker(|job| _ = std::thread::Builder::new().spawn(job));
        if self.starts_with_stick {
            self.stick.plug_in(session.machine);
        }
        let mut pace = Pace::new(Instant::now(), session.machine.time());
        loop {
            // Time passes first and is emulated after, so each frame has the very latest keys in it.
            let mut target = next_picture(session.machine, pace.speed());
            if self.speakers.listener(pace.is_real_time()).is_some() && pace.is_real_time() {
                target = target.min(session.machine.time() + SOUND_STEP);
            }
            let wait = pace.wait_for(Instant::now(), target);
            std::thread::sleep(wait.min(ATTENTION));

            self.controls.is_paused = pace.paused;
            let mut commands = self.take_keys(session.machine);
            // A step back can take longer than a held key's repeat.
            commands.dedup_by(|one, other| [*one, *other] == [Command::StepBack; 2]);
            let mut ending = None;
            for &command in &commands {
                if let Some(span) = self.obey(command, &mut pace, session.machine)? {
                    let goal = session.machine.goal_after(span);
                    ending = ending.or(self.advance(session, goal, &pace)?);
                }
            }
            session.type_line(Duration::ZERO)?;
            let goal =
                Goal::time(if wait <= ATTENTION && !pace.paused { target } else { session.machine.time() });
            if ending.is_none() {
                ending = self.advance(session, goal, &pace)?;
            }
            if let Some(ending) = ending {
                self.speakers.close();
                let ending = session.conclude(ending)?;
                if matches!(ending, Ending::Exited(_)) && !session.machine.screen_text().is_empty() {
                    self.linger(session)?;
                }
                return Ok(ending);
            }
            let now = Instant::now();
            if !pace.skips_picture(now, session.machine.time()) {
                self.show(session.machine, &pace)?;
                pace.showing = now.elapsed();
            }
        }
    }

    fn show(&mut self, machine: &mut Machine, pace: &Pace) -> Result<(), WindowError> {
        if let Some(title) = self.status.title(self.bench.shown(machine), pace, &self.speakers) {
            self.display.set_title(&title);
        }
        let overlay = if self.controls.shows_help() { controls::HELP } else { self.status.notice() };
        match self.bench.draw(machine, pace.paused) {
            Some(picture) => self.display.show(Subject::Picture(picture), overlay),
            None => self.display.show(Subject::Frame(self.bench.shown(machine).frame()), overlay),
        }
    }

    fn advance(
        &mut self,
        session: &mut Session,
        goal: Goal,
        pace: &Pace,
    ) -> Result<Option<Ending>, WindowError> {
        if !self.display.is_open() {
            return Ok(Some(Ending::Closed));
        }
        let mut observers = self.bench.observers();
        observers.extend(self.speakers.listener(pace.is_real_time()).map(|listener| listener as _));
        let ending = session.advance(goal, goal, Some(&mut observers))?;
        self.bench.rewind.iter_mut().for_each(|rewind| rewind.keep_up(session.machine));
        Ok(ending)
    }

    /// Leaves a guest's last words up for long enough to read them, or until a key is pressed.
    fn linger(&mut self, session: &mut Session) -> Result<(), WindowError> {
        let until = Instant::now() + LAST_WORDS;
        let is_press = |input| matches!(input, HostInput::Key(_, true));
        while Instant::now() < until
            && self.display.is_open()
            && !session.is_interrupted()
            && !self.inputs.try_iter().any(is_press)
        {
            self.display.show(Subject::Frame(session.machine.frame()), "")?;
            std::thread::sleep(ATTENTION);
            self.display.poll();
        }
        Ok(())
    }

    /// Gives the guest its keys, its mouse and its joystick, and returns what the window's own keys ask for.
    fn take_keys(&mut self, machine: &mut Machine) -> Vec<Command> {
        let lost_focus = self.display.poll();
        for action in self.display.pointer.actions.drain(..) {
            if self.hands.is_some() && machine.uses_mouse() {
                machine.queue(Input::mouse(hands::soon(machine), action));
            }
        }
        for grip in self.pads.iter_mut().flat_map(Pads::poll) {
            self.stick.follow_pad(grip, machine);
        }
        let mut commands = Vec::new();
        for action in self.layout.actions(self.inputs.try_iter(), lost_focus) {
            let earlier = commands.len();
            let is_the_windows = self.controls.take(action, &mut commands);
            let Some(hands) = &mut self.hands else { continue };
            // This cannot wait for `obey`: it decides who gets the very next key.
            if commands[earlier..].contains(&Command::Joystick) {
                self.stick.toggle_keys(machine);
            }
            if !is_the_windows && !self.stick.take(action, machine) {
                hands.act(action, machine);
            }
        }
        commands
    }

    /// Returns how far the machine is to step, if at all.
    fn obey(
        &mut self,
        command: Command,
        pace: &mut Pace,
        machine: &mut Machine,
    ) -> Result<Option<Span>, WindowError> {
        let mut step = None;
        let mut repace = |change: fn(&mut Pace)| {
            change(pace);
            pace.restart(Instant::now(), machine.time());
            pace.to_string()
        };
        let notice = match command {
            Command::Pause => repace(|pace| pace.paused = !pace.paused),
            Command::Slower => repace(Pace::cycle_slow),
            Command::Faster => repace(Pace::cycle_fast),
            // A frame that is being studied is best left uncovered.
            Command::StepFrame => {
                (pace.paused, step) = (true, Some(Span::Frames(1)));
                String::new()
            }
            Command::StepLine => {
                (pace.paused, step) = (true, Some(Span::Lines(1)));
                self.bench.open_view();
                String::new()
            }
            Command::StepBack => {
                pace.paused = true;
                self.bench.step_back(machine)
            }
            Command::BeamView => {
                self.bench.toggle_view();
                String::new()
            }
            Command::Louder => self.speakers.louder(),
            Command::Quieter => self.speakers.quieter(),
            Command::Mute => self.speakers.toggle_mute(),
            Command::Joystick if self.hands.is_none() => "this run takes no input".into(),
            Command::Joystick if self.stick.takes_keys() => "joystick keys on".into(),
            Command::Joystick => "joystick keys off".into(),
            Command::Screenshot => screenshot(&mut self.bench, machine),
            Command::Fullscreen => return self.display.toggle_fullscreen().map(|()| None),
        };
        self.status.announce(notice);
        if !pace.paused {
            self.bench.return_to_present();
        }
        Ok(match step {
            Some(span) if self.bench.step_in_past(span, machine) => None,
            other => other,
        })
    }
}

/// The end of the next frame that is worth showing.
fn next_picture(machine: &Machine, speed: f64) -> Time {
    let (now, frames) = (machine.time(), speed.ceil() as u64);
    let end = machine.time_of(machine.goal_after(Span::Frames(frames)));
    let at_least = if machine.time_of(machine.goal_after(Span::Frames(2))) < now + SHORTEST_STEP {
        SHORTEST_STEP
    } else {
        Time::ZERO
    };
    end.clamp(now + at_least * frames, now + LONGEST_STEP * frames)
}

/// Saves what is on show in the current folder under a name that is free, and returns what to say.
fn screenshot(bench: &mut Bench, machine: &mut Machine) -> String {
    let names = (1..).map(|number| PathBuf::from(format!("mode13-{number:03}.png")));
    let path = names.into_iter().find(|path| !path.exists()).unwrap_or_default();
    let mut camera = Camera::new(PictureKind::Monitor).with_scale(SCREENSHOT_SCALE);
    let view = bench.draw(machine, true).cloned();
    match view.unwrap_or_else(|| camera.take(bench.shown(machine).frame())).save(&path) {
        Ok(()) => format!("saved {}", path.display()),
        Err(error) => error.to_string(),
    }
}

/// The size of the screen that a window would open on, or why none would.
pub fn describe_display() -> String {
    fullscreen::describe_display()
}

/// The sound device that a window would play on, or why there is none.
pub fn describe_sound() -> String {
    Speakers::describe()
}
