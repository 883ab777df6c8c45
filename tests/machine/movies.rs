//! The FLIC reader against chunks built by the format's rules, and MOVIE against the clock and the beam.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

use mode13::demos::movie::{self, CRADLE};
use mode13::kit::flic::{LARGEST, Movie, MovieError};
use mode13::{Key, Machine, Profile, Rgb, Time};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sha2::{Digest, Sha256};

use crate::assert_near;

const FLI: u16 = 0xAF11;
const FLC: u16 = 0xAF12;

fn chunk(kind: u16, body: &[u8]) -> Vec<u8> {
    [&(6 + body.len() as u32).to_le_bytes()[..], &kind.to_le_bytes(), body].concat()
}

fn delayed_frame(milliseconds: u8, chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(
        0xF1FA,
        &[&[chunks.len() as u8, 0, milliseconds, 0, 0, 0, 0, 0, 0, 0], &chunks.concat()[..]].concat(),
    )
}

fn frame(chunks: &[Vec<u8>]) -> Vec<u8> {
    delayed_frame(0, chunks)
}

fn file(magic: u16, (width, height): (u16, u16), frames: u16, speed: u16, body: &[Vec<u8>]) -> Vec<u8> {
    let mut header = [0, 0, magic, frames, width, height, 8, 0, speed].map(u16::to_le_bytes).concat();
    header.resize(128, 0);
    [header, body.concat()].concat()
}

fn pictures(file: &[u8]) -> Result<Vec<Vec<u8>>, MovieError> {
    let (mut movie, mut pictures) = (Movie::open(file)?, Vec::new());
    while movie.next_frame()?.is_some() {
        pictures.push(movie.pixels().to_vec());
    }
    Ok(pictures)
}

/// 5x3, with a prefix, a postage stamp, and a frame for each kind of chunk that draws.
fn every_chunk() -> Vec<u8> {
    let counting: Vec<u8> = (1..=15).collect();
    let byte_run = [1, 5, 7, 2, 0xFE, 1, 2, 3, 9, 0, 0xFB, 1, 2, 3, 4, 5];
    let byte_delta = [1, 0, 1, 0, 2, 1, 1, 20, 1, 0xFE, 21];
    let word_delta = [2, 0, 30, 0x80, 1, 0, 0, 0xFE, 31, 32, 0xFF, 0xFF, 1, 0, 1, 1, 33, 34];
    let body = [
        chunk(0xF100, &[0; 20]),
        frame(&[chunk(18, &[9; 12]), chunk(4, &[1, 0, 0, 1, 1, 2, 3]), chunk(15, &byte_run)]),
        frame(&[chunk(12, &byte_delta)]),
        frame(&[chunk(7, &word_delta)]),
        frame(&[]),
        frame(&[chunk(16, &counting)]),
        frame(&[chunk(13, &[])]),
        frame(&[chunk(16, &(1..=24).collect::<Vec<u8>>())]),
    ];
    file(FLC, (5, 3), 7, 10, &body)
}

#[test]
fn each_kind_of_chunk_draws_what_the_format_says() {
    let expected = [
        [[7, 7, 7, 7, 7], [1, 2, 9, 9, 9], [1, 2, 3, 4, 5]],
        [[7, 7, 7, 7, 7], [1, 20, 9, 21, 21], [1, 2, 3, 4, 5]],
        [[31, 32, 31, 32, 30], [1, 20, 9, 21, 21], [1, 33, 34, 4, 5]],
        [[31, 32, 31, 32, 30], [1, 20, 9, 21, 21], [1, 33, 34, 4, 5]],
        [[1, 2, 3, 4, 5], [6, 7, 8, 9, 10], [11, 12, 13, 14, 15]],
        [[0; 5]; 3],
        [[1, 2, 3, 4, 5], [9, 10, 11, 12, 13], [17, 18, 19, 20, 21]],
    ];
    assert_eq!(pictures(&every_chunk()).unwrap(), expected.map(|rows| rows.concat()));
}

#[test]
fn colour_packets_skip_and_count_0_as_256() {
    let all = chunk(4, &[&[1, 0, 0, 0][..], &[200; 768]].concat());
    let two = chunk(11, &[2, 0, 1, 1, 63, 0, 32, 2, 1, 1, 2, 3]);
    let file = file(FLC, (1, 1), 1, 0, &[frame(&[all, two])]);
    let mut movie = Movie::open(&file).unwrap();
    movie.next_frame().unwrap();
    assert_eq!(movie.palette()[..5], [[200; 3], [255, 0, 130], [200; 3], [200; 3], [4, 8, 12]]);
    assert_eq!(movie.palette()[255], [200; 3]);
}

#[test]
fn delays_are_jiffies_or_milliseconds_and_a_frame_may_have_its_own() {
    for (magic, speed, own, seconds) in [
        (FLI, 7, 0, 0.1),
        (FLI, 7, 9, 0.1),
        (FLC, 40, 0, 0.04),
        (FLC, 40, 250, 0.25),
        (FLC, 0, 0, 1.0 / 70.0),
    ] {
        let file = file(magic, (1, 1), 1, speed, &[delayed_frame(own, &[])]);
        assert_near(Movie::open(&file).unwrap().next_frame().unwrap().unwrap().seconds, seconds, 1e-9);
    }
}

#[test]
fn a_loop_takes_the_ring_frame_or_does_without() {
    let frames = [1, 2, 3].map(|pixel| frame(&[chunk(16, &[pixel])]));
    for (stored, expected) in [(3, [1, 2, 3, 2, 3]), (2, [1, 2, 1, 2, 1])] {
        let file = file(FLC, (1, 1), 2, 0, &frames[..stored]);
        let mut movie = Movie::open(&file).unwrap();
        let seen = [(); 5].map(|()| {
            if movie.next_frame().unwrap().is_none() {
                movie.first_frame().unwrap();
            }
            movie.pixels()[0]
        });
        assert_eq!(seen, expected);
    }
}

#[test]
fn errors_name_their_cause() {
    let mut deep = file(0xAF44, (2, 2), 1, 0, &[]);
    deep[12] = 16;
    let one = |chunk| file(FLC, (2, 2), 1, 0, &[frame(&[chunk])]);
    for (file, cause) in [
        (b"GIF89a".to_vec(), "not an FLI or FLC"),
        (deep, "16-bit colour"),
        (file(FLC, (65535, 2), 1, 0, &[]), "65535x2 pixels"),
        (file(FLC, (2, 2), 0, 0, &[]), "no frames"),
        (CRADLE[..100].to_vec(), "cut off inside its header"),
        (one(chunk(15, &[1, 3, 0])), "frame 1 of 1 is damaged: it draws outside"),
        (one(chunk(15, &[1, 2, 0])), "ends too soon"),
        (one(chunk(4, &[1, 0, 255, 2, 0, 0, 0, 0, 0, 0])), "past the 256th"),
    ] {
        let message = pictures(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_file_that_is_cut_anywhere_says_so() {
    let file = every_chunk();
    // Without its last nine bytes, the last chunk still passes for one whose rows are not padded.
    for length in 128..file.len() - 9 {
        assert!(matches!(pictures(&file[..length]), Err(MovieError::CutOff { frames: 7, .. })), "{length}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn damage_leaves_the_frames_before_it_whole(
        damage in prop::collection::vec((128..every_chunk().len(), any::<u8>()), 1..5),
    ) {
        let (clean, mut file) = (every_chunk(), every_chunk());
        damage.iter().for_each(|&(at, byte)| file[at] = byte);
        let intact = &clean[..damage.iter().map(|damage| damage.0).min().unwrap()];
        let (mut expected, mut movie) = (Movie::open(intact).unwrap(), Movie::open(&file).unwrap());
        let whole = pictures(&clean).unwrap();
        for picture in &whole[..6] {
            let decoded = movie.next_frame();
            prop_assert_eq!(movie.pixels().len(), 15);
            if expected.next_frame().is_ok() {
                prop_assert!(decoded.is_ok() && movie.pixels() == picture);
            }
        }
        _ = (movie.next_frame(), movie.first_frame());
    }

    #[test]
    fn a_damaged_header_is_refused_or_stays_within_the_limit(at in 4..20usize, byte: u8) {
        let mut file = every_chunk();
        file[at] = byte;
        if let Ok(mut movie) = Movie::open(&file) {
            while let Ok(Some(frame)) = movie.next_frame() {
                prop_assert!(frame.seconds > 0.0);
            }
            let (width, height) = movie.size();
            prop_assert!(width.max(height) <= LARGEST && movie.pixels().len() == width * height);
        }
    }
}

fn hash(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))[..16].to_string()
}

fn hash_of_colors(movie: &mut Movie) -> String {
    let mut colors = Vec::new();
    while movie.next_frame().unwrap().is_some() {
        colors.extend(movie.pixels().iter().flat_map(|&index| movie.palette()[usize::from(index)]));
    }
    hash(&colors)
}

/// The hash is of `ffmpeg -i cradle.flc -frames:v 40 -f rawvideo -pix_fmt rgb24 -`.
#[test]
fn the_cradle_decodes_as_in_ffmpeg_and_comes_round() {
    let mut movie = Movie::open(CRADLE).unwrap();
    assert_eq!(hash_of_colors(&mut movie), "cd87a1b8cb5458d8");
    movie.first_frame().unwrap();
    assert!(movie.pixels() == pictures(CRADLE).unwrap()[0]);
}

/// The hashes of indices are Pillow's, and that of colours is FFmpeg's.
#[test]
#[ignore = "needs other people's movies, in the folder that MODE13_SAMPLES names"]
fn real_files_of_movies_have_their_known_frames() {
    let folder = PathBuf::from(env::var_os("MODE13_SAMPLES").expect("MODE13_SAMPLES is set")).join("movies");
    for (name, frames, first, all) in [
        ("ANN2.FLI", 19, "12132a46768d86c5", "64d559032dea571b"),
        ("hopper.fli", 1, "0d7b60997c1d4270", "0d7b60997c1d4270"),
    ] {
        let file = fs::read(folder.join(name)).unwrap();
        let found = pictures(&file).unwrap();
        assert_eq!((found.len(), &*hash(&found[0]), &*hash(&found.concat())), (frames, first, all), "{name}");
        assert!(matches!(pictures(&file[..file.len() / 2]), Err(MovieError::CutOff { .. })), "{name}");
    }
    let file = fs::read(folder.join("ANN2.FLI")).unwrap();
    assert_eq!(hash_of_colors(&mut Movie::open(&file).unwrap()), "d02d2116c2838f81");
}

/// Frame `n` is all index `n`, which is the one colour that is not black, and is white.
fn flicker(magic: u16, size: (u16, u16), frames: u8, speed: u16) -> Vec<u8> {
    let plain = |index: u8| {
        let mut colors = [[0; 3]; 256];
        colors[usize::from(index)] = [255; 3];
        let row = [&[0][..], &[40, index].repeat(usize::from(size.0) / 40)].concat();
        let colors = chunk(4, &[&[1, 0, 0, 0], colors.as_flattened()].concat());
        frame(&[colors, chunk(15, &row.repeat(size.1.into()))])
    };
    file(magic, size, frames.into(), speed, &(1..=frames).map(plain).collect::<Vec<_>>())
}

fn playing(profile: Profile, file: Vec<u8>, options: &[&str]) -> Machine {
    let disk = BTreeMap::from([("A.FLC".to_string(), file)]);
    let args = ["A.FLC"].into_iter().chain(options.iter().copied());
    let mut machine = Machine::builder().profile(profile).guest(movie::main).args(args).disk(disk).build();
    let has_begun = |machine: &mut Machine| machine.frame().size() == (320, 200) && showing(machine) != 0;
    machine.step_until(Time::from_secs(1), has_begun).unwrap();
    machine
}

fn showing(machine: &mut Machine) -> u8 {
    machine.frame().index(160, 100)
}

#[test]
fn the_rate_does_not_drift_even_where_frames_are_left_out() {
    for (profile, magic, speed, seconds, sweeps) in [
        (Profile::I486DX2_66, FLI, 5, 100.0 * 5.0 / 70.0, 2.0),
        (Profile::I486DX2_66, FLC, 33, 3.3, 2.0),
        (Profile::I486DX2_66, FLC, 5, 0.5, 3.0),
        (Profile::I386DX_33, FLC, 20, 2.0, 5.0),
    ] {
        let mut machine = playing(profile, flicker(magic, (320, 200), 100, speed), &[]);
        let start = machine.time();
        assert_eq!(machine.step_until_exit(Time::from_secs(9)).unwrap(), 0);
        assert_near((machine.time() - start).as_picos() as f64 / 1e12, seconds, sweeps / 70.0);
    }
}

#[test]
fn picture_and_palette_change_together_and_no_frame_is_lost() {
    for profile in [Profile::I486DX2_66, Profile::I386DX_33] {
        let mut machine = playing(profile, flicker(FLC, (320, 200), 10, 45), &["--loop", "on"]);
        let mut last = showing(&mut machine);
        for _ in 0..70 {
            machine.step_frames(1).unwrap();
            let (now, frame) = (showing(&mut machine), machine.frame());
            assert!(now == last || now == last % 10 + 1, "{now} after {last}");
            assert!(frame.indices().iter().all(|&index| index == now));
            assert!((0..200).all(|y| frame.color(0, y) == Rgb::from_dac([63; 3])));
            last = now;
        }
    }
}

#[test]
fn small_movies_are_centred_and_large_ones_shrunk() {
    for (size, first, last) in [
        ((80, 50), (120, 75), (199, 124)),
        ((640, 480), (0, 0), (319, 199)),
        ((480, 480), (40, 0), (279, 199)),
    ] {
        let mut machine = playing(Profile::I486DX2_66, flicker(FLC, size, 1, 500), &[]);
        let pixels = machine.frame().indices();
        let lit = || (0..64_000).filter(|&at| pixels[at] == 1).map(|at| (at % 320, at / 320));
        assert_eq!((lit().min(), lit().max()), (Some(first), Some(last)), "{size:?}");
    }
}

#[test]
fn space_pauses_and_the_movie_goes_on_from_there() {
    let mut machine = playing(Profile::I486DX2_66, flicker(FLC, (80, 50), 50, 100), &[]);
    let mut after = |key, frames| {
        machine.tap(key);
        machine.step_frames(frames).unwrap();
        showing(&mut machine)
    };
    assert_eq!(after(Key::Space, 140), 1);
    assert_eq!(after(Key::Space, 73), 11);
    machine.tap(Key::Q);
    assert_eq!(machine.step_until_exit(Time::from_secs(1)).unwrap(), 0);
}

#[test]
fn a_pause_has_a_sign_which_goes_again_even_from_a_still() {
    let mut machine = playing(Profile::I486DX2_66, flicker(FLC, (80, 50), 1, 100), &[]);
    let before = machine.frame().indices();
    machine.tap(Key::Space);
    machine.step_until_text(Time::from_secs(1), "PAUSED").unwrap();
    machine.tap(Key::Space);
    machine.step_frames(20).unwrap();
    assert!(machine.frame().indices() == before);
}

#[test]
fn a_cut_off_movie_plays_as_far_as_it_goes_and_says_so() {
    let file = flicker(FLC, (80, 50), 10, 100);
    let mut machine = playing(Profile::I486DX2_66, file[..file.len() * 65 / 100].to_vec(), &[]);
    machine.step_until(Time::from_secs(1), |machine| showing(machine) == 6).unwrap();
    assert_eq!(machine.step_until_exit(Time::from_secs(1)).unwrap(), 1);
    assert_eq!(machine.console(), "Played A.FLC as far as it goes: it is cut off after 6 of its 10 frames\n");
}

#[test]
fn a_literal_chunk_may_be_stated_two_bytes_short_as_animator_does() {
    let mut literal = chunk(16, &[1, 2, 3, 4]);
    literal[0] -= 2;
    let file = file(FLI, (4, 1), 1, 0, &[frame(&[literal, chunk(12, &[0, 0, 1, 0, 1, 0, 1, 9])])]);
    assert_eq!(pictures(&file).unwrap(), [[9, 2, 3, 4]]);
}
