//! Screenshots, golden pictures and videos.

use std::fs::{self, File};
use std::io::BufReader;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mode13::Machine;
use mode13::capture::{Camera, Picture, PictureKind};
use mode13::guest::port;

use crate::support::{Running, Scratch, eventually};
use crate::*;

fn png(scratch: &Scratch, name: &str) -> png::Reader<BufReader<File>> {
    png::Decoder::new(BufReader::new(File::open(scratch.path(name)).unwrap())).read_info().unwrap()
}

#[test]
#[cfg(feature = "3d")]
fn the_menu_and_guess_look_as_they_should() {
    for (name, main) in [
        ("menu", mode13::demos::menu::main as fn(&mut mode13::guest::Pc)),
        ("guess", mode13::demos::guess::main),
    ] {
        let mut machine = Machine::with_guest(main);
        machine.step_frames(33).unwrap();
        machine.assert_frame(format!("tests/golden/{name}.png"));
    }
}

#[test]
fn each_kind_of_picture_has_its_size_and_serves_as_an_expectation() {
    let scratch = Scratch::new();
    for (options, size) in [
        ("", (640, 480)),
        ("--scale 5", (1600, 1200)),
        ("--picture scan", (640, 400)),
        ("--picture indexed", (320, 200)),
    ] {
        scratch.run(&format!("run light --headless --for 18ticks --screenshot a.png {options}")).success();
        assert_eq!(png(&scratch, "a.png").info().size(), size);
        scratch.run("run light --headless --for 18ticks --expect a.png").success();
    }
    let (mut reader, mut indices) = (png(&scratch, "a.png"), vec![0; 64_000]);
    reader.next_frame(&mut indices).unwrap();
    assert_eq!(
        (indices[149 * 320 + 160], &reader.info().palette.as_ref().unwrap()[27..30]),
        (9, &[85, 85, 255][..])
    );

    assert_fails(
        scratch.run("run light --headless --for 20ticks --expect a.png"),
        1,
        &["2 pixels", "from (160, 129) to (160, 130)", "(160, 129) is #5555FF, not #FFFFFF", "a.diff.png"],
    );
    assert_eq!(
        Picture::load(scratch.path("a.diff.png"))
            .unwrap()
            .colors()
            .iter()
            .filter(|&&color| color == 0xFF00FF)
            .count(),
        2
    );
}

#[test]
fn raster_bars_make_an_indexed_picture_rgb() {
    let (scratch, mut machine) = (Scratch::new(), Machine::new());
    for line in 0..449u16 {
        machine.write_port(port::DAC_WRITE_INDEX, 0);
        [line as u8 % 64, 0, 0].into_iter().for_each(|level| machine.write_port(port::DAC_DATA, level));
        machine.step_lines(1).unwrap();
    }
    Camera::new(PictureKind::Indexed).take(machine.frame()).save(scratch.path("a.png")).unwrap();
    assert_eq!(png(&scratch, "a.png").info().color_type, png::ColorType::Rgb);
    let picture = Picture::load(scratch.path("a.png")).unwrap();
    assert_eq!([0, 21, 63, 64].map(|line| picture.colors()[720 * line + 100]), [0, 0x550000, 0xFF0000, 0]);
}

#[test]
fn a_missing_golden_picture_fails_and_leaves_the_frame_to_look_at() {
    if std::env::var_os("MODE13_ACCEPT").is_some() {
        return;
    }
    let (scratch, mut machine) = (Scratch::new(), Machine::new());
    let failure =
        catch_unwind(AssertUnwindSafe(|| machine.assert_frame(scratch.path("new/a.png")))).unwrap_err();
    assert!(failure.downcast_ref::<String>().unwrap().contains("MODE13_ACCEPT=1"));
    fs::rename(scratch.path("new/a.actual.png"), scratch.path("new/a.png")).unwrap();
    machine.assert_frame(scratch.path("new/a.png"));
}

#[test]
fn the_command_makes_checks_and_accepts_a_golden_picture_and_keeps_its_kind() {
    let scratch = Scratch::new();
    // Sets mode 13h and the pixel at (7, 150), and waits for a key.
    let assemble = |color| {
        let code = [
            0xB8, 0x13, 0, 0xCD, 0x10, 0x68, 0, 0xA0, 0x1F, 0xC6, 0x06, 0x87, 0xBB, color, 0x98, 0xB4, 0,
            0xCD, 0x16,
        ];
        fs::write(scratch.path("A.COM"), code).unwrap();
    };
    let check = "run A.COM --headless --expect golden/a.png";
    let accept = || assert!(scratch.command(check).env("MODE13_ACCEPT", "1").status().unwrap().success());
    assemble(15);
    assert_fails(scratch.run(check), 1, &["there is no golden/a.png", "a.actual.png", "MODE13_ACCEPT=1"]);
    accept();
    scratch.run(check).success();

    scratch.run("run A.COM --headless --for 1s --picture indexed --screenshot golden/a.png").success();
    assemble(1);
    assert_fails(scratch.run(check), 1, &["1 pixel of 320x200 differs; (7, 150) is #0000AA, not #FFFFFF"]);
    accept();
    assert_eq!(png(&scratch, "golden/a.png").info().size(), (320, 200));
    assert_eq!(fs::read_dir(scratch.path("golden")).unwrap().count(), 1);

    fs::write(scratch.path("golden/a.png"), "damaged").unwrap();
    let mut failing = scratch.command("run light --headless --expect golden/a.png -- --typo");
    assert!(!failing.env("MODE13_ACCEPT", "1").output().unwrap().status.success());
    assert_eq!(scratch.text("golden/a.png"), "damaged");
    accept();
    scratch.run(check).success();
}

/// Decodes a whole video. Returns its size, its length in seconds and its shortest frame.
fn play(scratch: &Scratch, name: &str) -> ((u32, u32), f64, f64) {
    let mut delays = Vec::new();
    let size = if name.ends_with("gif") {
        let mut decoder = gif::Decoder::new(File::open(scratch.path(name)).unwrap()).unwrap();
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            delays.push(f64::from(frame.delay) / 100.0);
        }
        (decoder.width().into(), decoder.height().into())
    } else if name.ends_with("png") {
        let mut reader = png(scratch, name);
        let mut buffer = vec![0; reader.output_buffer_size().unwrap()];
        for _ in 0..reader.info().animation_control.unwrap().num_frames {
            reader.next_frame(&mut buffer).unwrap();
            let control = reader.info().frame_control.unwrap();
            delays.push(f64::from(control.delay_num) / f64::from(control.delay_den));
        }
        reader.finish().unwrap();
        reader.info().size()
    } else {
        let bytes = fs::read(scratch.path(name)).unwrap();
        let frames = bytes.strip_prefix(b"YUV4MPEG2 W320 H200 F125875:1796 Ip A800:960 C444\n").unwrap();
        for frame in frames.chunks(6 + 3 * 64_000) {
            assert!(frame.starts_with(b"FRAME\n") && frame.len() == 6 + 3 * 64_000);
            delays.push(1796.0 / 125_875.0);
        }
        (320, 200)
    };
    (size, delays.iter().sum(), delays.iter().copied().fold(f64::MAX, f64::min))
}

#[test]
fn a_video_keeps_one_size_and_real_time_through_mode_changes() {
    let scratch = Scratch::new();
    fs::write(scratch.path("keys.txt"), "0s tap 2\n1s tap q").unwrap();
    for (name, shortest) in [("a.gif", 0.02), ("a.png", 0.0142), ("a.y4m", 0.0142)] {
        scratch
            .run(&format!("run menu --headless --input keys.txt --for 6s --picture indexed --video {name}"))
            .success();
        let (size, length, quickest) = play(&scratch, name);
        assert!(
            size == (320, 200) && (length - 6.0).abs() < 0.03 && quickest >= shortest,
            "{name}: {size:?} {length} {quickest}"
        );
    }
}

#[test]
#[cfg(unix)]
fn captures_are_whole_after_ctrl_c_even_twice() {
    for name in ["a.gif", "a.png"] {
        let scratch = Scratch::new();
        let words = format!(
            "run light --headless --for 4000h --video {name} --screenshot last.png --record run.txt --wav a.wav"
        );
        let mut running = Running(scratch.command(&words).spawn().unwrap());
        eventually("the video to grow", || {
            fs::metadata(scratch.path(name)).ok().filter(|file| file.len() > 0)
        });
        running.signal("INT");
        running.signal("INT");
        assert_eq!(running.status(), Some(130));
        let sound = hound::WavReader::open(scratch.path("a.wav")).unwrap();
        assert!((play(&scratch, name).1 - f64::from(sound.duration()) / 48_000.0).abs() < 0.05);
        scratch.run("run --headless --input run.txt --expect last.png").success();
    }
}
