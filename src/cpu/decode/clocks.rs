//! What instructions cost, in clocks, with no wait states and no cache misses.
//!
//! Where Intel gives a range, this is its middle. The 386's jumps take two clocks for the instruction
//! that they land on.

use crate::cpu::instruction::{Place, Shape, Size};
use crate::hardware::profile::{Costs, Family};

#[derive(Clone, Copy)]
pub enum Clocks {
    /// For a 386 and a 486: with registers alone, with a source in memory, and with a target in memory.
    ByPlace([u16; 3], [u16; 3]),
    /// For a byte, a word and a doubleword.
    BySize([u16; 3], [u16; 3]),
    /// If it does not jump and if it does; or to begin a string and for each element.
    Either([u16; 2], [u16; 2]),
}

pub const fn always(i386: u16, i486: u16) -> Clocks {
    Clocks::ByPlace([i386; 3], [i486; 3])
}

/// With registers alone, and with an operand in memory.
pub const fn by_place([register_386, memory_386]: [u16; 2], [register, memory]: [u16; 2]) -> Clocks {
    Clocks::ByPlace([register_386, memory_386, memory_386], [register, memory, memory])
}

pub const SIMPLE: Clocks = always(2, 1);
pub const MOVE: Clocks = Clocks::ByPlace([2, 4, 2], [1, 1, 1]);
pub const ALU: Clocks = Clocks::ByPlace([2, 6, 7], [1, 2, 3]);
pub const COMPARE: Clocks = Clocks::ByPlace([2, 6, 5], [1, 2, 2]);
pub const UNARY: Clocks = by_place([2, 6], [1, 3]);
pub const MULTIPLY: Clocks = Clocks::BySize([12, 16, 24], [16, 20, 28]);
pub const DIVIDE: Clocks = Clocks::BySize([14, 22, 38], [16, 24, 40]);
pub const DIVIDE_SIGNED: Clocks = Clocks::BySize([19, 27, 43], [19, 27, 43]);
pub const BRANCH: Clocks = Clocks::Either([3, 9], [1, 3]);
pub const LOOP: Clocks = Clocks::Either([11, 13], [6, 7]);
pub const INTERRUPT: Clocks = always(37, 30);

impl Clocks {
    /// The two costs of an [`Op`](crate::cpu::interpreter::quick::Op), in picoseconds.
    pub fn picos(self, shape: Shape, costs: &Costs) -> [u32; 2] {
        let place = match (shape.target, shape.source) {
            (Place::Memory, _) => 2,
            (_, Place::Memory | Place::Integer) => 1,
            _ => 0,
        };
        let size = (shape.size as usize).min(2);
        let [i386, i486] = match self {
            Clocks::ByPlace(i386, i486) => [[i386[place]; 2], [i486[place]; 2]],
            Clocks::BySize(i386, i486) => [[i386[size]; 2], [i486[size]; 2]],
            Clocks::Either(i386, i486) => [i386, i486],
        };
        let clocks = match costs.family {
            Family::I386 => i386,
            Family::I486 => i486,
            Family::Ideal => [1, 1],
        };
        // The 386SX needs two bus cycles for a doubleword.
        let narrow_bus = costs.ram_write[size] - costs.ram_write[Size::Word as usize];
        clocks
            .map(|clocks| (costs.clock * clocks.into() + narrow_bus * place.min(1) as u64).as_picos() as u32)
    }
}
