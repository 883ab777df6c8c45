//! The integer instructions: each one's meaning and clocks.

use iced_x86::{MemorySize, Mnemonic as M, OpKind, Register as R};

use super::Draft;
use super::clocks::*;
use crate::cpu::flags::Flag;
use crate::cpu::instruction::{Place, Segment, Size};
use crate::cpu::interpreter::quick::*;
use crate::cpu::interpreter::repeat::{Traffic, repeat};
use crate::cpu::interpreter::{decimal, scan, system};
use crate::cpu::meaning::arithmetic::{self, Numbers};
use crate::cpu::meaning::{control, meaning, moves, shifts, strings};

/// A row for a meaning: the family of its shapes, the function with its arguments, and the clocks.
macro_rules! row {
    ($draft:ident, $family:ident($($meaning:tt)*), $clocks:expr) => {
        ($family(meaning!($($meaning)*), $draft.shape), $clocks)
    };
}
pub(super) use row;

pub(super) fn look_up(it: &mut Draft) -> Option<(Code, Clocks)> {
    if super::is_string(&it.iced) {
        return string(it);
    }
    arithmetic(it).or_else(|| shift(it)).or_else(|| transfer(it)).or_else(|| jump(it)).or_else(|| system(it))
}

fn arithmetic(it: &Draft) -> Option<(Code, Clocks)> {
    use arithmetic::*;
    Some(match it.iced.mnemonic() {
        M::Add => row!(it, binary(sum, Sign::Plus), ALU),
        M::Sub => row!(it, binary(sum, Sign::Minus), ALU),
        M::Adc => row!(it, binary(sum_with_carry, Sign::Plus), ALU),
        M::Sbb => row!(it, binary(sum_with_carry, Sign::Minus), ALU),
        M::And => row!(it, binary(logic, Logic::And), ALU),
        M::Or => row!(it, binary(logic, Logic::Or), ALU),
        M::Xor => row!(it, binary(logic, Logic::Xor), ALU),
        M::Cmp => row!(it, binary(compare), COMPARE),
        M::Test => row!(it, binary(test), COMPARE),
        M::Inc => row!(it, unary(step, Sign::Plus), UNARY),
        M::Dec => row!(it, unary(step, Sign::Minus), UNARY),
        M::Neg => row!(it, unary(negate), UNARY),
        M::Not => row!(it, unary(not), UNARY),
        M::Mul => row!(it, unary(multiply_wide, Numbers::Unsigned), MULTIPLY),
        M::Imul if it.iced.op_count() == 1 => row!(it, unary(multiply_wide, Numbers::Signed), MULTIPLY),
        M::Imul if it.iced.op_count() == 2 => row!(it, loading(multiply, false), MULTIPLY),
        M::Imul => row!(it, loading(multiply, true), MULTIPLY),
        M::Div => row!(it, unary(divide, Numbers::Unsigned), DIVIDE),
        M::Idiv => row!(it, unary(divide, Numbers::Signed), DIVIDE_SIGNED),
        M::Xadd => row!(it, general(exchange_and_add), by_place([3, 4], [3, 4])),
        M::Cmpxchg => row!(it, general(compare_and_exchange), by_place([6, 7], [6, 7])),
        M::Clc => row!(it, general(assign_flag, Flag::Carry, false), always(2, 2)),
        M::Stc => row!(it, general(assign_flag, Flag::Carry, true), always(2, 2)),
        M::Cld => row!(it, general(assign_flag, Flag::Direction, false), always(2, 2)),
        M::Std => row!(it, general(assign_flag, Flag::Direction, true), always(2, 2)),
        M::Cmc => row!(it, general(complement_carry), always(2, 2)),
        M::Salc => row!(it, general(spread_carry), always(3, 2)),
        M::Lahf => row!(it, general(flags_to_ah), always(2, 3)),
        M::Sahf => row!(it, general(ah_to_flags), always(3, 2)),
        M::Daa => (rare(|cpu, _| decimal::adjust_packed(cpu, Sign::Plus)), always(4, 2)),
        M::Das => (rare(|cpu, _| decimal::adjust_packed(cpu, Sign::Minus)), always(4, 2)),
        M::Aaa => (rare(|cpu, _| decimal::adjust_unpacked(cpu, Sign::Plus)), always(4, 3)),
        M::Aas => (rare(|cpu, _| decimal::adjust_unpacked(cpu, Sign::Minus)), always(4, 3)),
        M::Aam => (rare(decimal::split_digits), always(17, 15)),
        M::Aad => (rare(decimal::join_digits), always(19, 14)),
        _ => return None,
    })
}

fn shift(it: &Draft) -> Option<(Code, Clocks)> {
    use shifts::*;
    // On the 486, only a count that is a byte of the instruction saves a clock.
    let plain = by_place([3, 7], [if it.opcode < 0xD0 { 2 } else { 3 }, 4]);
    let through_carry = by_place([9, 10], if matches!(it.opcode, 0xD0 | 0xD1) { [3, 4] } else { [19, 20] });
    let changing = by_place([6, 13], [6, 13]);
    Some(match it.iced.mnemonic() {
        M::Shl | M::Sal => row!(it, counted(shift, Way::Left), plain),
        M::Shr => row!(it, counted(shift, Way::Right), plain),
        M::Sar => row!(it, counted(shift_signed), plain),
        M::Rol => row!(it, counted(rotate, Way::Left), plain),
        M::Ror => row!(it, counted(rotate, Way::Right), plain),
        M::Rcl => row!(it, counted(rotate_through_carry, Way::Left), through_carry),
        M::Rcr => row!(it, counted(rotate_through_carry, Way::Right), through_carry),
        M::Shld => row!(it, stacking(shift_double, Way::Left), plain),
        M::Shrd => row!(it, stacking(shift_double, Way::Right), plain),
        M::Bt => row!(it, general(test_bit, Change::Nothing), by_place([3, 12], [3, 8])),
        M::Bts => row!(it, general(test_bit, Change::Set), changing),
        M::Btr => row!(it, general(test_bit, Change::Reset), changing),
        M::Btc => row!(it, general(test_bit, Change::Complement), changing),
        M::Bswap => row!(it, general(swap_bytes), SIMPLE),
        M::Bsf => (rare(|cpu, it| scan::scan_bits(cpu, it, u64::trailing_zeros)), always(34, 24)),
        M::Bsr => (rare(|cpu, it| scan::scan_bits(cpu, it, u64::ilog2)), always(34, 54)),
        _ => return None,
    })
}

fn transfer(it: &mut Draft) -> Option<(Code, Clocks)> {
    use moves::*;
    let is_segment = |number| it.is_among(number, R::ES..=R::GS);
    let is_system = |number| it.is_among(number, R::CR0..=R::DR15);
    let (to_stack_segment, from_byte) = (it.is_among(0, R::SS..=R::SS), it.is_byte(1));
    let (extending, far, segment) = (by_place([3, 6], [3, 3]), always(7, 6), by_place([2, 5], [3, 3]));
    Some(match it.iced.mnemonic() {
        M::Mov if to_stack_segment => {
            (rare(|cpu, it| system::with_shadow(cpu, it, |cpu, it| to_segment(cpu, it))), segment)
        }
        M::Mov if is_segment(0) => row!(it, loading(to_segment), segment),
        M::Mov if is_segment(1) => row!(it, general(from_segment), always(2, 3)),
        M::Mov if is_system(0) => (rare(system::to_system), always(10, 16)),
        M::Mov if is_system(1) => (rare(system::from_system), always(6, 4)),
        M::Mov => row!(it, binary(copy), MOVE),
        M::Movzx if from_byte => row!(it, loading(extend, Numbers::Unsigned, Size::Byte), extending),
        M::Movzx => row!(it, loading(extend, Numbers::Unsigned, Size::Word), extending),
        M::Movsx if from_byte => row!(it, loading(extend, Numbers::Signed, Size::Byte), extending),
        M::Movsx => row!(it, loading(extend, Numbers::Signed, Size::Word), extending),
        M::Cbw | M::Cwde => row!(it, implied(widen), always(3, 3)),
        M::Cwd | M::Cdq => row!(it, implied(spread_sign), always(2, 3)),
        M::Xchg => row!(it, unary(exchange), by_place([3, 5], [3, 5])),
        M::Nop => row!(it, general(nothing), always(3, 1)),
        M::Lea => row!(it, loading(load_offset), SIMPLE),
        M::Xlatb => row!(it, general(translate), always(5, 4)),
        M::Les => row!(it, loading(load_far_pointer, Segment::Es), far),
        M::Lds => row!(it, loading(load_far_pointer, Segment::Ds), far),
        M::Lfs => row!(it, general(load_far_pointer, Segment::Fs), far),
        M::Lgs => row!(it, general(load_far_pointer, Segment::Gs), far),
        M::Lss => row!(it, general(load_far_pointer, Segment::Ss), far),
        M::Push if is_segment(0) => row!(it, implied(push_segment), always(2, 3)),
        M::Push => row!(it, stacking(push), by_place([2, 5], [1, 4])),
        M::Pop if to_stack_segment => {
            (rare(|cpu, it| system::with_shadow(cpu, it, |cpu, it| pop_segment(cpu, it))), always(7, 3))
        }
        M::Pop if is_segment(0) => row!(it, implied(pop_segment), always(7, 3)),
        M::Pop => row!(it, stacking(pop), by_place([4, 5], [1, 6])),
        M::Pusha | M::Pushad => row!(it, implied(push_all), always(18, 11)),
        M::Popa | M::Popad => row!(it, implied(pop_all), always(24, 9)),
        // A nested one loads between its stores, so it cannot be begun again.
        M::Enter if it.operands.extra != 0 => (rare(|cpu, it| enter(cpu, it)), always(10, 14)),
        M::Enter => row!(it, general(enter), always(10, 14)),
        M::Leave => row!(it, implied(leave), always(4, 5)),
        mnemonic => {
            let row = match mnemonic {
                _ if (M::Cmova..=M::Cmovs).contains(&mnemonic) => row!(it, general(copy_if), ALU),
                M::Seta
                | M::Setae
                | M::Setb
                | M::Setbe
                | M::Sete
                | M::Setg
                | M::Setge
                | M::Setl
                | M::Setle
                | M::Setne
                | M::Setno
                | M::Setnp
                | M::Setns
                | M::Seto
                | M::Setp
                | M::Sets => {
                    row!(it, general(set_if), by_place([4, 5], [4, 3]))
                }
                _ => return None,
            };
            it.shape.condition = it.opcode & 15;
            row
        }
    })
}

fn jump(it: &mut Draft) -> Option<(Code, Clocks)> {
    use control::*;
    let is_far = matches!(it.iced.op0_kind(), OpKind::FarBranch16 | OpKind::FarBranch32)
        || matches!(it.iced.memory_size(), MemorySize::SegPtr16 | MemorySize::SegPtr32);
    let near = by_place([9, 12], [3, 5]);
    Some(match it.iced.mnemonic() {
        M::Jmp if is_far => row!(it, stacking(go_far, false), by_place([14, 19], [17, 13])),
        M::Jmp => row!(it, stacking(jump), near),
        M::Call if is_far => row!(it, stacking(go_far, true), by_place([19, 24], [18, 17])),
        M::Call => row!(it, stacking(call), near),
        M::Ret => row!(it, stacking(go_back, false), always(12, 5)),
        M::Retf => row!(it, stacking(go_back, true), always(20, 13)),
        M::Jcxz | M::Jecxz => row!(it, general(jump_if_no_count), Clocks::Either([5, 11], [5, 8])),
        M::Loop => row!(it, general(count_down, None), LOOP),
        M::Loope => row!(it, general(count_down, Some(true)), LOOP),
        M::Loopne => row!(it, general(count_down, Some(false)), LOOP),
        _ if matches!(it.opcode, 0x70..=0x8F) && it.shape.target == Place::Immediate => {
            (it.shape.size, it.shape.condition) = (Size::Word, it.opcode & 15);
            row!(it, conditional(jump_if), BRANCH)
        }
        _ => return None,
    })
}

fn string(it: &mut Draft) -> Option<(Code, Clocks)> {
    use strings::*;
    macro_rules! repeated {
        ($element:path, $traffic:expr, $i386:expr, $i486:expr) => {
            (
                rare(|cpu, it| repeat(cpu, it, |cpu, it| $element(cpu, it), $traffic)),
                Clocks::Either($i386, $i486),
            )
        };
    }
    if it.opcode & 1 == 0 {
        it.shape.size = Size::Byte;
    }
    // Either prefix repeats an instruction that does not compare.
    let prefix = (it.iced.has_repe_prefix() || it.iced.has_repne_prefix()).then(|| it.iced.has_repe_prefix());
    Some(match (it.opcode & !1, prefix) {
        (0xA4, None) => row!(it, implied(copy), always(7, 7)),
        (0xA6, None) => row!(it, implied(compare), always(10, 8)),
        (0xAA, None) => row!(it, implied(store), always(4, 5)),
        (0xAC, None) => row!(it, implied(load), always(5, 5)),
        (0xAE, None) => row!(it, implied(scan), always(7, 6)),
        (0x6C, None) => (rare(system::input_string), always(15, 17)),
        (0x6E, None) => (rare(system::output_string), always(14, 17)),
        (0xA4, Some(_)) => repeated!(copy, Traffic::Copy, [7, 4], [12, 3]),
        (0xAA, Some(_)) => repeated!(store, Traffic::Fill, [5, 5], [7, 4]),
        (0xAC, Some(_)) => repeated!(load, Traffic::Read, [5, 6], [7, 4]),
        (0xA6, Some(true)) => repeated!(compare, Traffic::Compare(true), [5, 9], [7, 7]),
        (0xA6, Some(false)) => repeated!(compare, Traffic::Compare(false), [5, 9], [7, 7]),
        (0xAE, Some(true)) => repeated!(scan, Traffic::Compare(true), [5, 8], [7, 5]),
        (0xAE, Some(false)) => repeated!(scan, Traffic::Compare(false), [5, 8], [7, 5]),
        (0x6C, Some(_)) => repeated!(system::input_string, Traffic::Port, [13, 6], [16, 8]),
        (0x6E, Some(_)) => repeated!(system::output_string, Traffic::Port, [12, 5], [17, 5]),
        _ => return None,
    })
}

fn system(it: &mut Draft) -> Option<(Code, Clocks)> {
    use system::*;
    if it.iced.mnemonic() == M::Out && it.is_byte(1) {
        it.shape.size = Size::Byte;
    }
    Some(match it.iced.mnemonic() {
        M::In => (rare(input), always(13, 14)),
        M::Out => (rare(output), always(11, 16)),
        M::Int => (rare(|cpu, it| call_vector(cpu, it, it.immediate as u8)), INTERRUPT),
        M::Int1 => (rare(|cpu, it| call_vector(cpu, it, 1)), INTERRUPT),
        M::Int3 => (rare(|cpu, it| call_vector(cpu, it, 3)), always(33, 26)),
        M::Into => (rare(call_if_overflow), Clocks::Either([3, 35], [3, 28])),
        M::Iret | M::Iretd => (rare(return_from_interrupt), always(22, 15)),
        M::Bound => (rare(check_bounds), always(10, 7)),
        M::Hlt => (rare(halt), always(5, 4)),
        M::Cli => (rare(|cpu, _| set_interrupts(cpu, false)), always(3, 5)),
        M::Sti => (rare(|cpu, _| set_interrupts(cpu, true)), always(3, 5)),
        M::Pushf | M::Pushfd => (rare(push_flags), always(4, 4)),
        M::Popf | M::Popfd => (rare(pop_flags), always(5, 9)),
        M::Rdtsc => (rare(read_time_stamp), always(6, 6)),
        M::Cpuid => (rare(identify), always(14, 14)),
        M::Lmsw => (rare(load_machine_status), always(10, 13)),
        M::Smsw => (rare(store_machine_status), always(2, 2)),
        M::Lgdt => (rare(|cpu, it| load_table(cpu, it, |state| &mut state.gdt)), always(11, 11)),
        M::Lidt => (rare(|cpu, it| load_table(cpu, it, |state| &mut state.idt)), always(11, 11)),
        M::Sgdt => (rare(|cpu, it| store_table(cpu, it, cpu.state.gdt)), always(9, 10)),
        M::Sidt => (rare(|cpu, it| store_table(cpu, it, cpu.state.idt)), always(9, 10)),
        // There are no tasks, caches or pages for these to act on.
        M::Clts | M::Invd | M::Wbinvd | M::Invlpg => row!(it, general(moves::nothing), always(5, 5)),
        _ => return None,
    })
}
