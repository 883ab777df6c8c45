//! From bytes to an instruction that is ready to run, or to its text. `iced-x86` takes the bytes apart.

mod clocks;
mod fields;
mod integer;
mod x87;

use iced_x86::{self as iced, Decoder, DecoderOptions, Formatter, Mnemonic, NasmFormatter, OpKind};

use super::instruction::{AX, Address, CX, NONE, Operands, Place, Register, Segment, Shape, Size};
use super::interpreter::quick::{Op, rare};
use super::interpreter::{Exit, system};
use super::meaning::Exception;
use crate::bios::regs::FarPointer;
use crate::bios::rom::SERVICE_OPCODE;
use crate::hardware::profile::Costs;

pub use fields::Fields;

pub const LONGEST_INSTRUCTION: usize = 15;
pub type Bytes = [u8; LONGEST_INSTRUCTION + 1];

const OPERAND_SIZE: u8 = 0x66;
const ADDRESS_SIZE: u8 = 0x67;
const PREFIXES: [u8; 11] = [0x26, 0x2E, 0x36, 0x3E, 0x64, 0x65, OPERAND_SIZE, ADDRESS_SIZE, 0xF0, 0xF2, 0xF3];
/// Later CPUs gave these prefixed opcodes meanings of their own.
const OPTIONS: u32 = DecoderOptions::NO_PAUSE
    | DecoderOptions::NO_WBNOINVD
    | DecoderOptions::NO_MPFX_0FBC
    | DecoderOptions::NO_MPFX_0FBD;

pub struct Decoded {
    pub op: Op,
    pub fields: Fields,
    /// Whether what follows may well be data.
    pub ends_run: bool,
}

/// An instruction on its way through the tables.
struct Draft {
    iced: iced::Instruction,
    /// The last byte of the opcode.
    opcode: u8,
    shape: Shape,
    operands: Operands,
}

fn take_apart(bytes: &[u8], ip: u16) -> (iced::Instruction, Fields) {
    let mut decoder = Decoder::with_ip(16, bytes, ip.into(), OPTIONS);
    let instruction = decoder.decode();
    (instruction, Fields::of(&instruction, &decoder.get_constant_offsets(&instruction)))
}

/// The instruction in NASM's syntax, and its length.
pub fn disassemble(bytes: &Bytes, ip: u16) -> (String, usize) {
    let ((instruction, _), mut text) = (take_apart(bytes, ip), String::new());
    if bytes.starts_with(&SERVICE_OPCODE) {
        return ("service".into(), SERVICE_OPCODE.len());
    }
    if instruction.is_invalid() {
        return (format!("db 0x{:02X}", bytes[0]), 1);
    }
    let mut formatter = NasmFormatter::new();
    let options = formatter.options_mut();
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_show_branch_size(false);
    options.set_branch_leading_zeros(false);
    formatter.format(&instruction, &mut text);
    (text, instruction.len())
}

pub fn decode(bytes: &Bytes, at: FarPointer, costs: &Costs) -> Decoded {
    let (iced, fields) = take_apart(bytes, at.offset);
    let mut draft = Draft::new(iced, bytes);
    let row = match iced.mnemonic() {
        _ if bytes.starts_with(&SERVICE_OPCODE) => {
            draft.operands.next = at.plus(SERVICE_OPCODE.len() as u16).offset;
            Some((rare(|_, _| Err(Exit::Service)), clocks::SIMPLE))
        }
        Mnemonic::INVALID if iced.len() >= LONGEST_INSTRUCTION => {
            Some((rare(|_, _| Err(Exit::Fault(Exception::Protection))), clocks::SIMPLE))
        }
        _ => integer::look_up(&mut draft).or_else(|| x87::look_up(&mut draft)),
    };
    let ends_run = row.is_none()
        || matches!(
            iced.mnemonic(),
            Mnemonic::Jmp
                | Mnemonic::Call
                | Mnemonic::Ret
                | Mnemonic::Retf
                | Mnemonic::Iret
                | Mnemonic::Iretd
        )
        || matches!(iced.mnemonic(), Mnemonic::Int | Mnemonic::Hlt | Mnemonic::INVALID);
    let (code, clocks) = row.unwrap_or((rare(system::invalid), clocks::SIMPLE));
    let Draft { shape, mut operands, .. } = draft;
    let [cost, other_cost] = clocks.picos(shape, costs);
    if is_string(&iced) {
        operands.immediate = other_cost;
    }
    Decoded { op: Op { code, operands, shape, at, cost, other_cost }, fields, ends_run }
}

fn is_string(instruction: &iced::Instruction) -> bool {
    instruction.op_kinds().any(|kind| (OpKind::MemorySegSI..=OpKind::MemoryESRDI).contains(&kind))
        && !matches!(instruction.mnemonic(), Mnemonic::Maskmovq | Mnemonic::Maskmovdqu)
}

/// Control and debug registers are numbered as in [`State::system`](super::state::State::system).
fn register(register: iced::Register) -> Register {
    use iced::Register as R;
    let after = |first: R| Register::numbered((register as u32 - first as u32) as u8);
    match register {
        _ if (R::AH..=R::BH).contains(&register) => Register { shift: 8, ..after(R::AH) },
        _ if (R::DR0..=R::DR7).contains(&register) => Register::numbered(8 + after(R::DR0).number),
        _ => [
            (R::AL, R::BL),
            (R::AX, R::DI),
            (R::EAX, R::EDI),
            (R::ES, R::GS),
            (R::ST0, R::ST7),
            (R::CR0, R::CR7),
        ]
        .into_iter()
        .find(|&(first, last)| (first..=last).contains(&register))
        .map_or(NONE, |(first, _)| after(first)),
    }
}

impl Draft {
    fn new(iced: iced::Instruction, bytes: &Bytes) -> Draft {
        let (prefixes, rest) =
            bytes.split_at(bytes.iter().take_while(|byte| PREFIXES.contains(byte)).count());
        let opcode = match *rest {
            [0x0F, opcode, ..] | [opcode, ..] => opcode,
            [] => 0,
        };
        let address = Address {
            displacement: iced.memory_displacement32(),
            segment: Segment::ALL[usize::from(register(iced.memory_segment()).number).min(5)],
            base: register(iced.memory_base()),
            index: register(iced.memory_index()),
            scale: iced.memory_index_scale().ilog2() as u8,
            wide: prefixes.contains(&ADDRESS_SIZE),
        };
        let size = if prefixes.contains(&OPERAND_SIZE) { Size::Dword } else { Size::Word };
        let next = iced.next_ip16();
        let operands =
            Operands { address, immediate: 0, extra: 0, next, target: NONE, source: NONE, count: NONE };
        let mut draft =
            Draft { iced, opcode, shape: Shape::new(size, Place::Register, Place::Register), operands };
        (draft.shape.target, draft.operands.target) = draft.operand(0);
        (draft.shape.source, draft.operands.source) = draft.operand(1);
        if draft.operand(2) == (Place::Register, CX) {
            draft.operands.count = CX;
        }
        if draft.is_byte(0) {
            draft.shape.size = Size::Byte;
        }
        draft
    }

    /// Where an operand is. An immediate one is noted.
    fn operand(&mut self, number: u32) -> (Place, Register) {
        let (iced, operands) = (&self.iced, &mut self.operands);
        match iced.op_kind(number) {
            _ if number >= iced.op_count() || is_string(iced) => return (Place::Register, AX),
            OpKind::Register => return (Place::Register, register(iced.op_register(number))),
            OpKind::Memory => return (Place::Memory, NONE),
            OpKind::NearBranch16 | OpKind::NearBranch32 => {
                operands.immediate = iced.near_branch_target() as u32
            }
            OpKind::FarBranch16 | OpKind::FarBranch32 => {
                (operands.immediate, operands.extra) = (iced.far_branch32(), iced.far_branch_selector());
            }
            OpKind::Immediate8_2nd => {
                operands.extra = iced.immediate8_2nd().into();
                return (Place::Register, AX);
            }
            _ => operands.immediate = iced.try_immediate(number).unwrap_or(0) as u32,
        }
        (Place::Immediate, NONE)
    }

    fn is_byte(&self, number: u32) -> bool {
        use iced::{MemorySize, Register as R};
        match self.iced.op_kind(number) {
            OpKind::Register => (R::AL..=R::BH).contains(&self.iced.op_register(number)),
            kind => {
                kind >= OpKind::MemorySegSI
                    && matches!(self.iced.memory_size(), MemorySize::UInt8 | MemorySize::Int8)
            }
        }
    }

    fn is_among(&self, number: u32, registers: std::ops::RangeInclusive<iced::Register>) -> bool {
        self.iced.op_kind(number) == OpKind::Register && registers.contains(&self.iced.op_register(number))
    }
}
