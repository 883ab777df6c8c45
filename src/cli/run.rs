//! `mode13 run`.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use mode13::capture::{Golden, Printer};
use mode13::session::{Ending, Session};
use mode13::{Machine, Span};

use crate::args::Run;
use crate::captures::Captures;
use crate::failure::{Failure, INTERRUPTED, say};
use crate::instruments::Instruments;
use crate::notices::Notices;
use crate::plan::{Plan, Replay, plan};
use crate::progress::Progress;
use crate::{stdin, window};

static STOP: AtomicBool = AtomicBool::new(false);
const GRACE: Duration = Duration::from_secs(3);

pub fn run(args: Run) -> Result<u8, Failure> {
    let Plan { saves, name, setup, machine, replay, rewind } = plan(&args)?;
    // The machine saves its open files as it is dropped, which must be before their folder is looked at.
    let (keeps_files, mut machine) = (saves.folder().is_some(), machine);
    let golden = args.expect.as_ref().map(Golden::load).transpose().map_err(Failure::wrong_call)?;
    let mut instruments = Instruments::open(&args, &machine).map_err(Failure::wrong_call)?;
    let mut captures = Captures::open(&args, &name, &setup).map_err(Failure::wrong_call)?;
    let recorded_end = replay.as_ref().and_then(|replay| replay.end);
    let window = (!args.headless).then(|| window::open(&args, &name, recorded_end.is_none())).transpose()?;
    captures.start().map_err(Failure::cannot_go_on)?;
    stop_at_ctrl_c()?;

    let (mut notices, mut printer) =
        (Notices::new(!keeps_files && replay.is_none()), Printer::new(io::stdout()));
    let limit = match recorded_end {
        Some(end) if args.limit.is_none_or(|limit| limit.nominal() >= end.time) => Some(Span::Time(end.time)),
        _ => args.limit,
    };
    if replay.is_some() && recorded_end.is_none() {
        say("the recording has no end line, so the replay cannot be checked");
    }
    let mut session = Session::new(&mut machine);
    session.stop_on(&STOP).observe(&mut notices);
    if let Some(recorder) = &mut captures.recorder {
        session.observe(recorder);
    }
    if let Some(video) = &mut captures.video {
        session.observe(video);
    }
    if let Some(wav) = &mut captures.wav {
        session.observe(wav);
    }
    instruments.observers().for_each(|observer| _ = session.observe(observer));
    if let Some(limit) = limit {
        session.limit(limit);
    }
    if let Some(text) = &args.until_text {
        session.until_text(text);
    }
    if args.text.as_deref() == Some("-") {
        session.type_from(stdin::lines());
    }
    let ending = match window {
        Some(window) => window::run(window, session, rewind),
        None => {
            let mut progress = Progress::new(limit);
            session.observe(&mut printer).run_headless(|time| progress.update(time)).map_err(Failure::from)
        }
    };

    if captures.video.is_some() && STOP.load(Ordering::Relaxed) {
        say("finishing the video");
    }
    let written =
        printer.finish().and(captures.finish(&mut machine)).and(instruments.finish(&name, &mut machine));
    let ending = ending?;
    written.map_err(Failure::cannot_go_on)?;
    // A guest has no standard error, so its account of what was wrong is repeated unless it is in view.
    let in_view = args.headless && io::stdout().is_terminal();
    if let (Ending::Exited(1..), false, Some(complaint)) =
        (ending, in_view, machine.console().lines().rfind(|line| !line.trim().is_empty()))
    {
        say(complaint);
    }
    let status = judge(ending, &args, &machine)?;
    if ending != Ending::Interrupted {
        replay.map_or(Ok(()), |replay| check_replay(&replay, ending, &mut machine))?;
        golden.map_or(Ok(()), |golden| check_picture(&golden, ending, &mut machine))?;
    }
    // Many programs never look whether a save has worked.
    if status == 0 && notices.has_failed_to_save {
        return Err(Failure::cannot_go_on("not all that the guest wrote could be saved"));
    }
    Ok(status)
}

/// A later Ctrl-C is for when the first is not heard, as when a pipe that nobody reads is full. One that follows at
/// once is only impatience, and must not cost the files.
fn stop_at_ctrl_c() -> Result<(), Failure> {
    let mut first = None;
    let on_signal = move || {
        STOP.store(true, Ordering::Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() >= GRACE {
            std::process::exit(INTERRUPTED.into());
        }
    };
    ctrlc::set_handler(on_signal).map_err(Failure::cannot_go_on)
}

fn judge(ending: Ending, args: &Run, machine: &Machine) -> Result<u8, Failure> {
    let (status, what_happened) = match ending {
        Ending::Text => return Ok(0),
        Ending::Interrupted => return Ok(INTERRUPTED),
        Ending::Exited(status) => (Some(status), "the guest ended"),
        Ending::Limit => (Some(0), "the time ran out"),
        Ending::Closed => (Some(0), "the window was closed"),
        // A picture that waits for a key is the one to check.
        Ending::Starved if args.expect.is_some() => (Some(0), "the guest is waiting for a key"),
        Ending::Starved => (None, "the guest is waiting for a key that can never come"),
        Ending::Stale => (None, "the guest has shown nothing new for a virtual hour, and no key can come"),
    };
    let what_happened = format!("at {:.2}s {what_happened}", machine.time().as_secs_f64());
    match &args.until_text {
        Some(text) => Err(Failure::check(format!("{text:?} did not appear: {what_happened}"))),
        None => status.ok_or_else(|| {
            Failure::cannot_go_on(format!("{what_happened}; give it more keys with --type TEXT, --type - (standard input) or --input, or a limit with --for"))
        }),
    }
}

fn check_picture(golden: &Golden, ending: Ending, machine: &mut Machine) -> Result<(), Failure> {
    // What a guest leaves when it fails is no picture to keep.
    match (golden.check(machine.frame(), !matches!(ending, Ending::Exited(1..))), ending) {
        (Ok(false), Ending::Exited(status @ 1..)) => {
            say(format!("the picture matches, but the guest ended with status {status}"));
        }
        (Ok(false), _) => {}
        (Ok(true), _) => say("the frame is now the golden picture; look at it before you commit it"),
        (Err(mismatch), Ending::Exited(status)) => {
            return Err(Failure::check(format!("the guest had ended with status {status}, and {mismatch}")));
        }
        (Err(mismatch), _) => return Err(Failure::check(mismatch)),
    }
    Ok(())
}

fn check_replay(replay: &Replay, ending: Ending, machine: &mut Machine) -> Result<(), Failure> {
    let Some(end) = replay.end else { return Ok(()) };
    let difference = match ending {
        _ if machine.time() == end.time && machine.frame().hash() == end.frame_hash => return Ok(()),
        _ if machine.time() == end.time => "its last frame is not the recorded one".into(),
        Ending::Exited(_) if machine.time() < end.time => {
            format!("the guest ended at {}, not {}", machine.time(), end.time)
        }
        _ => {
            say(format!("the replay stopped before its end at {}, so it was not checked", end.time));
            return Ok(());
        }
    };
    let message = format!("the replay ended differently: {difference}");
    match replay.overridden {
        Some(what) => say(format!("{message} (you changed {what})")),
        None if replay.program_changed => {
            return Err(Failure::check(message + " (the program has changed since)"));
        }
        None => return Err(Failure::check(message)),
    }
    Ok(())
}
