//! Whole programs: the probes, the workloads, our own demos and the book's.

use mode13::{Key, Machine, Rgb, Time};

use crate::nasm::assemble_file;
use crate::{com, finish};

fn probe(name: &str) -> Machine {
    Machine::with_program(com(assemble_file(&format!("tests/dos/probes/{name}.asm"))))
}

#[test]
#[ignore = "needs NASM"]
fn the_probes_find_the_hardwares_figures() {
    assert!(["lines=400\nframes=701\n", "lines=400\nframes=702\n"].contains(&&*finish(probe("vgarate")).1));
    assert!(["reset=170\nirqs=799\n", "reset=170\nirqs=800\n"].contains(&&*finish(probe("sbrate")).1));
    let mut keyring = probe("keyring");
    keyring.type_text("abcdefghijklmnopqrst").unwrap();
    assert_eq!(finish(keyring).1, "keys=15\n");

    let mut copper = probe("copper");
    copper.step(Time::from_secs(1)).unwrap();
    let reds: Vec<u8> = (0..400).map(|line| copper.frame().color_at_dot(600, line).0).collect();
    let ramp: Vec<u8> = (0..400).map(|line| Rgb::from_dac([(line % 64) as u8, 0, 0]).0).collect();
    assert_eq!(reds, ramp);
}

/// The benchmark checks the longer ones.
#[test]
#[ignore = "needs NASM"]
fn workloads_print_the_hashes_that_other_emulators_agree_on() {
    for (name, hash) in [("vsync", "0EB67D00\n"), ("tunnel", "8C5F22D2\n"), ("rotozoom", "459F3BB1\n")] {
        assert_eq!(
            finish(Machine::with_program(com(assemble_file(&format!("benches/dos/{name}.asm"))))).1,
            hash
        );
    }
}

pub const DEMOS: [(&str, &[u8]); 3] = [
    ("bars", include_bytes!("../../demos/dos/bars.com")),
    ("fire", include_bytes!("../../demos/dos/fire.com")),
    ("tunnel", include_bytes!("../../demos/dos/tunnel.com")),
];

#[test]
#[ignore = "needs NASM"]
fn our_demos_are_what_their_sources_make() {
    for (name, bytes) in DEMOS {
        assert_eq!(assemble_file(&format!("demos/dos/{name}.asm")), bytes, "{name}");
    }
}

#[test]
fn our_demos_move_until_a_key() {
    for (name, bytes) in DEMOS {
        let mut machine = Machine::with_program(com(bytes));
        let [first, second] = [1200, 100]
            .map(|millis| machine.step(Time::from_millis(millis)).map(|()| machine.frame().hash()).unwrap());
        assert_ne!(first, second, "{name}");
        machine.tap(Key::Space);
        assert_eq!(machine.step_until_exit(Time::from_secs(1)).unwrap(), 0);
    }
}

fn original(name: &str) -> mode13::Program {
    let book = std::env::var("MODE13_BOOK").expect("MODE13_BOOK is set");
    mode13::Program::from_bytes(name, std::fs::read(format!("{book}/source/msc/chap_2/{name}")).unwrap())
        .unwrap()
}

#[test]
#[ignore = "needs the book's CD in MODE13_BOOK"]
fn the_books_guess_says_what_ours_does() {
    for clock in ["00:00:00", "07:13:21", "23:59:00"] {
        let builder = || Machine::builder().clock(format!("1995-01-01 {clock}").parse().unwrap());
        let [theirs, ours] =
            [builder().program(original("guess.exe")), builder().guest(mode13::demos::guess::main)].map(
                |builder| {
                    let mut machine = builder.build();
                    machine
                        .type_text(&(1..=100).map(|guess| format!("{guess}\n")).collect::<String>())
                        .unwrap();
                    machine.step_until_exit(Time::from_secs(60)).unwrap();
                    (machine.console().to_string(), machine.screen_text())
                },
            );
        assert_eq!(theirs, ours);
    }
}

#[test]
#[ignore = "needs the book's CD in MODE13_BOOK"]
fn the_books_light_draws_what_ours_does_tick_for_tick() {
    let mut machines =
        [Machine::with_program(original("light.exe")), Machine::with_guest(mode13::demos::light::main)];
    // The original takes some ticks to draw its grid, so each is followed from its first pixel.
    for machine in &mut machines {
        machine
            .step_until(Time::from_secs(2), |machine| machine.peek::<u8>(0xA0000 + 320 * 149 + 160) == 9)
            .unwrap();
        let tick: u32 = machine.peek(0x46C);
        machine.step_until(Time::from_secs(1), |machine| machine.peek::<u32>(0x46C) != tick).unwrap();
        machine.step(Time::from_millis(20)).unwrap();
    }
    for tick in 0..900 {
        let key = [(30, Key::S), (250, Key::A), (500, Key::S), (520, Key::S), (800, Key::A)]
            .into_iter()
            .find(|turn| turn.0 == tick);
        let [theirs, ours] = machines.each_mut().map(|machine| {
            key.into_iter().for_each(|(_, key)| machine.tap(key));
            machine.step_ticks(1).unwrap();
            (machine.peek_bytes(0xA0000, 64_000), machine.frame().palette())
        });
        assert!(theirs == ours, "tick {tick}");
    }
}

#[test]
fn a_tick_handler_shares_all_registers_with_the_program_but_ds_ax_and_dx() {
    #[rustfmt::skip]
    let code = [
        // Hook INT 1Ch with the handler at 116h, clear BP, and wait until it is 5.
        0xB8, 0x1C, 0x25, 0xBA, 0x16, 0x01, 0xCD, 0x21, 0x31, 0xED, 0x83, 0xFD, 0x05, 0x72, 0xFB,
        // Exit with AL + DL, which are still 1Ch and 16h.
        0x00, 0xD0, 0xB4, 0x4C, 0xCD, 0x21, 0x90,
        // INC BP, INC AX, INC DX, IRET.
        0x45, 0x40, 0x42, 0xCF,
    ];
    assert_eq!(Machine::with_program(com(code)).step_until_exit(Time::from_secs(1)).unwrap(), 0x1C + 0x16);
}
