//! The command line.

use std::ops::Range;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use jiff::civil::{Date, DateTime, Time};
use mode13::capture::{Camera, PictureKind};
use mode13::lab::Experiment;
use mode13::{Profile, SoundCard, Span};

use crate::Failure;

/// A DOS-era PC with a real VGA beam. With no command, shows a menu of the demos.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a demo or a DOS program
    #[command(after_help = EXIT_STATUS)]
    Run(Box<Run>),
    /// Turn a model into an SZM file, with its textures inside
    #[cfg(feature = "3d")]
    Convert {
        /// An OBJ, glTF, GLB, 3DS, PLG or SZM file
        model: PathBuf,
        /// The file to write
        #[arg(value_name = "OUT.szm")]
        out: PathBuf,
    },
    /// Try the period's claims about timing, and write a table and a plot for each
    Lab {
        /// frame-lock, tearing, bus, input, motion, mixing, clicks or flash [default: all]
        #[arg(value_name = "EXPERIMENT", value_parser = crate::lab::find)]
        experiments: Vec<&'static Experiment>,
        /// The folder for NAME.csv and NAME.svg
        #[arg(long, value_name = "DIR", default_value = "mode13-lab")]
        out: PathBuf,
    },
    /// List the demos
    List,
    /// Show the machine's and the host's capabilities
    Info,
}

const EXIT_STATUS: &str = "Exit status: the guest's own; 0 when --for runs out; 1 when --until-text, --expect or a replay \
                           fails; 2 for a wrong call; 125 when the emulator cannot go on; 130 after Ctrl-C.";

#[derive(Args, Default)]
pub struct Run {
    /// A demo's name, or a .COM, .EXE, .BAT, folder or .zip. A recording given with --input names its own
    pub program: Option<String>,
    /// Arguments for the guest
    #[arg(last = true, value_name = "GUEST ARGUMENTS")]
    pub args: Vec<String>,
    /// A DOS command to run first, such as a driver with its arguments; may be given again
    #[arg(long, value_name = "COMMAND")]
    pub before: Vec<String>,

    /// 386sx-16, 386dx-33, 486dx-33, 486dx2-66 (the default) or turbo (the default for view)
    #[arg(long, value_name = "NAME", help_heading = "Machine")]
    pub machine: Option<Profile>,
    /// Change the CPU's clock
    #[arg(long, value_name = "N", help_heading = "Machine")]
    pub mhz: Option<f64>,
    /// sb2, sbpro, sb16 (the default) or none
    #[arg(long, value_name = "CARD", help_heading = "Machine")]
    pub sound: Option<SoundCard>,
    /// When to compile x86 code for the host; only the speed depends on it
    #[arg(long, value_name = "WHEN", value_enum, default_value_t, help_heading = "Machine")]
    pub compile: mode13::Compiling,
    /// Time of day at power-on, with a date before it if you like [default: the host's in a window, 1995-01-01 00:00 headless]
    #[arg(long, value_name = "12:30:00", value_parser = clock, help_heading = "Machine")]
    pub clock: Option<(Option<Date>, Time)>,
    /// Where the guest's written files go [default: your data folder in a window, and headless a new temporary one for a DOS program]
    #[arg(long, value_name = "DIR", help_heading = "Machine")]
    pub save_dir: Option<PathBuf>,

    /// No window; run as fast as possible, with what the guest prints on standard output
    #[arg(long, help_heading = "Running")]
    pub headless: bool,
    /// Stop after this much virtual time: 10s, 500ms, 2min, 70frames, 18ticks
    #[arg(long = "for", value_name = "SPAN", allow_hyphen_values = true, help_heading = "Running")]
    pub limit: Option<Span>,
    /// Stop when the screen or the console shows this; fail if the run ends first
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new(), allow_hyphen_values = true, help_heading = "Running")]
    pub until_text: Option<String>,
    /// Fail unless the last frame is this picture, and write the difference beside it. MODE13_ACCEPT=1 makes or replaces it
    #[arg(long, value_name = "FILE.png", help_heading = "Running")]
    pub expect: Option<PathBuf>,

    /// Type at a human pace (\n is Enter); - reads standard input when the guest wants a key
    #[arg(long = "type", value_name = "TEXT", allow_hyphen_values = true, help_heading = "Input")]
    pub text: Option<String>,
    /// Play an input script or a recording
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub input: Option<PathBuf>,
    /// Write a recording of the run
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub record: Option<PathBuf>,
    /// Plug in the joystick, and say what moves it
    #[arg(
        long,
        value_name = "SOURCE",
        ignore_case = true,
        conflicts_with = "headless",
        help_heading = "Input"
    )]
    pub joystick: Option<Joystick>,

    /// Save the last whole frame
    #[arg(long, value_name = "FILE.png", help_heading = "Pictures")]
    pub screenshot: Option<PathBuf>,
    /// Save the run as .mp4 (with sound; needs ffmpeg), .gif, .png (animated) or .y4m
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    pub video: Option<PathBuf>,
    /// What a screenshot or a video shows
    #[arg(
        long,
        value_name = "KIND",
        value_enum,
        default_value_t,
        ignore_case = true,
        help_heading = "Pictures"
    )]
    pub picture: PictureKind,
    /// Size in multiples of 320x240 [default: 3 for the window, 2 for monitor pictures]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=Camera::MAX_SCALE.into()), help_heading = "Pictures")]
    pub scale: Option<u8>,
    /// Cover the whole screen
    #[arg(long, conflicts_with = "headless", help_heading = "Pictures")]
    pub fullscreen: bool,

    /// Save the sound
    #[arg(long, value_name = "FILE", help_heading = "Sound")]
    pub wav: Option<PathBuf>,
    /// How loud the window plays [default: 60]
    #[arg(long, value_name = "0..100", value_parser = value_parser!(u8).range(..=100), help_heading = "Sound")]
    pub volume: Option<u8>,

    /// Measure frames, tears, time, lag, interrupts, sound and flashes; print a summary, and save it all if a file is named
    #[arg(long, value_name = "FILE.json", help_heading = "Timing")]
    pub stats: Option<Option<PathBuf>>,
    /// Save those measurements as a page with plots and pictures
    #[arg(long, value_name = "FILE.html", help_heading = "Timing")]
    pub report: Option<PathBuf>,
    /// Save a timeline for Perfetto
    #[arg(long, value_name = "FILE.json", help_heading = "Timing")]
    pub trace: Option<PathBuf>,
    /// Trace only this part of the run; either end may be left out
    #[arg(long, value_name = "2s..2.5s", value_parser = time_span, requires = "trace", help_heading = "Timing")]
    pub trace_span: Option<Range<mode13::Time>>,
    /// Save the beam view of the last frame
    #[arg(long, value_name = "FILE.png", help_heading = "Timing")]
    pub beam: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Joystick {
    /// The arrow keys, with left Ctrl and left Alt as its buttons
    Keys,
    /// A game pad, in a build with the `pad` feature
    Pad,
}

impl Cli {
    pub fn from_command_line() -> Result<Cli, Failure> {
        Cli::try_parse().map_err(|error| {
            if !error.use_stderr() {
                // `-headless` is read as `-h` and more, and a script that has it must not pass.
                let is_slip =
                    |word: &String| word.len() > 2 && (word.starts_with("-h") || word.starts_with("-V"));
                let mut words = std::env::args_os().filter_map(|word| word.into_string().ok());
                let Some(word) = words.find(is_slip) else { error.exit() };
                return Failure::wrong_call(format!(
                    "unexpected argument {word:?}; long options begin with --"
                ));
            }
            if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
                && (mode13::demos::find(word).is_some() || std::path::Path::new(word).exists())
            {
                return Failure::wrong_call(format!("{word} is no command: use `mode13 run {word}`"));
            }
            if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidArg)
                && error.kind() == ErrorKind::UnknownArgument
                && !word.starts_with('-')
            {
                return Failure::wrong_call(format!(
                    "unexpected argument {word:?}; a guest's own arguments go after --"
                ));
            }
            let text = error.to_string();
            let cause =
                text.lines().take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
            let cause: Vec<&str> = cause.map(str::trim).filter(|line| !line.is_empty()).collect();
            Failure::wrong_call(cause.join("; ").replace(":;", ":").trim_start_matches("error: "))
        })
    }
}

impl Run {
    pub fn menu() -> Run {
        Run { program: Some("menu".into()), ..Run::default() }
    }
}

fn clock(text: &str) -> Result<(Option<Date>, Time), &'static str> {
    let text = text.trim();
    if let Ok(time) = Time::strptime("%H:%M:%S", text).or_else(|_| Time::strptime("%H:%M", text)) {
        return Ok((None, time));
    }
    match text.parse::<DateTime>() {
        Ok(both) if (1980..=2099).contains(&both.year()) => Ok((Some(both.date()), both.time())),
        Ok(_) => Err("a PC's calendar runs from 1980 to 2099"),
        Err(_) => Err(
            "there is no such time; give one like 12:30:00, or a real date and time like 1995-06-01T12:30:00",
        ),
    }
}

fn time_span(text: &str) -> Result<Range<mode13::Time>, String> {
    let (from, to) = text.split_once("..").ok_or("give a start and an end, like 2s..2.5s")?;
    let parse = |text: &str, default| match text.trim() {
        "" => Ok(default),
        "0" => Ok(mode13::Time::ZERO),
        text => text.parse().map(Span::nominal).map_err(|error| error.to_string()),
    };
    let span = parse(from, mode13::Time::ZERO)?..parse(to, mode13::Time::LIMIT)?;
    if span.is_empty() { Err("the end must come after the start".into()) } else { Ok(span) }
}
