//! Plots, as SVG.

use std::io;

use plotters::prelude::*;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
pub const COLORS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const FONT: &str = "sans-serif";

/// A name, which may be empty, and its points.
pub type Series = (String, Vec<(f64, f64)>);

#[derive(Clone, Debug)]
pub struct Plot {
    pub title: String,
    /// What is across and what is up.
    pub axes: [&'static str; 2],
    pub series: Vec<Series>,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Lines,
    /// Dots on a screen of this many lines, with 0 at the top.
    Screen(f64),
}

impl Plot {
    pub fn svg(&self) -> io::Result<String> {
        let mut svg = String::new();
        self.draw(SVGBackend::with_string(&mut svg, (900, 340))).map_err(io::Error::other)?;
        Ok(svg)
    }

    fn draw(&self, backend: SVGBackend) -> Result<(), DrawingAreaErrorKind<io::Error>> {
        let whole = backend.into_drawing_area();
        whole.fill(&WHITE)?;
        let has_names = self.series.iter().any(|(name, _)| !name.is_empty());
        let (area, key) = whole.split_horizontally(if has_names { 660 } else { 890 });
        let points = || self.series.iter().flat_map(|(_, points)| points);
        let range = |pick: fn(&(f64, f64)) -> f64| {
            let end = points().map(pick).fold(0.0, f64::max);
            1.04 * points().map(pick).fold(0.0, f64::min)..if end > 0.0 { 1.04 * end } else { 1.0 }
        };
        let up = if let Style::Screen(lines) = self.style { lines..0.0 } else { range(|point| point.1) };
        let mut chart = ChartBuilder::on(&area)
            .caption(&self.title, (FONT, 20))
            .margin(10)
            .x_label_area_size(40)
            .y_label_area_size(60)
            .build_cartesian_2d(range(|point| point.0), up)?;
        let label = |value: &f64| ((value * 1e6).round() / 1e6).to_string();
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 15))
            .x_label_formatter(&label)
            .y_label_formatter(&label)
            .x_desc(self.axes[0])
            .y_desc(self.axes[1])
            .draw()?;
        for (place, ((name, points), color)) in (0..).zip(self.series.iter().zip(COLORS.iter().cycle())) {
            let is_dense = points.len() > 100;
            if self.style == Style::Lines {
                chart.draw_series(LineSeries::new(
                    points.clone(),
                    color.stroke_width(2 - u32::from(is_dense)),
                ))?;
            }
            if self.style != Style::Lines || !is_dense {
                chart.draw_series(points.iter().map(|&point| Circle::new(point, 3, color.filled())))?;
            }
            if has_names {
                key.draw(&Circle::new((8, 55 + 22 * place), 5, color.filled()))?;
                key.draw(&Text::new(name.as_str(), (20, 49 + 22 * place), (FONT, 16)))?;
            }
        }
        whole.present()
    }
}
