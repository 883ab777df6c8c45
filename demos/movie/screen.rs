//! Fitting a movie to the screen, and changing picture and palette in the same retrace.

use mode13::guest::Pc;
use mode13::kit::canvas::{Canvas, Xy};
use mode13::kit::flic::Movie;
use mode13::kit::font::Font;
use mode13::kit::graphics::{HEIGHT, WIDTH};
use mode13::kit::pages::Pages;
use mode13::kit::video;

/// Fetching a pixel through a table of columns.
const SHRINK_CLOCKS: u64 = 3;
/// Comparing a colour with the DAC's, and with the darkest so far.
const COLOR_CLOCKS: u64 = 20;
/// The attribute controller's overscan register.
const OVERSCAN: u8 = 0x11;
const BIOS_BLACK_AND_WHITE: [u8; 2] = [0, 15];

pub struct Screen {
    pages: Pages,
    page: Canvas,
    size: Xy,
    colors: Option<[[u8; 3]; 256]>,
}

impl Screen {
    pub fn open(pc: &mut Pc, (width, height): (usize, usize)) -> Screen {
        let size = fitted((width as i32, height as i32));
        Screen { pages: Pages::open(pc), page: Canvas::new(WIDTH, HEIGHT), size, colors: None }
    }

    /// Shows the movie's present frame from the next retrace on, and waits for that.
    pub fn show(&mut self, pc: &mut Pc, movie: &Movie) {
        let colors = movie.palette().map(|color| color.map(|level| level >> 2));
        let [darkest, _] = extremes(&colors);
        pc.work(COLOR_CLOCKS * colors.len() as u64);

        self.draw(pc, movie, darkest);
        self.pages.show(pc, &self.page);
        self.pages.wait(pc);
        // All of the DAC takes 0.6 ms, and the picture starts 1.1 ms after the retrace does.
        if self.colors.replace(colors) != Some(colors) {
            video::set_colors(pc, 0, &colors);
            video::set_attribute(pc, OVERSCAN, darkest);
        }
    }

    /// Shows a sign over the picture for as long as `wait` takes.
    pub fn pause<T>(&mut self, pc: &mut Pc, wait: impl FnOnce(&mut Pc) -> T) -> T {
        const SIGN: &str = "PAUSED";
        let [paper, ink] = self.colors.as_ref().map_or(BIOS_BLACK_AND_WHITE, extremes);
        let (font, mut page) = (Font::load(pc), self.page.clone());
        let left = (WIDTH - font.width(SIGN)) / 2;
        page.fill((left - 8, 4), (font.width(SIGN) + 16, 16), paper);
        font.write(&mut page, (left, 8), ink, SIGN);
        pc.work(page.take_clocks());
        self.pages.show(pc, &page);
        let answer = wait(pc);
        self.pages.show(pc, &self.page);
        answer
    }

    fn draw(&mut self, pc: &mut Pc, movie: &Movie, margin: u8) {
        let ((width, height), (full_width, full_height)) = (self.size, movie.size());
        // Palette indices cannot be averaged, so each pixel is the one under its middle.
        let under = |at: i32, shown: i32, full: usize| (2 * at as usize + 1) * full / (2 * shown as usize);
        let columns: Vec<usize> = (0..width).map(|x| under(x, width, full_width)).collect();
        let rows: Vec<usize> = (0..height).map(|y| under(y, height, full_height) * full_width).collect();
        let picture =
            Canvas::from_fn(width, height, |x, y| movie.pixels()[rows[y as usize] + columns[x as usize]]);
        if picture.pixels().len() < movie.pixels().len() {
            pc.work(SHRINK_CLOCKS * picture.pixels().len() as u64);
        }
        if self.size == self.page.size() {
            self.page = picture;
        } else {
            self.page.fill((0, 0), (WIDTH, HEIGHT), margin);
            self.page.copy(((WIDTH - width) / 2, (HEIGHT - height) / 2), &picture);
            pc.work(self.page.take_clocks());
        }
    }
}

/// The darkest entry and the brightest. The movie owns all 256, and none of them has to be black or white.
fn extremes(colors: &[[u8; 3]; 256]) -> [u8; 2] {
    let brightness = |&entry: &u8| colors[usize::from(entry)].iter().sum::<u8>();
    [(0..=u8::MAX).min_by_key(brightness), (0..=u8::MAX).max_by_key(brightness)]
        .map(Option::unwrap_or_default)
}

/// A movie's size on the screen. One that is too large is taken to have square pixels, of which the
/// screen is 240 high, unless it has mode 13h's own proportions.
fn fitted((width, height): Xy) -> Xy {
    if width <= WIDTH && height <= HEIGHT {
        return (width, height);
    }
    let lines = if width * HEIGHT == height * WIDTH { HEIGHT } else { WIDTH * 3 / 4 };
    let scale = (f64::from(WIDTH) / f64::from(width)).min(f64::from(lines) / f64::from(height)).min(1.0);
    let scaled = |length: i32, scale: f64| ((f64::from(length) * scale).round() as i32).max(1);
    (scaled(width, scale), scaled(height, scale * f64::from(HEIGHT) / f64::from(lines)))
}
