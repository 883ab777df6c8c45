//! Daniel Balsom's single-instruction tests, captured from a real 80286, on both interpreters and the compiler.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};

use serde_json::Value;

use super::decode::decode;
use super::execute::execute;
use super::instruction::{Register, Segment, Size};
use super::interpreter::quick::Op;
use super::interpreter::{Pins, Run};
use super::state::State;
use crate::hardware::bus::{Direct, VideoPath};
use crate::hardware::high_memory::{EXTENDED, HighMemory};
use crate::hardware::profile::Profile;
use crate::hardware::ram::{self, Ram};
use crate::hardware::vga::Card;
use crate::time::Time;

const GENERAL: [&str; 8] = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
const SEGMENTS: [&str; 4] = ["es", "cs", "ss", "ds"];

/// Nothing but memory, with the A20 gate open.
struct Rig {
    ram: Ram,
    /// What is above RAM. The quick ways read their part of it from `high`.
    above: BTreeMap<u32, u8>,
    high: HighMemory,
}

impl Pins for Rig {
    fn read(&mut self, address: u32, size: Size) -> u64 {
        let byte =
            |address: u32| self.ram.bytes().get(address as usize).or(self.above.get(&address)).copied();
        (0..size.bytes())
            .map(|place| u64::from(byte(address + place as u32).unwrap_or(0)) << (8 * place))
            .sum()
    }

    fn write(&mut self, address: u32, size: Size, value: u64) {
        for (address, byte) in (address..).zip(value.to_le_bytes()).take(size.bytes() as usize) {
            match (address as usize) < ram::SIZE {
                true => _ = self.ram.write(address, &[byte]),
                false => {
                    self.above.insert(address, byte);
                    match HighMemory::is_rom(address) {
                        true => self.high.burn(address, &[byte]),
                        false => self.high.write(address, byte),
                    }
                }
            }
        }
    }

    fn read_port(&mut self, _: u16, size: Size) -> u32 {
        size.mask() as u32
    }

    fn write_port(&mut self, _: u16, _: Size, _: u32) {}

    fn time_stamp(&mut self) -> u64 {
        0
    }

    fn burst(&mut self, _: Time, _: Size, _: Option<u32>, _: Option<u32>) -> u32 {
        7
    }

    fn write_run(&mut self, _: Run, _: u32, _: Size, _: u32) -> bool {
        false
    }
}

fn number(value: &Value) -> u32 {
    value.as_u64().expect("a number") as u32
}

fn bytes(state: &Value) -> impl Iterator<Item = (u32, u8)> {
    state["ram"].as_array().into_iter().flatten().map(|pair| (number(&pair[0]), number(&pair[1]) as u8))
}

/// What has the first try at each instruction. The full interpreter runs whatever that leaves.
type Engine = fn(&Op, &mut State, &mut Direct) -> bool;

const ENGINES: &[Engine] = &[
    |_, _, _| false,
    |op, state, direct| (op.code.quick)(state, direct, &[*op, op.after()], 1 << 40).undone() == 0,
    #[cfg(feature = "compiler")]
    |op, state, direct| {
        let trusts = state.ip & 8 == 0;
        super::compiler::alone::run_alone(op, state, direct, &Profile::default().costs(), trusts)
    },
];

/// What is not as the chip had it.
fn differences(test: &Value, rig: &mut Rig, engine: Engine) -> Vec<String> {
    let (mut state, before, after) = (State::new(true), &test["initial"]["regs"], &test["final"]["regs"]);
    let word = |name: &str| number(&before[name]) as u16;
    (0..).zip(GENERAL).for_each(|(place, name)| state.set_word(Register::numbered(place), word(name)));
    Segment::ALL
        .into_iter()
        .zip(SEGMENTS)
        .for_each(|(segment, name)| state.load_segment(segment, word(name)));
    state.ip = word("ip");
    state.flags.set_bits(word("flags").into());
    bytes(&test["initial"]).for_each(|(address, byte)| rig.write(address, Size::Byte, byte.into()));

    let (costs, card) = (Profile::default().costs(), &mut Card::new());
    for _ in 0..300 {
        let code =
            std::array::from_fn(|place| rig.read(state.code().plus(place as u16).linear(), Size::Byte) as u8);
        let op: Op = decode(&code, state.code(), &costs).op;
        let direct =
            &mut Direct { cells: &mut rig.ram.cells, card, high: &rig.high, video: &VideoPath::SHUT };
        if !engine(&op, &mut state, direct) {
            execute(&mut state, rig, &op);
        }
        if state.halted {
            break;
        }
    }

    let mask = number(&test["flags_mask"]);
    let mut found = vec![("ip", state.ip.into(), !0), ("flags", state.flags.bits(), mask)];
    found.extend(
        (0..).zip(GENERAL).map(|(place, name)| (name, state.get(Register::numbered(place), Size::Dword), !0)),
    );
    found.extend(
        Segment::ALL
            .into_iter()
            .zip(SEGMENTS)
            .map(|(segment, name)| (name, state.selector(segment).into(), !0)),
    );
    let registers = found.into_iter().map(|(name, value, mask)| {
        (name.to_string(), value & mask, number(after.get(name).unwrap_or(&before[name])) & mask)
    });
    let pushed_flags = test["exception"].get("flag_address").map(number);
    let expected: BTreeMap<u32, u8> = bytes(&test["initial"]).chain(bytes(&test["final"])).collect();
    let memory = expected.into_iter().map(|(address, byte)| {
        let place = pushed_flags.map(|flags| address.wrapping_sub(flags)).filter(|&place| place < 2);
        let mask = place.map_or(0xFF, |place| mask >> (8 * place) & 0xFF);
        (format!("[{address:X}]"), rig.read(address, Size::Byte) as u32 & mask, u32::from(byte) & mask)
    });
    let wrong = registers.chain(memory).filter(|(_, found, expected)| found != expected);
    wrong.map(|(name, found, expected)| format!("{name} is {found:X}, not {expected:X}")).collect()
}

#[test]
#[ignore = "needs the folder of test vectors in MODE13_CPU_VECTORS"]
fn every_vector_passes() {
    let folder = std::env::var("MODE13_CPU_VECTORS").expect("MODE13_CPU_VECTORS is set");
    let (mut count, mut failures) = (0, Vec::new());
    let mut rig = Rig { ram: Ram::new(), above: BTreeMap::new(), high: HighMemory::new() };
    rig.high.frame = [1, 2, 3, 4].map(|megabytes| Some(EXTENDED * (1 + megabytes)));
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_none_or(|extension| extension != "gz") {
            continue;
        }
        for line in BufReader::new(flate2::read::GzDecoder::new(std::fs::File::open(&path).unwrap())).lines()
        {
            let test: Value = serde_json::from_str(&line.unwrap()).unwrap();
            let wrong: Vec<String> =
                ENGINES.iter().flat_map(|&engine| differences(&test, &mut rig, engine)).collect();
            count += 1;
            if !wrong.is_empty() {
                failures.push(format!(
                    "{:?} {} {}: {}",
                    path.file_name(),
                    test["idx"],
                    test["name"],
                    wrong.join(", ")
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    assert_eq!(count, 32_500);
}
