//! What comes out, measured.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use mode13::capture::{Synthesizer, Wav};
use mode13::guest::{Pc, port};
use mode13::kit::sound::fm::{self, Instrument, Operator};
use mode13::kit::sound::{Sound, speaker};
use mode13::{Machine, Signal, SignalKind, Time, demos};
use sha2::{Digest, Sha256};

use crate::support::Scratch;
use crate::support::spectrum::{amplitude, sine_file, tone};
use crate::*;

/// The left channel from 0.3 to 0.8 seconds.
fn steady_part(scratch: &Scratch, name: &str) -> Vec<f64> {
    let samples = hound::WavReader::open(scratch.path(name)).unwrap().into_samples::<i16>();
    samples.step_by(2).skip(14_400).take(24_000).map(|sample| f64::from(sample.unwrap()) / 32_768.0).collect()
}

/// Half a second of a guest's sound, left and right, once it has settled.
fn sound_of(guest: fn(&mut Pc)) -> [Vec<f64>; 2] {
    let (mut signals, mut samples) = (Vec::<Signal>::new(), Vec::new());
    let mut machine = Machine::with_guest(move |pc| {
        guest(pc);
        pc.wait_until(|_| false);
    });
    machine.step_observed(Time::from_millis(800), &mut signals).unwrap();
    Synthesizer::new(48_000).render(&signals, machine.time(), &mut samples);
    [0, 1].map(|side| samples[14_400..].iter().map(|frame| frame[side].into()).collect())
}

#[test]
fn a_tone_keeps_its_pitch_and_resampling_adds_nothing_above_minus_60_db() {
    let scratch = Scratch::new();
    for (rate, hertz) in [
        (8000, 1000.0),
        (8000, 3001.0),
        (11_025, 1000.0),
        (22_050, 1000.0),
        (44_100, 1000.0),
        (44_100, 15_013.0),
        (48_000, 10_000.0),
    ] {
        sine_file(&scratch.path("in.wav"), rate, hertz, 1);
        scratch.run("run mixer --headless --wav out.wav -- in.wav").success();
        let heard = tone(&steady_part(&scratch, "out.wav"), 48_000.0, hertz);
        assert!(
            (heard.hertz / hertz - 1.0).abs() < 1e-5 && heard.rest < -65.0 && heard.amplitude > 0.25,
            "{rate}: {heard:?}"
        );
    }
}

#[test]
fn every_card_and_method_keeps_the_pitch_with_only_the_noise_of_8_bits() {
    let scratch = Scratch::new();
    sine_file(&scratch.path("in.wav"), 44_100, 1000.0, 1);
    for card in ["sb2", "sbpro"] {
        for options in ["--rate 11025", "--rate 22050", "--rate 44100", "--rate 8000 --method timer"] {
            scratch
                .run(&format!("run mixer --headless --sound {card} --wav out.wav -- in.wav {options}"))
                .success();
            let heard = tone(&steady_part(&scratch, "out.wav"), 48_000.0, 1000.0);
            assert!((heard.hertz - 1000.0).abs() < 0.1 && heard.rest < -38.0, "{card} {options}: {heard:?}");
        }
    }
}

#[test]
fn the_speaker_makes_a_square_wave_with_no_aliases_and_no_dc() {
    let [left, _] = sound_of(|pc| speaker::tone(pc, 3000));
    let heard = tone(&left, 48_000.0, 3000.0);
    assert!((heard.hertz - 1_193_182.0 / 398.0).abs() < 0.01, "{heard:?}");
    assert!((amplitude(&left, 48_000.0, 3.0 * heard.hertz) / heard.amplitude - 1.0 / 3.0).abs() < 0.05);
    // Sampled plainly, the 15th harmonic would fold to here.
    assert!(amplitude(&left, 48_000.0, 48_000.0 - 15.0 * heard.hertz) < heard.amplitude / 1000.0);
    assert!((left.iter().sum::<f64>() / left.len() as f64).abs() < 0.001);
}

const SINE: Operator =
    Operator { character: 0x21, attenuation: 0, attack_decay: 0xF0, sustain_release: 0x0F, waveform: 0 };
const FLUTE: Instrument =
    Instrument { modulator: Operator { attack_decay: 0, ..SINE }, carrier: SINE, feedback: 0 };

#[test]
fn an_fm_note_has_its_pitch_and_the_mixer_chip_turns_it_down() {
    let [left, right] = sound_of(|pc| {
        fm::set_instrument(pc, 4, &FLUTE);
        fm::set_note(pc, 4, 69, true);
        pc.write_port(port::SB_MIXER_INDEX, 0x35);
        pc.write_port(port::SB_MIXER_DATA, 21 << 3);
    });
    let (left, right) = (tone(&left, 48_000.0, 440.0), tone(&right, 48_000.0, 440.0));
    assert!((left.hertz - 440.0).abs() < 0.44 && left.rest < -40.0 && left.amplitude > 0.1, "{left:?}");
    assert!((right.amplitude / left.amplitude - 0.1).abs() < 0.001);
}

#[test]
fn an_opl3_voice_of_four_operators_is_keyed_by_its_first_channel_and_can_be_panned() {
    let [left, right] = sound_of(|pc| {
        for (register, value) in [(0x05, 1), (0x04, 1)] {
            pc.write_port(port::FM_INDEX_2, register);
            pc.write_port(port::FM_DATA_2, value);
        }
        fm::set_instrument(pc, 3, &FLUTE);
        [0xC0, 0xC3].into_iter().for_each(|register| fm::write(pc, register, 0x10));
        fm::set_note(pc, 0, 69, true);
    });
    assert!(amplitude(&left, 48_000.0, 440.0) > 0.1 && amplitude(&right, 48_000.0, 440.0) < 1e-4);
}

#[test]
fn the_limiter_holds_everything_at_once_below_full_scale() {
    let kinds = |on: bool| {
        [
            SignalKind::Speaker(on),
            SignalKind::Dac { levels: [if on { i16::MAX } else { i16::MIN }; 2], rate: Some(44_100) },
        ]
    };
    let signals: Vec<Signal> = (0..200)
        .flat_map(|half| kinds(half % 2 == 0).map(|kind| Signal { time: Time::from_millis(half), kind }))
        .collect();
    let mut samples = Vec::new();
    Synthesizer::new(48_000).render(&signals, Time::from_millis(200), &mut samples);
    let peak = samples.as_flattened().iter().fold(0.0, |peak: f32, level| peak.max(level.abs()));
    assert!((0.95..0.99).contains(&peak), "{peak}");
}

#[test]
fn the_samples_do_not_depend_on_the_size_of_the_steps() {
    let scratch = Scratch::new();
    let [whole, pieces] = [1_000_000, 617].map(|micros| {
        let (mut machine, mut wav) =
            (Machine::with_guest(demos::mixer::main), Wav::create(scratch.path("a.wav")).unwrap());
        while machine.time() < Time::from_secs(1) {
            machine
                .step_observed(Time::from_micros(micros).min(Time::from_secs(1) - machine.time()), &mut wav)
                .unwrap();
        }
        wav.finish().unwrap();
        hound::WavReader::open(scratch.path("a.wav")).unwrap().into_samples().flatten().collect::<Vec<i16>>()
    });
    assert!(whole == pieces && whole.len() == 96_000 && whole.iter().any(|&sample| sample > 6000));
}

#[test]
fn a_recording_replays_to_the_same_wav_without_the_file_that_it_played() {
    let scratch = Scratch::new();
    sine_file(&scratch.path("Long name.wav"), 22_050, 500.0, 1);
    let mut command = scratch.command(
        "run mixer --headless --sound sbpro --type xxrtm --record run.txt --wav a.wav --volume 1 --",
    );
    assert!(command.arg("Long name.wav").status().unwrap().success());
    fs::remove_file(scratch.path("Long name.wav")).unwrap();
    scratch.run("run --headless --input run.txt --wav b.wav --video b.gif").success().stderr("");
    assert!(fs::read(scratch.path("a.wav")).unwrap() == fs::read(scratch.path("b.wav")).unwrap());
}

#[test]
fn a_file_that_cannot_be_played_gets_a_message_that_names_the_cause() {
    let scratch = Scratch::new();
    sine_file(&scratch.path("whole.wav"), 8000, 500.0, 1);
    let whole = fs::read(scratch.path("whole.wav")).unwrap();
    let gsm = [&whole[..20], &[0x31], &whole[21..]].concat();
    for (bytes, cause) in [
        (&whole[..5000], "cut off"),
        (&whole[..30], "cut off"),
        (&gsm, "not supported"),
        (&[&whole[..22], &[0xFF; 2], &whole[24..]].concat(), "65535 channels"),
        (
            &[&whole[..12], b"JUNK\x01\0\0\0xx", &whole[12..22], &[1, 0x80], &whole[24..]].concat(),
            "32769 channels",
        ),
        (b"text", "not a WAV"),
    ] {
        fs::write(scratch.path("bad.wav"), bytes).unwrap();
        assert_fails(scratch.run("run mixer --headless --wav whole.wav -- bad.wav"), 2, &["bad.wav", cause]);
    }
    assert_fails(scratch.run("run mixer --headless -- nowhere/a.mp3"), 2, &["nowhere/a.mp3"]);
    assert_fails(scratch.run("run mixer --headless --wav whole.wav -- whole.wav"), 2, &["--wav", "argument"]);
    assert_fails(scratch.run("run mixer --headless -- --voices 33"), 2, &["--voices 33", "1..32"]);
    assert_fails(scratch.run("run mixer --headless --sound none"), 1, &["no Sound Blaster"]);
    assert!(fs::read(scratch.path("whole.wav")).unwrap() == whole);
}

#[test]
#[ignore = "needs lame"]
fn an_mp3_decodes_to_its_tone_and_its_exact_length() {
    let scratch = Scratch::new();
    sine_file(&scratch.path("a.wav"), 44_100, 1000.0, 1);
    assert!(
        Command::new("lame")
            .args(["--quiet", "--tt", "A title", "--add-id3v2", "a.wav", "a.mp3"])
            .current_dir(scratch.path(""))
            .status()
            .unwrap()
            .success()
    );
    let file = fs::read(scratch.path("a.mp3")).unwrap();
    assert_eq!(Sound::decode(file[..file.len() / 2].to_vec()).unwrap_err().to_string(), "it is cut off");
    let sound = Sound::decode(file).unwrap();
    let heard =
        tone(&sound.samples().iter().map(|&sample| sample.into()).collect::<Vec<_>>(), 44_100.0, 1000.0);
    assert!(
        sound.frames() == 44_100 && (heard.hertz - 1000.0).abs() < 0.01 && heard.rest < -40.0,
        "{sound:?} {heard:?}"
    );
}

/// Its bit rate is low at first and then high, so a length that is guessed from the start is far too long.
#[test]
#[ignore = "needs lame"]
fn an_mp3_that_states_no_length_is_whole() {
    let scratch = Scratch::new();
    sine_file(&scratch.path("a.wav"), 44_100, 1000.0, 1);
    let encoded = ["32", "320"].map(|rate| {
        let options = ["--quiet", "-t", "--resample", "44.1", "-b", rate, "a.wav", "-"];
        Command::new("lame").args(options).current_dir(scratch.path("")).output().unwrap().stdout
    });
    let frames = Sound::decode(encoded.concat()).unwrap().frames();
    assert!((2 * 44_100..2 * 48_000).contains(&frames), "{frames}");
}

/// The hashes are of the samples that FFmpeg and libsndfile decode, in the file's own width.
#[test]
#[ignore = "needs other people's sound files, in the folder that MODE13_SAMPLES names"]
fn real_files_decode_to_their_known_samples() {
    let folder = PathBuf::from(env::var_os("MODE13_SAMPLES").expect("MODE13_SAMPLES is set")).join("sounds");
    for (name, bits, shape, hash) in [
        ("welcome.voc", 8, (1, 22_222, 24_080), "7eb22220ec801fd4"),
        ("welcome.wav", 8, (1, 22_050, 24_080), "7eb22220ec801fd4"),
        ("BOOM_SPL.wav", 8, (1, 8000, 6778), "c4f3a6c4813f610b"),
        ("ENGINE_SPL.wav", 8, (1, 22_050, 38_480), "c8c0bcbb4a4277d7"),
        ("spring.wav", 16, (2, 44_100, 58_638), "c62c037f3e759cc4"),
        ("sword.wav", 16, (1, 44_100, 45_657), "649b148e7061483c"),
        ("splash.wav", 8, (1, 11_025, 22_330), "619295b3c461a84f"),
    ] {
        let sound = Sound::decode(fs::read(folder.join(name)).unwrap()).unwrap();
        let bytes = |&sample: &i16| {
            if bits == 8 { vec![(sample >> 8) as u8 ^ 0x80] } else { sample.to_le_bytes().into() }
        };
        let digest =
            format!("{:x}", Sha256::digest(sound.samples().iter().flat_map(bytes).collect::<Vec<u8>>()));
        assert_eq!(
            ((sound.channels(), sound.rate(), sound.frames()), &digest[..16]),
            (shape, hash),
            "{name}"
        );
    }
}

#[test]
fn a_tom_tom_rings_on_by_itself() {
    let [left, _] = sound_of(|pc| {
        fm::set_instrument(pc, 8, &Instrument { modulator: SINE, ..Instrument::default() });
        [(0xA8, 0x44), (0xB8, 0x12), (0xBD, 0x24)]
            .into_iter()
            .for_each(|(register, value)| fm::write(pc, register, value));
    });
    assert!(amplitude(&left, 48_000.0, 440.0) > 0.1);
}

#[test]
fn a_listener_who_takes_over_from_another_hears_the_note_that_is_held() {
    let mut machine = Machine::with_guest(|pc| {
        fm::set_instrument(pc, 0, &FLUTE);
        fm::set_note(pc, 0, 69, true);
        pc.wait_until(|_| false);
    });
    for _ in 0..2 {
        let (mut signals, mut samples) = (Vec::<Signal>::new(), Vec::new());
        machine.step_observed(Time::from_millis(100), &mut signals).unwrap();
        Synthesizer::new(48_000).render(&signals, machine.time(), &mut samples);
        assert!(samples.len() == 4800 && samples[4000..].iter().any(|frame| frame[0] > 0.1));
    }
}

#[test]
fn a_file_plays_to_its_end_even_with_large_blocks_and_no_fades() {
    let scratch = Scratch::new();
    sine_file(&scratch.path("in.wav"), 8000, 1000.0, 1);
    scratch.run("run mixer --headless --wav out.wav -- in.wav --block 4096 --fades off").success();
    let loud = hound::WavReader::open(scratch.path("out.wav"))
        .unwrap()
        .into_samples::<i16>()
        .flatten()
        .filter(|level| level.abs() > 6000);
    // A sine is above half its peak for two thirds of the time.
    assert!((60_000..68_000).contains(&loud.count()));
}

#[test]
fn a_wav_that_was_written_to_a_pipe_is_whole() {
    let scratch = Scratch::new();
    sine_file(&scratch.path("a.wav"), 8000, 500.0, 1);
    let mut file = fs::read(scratch.path("a.wav")).unwrap();
    for (place, length) in [(4, 0x7FFF_F024u32), (40, 0x7FFF_F000)] {
        file[place..][..4].copy_from_slice(&length.to_le_bytes());
    }
    assert_eq!(Sound::decode(file).unwrap().frames(), 8000);
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp4_has_every_frame_and_the_sound() {
    let scratch = Scratch::new();
    sine_file(&scratch.path("in.wav"), 22_050, 1000.0, 3);
    scratch.run("run mixer --headless --for 140frames --video a.mp4 -- in.wav").success();
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
    let options = "-v error -i a.mp4 out.wav -vsync passthrough -f rawvideo -pix_fmt gray -";
    let decoded =
        Command::new("ffmpeg").args(options.split(' ')).current_dir(scratch.path("")).output().unwrap();
    assert_eq!(decoded.stdout.len(), 140 * 640 * 480);
    let heard = tone(&steady_part(&scratch, "out.wav"), 48_000.0, 1000.0);
    assert!((heard.hertz - 1000.0).abs() < 0.1 && heard.amplitude > 0.25, "{heard:?}");
}

#[test]
fn an_mp4_is_refused_before_the_run_if_there_is_no_ffmpeg() {
    let scratch = Scratch::new();
    let mut command = assert_cmd::Command::from_std(scratch.command("run light --headless --video a.mp4"));
    assert_fails(command.env("PATH", scratch.path("")).assert(), 2, &["a.mp4", "needs ffmpeg"]);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 0);
}

#[test]
fn a_wav_that_is_too_long_is_refused_by_its_header() {
    let samples = Sound::MAX_SAMPLES as u32 + 2;
    let format = [16, 0x1_0001, 8000, 8000, 0x8_0001].map(u32::to_le_bytes).concat();
    let header =
        [b"RIFF", &(36 + samples).to_le_bytes()[..], b"WAVEfmt ", &format, b"data", &samples.to_le_bytes()]
            .concat();
    // Zeroed pages take no memory until they are read.
    let mut file = vec![0; header.len() + samples as usize];
    file[..header.len()].copy_from_slice(&header);
    assert_eq!(Sound::decode(file).unwrap_err(), mode13::kit::sound::SoundError::TooLong);
}
