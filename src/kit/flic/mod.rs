//! Autodesk Animator's movies: FLI, and FLC with 256 colours.
//!
//! A file is a header and then frames. Each frame is a list of chunks that change the palette and the
//! picture which the frame before it left.
//!
//! ```
//! use mode13::{demos, kit::flic::Movie};
//!
//! let mut movie = Movie::open(demos::movie::CRADLE)?;
//! while movie.next_frame()?.is_some() {
//!     assert_eq!(movie.pixels().len(), 320 * 200);
//! }
//! # Ok::<(), mode13::kit::flic::MovieError>(())
//! ```

mod picture;

use picture::{Fault, LITERAL, Picture};

use super::bytes::{Bytes, Short};

/// The most pixels that a movie may have, across and down.
pub const LARGEST: usize = 2048;
/// Real frames have up to three. Six bytes can clear the whole picture, so there has to be a limit.
const MOST_CHUNKS: usize = 64;

const FILE_HEADER: usize = 128;
const FRAME_HEADER: usize = 16;
const CHUNK_HEADER: usize = 6;

const FLI: u16 = 0xAF11;
const FLC: u16 = 0xAF12;
const FLX: u16 = 0xAF44;
const HUFFMAN: u16 = 0xAF30;
const FRAME_SHIFT: u16 = 0xAF31;

const PREFIX: u16 = 0xF100;
const FRAME: u16 = 0xF1FA;

/// An FLI's unit of time, in seconds.
const JIFFY: f64 = 1.0 / 70.0;

/// Why a movie cannot be played, or cannot be played any further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MovieError {
    /// It starts with something else.
    #[error("it is not an FLI or FLC movie")]
    NotAMovie,
    /// It ends before its first frame starts.
    #[error("it is cut off inside its header")]
    NoHeader,
    /// It has this many bits a pixel.
    #[error("it has {0}-bit colour, and only movies with 256 colours can be played")]
    Depth(u16),
    /// It is packed in a way that Animator did not know.
    #[error("it uses Huffman or frame-shift compression, which cannot be played")]
    Compression,
    /// Its width or height is 0, or above [`LARGEST`].
    #[error("it is {0}x{1} pixels, outside 1x1 to {LARGEST}x{LARGEST}")]
    Size(usize, usize),
    /// Its header counts no frames.
    #[error("it has no frames")]
    Empty,
    /// The file ends too soon.
    #[error("it is cut off after {whole} of its {frames} frames")]
    CutOff {
        /// The frames that are all there.
        whole: usize,
        /// The frames that the header counts.
        frames: usize,
    },
    /// A frame makes no sense.
    #[error("frame {frame} of {frames} is damaged: {cause}")]
    Damaged {
        /// Which, counted from 1.
        frame: usize,
        /// The frames that the header counts.
        frames: usize,
        /// What is wrong with it.
        cause: &'static str,
    },
}

/// What there is to know about a frame beside its pixels and palette.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// How long it stays on the screen.
    pub seconds: f64,
    /// What decoding it would have cost, for [`Pc::work`](crate::guest::Pc::work).
    pub clocks: u64,
}

/// A movie, and the frame that it has got to. It starts out black, before its first frame.
#[derive(Clone, Debug)]
pub struct Movie<'a> {
    file: &'a [u8],
    is_flc: bool,
    frames: usize,
    seconds: f64,
    first_offset: usize,
    second_offset: usize,
    next_offset: usize,
    decoded: usize,
    picture: Picture,
}

impl<'a> Movie<'a> {
    /// Reads the header. Faults further on show when playing gets to them.
    pub fn open(file: &'a [u8]) -> Result<Movie<'a>, MovieError> {
        let magic = Bytes::at(file, 4).u16().map_err(|_| MovieError::NotAMovie)?;
        match magic {
            FLI | FLC | FLX if file.len() >= FILE_HEADER => {}
            FLI | FLC | FLX => return Err(MovieError::NoHeader),
            HUFFMAN | FRAME_SHIFT => return Err(MovieError::Compression),
            _ => return Err(MovieError::NotAMovie),
        }
        let word = |at: usize| u16::from_le_bytes([file[at], file[at + 1]]);
        let long = |at: usize| u32::from(word(at)) | u32::from(word(at + 2)) << 16;
        let [frames, width, height] = [6, 8, 10].map(|at| usize::from(word(at)));
        // Some writers leave the depth at 0.
        if let depth @ (1..=7 | 9..) = word(12) {
            return Err(MovieError::Depth(depth));
        }
        if !(1..=LARGEST).contains(&width) || !(1..=LARGEST).contains(&height) {
            return Err(MovieError::Size(width, height));
        }
        if frames == 0 {
            return Err(MovieError::Empty);
        }
        let is_flc = magic != FLI;
        let seconds = if is_flc { f64::from(long(16)) / 1000.0 } else { f64::from(word(16)) * JIFFY };
        // An FLC says where its first frame is, but not every writer fills that in.
        let stated = long(80) as usize;
        let is_frame = matches!(chunk_header(&mut Bytes::at(file, stated)), Ok((_, FRAME)));
        let first_offset = if is_flc && stated > FILE_HEADER && is_frame { stated } else { FILE_HEADER };
        Ok(Movie {
            file,
            is_flc,
            frames,
            // Speed 0 asks for as fast as can be, and that is a frame for each sweep of the monitor.
            seconds: if seconds == 0.0 { JIFFY } else { seconds },
            first_offset,
            second_offset: first_offset,
            next_offset: first_offset,
            decoded: 0,
            picture: Picture::black(width, height),
        })
    }

    /// Width and height.
    pub fn size(&self) -> (usize, usize) {
        (self.picture.width, self.picture.pixels.len() / self.picture.width)
    }

    /// The frames that the header counts. The ring frame is not one of them.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// The present frame's palette indices, row by row from the top.
    pub fn pixels(&self) -> &[u8] {
        &self.picture.pixels
    }

    /// The present frame's red, green and blue, each from 0 to 255.
    pub fn palette(&self) -> &[[u8; 3]; 256] {
        &self.picture.palette
    }

    /// Goes on by a frame, or returns `None` after the last. An error can leave a frame half drawn.
    pub fn next_frame(&mut self) -> Result<Option<Frame>, MovieError> {
        if self.decoded == self.frames {
            return Ok(None);
        }
        let frame = self.decode().map_err(|fault| self.explain(fault))?;
        self.decoded += 1;
        if self.decoded == 1 {
            self.second_offset = self.next_offset;
        }
        Ok(Some(frame))
    }

    /// Goes to the first frame. From the last it takes the ring frame, which holds only what differs
    /// between the two, if the file has one.
    pub fn first_frame(&mut self) -> Result<Frame, MovieError> {
        let ring = if self.decoded == self.frames { self.decode().ok() } else { None };
        if let Some(frame) = ring {
            (self.decoded, self.next_offset) = (1, self.second_offset);
            return Ok(frame);
        }
        let (width, height) = self.size();
        (self.decoded, self.next_offset) = (0, self.first_offset);
        self.picture = Picture::black(width, height);
        self.next_frame()?.ok_or(MovieError::Empty)
    }

    /// The file from the next frame on.
    fn rest(&self) -> Bytes<'a> {
        Bytes::at(self.file, self.next_offset)
    }

    fn explain(&self, fault: Fault) -> MovieError {
        let (whole, frames) = (self.decoded, self.frames);
        let is_all_there = chunk_header(&mut self.rest()).is_ok_and(|(size, _)| size <= self.rest().0.len());
        let cause = match fault {
            Fault::Short if !is_all_there => return MovieError::CutOff { whole, frames },
            Fault::Short => "its data ends too soon",
            Fault::Wrong(cause) => cause,
        };
        MovieError::Damaged { frame: whole + 1, frames, cause }
    }

    fn decode(&mut self) -> Result<Frame, Fault> {
        let size = loop {
            match chunk_header(&mut self.rest())? {
                (size @ FRAME_HEADER.., FRAME) => break size,
                (size @ CHUNK_HEADER.., PREFIX) => self.next_offset = self.next_offset.saturating_add(size),
                _ => return Err(Fault::Wrong("it does not start like a frame")),
            }
        };
        // A size may count a padding byte that the file lacks, so only a byte that is needed is missed.
        let frame = self.rest().up_to(size);
        let mut header = Bytes::at(frame.0, CHUNK_HEADER);
        let (chunks, milliseconds) = (usize::from(header.u16()?), header.u16()?);
        if chunks > MOST_CHUNKS {
            return Err(Fault::Wrong("it has too many chunks"));
        }
        self.picture.clocks = 0;
        let mut rest = Bytes::at(frame.0, FRAME_HEADER);
        for _ in 0..chunks {
            let mut body = rest;
            let (size, kind) = chunk_header(&mut body)?;
            let length = size.checked_sub(CHUNK_HEADER).ok_or(Fault::Wrong("a chunk has no size"))?;
            // Animator itself states a literal chunk two bytes short.
            let length =
                if kind == LITERAL && length + 2 == self.picture.pixels.len() { length + 2 } else { length };
            self.picture.apply(kind, body.up_to(length))?;
            rest = Bytes::at(body.0, length);
        }
        self.next_offset = self.next_offset.saturating_add(size);
        let has_own_delay = self.is_flc && milliseconds != 0;
        let seconds = if has_own_delay { f64::from(milliseconds) / 1000.0 } else { self.seconds };
        Ok(Frame { seconds, clocks: self.picture.clocks })
    }
}

/// A chunk's size, which includes these six bytes, and its type.
fn chunk_header(bytes: &mut Bytes) -> Result<(usize, u16), Short> {
    Ok((bytes.u32()? as usize, bytes.u16()?))
}
