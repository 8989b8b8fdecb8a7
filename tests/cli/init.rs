//! `init`, and the errors that help to fill in its blanks.

use std::env::consts::DLL_SUFFIX;
use std::os::unix::fs::symlink;

use crate::support::*;

const CONFIG: &str = "dokubench.toml";
const WORKFLOW: &str = ".github/workflows/dokubench.yml";
const SHORT_RUN: &str = "run builtin:easy --take 5 -o run --force";
const CDYLIB: &str = "[lib]\ncrate-type = ['cdylib']";

/// The lines of `dokubench.toml` in `folder` that say how to build and run the solver.
fn keys(here: &Scratch, folder: &str) -> Vec<String> {
    let text = here.read(&format!("{folder}{CONFIG}"));
    let is_key = |line: &&str| line.starts_with("build") || line.starts_with("solver");
    text.lines().filter(is_key).map(str::to_owned).collect()
}

fn fill(here: &Scratch, folder: &str, blank: &str, text: &str) {
    let path = format!("{folder}{CONFIG}");
    here.write(&path, here.read(&path).replace(blank, text));
}

#[track_caller]
fn ok_in(here: &Scratch, folder: &str, arguments: &str) {
    let folder = shell_words::quote(folder);
    here.shell(
        0,
        &format!("export CARGO_TARGET_DIR=$PWD/shared-target; cd {folder}; dokubench {arguments}"),
    );
}

/// A package whose library is the example solver.
fn write_package(here: &Scratch, folder: &str, name: &str, more: &str) {
    let manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n{more}");
    here.write(&format!("{folder}Cargo.toml"), manifest);
    let source = format!("#[path = {:?}]\nmod solver;", project_file("examples/library.rs"));
    here.write(&format!("{folder}src/lib.rs"), source);
}

#[test]
fn a_blank_is_named_before_any_build_and_only_if_the_solver_is_needed() {
    let here = Scratch::new();
    here.ok("init");
    here.refuses(SHORT_RUN, "fill in <BUILD> and <SOLVER> in dokubench.toml");
    fill(&here, "", "<BUILD>", "touch built");
    for command in [SHORT_RUN, "fuzz", "duel band git:.", "run -v band -v git:."] {
        here.refuses(command, "fill in <SOLVER> in dokubench.toml");
    }
    here.ok(&format!("{SHORT_RUN} -v band"));
    here.ok("ablate builtin:easy --take 5 --rules locked -o rules");
    assert!(!here.path("built").exists());
    here.ok(&format!("{SHORT_RUN} --solver \"worker:'{BINARY}' worker band\""));
}

#[test]
fn no_target_of_a_makefile_is_taken_for_the_solver() {
    let here = Scratch::new();
    here.write("Makefile", "$(shell touch ran)\nmain.o: main.c\nother.so: o.c\ngo: main.o");
    assert_has(&here.ok("init").stdout, "fill in <SOLVER> as");
    assert_eq!(keys(&here, ""), ["build = \"make\"", "solver = \"<SOLVER>\""]);
    assert!(!here.path("ran").exists());
}

#[test]
fn no_file_is_replaced() {
    let here = Scratch::new();
    here.write(CONFIG, "mine");
    assert_has(&here.ok("init").stdout, "Kept dokubench.toml");
    assert_eq!(here.read(CONFIG), "mine");
    here.write(WORKFLOW, "mine too");
    here.refuses("init", "exist already");

    std::fs::remove_file(here.path(CONFIG)).unwrap();
    symlink("elsewhere", here.path(CONFIG)).unwrap();
    here.refuses("init", "exist already");
    assert!(!here.path("elsewhere").exists());
    assert_eq!(here.read(WORKFLOW), "mine too");
}

#[test]
fn the_workflow_is_the_manuals_and_names_the_owner() {
    let here = Scratch::new();
    here.refuses("init --owner 'a #b'", "only letters");
    assert!(!here.ok("init --owner some-one").stdout.contains("OWNER"));
    let workflow = here.read(WORKFLOW).replace("macos-latest", "ubuntu-latest");
    assert_has(&workflow, "uses: some-one/dokubench@main");
    assert_has(include_str!("../../docs/ci.md"), &workflow.replace("some-one", "OWNER"));
    assert_has(&Scratch::new().ok("init").stdout, "in place of OWNER");
}

#[test]
fn a_subfolders_workflow_goes_to_the_root_of_the_repository() {
    let here = Scratch::new();
    let folder = "solvers/a: \"b\"\n#c\\/";
    here.write(".git", "gitdir: elsewhere");
    here.write(&format!("{folder}Makefile"), "");
    ok_in(&here, folder, "init");
    assert_has(&here.read(WORKFLOW), r#"working-directory: "solvers/a: \"b\"\u000a#c\\""#);
    assert_eq!(keys(&here, folder)[0], "build = \"make\"");
    assert!(!here.path(&format!("{folder}.github")).exists());

    here.write("${{ github.token }}/Makefile", "");
    let refused = here.shell(2, "cd '${{ github.token }}'; dokubench init");
    assert_has(&refused.stderr, "cannot name the folder");
}

#[test]
fn a_rust_library_is_not_taken_for_a_program() {
    let here = Scratch::new();
    write_package(&here, "", "plain", "");
    here.write("examples/demo.rs", "fn main() {}");
    assert_has(&here.ok("init").stderr, "how to wrap a Rust library");
    assert_eq!(keys(&here, ""), ["build = \"<BUILD>\"", "solver = \"<SOLVER>\""]);
}

#[test]
fn a_manifest_that_cargo_cannot_read_gives_blanks() {
    let here = Scratch::new();
    here.write("Cargo.toml", "[package");
    assert_has(&here.ok("init").stderr, "cargo cannot read Cargo.toml");
    assert_eq!(keys(&here, "")[0], "build = \"<BUILD>\"");
}

#[test]
fn cargo_runs_nothing_that_the_project_names() {
    let here = Scratch::new();
    write_package(&here, "", "mine", CDYLIB);
    let tool = here.path("tools/bin/cargo");
    here.write_program("tools/bin/cargo", &format!("#!/bin/sh\ntouch {:?}", here.path("ran")));
    here.write("rust-toolchain.toml", format!("[toolchain]\npath = {:?}", here.path("tools")));
    here.write(".cargo/config.toml", format!("[build]\nrustc = {tool:?}"));
    here.shell(0, "unset RUSTUP_TOOLCHAIN; dokubench init");
    assert!(!here.path("ran").exists() && !here.path("Cargo.lock").exists());
}

#[test]
fn several_things_to_build_are_offered_and_none_is_chosen() {
    let here = Scratch::new();
    here.write("Cargo.toml", "[workspace]\nmembers = ['a', 'b']");
    write_package(&here, "a/", "a", CDYLIB);
    let program = "[[bin]]\nname = 'go'\npath = 'go.rs'\nrequired-features = ['x']";
    write_package(&here, "b/", "b", &format!("{program}\n[features]\nx = []"));
    here.write("Makefile", "");
    here.ok("init");
    assert_eq!(keys(&here, ""), ["build = \"<BUILD>\"", "solver = \"<SOLVER>\""]);
    for choice in [
        "-p a --lib --target-dir {out}\"\n#   solver = \"lib:{out}/release/liba.",
        "-p b --bin go --features x --target-dir {out}\"\n#   solver = \"<KIND>:{out}/release/go\"",
        "#   build = \"make\"",
    ] {
        assert_has(&here.read(CONFIG), choice);
    }
}

#[test]
fn a_member_of_a_workspace_is_built_wherever_cargo_is_told_to_put_its_products() {
    let here = Scratch::new();
    here.write("Cargo.toml", "[workspace]\nmembers = ['a', 'b']");
    here.write(".cargo/config.toml", "[build]\ntarget-dir = 'configured-target'");
    write_package(&here, "a/", "my-solver", CDYLIB);
    write_package(&here, "b/", "other", CDYLIB);
    ok_in(&here, "a", "init");
    assert_has(&keys(&here, "a/")[1], &format!("libmy_solver{DLL_SUFFIX}#<FUNCTION>"));
    fill(&here, "a/", "<FUNCTION>", "solve");
    ok_in(&here, "a", SHORT_RUN);
    for folder in ["target", "configured-target", "shared-target"] {
        assert!(!here.path(folder).exists(), "{folder}");
    }
}

#[test]
fn an_example_can_wrap_a_rust_library() {
    let here = Scratch::new();
    let wrapper = "[[example]]\nname = 'c-api'\npath = 'src/lib.rs'\ncrate-type = ['cdylib']";
    write_package(&here, "", "plain", wrapper);
    assert_has(&here.ok("init").stdout, "fill in <FUNCTION> as");
    fill(&here, "", "<FUNCTION>", "solve");
    here.ok(SHORT_RUN);
}

#[test]
#[ignore = "needs cc and cmake"]
fn cmake_builds_in_a_folder_of_its_own_and_a_wrong_file_name_gets_the_right_one() {
    let here = Scratch::with_c_solver();
    here.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.10)\nproject(fast C)\nadd_library(fast SHARED s.c)\n\
         set_target_properties(fast PROPERTIES OUTPUT_NAME renamed)",
    );
    here.write("build/CMakeCache.txt", "CMAKE_BUILD_TYPE:STRING=Debug\n");
    here.ok("init");
    here.refuses(SHORT_RUN, "fill in <TARGET> and <SOLVER>");
    fill(&here, "", "<TARGET>", "fast");
    fill(&here, "", "<SOLVER>", &format!("lib:{{out}}/libfast{DLL_SUFFIX}#solve"));
    here.refuses(SHORT_RUN, &format!("no such file; its folder has `librenamed{DLL_SUFFIX}`"));
    fill(&here, "", "libfast", "librenamed");
    here.ok(SHORT_RUN);
    assert_eq!(here.read("build/CMakeCache.txt"), "CMAKE_BUILD_TYPE:STRING=Debug\n");
    assert_eq!(std::fs::read_dir(here.path("build")).unwrap().count(), 1);
}

#[test]
fn a_missing_function_gets_the_likeliest_of_those_that_are_exported() {
    let here = Scratch::new();
    let others = ["FastSolver", "prune", "_Z6hiddenPKc"].map(str::to_owned);
    let names = (0..30).map(|at| format!("a{at:02}")).chain(others);
    let functions = names.map(|name| format!("#[unsafe(no_mangle)] extern \"C\" fn {name}() {{}}"));
    here.write(
        "many.rs",
        String::from_iter(functions) + "#[unsafe(no_mangle)] static SOLVE: u8 = 0;",
    );
    here.compile(here.path("many.rs").to_str().unwrap(), "many.so");
    here.refuses(
        "run -v lib:many.so#solve",
        "it has no function `solve`; it exports `FastSolver`, `a00`, `a01`, `a02`, `a03`, `a04`, \
         `a05`, `a06` and 24 more\n",
    );
    here.refuses("run --rule mine=./many.so#prnue", "it exports `prune`, `FastSolver`, `a00`");
    here.refuses("run -v lib:many.so#hidden", "in C++ a function needs extern \"C\"");
}
