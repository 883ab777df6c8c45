//! One HTML page about a run, which needs no other file and runs no script.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_text;
use plotters::style::RGBColor;

use super::plot::{COLORS, Plot, Style};
use super::{Meter, Stats};
use crate::Frame;
use crate::capture::{Camera, PictureKind};

const MOST_LINES: usize = 50;
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

impl Meter {
    /// Writes a page with the figures, plots and the frames that matter. `printed` is the guest's text.
    pub fn write_report(&self, mut output: impl Write, title: &str, printed: &str) -> io::Result<()> {
        let (stats, title) = (self.stats(), encode_text(title));
        let mut page = format!(
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta name=viewport content=\"width=device-width\">\n\
             <meta http-equiv=Content-Security-Policy content=\"{POLICY}\">\n\
             <title>{title}: timing</title>\n<style>\n{}</style>\n<h1>{title}</h1>\n",
            include_str!("report.css")
        );
        page.extend(
            stats.flashes.warning.iter().map(|warning| format!("<p class=warning>Warning: {warning}</p>\n")),
        );
        page += "<table>\n";
        page.extend(
            stats
                .lines()
                .iter()
                .map(|(subject, text)| format!("<tr><th>{subject}<td>{}\n", encode_text(text))),
        );
        page += "</table>\n<p>The guest's frames, their tears and the lag to the screen are inferred from its writes \
                 and waits.\n";
        page += &time_bar(&stats);
        page += "<h2>Frames</h2>\n";
        page +=
            &plot("The guest's frame time", ["seconds", "ms"], self.updates.curve.points(), Style::Lines)?;
        if let Some(frame) = &self.slowest_frame {
            let caption = format!(
                "The picture that was longest in coming, {:.2} ms. The monitor had drawn it in frame {}, by {:.3} s.",
                stats.frames.time.max_ms,
                frame.number(),
                frame.time().as_secs_f64()
            );
            page += &figure(frame, "", &caption)?;
        }
        if let Some((tear, frame)) = &self.tears.example {
            let points =
                stats.frames.tears.iter().map(|tear| (tear.frame as f64, tear.line.into())).collect();
            page += "<h2>Tears</h2>\n<p>A frame tears where the beam and the guest's writes cross. The same line each time \
 means that the writes start in step with the retrace, but too late or too slowly. Scattered lines mean \
 that they take no notice of it.\n";
            page += &plot(
                "Where each tear was",
                ["monitor frame", "scan line"],
                points,
                Style::Screen(frame.dots().1 as f64),
            )?;
            let mark = format!(
                "<div class=tear style=top:{:.2}%></div>",
                100.0 * f64::from(tear.line) / frame.dots().1 as f64
            );
            let caption =
                format!("The first tear: monitor frame {}, at scan line {}.", tear.frame, tear.line);
            page += &figure(frame, &mark, &caption)?;
        }
        if stats.flashes.count > 0 {
            page += "<h2>Flashes</h2>\n";
            page += &plot(
                "The screen's brightness",
                ["seconds", "luminance"],
                self.flashes.brightness.points(),
                Style::Lines,
            )?;
        }
        let lines: Vec<&str> = printed.trim_end().lines().collect();
        if !lines.is_empty() {
            let last = lines[lines.len().saturating_sub(MOST_LINES)..].join("\n");
            page += &format!("<h2>What it last printed</h2>\n<pre>\n{}</pre>\n", encode_text(&last));
        }
        output.write_all(page.as_bytes())
    }
}

fn time_bar(stats: &Stats) -> String {
    let (mut bar, mut key) = (String::new(), String::new());
    for ((name, share), RGBColor(red, green, blue)) in stats.shares().into_iter().zip(COLORS) {
        let (color, percent) = (format!("background:#{red:02x}{green:02x}{blue:02x}"), 100.0 * share);
        bar += &format!("<div style=\"{color};width:{percent:.2}%\"></div>");
        key += &format!("<span class=key style={color}></span>{name} {percent:.1}%");
    }
    format!("<h2>Where the time went</h2>\n<div class=bar>{bar}</div>\n<p>{key}\n")
}

fn plot(title: &str, axes: [&'static str; 2], points: Vec<(f64, f64)>, style: Style) -> io::Result<String> {
    Plot { title: title.into(), axes, series: vec![(String::new(), points)], style }.svg()
}

fn figure(frame: &Frame, mark: &str, caption: &str) -> io::Result<String> {
    let mut png = Vec::new();
    Camera::new(PictureKind::Monitor).take(frame).write_png(&mut png)?;
    Ok(format!(
        "<figure><div class=screen><img alt=\"Frame {}\" src=\"data:image/png;base64,{}\">{mark}</div>\
         <figcaption>{caption}</figcaption></figure>\n",
        frame.number(),
        BASE64_STANDARD.encode(png)
    ))
}
