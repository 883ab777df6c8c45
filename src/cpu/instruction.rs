//! A decoded instruction's operands.

/// How wide an operand is. Only the x87 has quadwords.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Size {
    Byte,
    #[default]
    Word,
    Dword,
    Qword,
}

impl Size {
    pub const fn bytes(self) -> u64 {
        1 << self as u64
    }

    pub const fn bits(self) -> u64 {
        8 * self.bytes()
    }

    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }
}

/// A general register by its number in the ModRM byte, or a place on the x87's stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub number: u8,
    /// 8 for AH, CH, DH and BH.
    pub shift: u8,
}

impl Register {
    pub const fn numbered(number: u8) -> Register {
        Register { number, shift: 0 }
    }
}

pub const AX: Register = Register::numbered(0);
pub const CX: Register = Register::numbered(1);
pub const DX: Register = Register::numbered(2);
pub const BX: Register = Register::numbered(3);
pub const SP: Register = Register::numbered(4);
pub const BP: Register = Register::numbered(5);
pub const SI: Register = Register::numbered(6);
pub const DI: Register = Register::numbered(7);
pub const AH: Register = Register { shift: 8, ..AX };
/// Always zero. It stands in for a base or an index that an address does not have.
pub const NONE: Register = Register::numbered(8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment {
    Es,
    Cs,
    Ss,
    Ds,
    Fs,
    Gs,
}

impl Segment {
    pub const ALL: [Segment; 6] =
        [Segment::Es, Segment::Cs, Segment::Ss, Segment::Ds, Segment::Fs, Segment::Gs];
}

/// Where an operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register,
    Memory,
    Immediate,
    /// Memory that the x87 is to take as an integer.
    Integer,
}

/// What is fixed about an instruction's operands. The interpreter has a copy of each common
/// instruction for each of its shapes, so that none of this is looked at as it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub size: Size,
    pub target: Place,
    pub source: Place,
    /// The low four bits of a conditional instruction's opcode.
    pub condition: u8,
}

impl Shape {
    pub const fn new(size: Size, target: Place, source: Place) -> Shape {
        Shape { size, target, source, condition: 0 }
    }

    /// As a number, which can be a generic parameter.
    pub const fn pack(self) -> u16 {
        self.size as u16
            | (self.target as u16) << 2
            | (self.source as u16) << 4
            | (self.condition as u16) << 6
    }

    pub const fn unpack(packed: u16) -> Shape {
        const SIZES: [Size; 4] = [Size::Byte, Size::Word, Size::Dword, Size::Qword];
        const PLACES: [Place; 4] = [Place::Register, Place::Memory, Place::Immediate, Place::Integer];
        let packed = packed as usize;
        let shape = Shape::new(SIZES[packed & 3], PLACES[packed >> 2 & 3], PLACES[packed >> 4 & 3]);
        Shape { condition: (packed >> 6) as u8, ..shape }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub displacement: u32,
    pub segment: Segment,
    pub base: Register,
    pub index: Register,
    /// The logarithm of the index's factor.
    pub scale: u8,
    /// Whether offsets, and the counts of loops and strings, have 32 bits.
    pub wide: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Operands {
    pub address: Address,
    /// Also the offset that a jump goes to.
    pub immediate: u32,
    /// A far jump's segment, ENTER's level, or how often the x87 pops.
    pub extra: u16,
    /// The offset of the next instruction.
    pub next: u16,
    pub target: Register,
    pub source: Register,
    /// CL, if that is what a double shift counts by.
    pub count: Register,
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub shape: Shape,
    pub operands: &'a Operands,
}

impl std::ops::Deref for Instruction<'_> {
    type Target = Operands;

    fn deref(&self) -> &Operands {
        self.operands
    }
}

impl Instruction<'_> {
    #[inline(always)]
    pub fn size(&self) -> Size {
        self.shape.size
    }

    #[inline(always)]
    pub fn with_size(self, size: Size) -> Self {
        Instruction { shape: Shape { size, ..self.shape }, ..self }
    }
}

/// The numbers that an instruction has in its own bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    Immediate,
    Displacement,
}

impl Constant {
    #[inline(always)]
    pub fn of(self, operands: &Operands) -> u32 {
        match self {
            Constant::Immediate => operands.immediate,
            Constant::Displacement => operands.address.displacement,
        }
    }
}
