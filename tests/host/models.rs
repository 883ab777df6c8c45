//! Models on the command line.

use std::fs;

use mode13::kit::image::Image;

use crate::support::Scratch;
use crate::*;

fn painted_square() -> Scratch {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("in/Textures")).unwrap();
    let obj = "mtllib SQUARE.MTL\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4\n";
    fs::write(scratch.path("in/a long name.obj"), obj).unwrap();
    fs::write(scratch.path("in/square.obj"), obj).unwrap();
    fs::write(scratch.path("in/square.mtl"), "newmtl a\nmap_Kd C:\\Users\\me\\textures\\PAINT.PNG\n")
        .unwrap();
    fs::write(
        scratch.path("in/Textures/paint.png"),
        Image::from_fn(8, 8, |x, y| [32 * x as u8, 32 * y as u8, 0]).to_png(),
    )
    .unwrap();
    scratch
}

#[test]
fn a_converted_model_and_a_recording_look_the_same_with_the_originals_gone() {
    let scratch = painted_square();
    let mut command =
        scratch.command("run view --headless --for 5frames --screenshot a.png --record run.txt --");
    let output = command.arg("in/a long name.obj").output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    scratch.run("convert in/square.obj out.szm").success();
    fs::remove_dir_all(scratch.path("in")).unwrap();
    scratch.run("run view --headless --for 5frames --expect a.png -- out.szm").success().stderr("");
    scratch.run("run --headless --input run.txt --expect a.png").success().stderr("");
}

#[test]
fn a_missing_texture_is_one_line_and_a_bad_model_harms_no_file() {
    let scratch = painted_square();
    fs::remove_dir_all(scratch.path("in/Textures")).unwrap();
    assert_fails(
        scratch.run("run view --headless --for 1frames -- in/square.obj"),
        0,
        &["PAINT.PNG", "no such file"],
    );
    fs::write(scratch.path("bad.obj"), "v 0 0 0\nf 1 2 3").unwrap();
    fs::write(scratch.path("square.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    fs::write(scratch.path("old.szm"), "precious").unwrap();
    assert_fails(scratch.run("convert bad.obj old.szm"), 2, &["bad.obj", "out of range"]);
    assert_fails(scratch.run("run view --headless -- bad.obj"), 2, &["bad.obj", "out of range"]);
    assert_fails(scratch.run("convert in/square.obj bad.obj"), 2, &[".szm"]);
    assert_fails(scratch.run("run view --headless -- --detail many"), 2, &["--detail many"]);
    assert_fails(scratch.run("run view --headless -- --detail 600 square.obj"), 2, &["MODEL | --detail"]);
    assert_fails(scratch.run("convert old.szm ./old.szm"), 2, &["the model itself"]);
    assert_eq!(scratch.text("old.szm"), "precious");
}

#[test]
fn above_its_folder_a_model_reaches_only_textures() {
    let scratch = Scratch::new();
    for path in ["in/maps/a.png", "textures/b.png", "private/c.png"].map(|name| scratch.path(name)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    let found = ["D:/work/maps/a.png", "../textures/b.png", "../private/c.png"]
        .map(|name| mode13::capture::read_beside(scratch.path("in/model.obj"), name).is_ok());
    assert_eq!(found, [true, true, false]);
}

#[test]
#[cfg(feature = "sounds")]
fn music_plays_behind_the_model() {
    use crate::support::spectrum::{sine_file, tone};

    let scratch = Scratch::new();
    sine_file(&scratch.path("tune.wav"), 48_000, 1000.0, 1);
    scratch.run("run view --headless --for 1s --wav out.wav -- --detail 600 --music tune.wav").success();
    let samples = hound::WavReader::open(scratch.path("out.wav")).unwrap().into_samples::<i16>();
    let heard =
        tone(&samples.flatten().step_by(2).skip(9600).map(f64::from).collect::<Vec<_>>(), 48_000.0, 1000.0);
    assert!((heard.hertz - 1000.0).abs() < 0.1 && heard.rest < -60.0, "{heard:?}");
}
