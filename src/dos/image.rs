//! The two formats of a program: .COM, which is bare code, and .EXE, whatever either is called.

use crate::bios::regs::FarPointer;

/// A segment, less the program segment prefix and a word of stack.
const LARGEST_COM: usize = 0x1_0000 - 0x100 - 2;
const HEADER_BYTES: usize = 0x1C;
const PAGE: usize = 512;
/// Where a header that is long enough says that a newer one is.
const NEW_HEADER: usize = 0x3C;

/// What a file is, if it is no DOS program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoImage {
    #[error("it is empty")]
    Empty,
    #[error("it is {0}")]
    Foreign(&'static str),
    #[error("it is an .EXE that is cut off in its header")]
    HeaderCutOff,
    #[error("it is an .EXE that is cut off: it has {0} of its {1} bytes")]
    CutOff(usize, usize),
    #[error(
        "it has no .EXE header, and its {0} bytes are too many for a .COM, which has at most {LARGEST_COM}"
    )]
    TooLarge(usize),
    #[error("it needs {0}K of memory, and DOS has 640K")]
    NeedsMemory(usize),
}

pub struct Image<'a> {
    pub code: &'a [u8],
    pub header: Option<Header>,
}

/// Its segments count from where the code is loaded.
pub struct Header {
    pub entry: FarPointer,
    pub stack: FarPointer,
    /// The words that hold segments.
    pub relocations: Vec<FarPointer>,
    /// Paragraphs for the code, and the least and the most that are wanted beyond it.
    pub paragraphs: usize,
    pub least_extra: usize,
    pub most_extra: usize,
}

impl Image<'_> {
    pub fn parse(file: &[u8]) -> Result<Image<'_>, NoImage> {
        match file {
            [] => Err(NoImage::Empty),
            [b'M', b'Z', ..] | [b'Z', b'M', ..] => parse_exe(file),
            [0x7F, b'E', b'L', b'F', ..] => Err(NoImage::Foreign("a Linux program")),
            [b'P', b'K', 3, 4, ..] => {
                Err(NoImage::Foreign("a ZIP archive; call it .zip to run what is in it"))
            }
            _ if file.len() > LARGEST_COM => Err(NoImage::TooLarge(file.len())),
            _ => Ok(Image { code: file, header: None }),
        }
    }
}

fn parse_exe(file: &[u8]) -> Result<Image<'_>, NoImage> {
    let word = |at: usize| {
        file.get(at..at + 2).map(|two| u16::from_le_bytes([two[0], two[1]])).ok_or(NoImage::HeaderCutOff)
    };
    let number = |at: usize| word(at).map(usize::from);
    let pointer = |segment, offset| Ok(FarPointer { segment: word(segment)?, offset: word(offset)? });
    let (start, table) = (16 * number(0x08)?, number(0x18)?);
    if table >= NEW_HEADER + 4
        && let (Ok(low), Ok(high)) = (number(NEW_HEADER), number(NEW_HEADER + 2))
    {
        match file.get(high << 16 | low..).unwrap_or_default() {
            [b'P', b'E', 0, 0, ..] => return Err(NoImage::Foreign("a Windows program")),
            [b'N', b'E', ..] => return Err(NoImage::Foreign("a program for 16-bit Windows or OS/2")),
            [b'L', b'E' | b'X', 0, 0, ..] => {
                return Err(NoImage::Foreign("a protected-mode program, for a DOS extender"));
            }
            _ => {}
        }
    }
    if file.len() < HEADER_BYTES.max(start) {
        return Err(NoImage::HeaderCutOff);
    }
    // DOS goes by whole pages, and forgives a last one that is short. Tiny intros claim more, for the memory.
    let end = (PAGE * (number(0x04)? % 0x800)).max(start);
    if file.len() + PAGE <= end && file.len() > 2 * PAGE {
        return Err(NoImage::CutOff(file.len(), end - (PAGE - number(0x02)? % PAGE) % PAGE));
    }
    let relocation = |place| pointer(table + 4 * place + 2, table + 4 * place);
    let header = Header {
        entry: pointer(0x16, 0x14)?,
        stack: pointer(0x0E, 0x10)?,
        relocations: (0..number(0x06)?).map(relocation).collect::<Result<_, _>>()?,
        paragraphs: (end - start) / 16,
        least_extra: number(0x0A)?,
        most_extra: number(0x0C)?,
    };
    match (header.paragraphs + header.least_extra) / 64 {
        kilobytes @ 640.. => Err(NoImage::NeedsMemory(kilobytes)),
        _ => Ok(Image { code: &file[start..end.min(file.len())], header: Some(header) }),
    }
}
