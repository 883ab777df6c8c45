//! Where an instruction's constants are among its bytes. They are what self-modifying code mostly changes.

use std::ops::Range;

use iced_x86::{ConstantOffsets, OpKind};

use crate::cpu::instruction::{Constant, Operands};

#[derive(Clone, Copy, Default)]
pub struct Field {
    pub start: u8,
    pub length: u8,
    /// A single byte stands for a word or a doubleword.
    pub is_signed: bool,
}

impl Field {
    fn bytes(self) -> Range<usize> {
        self.start.into()..usize::from(self.start + self.length)
    }

    fn read(self, bytes: &[u8]) -> u32 {
        match bytes[self.bytes()] {
            [byte] if self.is_signed => byte as i8 as u32,
            ref field => field.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte)),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Fields {
    immediate: Field,
    displacement: Field,
}

impl Fields {
    pub fn of(instruction: &iced_x86::Instruction, offsets: &ConstantOffsets) -> Fields {
        let field = |start: usize, length: usize, is_signed| Field {
            start: start as u8,
            length: length as u8,
            is_signed,
        };
        // A jump's target is not its bytes as they stand.
        let immediate = instruction.op_kinds().find_map(|kind| match kind {
            OpKind::Immediate8 | OpKind::Immediate16 | OpKind::Immediate32 => Some(false),
            OpKind::Immediate8to16 | OpKind::Immediate8to32 => Some(true),
            _ => None,
        });
        Fields {
            immediate: immediate.map_or_else(Field::default, |is_signed| {
                field(offsets.immediate_offset(), offsets.immediate_size(), is_signed)
            }),
            displacement: field(offsets.displacement_offset(), offsets.displacement_size(), true),
        }
    }

    pub fn field(self, constant: Constant) -> Field {
        match constant {
            Constant::Immediate => self.immediate,
            Constant::Displacement => self.displacement,
        }
    }

    /// The constant that some of the instruction's bytes are all within.
    pub fn holding(self, bytes: &Range<usize>) -> Option<Constant> {
        [Constant::Immediate, Constant::Displacement].into_iter().find(|&constant| {
            let own = self.field(constant).bytes();
            own.start <= bytes.start && bytes.end <= own.end
        })
    }

    /// Takes a change to some of the instruction's bytes, if it is within one constant.
    pub fn patch(self, operands: &mut Operands, bytes: &[u8], changed: Range<usize>) -> Option<()> {
        match self.holding(&changed)? {
            Constant::Immediate => operands.immediate = self.immediate.read(bytes),
            Constant::Displacement => operands.address.displacement = self.displacement.read(bytes),
        }
        Some(())
    }
}
