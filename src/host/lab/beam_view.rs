//! The whole raster as a picture, with what happened where the beam was, and the chips' registers.

use std::io;

use super::marks::{Marks, Subject};
use crate::capture::Picture;
use crate::capture::scaler::{Scaler, Size};
use crate::hardware::vga::Timing;
use crate::host::capture::lettering::{self, CELL};
use crate::{Event, Interest, Machine, Observer};

const SIZE: Size = (960, 720);
/// The raster is at the top left, with the registers to its right and the legend below.
const RASTER: Size = (704, 528);
const LEGEND_ROWS: usize = (SIZE.1 - RASTER.1) / CELL.1 - 1;
/// The dots from one mark of a block copy to the next, which leave the picture in view.
const COPY_SPACING: usize = 16;

const PAPER: u32 = 0x10_1014;
const BLANKING: u32 = 0x2A_2A34;
const RETRACE: u32 = 0x58_5878;
const INK: u32 = 0xD0_D0D0;
const HEADING: u32 = 0x80_90B0;
const BEAM: u32 = 0xFF_FFFF;

/// An [`Observer`] that remembers the last sweep of the beam, and draws it.
///
/// ```
/// use mode13::lab::BeamView;
/// use mode13::{Machine, Span, demos};
///
/// let (mut machine, mut view) = (Machine::with_guest(demos::light::main), BeamView::default());
/// machine.step_observed(Span::Frames(10), &mut view)?;
/// assert_eq!(view.draw(&mut machine).size(), (960, 720));
/// # Ok::<(), mode13::Error>(())
/// ```
#[derive(Default)]
pub struct BeamView {
    marks: Marks,
    scaler: Scaler,
}

impl Observer for BeamView {
    fn interest(&self) -> Interest {
        Interest { frames: true, traffic: true, ..Interest::default() }
    }

    fn event(&mut self, event: &Event) -> io::Result<()> {
        self.marks.add(event);
        Ok(())
    }
}

struct Canvas(Vec<u32>);

impl Canvas {
    fn fill(&mut self, (left, top): Size, (width, height): Size, color: u32) {
        for row in self.0.chunks_mut(SIZE.0).take(RASTER.1).skip(top).take(height) {
            row[left.min(RASTER.0)..(left + width).min(RASTER.0)].fill(color);
        }
    }

    /// Writes text on the grid of characters.
    fn print(&mut self, (column, row): Size, color: u32, text: &str) {
        for (x, y) in lettering::ink(text).map(|(x, y)| (column * CELL.0 + x, row * CELL.1 + y)) {
            if x < SIZE.0 && y < SIZE.1 {
                self.0[y * SIZE.0 + x] = color;
            }
        }
    }
}

impl BeamView {
    /// The view as things stand, at 960x720. What the beam has still to draw of this frame is dim.
    pub fn draw(&mut self, machine: &mut Machine) -> Picture {
        let (timing, beam) = (machine.bus().raster().timing, machine.beam());
        let totals = (timing.total_dots as usize, timing.total_lines as usize);
        let mut canvas = Canvas(vec![PAPER; SIZE.0 * SIZE.1]);
        let rows = canvas.0.chunks_mut(SIZE.0).map(|row| &mut row[..RASTER.0]);
        self.scaler.scale(&raster(machine, &timing), totals, rows, RASTER);

        let place =
            |dot: u32, line: u32| (dot as usize * RASTER.0 / totals.0, line as usize * RASTER.1 / totals.1);
        let costs = &machine.bus().costs;
        let doubleword = |line| {
            if line < timing.shown_lines { costs.video_write_shown[2] } else { costs.video_write_blank[2] }
        };
        // The commonest marks go underneath, and are the smallest.
        for (is_memory, size) in [(true, (2, 1)), (false, (4, 3))] {
            for mark in
                self.marks.before(beam).filter(|mark| (mark.subject == Subject::VideoMemory) == is_memory)
            {
                // A block copy is a row of dots, as long as it holds the bus.
                let dots = if is_memory {
                    timing.clock.count_at(doubleword(mark.beam.line) * (mark.count / 4))
                } else {
                    0
                };
                for along in (0..=dots.min(totals.0 as u64) as u32).step_by(COPY_SPACING) {
                    canvas.fill(place(mark.beam.dot + along, mark.beam.line), size, mark.subject.color());
                }
            }
        }
        let (x, y) = place(beam.dot, beam.line);
        canvas.fill((0, y), (RASTER.0, 1), BEAM);
        canvas.fill((x, y.saturating_sub(4)), (2, 9), BEAM);

        for (row, (color, text)) in registers(machine, &timing).iter().enumerate() {
            canvas.print((RASTER.0 / CELL.0 + 1, row), *color, text);
        }
        let (legend, top, columns) = (self.marks.legend(beam), RASTER.1 / CELL.1, SIZE.0 / CELL.0 / 2);
        let heading = if self.marks.is_new() {
            "No write, interrupt or key since this view was opened"
        } else if legend.is_empty() {
            "No write, interrupt or key in the last sweep"
        } else {
            " count  oldest  newest  (line:dot)"
        };
        canvas.print((0, top), HEADING, heading);
        for (number, entry) in legend.iter().enumerate().take(2 * LEGEND_ROWS) {
            let text = match legend.len() - number {
                more @ 2.. if number + 1 == 2 * LEGEND_ROWS => format!("and {more} more"),
                _ => entry.to_string().chars().take(columns).collect(),
            };
            let place = (number / LEGEND_ROWS * columns, top + 1 + number % LEGEND_ROWS);
            canvas.print(place, entry.first.subject.color(), &text);
        }
        Picture::new(SIZE.0, canvas.0)
    }
}

/// Every dot of the raster: this frame as far as the beam has come, and the last one from there on.
fn raster(machine: &mut Machine, timing: &Timing) -> Vec<u32> {
    let (width, mut colors) = (timing.total_dots as usize, Vec::new());
    let is_retrace = |line: u32| (timing.retrace.0..timing.retrace.1).contains(&line);
    let mut dots: Vec<u32> = (0..timing.total_lines)
        .flat_map(|line| std::iter::repeat_n(if is_retrace(line) { RETRACE } else { BLANKING }, width))
        .collect();
    let (unfinished, drawn) = machine.bus_mut().unfinished_frame();
    for (frame, length, is_old) in [(machine.frame(), usize::MAX, drawn > 0), (&unfinished, drawn, false)] {
        frame.render(&mut colors);
        colors.truncate(length);
        for (row, line) in dots.chunks_mut(width).zip(colors.chunks(frame.dots().0)) {
            row.iter_mut()
                .zip(line)
                .for_each(|(dot, &color)| *dot = if is_old { color >> 2 & 0x3F_3F3F } else { color });
        }
    }
    dots
}

fn registers(machine: &Machine, timing: &Timing) -> Vec<(u32, String)> {
    let (beam, rate) = (machine.beam(), 1.0 / timing.period().as_secs_f64());
    let mut lines = vec![
        (HEADING, "Beam".into()),
        (INK, format!("{:.6} s, after frame {}", machine.time().as_secs_f64(), beam.frame)),
        (INK, format!("line {} of {}", beam.line, timing.total_lines)),
        (INK, format!("dot {} of {}", beam.dot, timing.total_dots)),
        (INK, format!("picture {}x{}, {rate:.2} Hz", timing.shown_dots, timing.shown_lines)),
        (INK, format!("retrace from line {}", timing.retrace.0)),
    ];
    for (name, values) in
        ["CRTC", "Sequencer", "Graphics", "Attribute"].into_iter().zip(machine.bus().vga().registers())
    {
        lines.push((HEADING, name.into()));
        for (row, values) in values.chunks(8).enumerate() {
            let bytes: Vec<String> = values.iter().map(|value| format!("{value:02X}")).collect();
            lines.push((INK, format!("{:02X}: {}", 8 * row, bytes.join(" "))));
        }
    }
    let [requests, in_service, masks] = machine.bus().pic_registers();
    lines.push((HEADING, "8259s".into()));
    lines.push((INK, format!("IRR {requests:04X} ISR {in_service:04X} IMR {masks:04X}")));
    if let Ok(cpu) = machine.registers() {
        lines.push((HEADING, "CPU".into()));
        lines.extend(
            [
                format!("EAX {:08X}  EBX {:08X}", cpu.eax, cpu.ebx),
                format!("ECX {:08X}  EDX {:08X}", cpu.ecx, cpu.edx),
                format!("ESI {:08X}  EDI {:08X}", cpu.esi, cpu.edi),
                format!("EBP {:08X}  ESP {:08X}", cpu.ebp, cpu.esp),
                format!("DS {:04X}  ES {:04X}  SS {:04X}", cpu.ds, cpu.es, cpu.ss),
                format!("CS:IP {}  flags {:04X}", cpu.code(), cpu.eflags as u16),
            ]
            .into_iter()
            .chain(
                machine.disassemble(cpu.code()).take(3).map(|instruction| format!("  {}", instruction.text)),
            )
            .map(|text| (INK, text)),
        );
    }
    lines
}

impl std::fmt::Debug for BeamView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("BeamView")
    }
}
