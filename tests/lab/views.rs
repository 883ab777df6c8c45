//! Traces, the beam view and stepping back, and that none of the lab changes a run.

use std::collections::BTreeMap;

use mode13::guest::port;
use mode13::kit::video;
use mode13::lab::{BeamView, Meter, Rewind, Trace};
use mode13::{Event, EventKind, Frame, Key, Machine, Observer, Program, Span, Time, demos};
use serde_json::Value;

use crate::{FRAME_MS, assert_near, in_mode_13h, work_ms};

fn guests() -> [fn() -> Machine; 4] {
    fn com(bytes: &[u8]) -> Machine {
        Machine::with_program(Program::from_bytes("DEMO.COM", bytes).unwrap())
    }
    [
        || Machine::with_guest(demos::light::main),
        || Machine::with_guest(demos::mixer::main),
        || com(include_bytes!("../../demos/dos/bars.com")),
        || com(include_bytes!("../../demos/dos/fire.com")),
    ]
}

#[test]
fn the_lab_changes_no_run() {
    for build in guests() {
        let (mut watched, mut alone) = (build(), build());
        let (mut meter, mut view) = (Meter::new(&watched), BeamView::default());
        let mut trace = Trace::new(std::io::sink(), &watched, Time::ZERO..Time::from_millis(50));
        [&mut watched, &mut alone]
            .into_iter()
            .for_each(|machine| machine.press_at(Time::from_millis(290), Key::S));
        for _ in 0..3 {
            let all = &mut vec![&mut meter as &mut dyn Observer, &mut view, &mut trace];
            watched.step_observed(Time::from_millis(101), all).unwrap();
            view.draw(&mut watched);
        }
        alone.step(Time::from_millis(303)).unwrap();
        let state = |it: &mut Machine| (it.frame().hash(), it.registers().ok(), it.peek_bytes(0, 0xA_0000));
        assert!(state(&mut watched) == state(&mut alone));
    }
}

#[test]
fn a_trace_has_its_tracks_stays_in_its_span_and_nests() {
    let (mut machine, mut bytes) = (Machine::with_guest(demos::mixer::main), Vec::new());
    machine.press_at(Time::from_millis(600), Key::Z);
    let mut trace = Trace::new(&mut bytes, &machine, Time::from_millis(500)..Time::from_millis(700));
    machine.step_observed(Time::from_secs(1), &mut trace).unwrap();
    trace.finish().unwrap();

    let records: Vec<Value> = serde_json::from_slice(&bytes).unwrap();
    let mut tracks: BTreeMap<&str, Vec<(i64, i64, &str)>> = BTreeMap::new();
    for about in records.iter().filter(|record| record["name"] == "thread_name") {
        let nanos = |value: &Value| (1e3 * value.as_f64().unwrap_or(0.0)).round() as i64;
        let own = records.iter().filter(|record| record["tid"] == about["tid"] && record["ph"] != "M");
        let slices = own
            .map(|it| (nanos(&it["ts"]), nanos(&it["ts"]) + nanos(&it["dur"]), it["name"].as_str().unwrap()));
        tracks.insert(about["args"]["name"].as_str().unwrap(), slices.collect());
    }
    for name in ["CPU", "Beam", "DMA", "Keys", "IRQ 0 timer", "IRQ 1 keyboard", "IRQ 7 sound card"] {
        for &(start, end, _) in &tracks[name] {
            assert!(start >= 500_000_000 && end <= 700_000_000);
            assert!(
                !tracks[name].iter().any(|other| start < other.0 && other.0 < end && end < other.1),
                "{name}"
            );
        }
    }
    assert_eq!(tracks["Keys"][0], (600_000_000, 600_000_000, "z down"));
    let retraces: Vec<_> = tracks["Beam"].iter().filter(|slice| slice.2 == "retrace").collect();
    assert_near((retraces[2].0 - retraces[1].0) as f64 / 1e6, FRAME_MS, 1e-5);
}

#[test]
fn a_write_is_named_by_the_register_that_it_reaches() {
    let mut machine = in_mode_13h(|pc| {
        work_ms(pc, 50.0);
        video::set_start_address(pc, 0x0100);
        video::set_colors(pc, 7, &[[1, 2, 3]]);
        pc.read_port(port::INPUT_STATUS);
        [0x33, 0].into_iter().for_each(|byte| pc.write_port(port::ATTRIBUTE_WRITE, byte));
        pc.write_port_word(port::FM_INDEX, 0x20B0);
    });
    let mut events: Vec<Event> = Vec::new();
    machine.step(Time::from_millis(58)).unwrap();
    machine.step_observed(Time::from_millis(30), &mut events).unwrap();
    let named = |event: &Event| match event.kind {
        EventKind::PortWrite { target, changes_picture, .. } => {
            Some(format!("{target}{}", if changes_picture { "!" } else { "" }))
        }
        _ => None,
    };
    assert_eq!(
        events.iter().filter_map(named).take(12).collect::<Vec<_>>().join(", "),
        "port 3D4h CRTC index, CRTC 0Ch start address high!, port 3D4h CRTC index, CRTC 0Dh start address low, \
         port 3C8h DAC index, DAC colour 7, DAC colour 7, DAC colour 7!, port 3C0h attribute index, \
         attribute 13h pixel panning, port 388h FM index, FM register B0h"
    );
}

#[test]
fn the_beam_view_puts_a_dot_where_the_beam_was_and_dims_what_is_not_yet_drawn() {
    let mut machine = in_mode_13h(|pc| {
        pc.fill(crate::SCREEN, 64_000, 15);
        loop {
            video::wait_for_retrace(pc);
            // 20 lines and a half on from line 412.
            work_ms(pc, 20.5 * crate::LINE_MS);
            pc.write(crate::SCREEN, 15u8);
        }
    });
    let mut view = BeamView::default();
    machine.step_observed(Span::Frames(10), &mut view).unwrap();
    machine.step_observed(Span::Lines(100), &mut view).unwrap();
    let picture = view.draw(&mut machine);
    // The raster's 800 dots and 449 lines fill 704x528.
    let at = |dot: usize, line: usize| picture.colors()[line * 528 / 449 * 960 + dot * 704 / 800];
    assert_eq!([at(320, 50), at(320, 300)], [0xFF_FFFF, 0x3F_3F3F]);
    let marked: Vec<usize> = (0..800).filter(|&dot| at(dot, 432) != at(dot, 440)).collect();
    assert!(!marked.is_empty() && marked.iter().all(|dot| (400..470).contains(dot)), "{marked:?}");
}

#[test]
fn stepping_back_gives_each_frame_as_it_was() {
    // Mode 13h, and then a pixel for each key.
    let typewriter =
        || crate::dos(&[b"\xB8\x13\x00\xCD\x10\x68\x00\xA0\x07\x31\xFF", b"\xB4\x00\xCD\x16\xAA\xEB\xF9"]);
    for build in [guests()[0], typewriter] {
        let (mut machine, mut rewind, mut frames) = (build(), Rewind::new(build), Vec::<Frame>::new());
        machine.type_text(&"sa".repeat(12)).unwrap();
        for step in 0..20 {
            if step == 17 {
                machine.tap(Key::S);
            }
            machine
                .step_observed(Span::Frames(10), &mut vec![&mut rewind as &mut dyn Observer, &mut frames])
                .unwrap();
            rewind.keep_up(&mut machine);
        }
        for number in [199, 160, 20, 1] {
            let mut twin = rewind.after_frame(number, &mut ()).unwrap();
            let then = &frames[number as usize - 1];
            assert_eq!((twin.frame().hash(), twin.time()), (then.hash(), then.time()));
        }
    }
}

#[test]
fn writes_at_one_instant_do_not_pile_up_in_a_trace() {
    let (mut machine, mut bytes) = (in_mode_13h(|_| {}), Vec::new());
    let mut trace = Trace::new(&mut bytes, &machine, Time::ZERO..Time::LIMIT);
    machine.step_observed(Time::from_millis(1), &mut trace).unwrap();
    trace.finish().unwrap();
    let records: Vec<Value> = serde_json::from_slice(&bytes).unwrap();
    let is_color = |record: &&Value| record["name"].as_str().unwrap().starts_with("DAC colour");
    let times: Vec<f64> =
        records.iter().filter(is_color).map(|record| record["ts"].as_f64().unwrap()).collect();
    assert!(times.len() == 768 && times.is_sorted_by(|one, next| one < next));
}
