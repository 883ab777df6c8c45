//! How a headless run ends. At midnight the seed is 0, and GUESS thinks of 39.

use std::fs;

use crate::support::Scratch;
use crate::*;

#[test]
fn what_the_guest_prints_is_plain_text_on_standard_output() {
    let run = Scratch::new().run(r"run guess --headless --type 5x\b0\né\n39\n").success().stderr("");
    assert!(stdout(&run).contains("guess?50\n\nToo big!\n\nWhat's your guess?é\n"), "{}", stdout(&run));
    assert!(stdout(&run).ends_with("in 2 tries!!!\n"));
}

#[test]
fn standard_input_is_typed_when_the_guest_wants_a_key() {
    let scratch = Scratch::new();
    let typed = |words, input: &str| {
        assert_cmd::Command::from_std(scratch.command(words)).write_stdin(input).assert()
    };
    assert!(
        stdout(&typed("run guess --headless --type -", "\u{feff}1\r\n39").success())
            .ends_with("in 2 tries!!!\n")
    );
    typed("run light --headless --type -", "s\nq\n").success();
    assert_fails(typed("run guess --headless --type -", "1\n"), 125, &["waiting for a key"]);
}

#[test]
fn the_clock_seeds_the_guest() {
    // 08:15 is tick 540,732, whose low 16 bits are 16,444. rand() then gives 20,969.
    Scratch::new().run(r"run guess --headless --clock 8:15 --type 70\n").success();
}

#[test]
fn a_guest_that_can_get_no_key_ends_with_a_message() {
    assert_fails(Scratch::new().run("run guess --headless"), 125, &["waiting for a key", "--type"]);
    assert_fails(Scratch::new().run("run light --headless"), 125, &["no key can come", "--for"]);
}

#[test]
fn each_ending_has_its_status() {
    let scratch = Scratch::new();
    scratch.run("run guess --headless --for 2min").success();
    scratch.run("run light --headless -- --nonsense").code(2);
    scratch.run("run menu --headless --until-text RIVAL").success();
    assert_fails(
        scratch.run("run menu --headless --for 1s --until-text absent"),
        1,
        &["\"absent\"", "ran out"],
    );
    assert_fails(scratch.run("run light --headless --type q --until-text absent"), 1, &["guest ended"]);
}

#[test]
fn saved_files_go_to_the_save_folder_and_are_never_lost_in_silence() {
    let scratch = Scratch::new();
    let lose = |options: &str| {
        scratch.run(&format!("run light --headless --for 2min {options} -- --rival")).success()
    };
    assert!(stderr(&lose("")).contains("RIVAL.SCO"));
    lose("--save-dir new/saves").stderr("");
    fs::rename(scratch.path("new/saves/RIVAL.SCO"), scratch.path("new/saves/rival.sco")).unwrap();
    lose("--save-dir new/saves");
    assert_eq!(scratch.text("new/saves/rival.sco"), "version 1\r\nwon 0\r\nlost 2\r\n");
}

#[test]
fn list_and_info_name_what_there_is() {
    let scratch = Scratch::new();
    let names: Vec<String> =
        stdout(&scratch.run("list").success()).lines().map(|line| line[..8].trim().into()).collect();
    assert_eq!(names, mode13::demos::ALL.iter().map(|demo| demo.name).collect::<Vec<_>>());
    assert!(stdout(&scratch.run("info").success()).contains("386sx-16"));
}

#[test]
#[cfg(target_os = "linux")]
fn no_display_is_one_line_that_points_to_headless_and_harms_no_file() {
    let scratch = Scratch::new();
    ["old.png", "old.wav"].into_iter().for_each(|name| fs::write(scratch.path(name), "precious").unwrap());
    assert_fails(
        scratch.run("run light --screenshot old.png --video new.gif --wav old.wav"),
        125,
        &["--headless"],
    );
    assert_eq!(scratch.text("old.wav"), "precious");
    assert_eq!((scratch.text("old.png"), scratch.path("new.gif").exists()), ("precious".into(), false));
}

#[test]
fn a_guest_whose_handler_is_at_work_is_not_starved() {
    use mode13::guest::{Regs, vector};
    use mode13::kit::{clock, keys};
    use mode13::session::{Ending, Session};

    let mut machine = mode13::Machine::with_guest(|pc| {
        pc.hook(vector::USER_TICK, |pc, _| {
            if clock::ticks(pc) == 1000 {
                pc.int(vector::KEYS, Regs { cx: 0x1C0D, ..Regs::function(0x05, 0) });
            }
        });
        keys::read(pc);
    });
    assert_eq!(Session::new(&mut machine).run_headless(|_| {}).unwrap(), Ending::Exited(0));
}
