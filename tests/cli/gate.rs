//! The build that is measured is the one that the user means. The solvers give their nodes as their time.

use rustix::process::Signal;

use crate::support::*;

const MAKE: &str = "p.txt --build make --solver worker:./mine";
const MAKEFILE: &str = "mine: s.o\n\tcc -o mine s.o\ns.o: s.c flags\n\tcc -g -c -O1 -DWORKER $(CPPFLAGS) $$(cat flags) s.c\n";

/// A repository whose tag `v1` has a quick solver. `script` runs before that is committed.
fn repository(script: &str) -> Scratch {
    let here = Scratch::with_c_solver();
    here.write("Makefile", MAKEFILE);
    here.write("flags", "-DFEWEST");
    here.shell(
        0,
        &format!(
            "git init -q -b main; {script}\ngit add --all; git commit -qm quick; git tag -am one v1"
        ),
    );
    here
}

const SLOW_DOWN: &str = "echo -DFEWEST -DEXTRA > flags; git commit -qam slow";

#[track_caller]
fn assert_slower(output: Output) {
    assert_has(&output.stdout, "surely more than 5% slower");
}

#[test]
#[ignore = "needs cc, make and git"]
fn an_old_product_of_a_build_is_never_measured() {
    // The products are committed, and differ, but the later ones are out of date.
    let here = repository("make");
    here.shell(0, &format!("rm s.o; make CPPFLAGS=-O3; {SLOW_DOWN}"));
    assert_slower(here.exits(1, &format!("duel git:v1 git:HEAD {MAKE}")));
    assert_slower(here.exits(1, &format!("bisect v1.. {MAKE}")));

    let here = repository("");
    here.shell(0, "make CPPFLAGS=-O3; echo -DFEWEST -DEXTRA > flags; touch s.o mine");
    assert_slower(here.exits(1, &format!("duel git:v1 git:. {MAKE}")));
}

#[test]
#[ignore = "needs cc, make and git"]
fn an_old_product_that_is_text_is_made_again() {
    let script = "mv flags flags.in; printf 'flags: flags.in\\n\\tcp flags.in flags\\n' >> Makefile; make flags";
    // The sides differ anyway, so that equal bytes cannot give it away.
    let edit = "echo -DFEWEST -DEXTRA > flags.in; echo 'int version = 2;' >> s.c";
    let here = repository(script);
    here.shell(0, edit);
    assert_slower(here.exits(1, &format!("duel git:v1 git:. {MAKE}")));
    here.git("commit -qam slow");
    assert_slower(here.exits(1, &format!("duel git:v1 git:HEAD {MAKE}")));
    here.git("rm -q --cached flags; git commit -qm untracked");
    assert_slower(here.exits(1, &format!("duel git:v1 git:. {MAKE}")));
}

#[test]
#[ignore = "needs cc"]
fn a_library_beside_the_solver_is_part_of_its_build() {
    let here = Scratch::with_c_solver();
    let build = |flags: &str| {
        here.shell(0, &format!("cc -O1 -shared -fPIC -DWORKER {flags} s.c -o libcore.so"))
    };
    build("-DFEWEST");
    here.shell(0, "cc -o mine -L. -lcore '-Wl,-rpath,$ORIGIN'");
    here.ok("run p.txt -v worker:./mine --shard 1/2 -o first");
    build("");
    here.ok("run p.txt -v worker:./mine --shard 2/2 -o second");
    here.refuses("merge first second -o merged", "build");
}

#[test]
#[ignore = "needs cc, make and git"]
fn switches_that_make_does_not_notice_are_built_again_and_one_that_does_nothing_is_named() {
    let here = repository("");
    let build = "--build 'make CPPFLAGS=\"{switches}\" && cp mine {out}' --solver 'worker:{out}'";
    let output = here
        .ok(&format!("ablate p.txt {build} --switch extra=-DEXTRA --switch idle=-DIDLE -o ../run"));
    assert_has(
        &output.stderr,
        "base: its solver has the same bytes as that of base+idle, even after a clean build",
    );
    let payoffs = here.csv("../run/payoff.csv");
    let factor = |change: &str| {
        payoffs.iter().find(|row| row["change"] == change).unwrap()["nodes_factor"]
            .parse::<f64>()
            .unwrap()
    };
    assert!(factor("add extra") < 0.9 && factor("add idle") == 1.0);
}

#[test]
#[ignore = "needs cc, make and git"]
fn equal_bytes_never_give_a_plain_pass() {
    let here = repository("");
    here.shell(0, "sed -i '1i /* A comment. */' s.c; git commit -qam comment");
    let output = here.ok(&format!("duel git:v1 git:HEAD {MAKE}"));
    assert_has(&output.stdout, "both sides run the same bytes");
    assert_eq!(output.stderr.matches("again from clean").count(), 2);
}

#[test]
#[ignore = "needs cc, make and git"]
fn a_path_that_every_build_would_share_is_refused() {
    let here = repository("make");
    here.shell(0, SLOW_DOWN);
    let (mine, far) = (here.path("mine"), here.path("../far"));
    let (mine, far) = (mine.display(), far.display());
    for command in [
        format!("duel git:v1 git:HEAD p.txt --build make --solver worker:{mine}"),
        format!("duel git:v1 git:HEAD p.txt --build make --solver 'worker:env {mine} ./flags'"),
        format!(
            "run p.txt --build 'cc {{o}} -DWORKER -o {far} s.c' --solver worker:{far} --with o=-O1,-O2 -o ../run"
        ),
    ] {
        here.refuses(&command, "would be the same file for every build");
    }
    let shared = format!("--build 'make && cp mine {far}' --solver 'worker:env {far} ./flags'");
    here.refuses(
        &format!("duel git:v1 git:HEAD p.txt {shared}"),
        "another build overwrote the solver of git:v1",
    );
}

#[test]
#[ignore = "needs cc, make and git"]
fn a_build_with_other_variables_is_not_used_again() {
    let here = repository("");
    here.shell(0, SLOW_DOWN);
    let duel = format!("duel git:v1 git:HEAD {MAKE}");
    here.shell(0, &format!("export CPPFLAGS=-DEXTRA; dokubench {duel}"));
    assert_slower(here.exits(1, &duel));
}

#[test]
#[ignore = "needs cc, make and git"]
fn two_builds_of_a_solver_or_a_rule_are_not_added_up() {
    let here = repository("make");
    here.shell(0, "cp \"$PROJECT/examples/rule.c\" .; cc -O1 -shared -fPIC -o rule.so rule.c");
    for (plan, rebuild) in [
        ("-v worker:./mine", "make -B CPPFLAGS=-DEXTRA"),
        (
            "--rule wing=./rule.so#prune -v mrv+singles+wing",
            "cc -O2 -shared -fPIC -o rule.so rule.c",
        ),
    ] {
        let shard = |part| format!("run p.txt {plan} --shard {part}/2 -o ../{part} --force");
        here.ok(&shard(1));
        here.shell(0, rebuild);
        here.ok(&shard(2));
        here.refuses("merge ../1 ../2 -o ../both", "another build of");
        here.refuses(&format!("{} --resume", shard(1)), "another build of");
    }
    // Each build of a commit lies in another folder, which its debugging data names.
    for part in 1..=2 {
        here.ok(&format!("run -v git:v1 {MAKE} --shard {part}/2 -o ../{part} --force"));
    }
    here.ok("merge ../1 ../2 -o ../both");
}

#[test]
#[ignore = "needs cc, make and git"]
fn a_commit_that_builds_and_crashes_on_loading_fails() {
    let here = repository("");
    here.shell(0, "git commit -q --allow-empty -m fine; echo '__attribute__((constructor)) static void load(void) { abort(); }' >> s.c
        git commit -qam crash; git commit -q --allow-empty -m later");
    let flags = "builtin:easy --take 40 --threshold 100000 --budget 600 --build 'cc -DFEWEST -shared -fPIC -o {out} s.c' --solver 'lib:{out}#solve'";
    assert_has(
        &here.exits(1, &format!("bisect v1.. {flags}")).stdout,
        &here.git("rev-parse HEAD~1"),
    );
    assert_has(&here.exits(1, &format!("duel git:v1 git:HEAD {flags}")).stdout, "SIGABRT");
}

#[test]
#[ignore = "needs cc, make, git and git-lfs"]
fn files_in_lfs_and_in_a_partial_clone_are_copied() {
    let here = repository("git lfs install --local; git lfs track flags");
    here.shell(0, SLOW_DOWN);
    assert_slower(here.exits(1, &format!("duel git:v1 git:HEAD {MAKE}")));

    let here = repository(
        "git config uploadpack.allowFilter true; git config uploadpack.allowAnySHA1InWant true",
    );
    here.shell(0,
        &format!(
            "{SLOW_DOWN}; mv ../work ../origin; git clone -q --filter=blob:none file://$PWD/../origin ../work"
        ),
    );
    assert_slower(here.exits(1, &format!("duel git:v1 git:HEAD {MAKE}")));
}

#[test]
#[ignore = "needs cc, make and git"]
fn a_submodule_is_copied_wherever_it_lies_now_and_whatever_commit_it_is_at() {
    let here = repository(
        "git init -q ../part; mv flags ../part; git -C ../part add flags; git -C ../part commit -qm quick
        git submodule add -q \"$PWD/../part\" old; ln -s old/flags flags",
    );
    here.shell(0, "git mv old new; ln -sf new/flags flags; git commit -qam move
        echo -DFEWEST -DEXTRA > ../part/flags; git -C ../part commit -qam slow
        git update-index --cacheinfo 160000,$(git -C ../part rev-parse HEAD),new; git commit -qm slow");
    assert_slower(here.exits(1, &format!("duel git:v1 git:HEAD {MAKE}")));
    here.ok(&format!("duel git:v1 git:. {MAKE}"));
}

#[test]
#[ignore = "needs cc, make and git"]
fn a_build_can_ask_git_for_its_version_in_a_repository_of_another_owner() {
    let here = repository("");
    here.shell(0, SLOW_DOWN);
    let (versions, settings) = (here.path("../versions"), here.path("../gitconfig"));
    here.write(
        "../gitconfig",
        format!("[safe]\ndirectory = {}\n", here.path("").canonicalize().unwrap().display()),
    );
    let head = here.git("describe");
    if rustix::process::geteuid().is_root() {
        here.shell(0, "chown -R 12345 .");
    }
    let build = format!(
        "--build 'git describe --dirty >> {} && make' --solver worker:./mine",
        versions.display()
    );
    let run = format!("dokubench run p.txt -v git:v1 -v git:HEAD {build} -o ../run");
    here.shell(0, &format!("export GIT_CONFIG_GLOBAL={settings:?}; {run}"));
    assert_eq!(here.read("../versions"), format!("v1\n{head}\n"));
}

#[test]
#[ignore = "needs git"]
fn no_copy_is_left_however_dokubench_ends() {
    let here = repository("");
    let (started, temporary) = (here.path("../started"), here.path("../temporary"));
    std::fs::create_dir(&temporary).unwrap();
    for ending in [Signal::INT, Signal::KILL] {
        let _ = std::fs::remove_file(&started);
        let duel = format!(
            "duel git:v1 git:. p.txt --solver cmd:./x --build 'touch {}; sleep 600'",
            started.display()
        );
        let child = here.command(&duel).env("TMPDIR", &temporary).spawn().unwrap();
        wait_until(|| started.exists());
        signal(&child, ending);
        child.wait_with_output().unwrap();
        assert_eq!(temporary.read_dir().unwrap().count(), 0);
    }
}
