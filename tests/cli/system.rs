//! Signals, limits, odd names and Slurm's script.

use rustix::process::Signal;

use crate::support::*;

/// Whether a process has this file open. Only Linux tells.
#[cfg(target_os = "linux")]
fn has_open(child: &std::process::Child, name: &str) -> bool {
    let files = std::fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap();
    files.flatten().any(|file| file.path().read_link().is_ok_and(|path| path.ends_with(name)))
}

#[test]
#[cfg(target_os = "linux")]
fn a_fifo_is_waited_for_until_a_writer_or_a_signal_comes() {
    let here = Scratch::new();
    here.shell(0, "mkfifo fifo");
    for ending in [Some(Signal::INT), Some(Signal::TERM), None] {
        let mut child = here.spawn("run fifo -v band -o run --force");
        wait_until(|| has_open(&child, "fifo"));
        match ending {
            Some(ending) => signal(&child, ending),
            None => here.write("fifo", SAMPLES),
        }
        assert_eq!(child.wait().unwrap().code(), Some(ending.map_or(0, |_| 130)));
    }
    assert_eq!(here.csv("run/summary.csv")[0]["puzzles"], "2");
}

#[test]
fn a_second_ctrl_c_ends_a_run_that_is_stuck() {
    let here = Scratch::new();
    // Nobody reads its output, which is more than a pipe holds.
    (0..150).for_each(|number| here.write(&format!("many/{number}"), &SAMPLES[..82]));
    let mut child = here.spawn("run many --details -o run");
    wait_until(|| here.path("run/report.html").exists());
    wait_until(|| {
        signal(&child, Signal::INT);
        child.try_wait().unwrap().is_some()
    });
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_limit_on_file_size_gives_a_message() {
    let output = Scratch::new().shell(2, "ulimit -f 8; dokubench convert builtin:easy > out");
    assert_has(&output.stderr, "File too large");
}

#[test]
#[cfg(target_os = "linux")]
fn a_dataset_whose_name_is_not_utf8_is_found_again() {
    let script = r#"name=$(printf 'r\344tsel\377.txt'); dokubench convert builtin:poj3074 > $name
        for shard in 1 2; do dokubench run $name -v band --shard $shard/2 -o $shard; done
        dokubench merge 1 2 -o deeper/whole; dokubench check deeper/whole"#;
    assert_has(&Scratch::new().shell(0, script).stdout, "1 passed");
}

#[test]
fn a_slurm_task_takes_its_cpus_unless_the_user_chooses() {
    let here = Scratch::new();
    // It runs the first task of a job at once, as if on a whole node of three CPUs.
    here.write_program(
        "bin/sbatch",
        "#!/bin/sh\nwhile [ \"$1\" != /dev/stdin ]; do shift; done; shift
        SLURM_ARRAY_TASK_ID=1 SLURM_CPUS_ON_NODE=3 sh -s -- \"$@\" >&2 && echo 7",
    );
    let submit = "unset SLURM_CPUS_PER_TASK; PATH=$PWD/bin:$PATH \"$PROJECT/examples/slurm.sh\"";
    for (flags, threads) in [("-v band", "3"), ("-j 2", "2"), ("--threads=1", "1")] {
        here.shell(0, &format!("{submit} {threads} 1 run builtin:poj3074 {flags}"));
        assert_eq!(here.csv(&format!("{threads}/merged/summary.csv"))[0]["threads"], threads);
    }
    let refused = here.shell(2, &format!("{submit} out 1 run builtin:easy -o mine"));
    assert_has(&refused.stderr, "leave out -o");
}
