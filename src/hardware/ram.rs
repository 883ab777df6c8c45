//! The 640K of conventional memory, with a mark on each byte whose change someone must hear of.

use std::collections::BTreeMap;
use std::ops::Range;

pub const SIZE: usize = 0xA_0000;
/// A polling loop changes no more than its stack and a variable or two.
const LONGEST_JOURNAL: usize = 256;

/// Why a write to a byte cannot simply be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The CPU keeps an instruction that was decoded from it.
    Code = 1,
    /// DMA may be about to play it.
    Played = 2,
    /// A breakpoint is on it.
    Watched = 4,
}

/// The bytes, and then their marks: one pointer reaches both.
pub type Cells = [u8; 2 * SIZE];

/// Up to eight bytes as a little-endian number.
#[inline(always)]
fn number(bytes: &[u8]) -> u64 {
    let mut all = [0; 8];
    all[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(all)
}

/// The number at `address`, if all of it is in RAM.
#[inline(always)]
pub fn load(cells: &Cells, address: u64, length: usize) -> Option<u64> {
    (address <= (SIZE - length) as u64).then(|| number(&cells[address as usize..][..length]))
}

/// Whether some bytes are all in RAM, and none is marked.
#[inline(always)]
pub fn is_unmarked(cells: &Cells, address: u64, length: usize) -> bool {
    address <= (SIZE - length) as u64 && number(&cells[SIZE + address as usize..][..length]) == 0
}

/// Stores a number, unless any of it is outside RAM or marked.
#[inline(always)]
pub fn store_unmarked(cells: &mut Cells, address: u64, length: usize, value: u64) -> Option<()> {
    is_unmarked(cells, address, length)
        .then(|| cells[address as usize..][..length].copy_from_slice(&value.to_le_bytes()[..length]))
}

#[derive(Clone)]
pub struct Ram {
    pub cells: Box<Cells>,
    /// Everything from the first to the last byte of code that has changed since the CPU last looked.
    pub changed_code: Option<Range<u32>>,
    /// While a polling loop is being watched: what each byte that it wrote held before.
    pub journal: Option<BTreeMap<u32, u8>>,
}

impl Ram {
    pub fn new() -> Ram {
        let cells = vec![0; 2 * SIZE].try_into().expect("the lengths match");
        Ram { cells, changed_code: None, journal: None }
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.cells[..SIZE]
    }

    /// The part of `range` that is outside RAM is passed over.
    pub fn mark(&mut self, range: Range<u32>, mark: Mark, on: bool) {
        let [start, end] = [range.start, range.end].map(|address| SIZE + SIZE.min(address as usize));
        let set = if on { mark as u8 } else { 0 };
        self.cells[start..end].iter_mut().for_each(|marks| *marks = *marks & !(mark as u8) | set);
    }

    /// Returns whether the journal has taken note of the write.
    #[inline]
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> bool {
        let (start, end) = (address as usize, address as usize + bytes.len());
        let marks = self.cells[SIZE + start..SIZE + end].iter().fold(0, |all, marks| all | marks);
        let old = &mut self.cells[start..end];
        if marks & Mark::Code as u8 != 0 {
            for (address, _) in (address..).zip(old.iter().zip(bytes)).filter(|(_, (old, new))| old != new) {
                let earlier = self.changed_code.take().unwrap_or(address..address);
                self.changed_code = Some(earlier.start.min(address)..earlier.end.max(address + 1));
            }
        }
        let journal = self.journal.as_mut().filter(|notes| notes.len() + bytes.len() <= LONGEST_JOURNAL);
        let noted = journal.filter(|_| marks == 0).map(|journal| {
            (address..).zip(&*old).for_each(|(address, &byte)| _ = journal.entry(address).or_insert(byte))
        });
        old.copy_from_slice(bytes);
        noted.is_some()
    }

    /// The bytes in the journal that are not as they were.
    pub fn differences(&self) -> Vec<(u32, u8)> {
        let now = |(&address, &before): (&u32, &u8)| {
            Some((address, self.cells[address as usize])).filter(|&(_, byte)| byte != before)
        };
        self.journal.iter().flatten().filter_map(now).collect()
    }
}
