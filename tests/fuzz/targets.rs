//! What must hold for any bytes at all, one function for each way into the product. The tests beside this
//! file and the coverage-guided fuzzer in `fuzz/` both call these.

use mode13::kit::flic::Movie;
use mode13::kit::sound::Sound;
use mode13::kit::three_d::{Backdrop, Camera, Model, Renderer, Scene, Style};
use mode13::lab::Meter;
use mode13::script::Script;
use mode13::{Compiling, Machine, Observer, Profile, Program, Signal, SoundCard, Time, capture};

pub type Target = fn(&[u8]);

pub const TARGETS: [(&str, Target); 13] = [
    ("script", script),
    ("szm", |file| model("a.szm", file)),
    ("3ds", |file| model("a.3ds", file)),
    ("plg", |file| model("a.plg", file)),
    ("obj", |file| model("a.obj", file)),
    ("gltf", |file| model("a.gltf", file)),
    ("voc", voc),
    ("flic", flic),
    ("exe", |file| program("A.EXE", file)),
    ("batch", |file| program("A.BAT", file)),
    ("services", services),
    ("ports", ports),
    ("cpu", cpu),
];

fn script(file: &[u8]) {
    let Ok(script) = String::from_utf8_lossy(file).parse::<Script>() else { return };
    let mut machine = script.setup.as_ref().map_or_else(Machine::builder, |setup| setup.builder()).build();
    script.play(&mut machine);
    machine.step(Time::from_millis(20)).unwrap();
}

/// A model that loads can be drawn, and survives SZM. Any file that it names is itself.
fn model(name: &str, file: &[u8]) {
    let load = |name, file: &[u8]| Model::load(name, file, &mut |_| Ok(file.to_vec()));
    let Ok((model, _)) = load(name, file) else { return };
    if let Ok((again, _)) = load("a.szm", &model.to_szm()) {
        assert_eq!(again.triangles(), model.triangles());
    }
    let scene = Scene::new(&[model], Backdrop::BLACK);
    Renderer::new().draw(&scene, &Camera::orbiting(0.5, 0.3, 3.0), Style::default());
}

fn voc(file: &[u8]) {
    let Ok(sound) = Sound::decode(file.to_vec()) else { return };
    assert!(sound.frames() > 0);
    if sound.frames() < sound.rate() as usize {
        sound.resampled(8_000);
    }
}

fn flic(file: &[u8]) {
    let Ok(mut movie) = Movie::open(file) else { return };
    for _ in 0..8 {
        if let Ok(None) = movie.next_frame() {
            _ = movie.first_frame();
        }
        assert_eq!(movie.pixels().len(), movie.size().0 * movie.size().1);
    }
}

fn program(name: &str, file: &[u8]) {
    let Ok(program) = Program::from_bytes(name, file) else { return };
    let mut machine = Machine::builder().program(program).compiling(Compiling::Never).build();
    machine.type_text("a\n").unwrap();
    _ = machine.step(Time::from_millis(60));
    assert!(machine.time() <= Time::from_millis(60));
}

/// The first 128 bytes are what pointers point at. Each 16 after them are a call: its vector, AX, BX, CX, DX,
/// SI, DI and BP, and whether DS and ES are to be taken from those.
fn services(bytes: &[u8]) {
    const VECTORS: [u8; 12] = [0x21, 0x21, 0x21, 0x10, 0x15, 0x16, 0x1A, 0x29, 0x2F, 0x33, 0x67, XMS];
    /// Stands for the far call, whose address is asked for first.
    const XMS: u8 = 0;
    let Some((data, calls)) = bytes.split_at_checked(128) else { return };
    let mut code = [&[0xE9, 128, 0], data].concat();
    for call in calls.as_chunks::<16>().0.iter().take(100) {
        let vector = VECTORS[usize::from(call[0]) % VECTORS.len()];
        if vector == XMS {
            code.extend([0xB8, 0x10, 0x43, 0xCD, 0x2F, 0x2E, 0x89, 0x1E, 0xF0, 0, 0x2E, 0x8C, 0x06, 0xF2, 0]);
        }
        for (mov, value) in [0xB8, 0xBB, 0xB9, 0xBA, 0xBE, 0xBF, 0xBD].into_iter().zip(call[1..].chunks(2)) {
            code.extend([mov, value[0], value[1]]);
        }
        code.extend(if call[15] & 1 == 0 { [0x0E, 0x1F] } else { [0x55, 0x1F] });
        code.extend(if call[15] & 2 == 0 { [0x0E, 0x07] } else { [0x57, 0x07] });
        code.extend(if vector == XMS { vec![0x2E, 0xFF, 0x1E, 0xF0, 0] } else { vec![0xCD, vector] });
    }
    code.extend([0xCD, 0x20]);
    program("A.COM", &code);
}

/// Each four bytes are an access: what to do, a port that a chip answers at, a value, and the time to the next.
fn ports(bytes: &[u8]) {
    const BLOCKS: [u16; 16] = [
        0x00, 0x20, 0x40, 0x60, 0x70, 0x80, 0x90, 0xA0, 0xC0, 0xD0, 0x200, 0x220, 0x380, 0x3B0, 0x3C0, 0x3D0,
    ];
    let mut machine = Machine::builder().sound(SoundCard::ALL[bytes.len() % 4]).build();
    machine.type_text("keys").unwrap();
    let (mut signals, mut meter) = (Vec::<Signal>::new(), Meter::new(&machine));
    let observers = &mut vec![&mut signals as &mut dyn Observer, &mut meter];
    for &[action, place, low, high] in bytes.as_chunks().0 {
        let port = BLOCKS[usize::from(place >> 4)] + u16::from(place & 15);
        let word = u16::from_le_bytes([low, high]);
        match action & 3 {
            0 => machine.write_port(port, low),
            1 => machine.write_port_word(port, word),
            2 => _ = machine.read_port(port),
            _ => machine.write(0xA_0000 + 2 * u32::from(word), u32::from(place) * 0x0101_0101),
        }
        machine.step_observed(Time::from_micros(u64::from(action >> 2).pow(2) / 8), observers).unwrap();
    }
    machine.step_observed(mode13::Span::Frames(1), observers).unwrap();
    meter.stats();
    machine.screen_text();
    capture::Camera::new(capture::PictureKind::Indexed).take(machine.frame());
}

/// Compiled code does what the interpreter does. The bytes are the body of a loop.
fn cpu(bytes: &[u8]) {
    let [interpreted, compiled] = [Compiling::Never, Compiling::AtOnce].map(|compiling| {
        let code = [&[0x90], &bytes[..bytes.len().min(200)], &[0x68, 0x00, 0x01, 0xC3]].concat();
        let program = Program::from_bytes("A.COM", code).unwrap();
        let profile = Profile::ALL[bytes.len() % 4];
        let mut machine = Machine::builder().profile(profile).program(program).compiling(compiling).build();
        let mut outcome =
            machine.step_until_break(Time::from_millis(50), &[mode13::Breakpoint::Entry]).map(drop);
        outcome = outcome.and_then(|()| machine.step(Time::from_micros(300)));
        let memory = xxhash_rust::xxh3::xxh3_64(&machine.peek_bytes(0, 0x2_0000));
        format!("{} {outcome:?} {:X?} {memory:X}", machine.time(), machine.registers())
    });
    assert_eq!(compiled, interpreted);
}
