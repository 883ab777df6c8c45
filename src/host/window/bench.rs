//! Studying a run in the window: the beam view, and a twin of the machine that is in the past.

use std::time::{Duration, Instant};

use crate::capture::Picture;
use crate::lab::{BeamView, Rewind};
use crate::{Machine, Observer, Span, Time};

/// The beam view of a running machine is drawn this often.
const REDRAW: Duration = Duration::from_millis(40);

#[derive(Default)]
pub struct Bench {
    pub rewind: Option<Rewind>,
    view: Option<BeamView>,
    past: Option<(Machine, BeamView)>,
    /// The latest beam view, the instant that it shows, and when it was drawn.
    drawn: Option<(Picture, Time, Instant)>,
}

impl Bench {
    /// Who is to watch the real machine.
    pub fn observers(&mut self) -> Vec<&mut dyn Observer> {
        let view = self.view.as_mut().map(|view| view as &mut dyn Observer);
        view.into_iter().chain(self.rewind.as_mut().map(|rewind| rewind as _)).collect()
    }

    pub fn toggle_view(&mut self) {
        self.drawn = None;
        self.view = self.view.is_none().then(BeamView::default);
    }

    pub fn open_view(&mut self) {
        self.view.get_or_insert_default();
    }

    pub fn return_to_present(&mut self) {
        self.past = None;
    }

    /// The machine that is on show.
    pub fn shown<'a>(&'a mut self, machine: &'a mut Machine) -> &'a mut Machine {
        self.past.as_mut().map_or(machine, |(twin, _)| twin)
    }

    /// The beam view of it, if that is open.
    pub fn draw(&mut self, machine: &mut Machine, is_paused: bool) -> Option<&Picture> {
        let view = self.view.as_mut()?;
        let (machine, view) = self.past.as_mut().map_or((machine, view), |(twin, view)| (twin, view));
        let is_whole = machine.beam().line == 0;
        self.drawn.take_if(|(_, shown, drawn)| {
            *shown != machine.time() && (is_paused || is_whole && drawn.elapsed() >= REDRAW)
        });
        Some(&self.drawn.get_or_insert_with(|| (view.draw(machine), machine.time(), Instant::now())).0)
    }

    /// Goes to the last end of a frame before the instant on show. Returns what to say.
    pub fn step_back(&mut self, machine: &mut Machine) -> String {
        let beam = self.shown(machine).beam();
        let Some(rewind) = &self.rewind else { return "this run cannot be stepped back".into() };
        let (number, mut view) = (beam.frame.saturating_sub(u64::from(beam.line == 0)), BeamView::default());
        match rewind.after_frame(number, &mut view) {
            Ok(twin) => self.past = Some((twin, view)),
            Err(error) => return format!("cannot step back: {error}"),
        }
        String::new()
    }

    /// Steps the twin, and says whether there was one. Once it has caught up, the real machine is shown.
    pub fn step_in_past(&mut self, span: Span, machine: &Machine) -> bool {
        let Some((twin, view)) = &mut self.past else { return false };
        let has_failed = twin.step_observed(span, view).is_err();
        self.past.take_if(|(twin, _)| has_failed || twin.time() >= machine.time());
        true
    }
}
