//! Compressed files and zip files, as the usual programs write them.

use crate::support::*;

#[test]
#[ignore = "needs xz and zstd"]
fn compressed_parts_are_joined_and_damage_is_named() {
    let here = Scratch::new();
    here.write("plain", EASY);
    for program in ["gzip", "xz", "zstd"] {
        here.shell(0, &format!("{program} -c plain > packed"));
        let packed = std::fs::read(here.path("packed")).unwrap();
        assert!(here.piped(0, "convert", packed.repeat(2)).stdout == EASY.repeat(2));
        assert_has(&here.piped(2, "convert", &packed[..packed.len() / 2]).stderr, "ends early");
        let mut wrong_checksum = packed.clone();
        wrong_checksum[packed.len() - if program == "gzip" { 6 } else { 3 }] ^= 1;
        assert_has(&here.piped(2, "convert", wrong_checksum).stderr, "damaged");
    }
}

#[test]
fn zeros_after_gzip_are_padding() {
    let here = Scratch::new();
    here.write("plain", SAMPLES);
    here.shell(0, "gzip -c plain > packed; head -c 500 /dev/zero >> packed");
    assert_eq!(here.ok("convert packed").stdout, SAMPLES);
    here.shell(0, "echo and more text >> packed");
    here.refuses("convert packed", "damaged");
    here.shell(0, "gzip -c plain > one; cat one > packed; head -c 5 one >> packed");
    here.refuses("convert packed", "ends early");
}

#[test]
#[ignore = "needs zip"]
fn dot_folders_are_left_out_of_a_zip_that_was_ready_to_be_split() {
    let here = Scratch::new();
    here.write("set/puzzles.txt", SAMPLES);
    here.write("set/.ipynb_checkpoints/puzzles-checkpoint.txt", SAMPLES);
    here.shell(0, "zip -q -r -s 1m set.zip set");
    assert_eq!(here.ok("convert set.zip").stdout, SAMPLES);
}
