//! What the 286's vectors leave out, against the host's own CPU: 32-bit operands and addresses, the 0Fh
//! opcodes and the x87. The same source is assembled for both.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use mode13::{Compiling, Machine, Program, Time};
use xxhash_rust::xxh3::xxh3_64;

use crate::nasm::assemble;
use crate::{files, finish};

const INPUTS: usize = 300;
type Record = [u32; 16];

// The flags that Intel defines after each kind of instruction.
const ALL: u32 = 0x8D5;
const LOGIC: u32 = 0x8C5;
const SHIFT: u32 = 0x0C5;
const PRODUCT: u32 = 0x801;
const CONDITIONS: [&str; 16] =
    ["o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"];

/// Instructions with `;` between them, the flags to compare, and by how many units in the last place the
/// `f64` in the first of memory may be off.
struct Case(String, u32, u64);

/// Every way of filling in a pattern's `{a|b}` choices.
fn expand(pattern: &str) -> Vec<String> {
    let Some((before, (choices, after))) =
        pattern.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    else {
        return vec![pattern.into()];
    };
    choices.split('|').flat_map(|choice| expand(&format!("{before}{choice}{after}"))).collect()
}

fn cases(patterns: &[(&str, u32, u64)]) -> Vec<Case> {
    let each = |&(pattern, flags, slack): &(&str, u32, u64)| {
        expand(&pattern.replace("CC", &format!("{{{}}}", CONDITIONS.join("|"))))
            .into_iter()
            .map(move |text| Case(text, flags, slack))
    };
    patterns.iter().flat_map(each).collect()
}

fn random(case: usize, place: usize) -> u64 {
    xxh3_64(format!("{case} {place}").as_bytes())
}

fn records(bytes: &[u8]) -> Vec<Record> {
    bytes
        .as_chunks::<64>()
        .0
        .iter()
        .map(|record| std::array::from_fn(|place| u32::from_le_bytes(record.as_chunks().0[place])))
        .collect()
}

/// QEMU stands in where the kernel runs no 32-bit programs.
fn on_host(source: &str) -> Vec<Record> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("reference");
    std::fs::write(&path, assemble(&format!("%define LINUX\n{source}"))).unwrap();
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o700)).unwrap();
    let output =
        Command::new(&path).output().or_else(|_| Command::new("qemu-i386").arg(&path).output()).unwrap();
    assert!(output.status.success(), "{}", output.status);
    records(&output.stdout)
}

fn on_mode13(source: &str, compiling: Compiling) -> Vec<Record> {
    let folder = files(&[("A.COM", &assemble(source)), ("RUN.BAT", b"@a > out")]);
    let mut machine =
        Machine::builder().compiling(compiling).program(Program::new(folder, "RUN.BAT").unwrap()).build();
    machine.step_until_exit(Time::from_secs(60)).unwrap();
    let output = records(&machine.disk().read("OUT").unwrap());
    assert_eq!(finish(machine).1, "");
    output
}

fn compare(cases: &[Case], input: impl Fn(usize) -> Record) {
    let mut source = include_str!("reference.asm").to_string();
    for (number, case) in cases.iter().enumerate() {
        source += &format!("case{number}:\n{}\nret\n", case.0.replace(';', "\n"));
    }
    source += "cases:\n";
    source.extend((0..cases.len()).map(|number| format!("dd case{number}\n")));
    source += ".end:\ninputs:\n";
    source.extend(
        (0..INPUTS).map(|number| format!("dd {}\n", input(number).map(|word| word.to_string()).join(", "))),
    );
    source += ".end:\n";

    let (theirs, ours) = (on_host(&source), on_mode13(&source, Compiling::Never));
    assert!(on_mode13(&source, Compiling::AtOnce) == ours, "compiled code differs");
    assert_eq!([theirs.len(), ours.len()], [cases.len() * INPUTS; 2]);
    let failure = |((Case(text, flags, slack), theirs), ours): ((&Case, &[Record]), &[Record])| {
        let differs = |&number: &usize| {
            let (theirs, mut ours) = (theirs[number], ours[number]);
            ours[7] = ours[7] & flags | theirs[7] & !flags;
            let [their_real, our_real] =
                [theirs, ours].map(|record| u64::from(record[9]) << 32 | u64::from(record[8]));
            if their_real.abs_diff(our_real) <= *slack {
                ours[8..10].copy_from_slice(&theirs[8..10]);
            }
            theirs != ours
        };
        let number = (0..INPUTS).find(differs)?;
        Some(format!(
            "{text}\n  from {:08X?}\n  host {:08X?}\n  ours {:08X?}\n",
            input(number),
            theirs[number],
            ours[number]
        ))
    };
    let failures: String =
        cases.iter().zip(theirs.chunks(INPUTS)).zip(ours.chunks(INPUTS)).filter_map(failure).collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
#[ignore = "needs NASM"]
fn integer_instructions_agree_with_the_host() {
    let cases = cases(&[
        (
            "{add|adc|sub|sbb|cmp} {eax, ebx|esi, [m]|[m], edi|ebp, -5|eax, 12345678h|dword [m], 80000000h}",
            ALL,
            0,
        ),
        (
            "{and|or|xor|test} {eax, ebx|esi, [m]|[m], edi|ebp, -5|eax, 12345678h|dword [m], 80000000h}",
            LOGIC,
            0,
        ),
        ("{inc|dec|neg|not} {edx|dword [m]}", ALL, 0),
        ("{mul|imul} {ebx|dword [m]}", PRODUCT, 0),
        ("imul {eax, ebx|si, di|ecx, [m]|edx, esi, -77|ebp, [m], 12345678h}", PRODUCT, 0),
        ("or ebx, 1;shr edx, 1;cmp edx, ebx;jae .skip;div ebx;.skip:", 0, 0),
        ("sar edx, 9;or ebx, 4000000h;btr ebx, 25;idiv ebx", 0, 0),
        ("{shl|shr|sar|rol|ror|rcl|rcr} {eax|dword [m]}, 1", LOGIC, 0),
        ("{shl|shr|sar|rol|ror|rcl|rcr} {eax|dword [m]}, {cl|13|31}", SHIFT, 0),
        ("{shld|shrd} {eax, ebx|[m], esi}, {cl|1|19}", SHIFT, 0),
        ("and cl, 15;{shld|shrd} {ax, bx|[m], si}, {cl|16}", SHIFT, 0),
        ("{bt|bts|btr|btc} {eax, ebx|si, di|edx, 37|word [m], 21|dword [m], 30}", 1, 0),
        ("movsx ebx, bl;{bt|bts|btr|btc} [m + 16], {bx|ebx}", 1, 0),
        ("{bsf|bsr} {eax, ebx|si, di|ecx, [m]}", 0x40, 0),
        ("{movzx|movsx} {eax, bh|esi, di|cx, dl|ebp, byte [m]|edx, word [m]|di, byte [m]}", ALL, 0),
        (
            "{cwde|cdq|bswap esi|xchg eax, edi|xchg [m], ebx|mov ebp, [m]|mov [m], eax|mov dword [m], -2|salc}",
            ALL,
            0,
        ),
        ("{xadd|cmpxchg} {ebx, ecx|eax, eax|[m], dx|[m], ah|bl, dh}", ALL, 0),
        ("mov [m], eax;cmpxchg [m], edx", ALL, 0),
        ("setCC {ah|byte [m]}", ALL, 0),
        ("cmovCC {eax, ebx|si, [m]}", ALL, 0),
        ("jCC near .skip;not eax;.skip:", ALL, 0),
        ("and ecx, 10001h;{jecxz .skip|jcxz .skip|a32 loop .skip|a16 loopne .skip};not eax;.skip:", ALL, 0),
        (
            "lea {eax|ax}, {[ebx + esi * 8 - 7]|[nosplit ebp * 2 + 12345678h]|[edi + ebp]|[bx + si + 9]}",
            ALL,
            0,
        ),
        ("and esi, 3;and ebx, 7;add [m + ebx + esi * 4], eax", ALL, 0),
        ("and eax, 15;mov ebx, m;a32 xlatb;xor ebx, ebx", ALL, 0),
        ("push {ebx|dword [m]|dword -3};pop {esi|dword [m + 4]}", ALL, 0),
        ("push eax;push ebx;pop dword [esp];pop ecx", ALL, 0),
        ("pushad;pop eax;pop ebx;push eax;push ebx;popad", ALL, 0),
        ("mov ebp, esp;o32 enter 12, {0|1|3};mov eax, ebp;sub eax, esp;o32 leave;sub ebp, esp", ALL, 0),
        (
            "mov esi, m + 16;lea edi, [m + 14];and ecx, 3;{cld|std};a32 {|rep|repne} {movsd|stosd|lodsd|cmpsd|scasd};\
             cld;mov ebp, m - 1;not ebp;lea esi, [esi + ebp];lea edi, [edi + ebp];mov ebp, 0",
            LOGIC,
            0,
        ),
    ]);
    compare(&cases, |number| {
        let edges = [0, 1, 0x7F, 0x80, 0xFFFF, 0x8000, 0x7FFF_FFFF, 0x8000_0000, u32::MAX];
        let value = |place| {
            let bits = random(number, place);
            if bits.is_multiple_of(3) {
                edges[(bits >> 8) as usize % edges.len()]
            } else {
                (bits >> 32) as u32
            }
        };
        std::array::from_fn(|place| if place == 7 { random(number, 7) as u32 & ALL } else { value(place) })
    });
}

#[test]
#[ignore = "needs NASM"]
fn x87_instructions_agree_with_the_host() {
    // Memory holds four numbers: two of any size, an angle, and one between -1 and 1.
    let two = "fld qword [m + 8];fld qword [m]";
    let rounding = "push word {037Fh|077Fh|0B7Fh|0F7Fh};fldcw [esp];pop ax";
    let (store, status) = ("fstp qword [m]", "fnstsw ax;and ax, 7D00h");
    let patterns = [
        (
            format!(
                "{two};{{fadd|fsub|fsubr|fmul|fdiv|fdivr}}{{ st0, st1|p| st1, st0;fxch| qword [m + 16]}};{store}"
            ),
            0,
            1,
        ),
        (
            format!(
                "fld qword [m + 8];fstp dword [m + 8];fld qword [m];{{fadd|fsubr|fmul|fdiv}} dword [m + 8];{store}"
            ),
            0,
            1,
        ),
        (
            format!(
                "fld qword [m];{{fiadd|fisub|fisubr|fimul|fidiv|fidivr}} {{word|dword}} [record];{store}"
            ),
            0,
            1,
        ),
        (format!("fld qword [m];{{fchs|fabs|fsqrt|fxtract|fxtract;fxch}};{store}"), 0, 1),
        (format!("{{fldz|fld1|fldpi|fldl2e|fldl2t|fldlg2|fldln2}};{store}"), 0, 0),
        (
            format!(
                "fild {{word|dword|qword}} [record];{{{store}|fistp qword [m]|fstp tword [m]|fchs;fistp qword [m]}}"
            ),
            0,
            0,
        ),
        ("fild qword [record];fstp tword [m];fld tword [m];fistp qword [m + 16]".into(), 0, 0),
        (
            format!(
                "{rounding};fld qword [m];{{fist word|fistp dword|fistp qword|fst dword|frndint;fstp qword}} [m]"
            ),
            0,
            0,
        ),
        (format!("fld qword [m];fstp tword [m + 16];fld tword [m + 16];{store}"), 0, 0),
        (format!("fild dword [record];fbstp [m + 16];fbld [m + 16];{store}"), 0, 0),
        (
            format!(
                "{two};{{fcom st1|fcomp st1|fcompp|fucompp|ftst|fxam|fcom qword [m + 16]|ficomp word [record]}};fnstsw ax;and ax, 7D00h"
            ),
            0,
            0,
        ),
        ("{fld qword [m]|fldz;fchs|fld1;fstp st0};fxam;fnstsw ax;and ax, 4700h".into(), 0, 0),
        (format!("{two};{{fcomi|fucomip}} st1"), ALL, 0),
        (format!("{two};fcmov{{b|nb|e|ne|be|nbe|u|nu}} st1;{store}"), ALL, 0),
        (
            format!("fld qword [m + 24];fld qword [m + 16];{{fprem|fprem1}};fnstsw ax;and ax, 4700h;{store}"),
            0,
            0,
        ),
        (format!("fld qword [m + 16];fld qword [m];fscale;{store}"), 0, 0),
        (format!("fld qword [m + 16];{{fsin|fcos|fsincos|fsincos;fxch|fptan|fptan;fxch}};{store}"), 0, 2),
        (format!("fld qword [m + 24];f2xm1;{store}"), 0, 2),
        (format!("{two};{{fpatan|fyl2x}};{store}"), 0, 2),
        (
            format!(
                "fld qword [m];fld qword [m + 24];fld1;fadd st0, st0;fadd st0, st0;fdivp;fyl2xp1;{store}"
            ),
            0,
            3,
        ),
        (
            format!(
                "{two};{{ffree st0|ffreep st0|fincstp|fdecstp|fst st3;fld st3|fxch st5|times 7 fld1}};{status};{store}"
            ),
            0,
            0,
        ),
        (
            format!(
                "{two};sub esp, 108;{{o16 fnsave [esp];fld1;o16 frstor|o32 fnsave [esp];o32 frstor}} [esp];add esp, 108;fxch;{store}"
            ),
            0,
            0,
        ),
        (
            format!(
                "{two};sub esp, 28;o16 fnstenv [esp];mov bx, [esp + 4];fninit;o16 fldenv [esp];add esp, 28;{store}"
            ),
            0,
            0,
        ),
    ];
    compare(
        &cases(&patterns.each_ref().map(|(text, flags, slack)| (text.as_str(), *flags, *slack))),
        |number| {
            let unit = |place| random(number, place) as i64 as f64 / i64::MAX as f64;
            let edges = [0.0, -0.0, 0.5, 1.0, -1.5, 2.5, 32767.5, -2147483648.0, f64::INFINITY];
            let any = |place| match random(number, place + 8) as usize % 40 {
                edge @ ..9 => edges[edge],
                power => unit(place) * 3f64.powi(power as i32 - 15),
            };
            let reals = [any(20), any(21), 100.0 * unit(22), unit(23)].map(f64::to_bits);
            std::array::from_fn(|place| match place {
                7 => random(number, 7) as u32 & ALL,
                8.. => (reals[place / 2 - 4] >> (place % 2 * 32)) as u32,
                _ => random(number, place) as u32,
            })
        },
    );
}
