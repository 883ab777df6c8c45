//! Finding the loop or the routine that an instruction is in.

use iced_x86::{Decoder, DecoderOptions, Mnemonic, OpKind};

use super::Stretch;
use crate::guest::FarPointer;

/// What `code` begins in the midst of: the innermost loop, or else the rest of the routine. A repeated string
/// instruction and an INT stand alone.
pub fn enclosing(code: &[u8], at: FarPointer) -> Stretch {
    let (first, last) = first_and_last(code, at.offset);
    Stretch { segment: at.segment, first, last }
}

fn first_and_last(code: &[u8], ip: u16) -> (u16, u16) {
    let instructions = Decoder::with_ip(16, code, ip.into(), DecoderOptions::NONE).into_iter();
    for it in instructions.take_while(|it| !it.is_invalid()) {
        let repeats = it.has_rep_prefix() || it.has_repne_prefix();
        match it.mnemonic() {
            mnemonic if it.ip16() == ip && (repeats || mnemonic == Mnemonic::Int) => return (ip, ip),
            Mnemonic::Ret | Mnemonic::Retf | Mnemonic::Iret => return (ip, it.ip16()),
            Mnemonic::Call => {}
            _ if it.op0_kind() == OpKind::NearBranch16 && it.near_branch16() <= ip => {
                return (it.near_branch16(), it.ip16());
            }
            _ => {}
        }
    }
    // The middle of a long stretch without an end is cut into pages.
    (ip & !0xFF, ip | 0xFF)
}
