//! A program that makes whatever call a test writes into it.

use mode13::guest::{Regs, linear};
use mode13::{Breakpoint, Builder, Machine, Program, Time};

use crate::{Files, files};

/// Offsets in the program's segment that are free for names and data.
pub const NAME: u16 = 0x1000;
pub const DATA: u16 = 0x2000;

pub struct Caller {
    pub machine: Machine,
    pub segment: u16,
}

impl Caller {
    pub fn new() -> Caller {
        Caller::on(Machine::builder(), files(&[]))
    }

    pub fn on(builder: Builder, mut folder: Files) -> Caller {
        folder.insert("CALLER.COM".into(), vec![0xC3]);
        let mut machine = builder.program(Program::new(folder, "CALLER.COM").unwrap()).build();
        machine.step_until_break(Time::from_secs(1), &[Breakpoint::Entry]).unwrap();
        Caller { segment: machine.registers().unwrap().cs, machine }
    }

    /// Loads the registers, with the program's own segment for an ES of 0, and runs `code`.
    pub fn run(&mut self, code: &[u8], regs: Regs) -> Regs {
        let es = if regs.es == 0 { self.segment } else { regs.es };
        let loads = [
            (0x68, es),
            (0xB8, regs.ax),
            (0xBB, regs.bx),
            (0xB9, regs.cx),
            (0xBA, regs.dx),
            (0xBE, regs.si),
            (0xBF, regs.di),
        ];
        let mut bytes: Vec<u8> =
            loads.into_iter().flat_map(|(opcode, value)| [opcode, value as u8, (value >> 8) as u8]).collect();
        // POP ES before it, and after it PUSH 100h and RET.
        bytes.extend([0x07].iter().chain(code).chain(&[0x68, 0x00, 0x01, 0xC3]));
        self.put(0x100, &bytes);
        self.machine
            .step_until_break(Time::from_secs(20), &[Breakpoint::Address(linear(self.segment, 0x100))])
            .unwrap();
        let it = self.machine.registers().unwrap();
        let [ax, bx, cx, dx, si, di, bp] =
            [it.eax, it.ebx, it.ecx, it.edx, it.esi, it.edi, it.ebp].map(|all| all as u16);
        Regs {
            ax,
            bx,
            cx,
            dx,
            si,
            di,
            bp,
            ds: it.ds,
            es: it.es,
            carry: it.eflags & 1 != 0,
            zero: it.eflags & 0x40 != 0,
        }
    }

    /// With SI at [`NAME`] and DI at [`DATA`].
    pub fn int(&mut self, vector: u8, [ax, bx, cx, dx]: [u16; 4]) -> Regs {
        self.run(&[0xCD, vector], Regs { ax, bx, cx, dx, si: NAME, di: DATA, ..Regs::default() })
    }

    /// AX, as an error if the carry flag is set.
    pub fn dos(&mut self, registers: [u16; 4]) -> Result<u16, u16> {
        let regs = self.int(0x21, registers);
        if regs.carry { Err(regs.ax) } else { Ok(regs.ax) }
    }

    pub fn named(&mut self, ax: u16, cx: u16, name: &str) -> Result<u16, u16> {
        self.put(NAME, format!("{name}\0").as_bytes());
        self.dos([ax, 0, cx, NAME])
    }

    pub fn put(&mut self, offset: u16, bytes: &[u8]) {
        self.machine.write_bytes(linear(self.segment, offset), bytes);
    }

    pub fn get(&self, offset: u16, length: usize) -> Vec<u8> {
        self.machine.peek_bytes(linear(self.segment, offset), length)
    }

    /// Up to the first zero.
    pub fn text(&self, offset: u16) -> String {
        self.get(offset, 128).into_iter().take_while(|&byte| byte != 0).map(char::from).collect()
    }

    /// Gives up all but the program's own 64K.
    pub fn shrink(&mut self) {
        self.dos([0x4A00, 0x1000, 0, 0]).unwrap();
    }
}
