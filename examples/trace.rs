//! Lists the instructions that a DOS program runs, with the registers before each.
//!
//! ```sh
//! cargo run --example trace -- PROGRAM [COUNT [START]]    # as in: DEMO.EXE 200 1.5s
//! ```

use std::error::Error;
use std::io::Write;

use mode13::{Breakpoint, Machine, Program, Span, Time};

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let mut machine = Machine::with_program(Program::open(args.next().ok_or("name a program")?)?);
    let count: usize = args.next().map_or(Ok(100), |count| count.parse())?;
    match args.next() {
        Some(start) => machine.step(start.parse::<Span>()?)?,
        None => _ = machine.step_until_break(Time::from_secs(1), &[Breakpoint::Entry])?,
    }
    for _ in 0..count {
        let it = machine.registers()?;
        let general = [it.eax, it.ebx, it.ecx, it.edx, it.esi, it.edi, it.ebp, it.esp]
            .map(|value| format!("{value:04X}"));
        let instruction = machine.disassemble(it.code()).next().ok_or("memory has no end")?.to_string();
        writeln!(
            std::io::stdout(),
            "{instruction:<60} {}  ds {:04X} es {:04X}",
            general.join(" "),
            it.ds,
            it.es
        )?;
        machine.step_instruction()?;
    }
    Ok(())
}
