//! The Netwide Assembler.

use std::process::Command;

/// A flat binary. The source can include the workloads' `common.inc`.
pub fn assemble(source: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in.asm"), folder.path().join("out"));
    std::fs::write(&input, source).unwrap();
    let includes = concat!("-I", env!("CARGO_MANIFEST_DIR"), "/benches/dos/");
    let outcome = Command::new("nasm")
        .args(["-fbin", includes, "-o"])
        .args([&output, &input])
        .output()
        .expect("NASM is installed");
    assert!(outcome.status.success(), "{}", String::from_utf8_lossy(&outcome.stderr));
    std::fs::read(output).unwrap()
}

/// The same for a file of this project.
pub fn assemble_file(path: &str) -> Vec<u8> {
    assemble(&std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap())
}
