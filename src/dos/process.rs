//! Programs: their segment prefixes and environments, starting them and ending them.

use super::call::{self, Call, DONE, Outcome};
use super::drive;
use super::error::{Answer, DosError};
use super::image::{Header, Image};
use super::{arena, functions, handles, names, rom, shell};
use crate::bios::regs::{FarPointer, Regs};
use crate::bios::vector;
use crate::cpu::flags::Flag;
use crate::cpu::instruction::{Register, Size};
use crate::halt::Halt;
use crate::hardware::bus::linear;

/// The vectors that a program segment prefix keeps: where to go at the end, Ctrl-C, and critical errors.
const TERMINATION: u8 = 0x22;
pub const CONTROL_C: u8 = 0x23;
const KEPT_VECTOR_BYTES: u32 = 12;

// Offsets in a program segment prefix.
const MEMORY_END: u16 = 0x02;
const KEPT_VECTORS: u16 = 0x0A;
const PARENT: u16 = 0x16;
pub const ENVIRONMENT: u16 = 0x2C;
const SAVED_STACK: u16 = 0x2E;
const DOS_CALL: u16 = 0x50;
const FCBS: [u16; 2] = [0x5C, 0x6C];
pub const TAIL: u16 = 0x80;
pub const PREFIX_PARAGRAPHS: u16 = 0x10;

const LARGEST_ENVIRONMENT: u16 = 0x8000;
/// Interrupts on, and the I/O privilege bits as a 386 in real mode shows them.
const ENTRY_FLAGS: u32 = 0x7202;

#[derive(Clone, Copy)]
pub enum How {
    Normally = 0,
    ByControlC = 1,
    StayingResident = 3,
}

#[derive(Clone)]
pub struct Processes {
    /// The running program's segment prefix.
    pub current: u16,
    pub transfer_area: FarPointer,
    /// How the last child ended, and its status.
    pub last_ending: u16,
}

impl Default for Processes {
    fn default() -> Processes {
        Processes { current: 0, transfer_area: 0.into(), last_ending: 0 }
    }
}

/// Makes a prefix for a child of the running program, which it then is.
pub fn begin(call: &mut Call, prefix: u16, end: u16, environment: u16) {
    let parent = call.dos.processes.current;
    call.bios.write_bytes(linear(prefix, 0), &[0; 0x100]);
    // INT 20h, and then INT 21h with RETF.
    call.bios.write_bytes(linear(prefix, 0), &[0xCD, 0x20]);
    call.bios.write_bytes(linear(prefix, DOS_CALL), &[0xCD, 0x21, 0xCB]);
    for (offset, word) in
        [(MEMORY_END, end), (PARENT, if parent == 0 { prefix } else { parent }), (ENVIRONMENT, environment)]
    {
        call.bios.write(linear(prefix, offset), word);
    }
    call.bios.copy(vector::address(TERMINATION), linear(prefix, KEPT_VECTORS), KEPT_VECTOR_BYTES);
    handles::inherit(call, prefix);
    call.dos.processes.current = prefix;
}

/// Leaves the caller's registers under its stack, where the end of a child finds them.
fn leave_registers(call: &mut Call) {
    let stack = call.cpu.stack();
    call.push_registers();
    call.bios.write(linear(call.dos.processes.current, SAVED_STACK), u32::from(call.cpu.stack()));
    call.cpu.set_stack(stack);
}

/// Functions 26h and 55h, for a program that loads another by itself.
pub fn copy_prefix(call: &mut Call) {
    let (own, new) = (call.dos.processes.current, call.regs.dx);
    leave_registers(call);
    if call.regs.ah() == 0x26 {
        call.bios.copy(linear(own, 0), linear(new, 0), 0x100);
        return call.bios.copy(vector::address(TERMINATION), linear(new, KEPT_VECTORS), KEPT_VECTOR_BYTES);
    }
    let environment = call.bios.read(linear(own, ENVIRONMENT));
    begin(call, new, call.regs.si, environment);
    call.bios.copy(linear(own, FCBS[0]), linear(new, FCBS[0]), 0x100 - u32::from(FCBS[0]));
}

/// The variables in an environment, each with the zero that ends it.
pub fn variables(call: &mut Call, environment: u16) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let room @ 1.. = LARGEST_ENVIRONMENT.saturating_sub(bytes.len() as u16)
        && let variable @ [_, ..] = &call.bytes_before(environment, bytes.len() as u16, 0, room)[..]
    {
        bytes.extend(variable.iter().chain(&[0]));
    }
    bytes
}

fn load(call: &mut Call, image: &Image, segment: u16, factor: u16) {
    call.bios.write_bytes(linear(segment, 0), image.code);
    for place in image.header.iter().flat_map(|header| &header.relocations) {
        let address = linear(place.segment.wrapping_add(segment), place.offset);
        let word = call.bios.read::<u16>(address).wrapping_add(factor);
        call.bios.write(address, word);
    }
}

/// Function 4Bh. Its block holds the environment, and pointers to the command tail and two FCBs.
pub fn execute(call: &mut Call) -> Answer<Outcome> {
    let (regs, block) = (call.regs, linear(call.regs.es, call.regs.bx));
    let path = names::file_at(call, regs.ds, regs.dx)?;
    let file = if shell::is_at(&path) { shell::image() } else { drive::read(call, &path)? };
    let image = Image::parse(&file).map_err(|cause| {
        call.notice(format!("cannot run {path}: {cause}"));
        DosError::InvalidFormat
    })?;
    match regs.al() {
        0x00 | 0x01 => {}
        0x03 => {
            let [segment, factor] = [block, block + 2].map(|address| call.bios.read(address));
            load(call, &image, segment, factor);
            return Ok(DONE);
        }
        _ => return Err(functions::unsupported(call)),
    }

    let environment = copy_environment(call, block, &path)?;
    let (prefix, size) =
        allocate(call, &image).inspect_err(|_| _ = arena::set_owner(call, environment, 0))?;
    arena::set_owner(call, environment, prefix)?;
    arena::set_owner(call, prefix, prefix)?;
    let name =
        names::pattern(crate::files::disk::split(&path).1).map(|byte| if byte == b' ' { 0 } else { byte });
    call.bios.write_bytes(linear(prefix - 1, 8), &name[..8]);

    let back = call.return_address();
    call.bios.set_vector(TERMINATION, back);
    leave_registers(call);
    begin(call, prefix, prefix + size, environment);
    for (pointer, offset, length) in [(6, FCBS[0], 12), (10, FCBS[1], 12), (2, TAIL, 128)] {
        let from = FarPointer::from(call.bios.read::<u32>(block + pointer));
        call.bios.copy(from.linear(), linear(prefix, offset), length);
    }
    call.dos.processes.transfer_area = FarPointer { segment: prefix, offset: TAIL };

    let (entry, stack) = place(call, &image, prefix, size);
    if regs.al() == 0x01 {
        call.bios.write(block + 0x0E, u32::from(stack.plus(0xFFFE)));
        call.bios.write(block + 0x12, u32::from(entry));
        call.bios.write(stack.plus(0xFFFE).linear(), 0u16);
        return Ok(DONE);
    }
    enter(call, prefix, entry, stack);
    Ok(Outcome::Gone)
}

/// The variables, and after them the program's own path.
fn copy_environment(call: &mut Call, block: u32, path: &str) -> Answer<u16> {
    let source = match call.bios.read(block) {
        0 => call.bios.read(linear(call.dos.processes.current, ENVIRONMENT)),
        given => given,
    };
    let bytes = [variables(call, source), call::bytes(&format!("\0\x01\0C:\\{path}\0"))].concat();
    let segment = arena::allocate(call, bytes.len().div_ceil(16) as u16, arena::SYSTEM)?;
    call.bios.write_bytes(linear(segment, 0), &bytes);
    Ok(segment)
}

/// The program's block, and its size.
fn allocate(call: &mut Call, image: &Image) -> Answer<(u16, u16)> {
    let (least, most) = match &image.header {
        None => (image.code.len().div_ceil(16) + 1, usize::MAX),
        Some(Header { paragraphs, most_extra: 0, .. }) => (*paragraphs, usize::MAX),
        Some(header) => (header.paragraphs + header.least_extra, header.paragraphs + header.most_extra),
    };
    let room = arena::largest(call)?.saturating_sub(PREFIX_PARAGRAPHS).into();
    let size = PREFIX_PARAGRAPHS
        + Some(most.max(least).min(room)).filter(|_| least <= room).ok_or(DosError::OutOfMemory)? as u16;
    Ok((arena::allocate(call, size, arena::SYSTEM)?, size))
}

/// Loads the code, and says where it starts and where its stack is.
fn place(call: &mut Call, image: &Image, prefix: u16, size: u16) -> (FarPointer, FarPointer) {
    let segment = match &image.header {
        // A program that asks for nothing beyond its code goes to the top of its block.
        Some(Header { paragraphs, most_extra: 0, .. }) => prefix + size - *paragraphs as u16,
        _ => prefix + PREFIX_PARAGRAPHS,
    };
    load(call, image, segment, segment);
    let Some(header) = &image.header else {
        // A RET to this zero reaches the prefix's INT 20h.
        let stack = FarPointer { segment: prefix, offset: (size.min(0x1000) << 4).wrapping_sub(2) };
        call.bios.write(stack.linear(), 0u16);
        return (FarPointer { segment: prefix, offset: 0x100 }, stack);
    };
    [header.entry, header.stack]
        .map(|at| FarPointer { segment: at.segment.wrapping_add(segment), ..at })
        .into()
}

/// Intros count on the values that MS-DOS happens to leave in the registers.
fn enter(call: &mut Call, prefix: u16, entry: FarPointer, stack: FarPointer) {
    let is_bad = |offset| if drive::is_c(call.bios.read(linear(prefix, offset))) { 0 } else { 0xFF };
    let ax = u16::from_le_bytes(FCBS.map(is_bad));
    (0..8).for_each(|number| call.cpu.set(Register::numbered(number), Size::Dword, 0));
    let (si, di, ds, es) = (entry.offset, stack.offset, prefix, prefix);
    call.load_registers(Regs {
        ax,
        bx: ax,
        cx: 0x00FF,
        dx: prefix,
        si,
        di,
        bp: 0x091C,
        ds,
        es,
        ..Regs::default()
    });
    call.cpu.flags.set_bits(ENTRY_FLAGS);
    call.cpu.set_stack(stack);
    call.cpu.jump(entry);
    call.cpu.is_starting = true;
}

pub fn stay_resident(call: &mut Call, status: u8, paragraphs: u16) -> Result<Outcome, Halt> {
    _ = arena::resize(call, call.dos.processes.current, paragraphs.max(6));
    terminate(call, status, How::StayingResident)
}

pub fn terminate(call: &mut Call, status: u8, how: How) -> Result<Outcome, Halt> {
    call.bios.bus.disturb();
    let prefix = call.dos.processes.current;
    let parent = call.bios.read(linear(prefix, PARENT));
    call.dos.processes.last_ending = u16::from_be_bytes([how as u8, status]);
    call.bios.copy(linear(prefix, KEPT_VECTORS), vector::address(TERMINATION), KEPT_VECTOR_BYTES);
    let is_sound = matches!(how, How::StayingResident) || {
        handles::close_all(call);
        arena::free_all_of(call, prefix).is_ok()
    };
    call.dos.shells.retain(|shell| shell.prefix != prefix);
    // Intros use memory that is not theirs, DOS's own included. That does no harm to the last program.
    if shell::is_finished(call, parent) {
        shell::end_run(call, status);
        return Ok(Outcome::Gone);
    }
    if !is_sound {
        return Err(Halt::MemoryDamaged);
    }

    (call.dos.processes.current, call.dos.processes.transfer_area) =
        (parent, FarPointer { segment: parent, offset: TAIL });
    let stack = call.bios.read::<u32>(linear(parent, SAVED_STACK));
    call.cpu.set_stack(stack.into());
    // Under the parent's registers is the frame of its call, which is now to return where vector 22h says.
    let back = call.bios.vector(TERMINATION);
    for (depth, word) in (9..).zip([back.offset, back.segment, ENTRY_FLAGS as u16]) {
        call.bios.write(call.stacked(depth), word);
    }
    call.cpu.flags.set(Flag::Trap, false);
    call.cpu.jump(rom::RESTORE);
    Ok(Outcome::Gone)
}
