//! The lab from the command line.

use std::fs;

use mode13::capture::Picture;
use serde_json::Value;

use crate::assert_near;
use crate::support::Scratch;

#[test]
fn one_run_writes_all_four_files_and_a_summary() {
    let scratch = Scratch::new();
    let run = scratch
        .run("run light --headless --for 2s --stats s.json --report r.html --trace t.json --beam b.png");
    assert!(
        String::from_utf8_lossy(&run.success().get_output().stderr).contains("140 frames at 70.09 a second")
    );
    let stats: Value = serde_json::from_str(&scratch.text("s.json")).unwrap();
    assert_eq!(stats["version"], 1);
    assert_near(stats["frames"]["time"]["median_ms"].as_f64().unwrap(), 54.925, 0.05);
    assert!(serde_json::from_str::<Vec<Value>>(&scratch.text("t.json")).unwrap().len() > 400);
    assert!(scratch.text("r.html").contains("data:image/png"));
    assert_eq!(Picture::load(scratch.path("b.png")).unwrap().size(), (960, 720));
}

#[test]
fn a_guests_name_and_words_stay_text_in_the_report() {
    let scratch = Scratch::new();
    // Prints the text after its RET.
    fs::write(scratch.path("a&b.com"), b"\xBA\x08\x01\xB4\x09\xCD\x21\xC3</pre><script>x()</script>$")
        .unwrap();
    scratch.run("run a&b.com --headless --report r.html").success();
    let page = scratch.text("r.html");
    assert!(
        page.contains("<h1>a&amp;b.com</h1>")
            && page.contains("&lt;/pre&gt;&lt;script&gt;")
            && !page.contains("<script")
    );
}

#[test]
fn a_wrong_call_names_its_cause_and_leaves_old_files_alone() {
    let scratch = Scratch::new();
    fs::write(scratch.path("old.json"), "old").unwrap();
    for (words, cause) in [
        ("run light --headless --trace old.json --trace-span 3s..2s", "must come after"),
        ("run light --headless --trace old.json --trace-span 3s", "a start and an end"),
        ("run light --headless --trace old.json --stats old.json", "both name"),
        ("run light --headless --trace old.json --report no/r.html", "no/r.html"),
        ("lab tears", "frame-lock, tearing"),
    ] {
        assert!(
            String::from_utf8_lossy(&scratch.run(words).code(2).get_output().stderr).contains(cause),
            "{words}"
        );
    }
    assert_eq!(scratch.text("old.json"), "old");
}

#[test]
fn an_experiment_prints_its_verdict_and_writes_a_table_and_a_plot() {
    let scratch = Scratch::new();
    let printed =
        String::from_utf8(scratch.run("lab bus --out here").success().get_output().stdout.clone()).unwrap();
    assert!(
        ["Claim:", "calibration", "Verdict: it holds in part."].iter().all(|words| printed.contains(words))
    );
    assert!(
        scratch
            .text("here/bus.csv")
            .contains("\"ms for 64,000 bytes\"\n386sx-16,ISA,all in blanking,16,10.08\n")
    );
    assert!(scratch.text("here/bus.svg").starts_with("<svg"));
}
