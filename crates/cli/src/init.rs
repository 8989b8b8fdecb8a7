//! `dokubench init`.

use std::fs;
use std::path::Path;

use corpus::error::{Context, Result, bail};

use super::{Exit, config, console};

const WORKFLOW_FILE: &str = ".github/workflows/dokubench.yml";

/// How a project is built, and what that seems to make.
struct Project {
    build: &'static str,
    solver: String,
}

/// It gets the text of the project's file.
type Recogniser = fn(&str) -> Project;

const PROJECTS: [(&str, Recogniser); 4] =
    [("Cargo.toml", cargo), ("CMakeLists.txt", cmake), ("Makefile", make), ("makefile", make)];

pub fn run() -> Result<Exit> {
    let Some((file, recognise)) = PROJECTS.into_iter().find(|(file, _)| Path::new(file).is_file())
    else {
        bail!(
            "there is no Cargo.toml, CMakeLists.txt or Makefile here; run init in your solver's folder"
        )
    };
    let text = fs::read(file).cannot("read", Path::new(file))?;
    let Project { build, solver } = recognise(&String::from_utf8_lossy(&text));
    let config = format!(
        include_str!("init/config.toml"),
        build = build,
        solver = solver.replace('\\', "\\\\").replace('"', "\\\"")
    );
    let files =
        [(config::FILE, config.as_str()), (WORKFLOW_FILE, include_str!("init/workflow.yml"))];
    if let Some((taken, _)) = files.iter().find(|(path, _)| Path::new(path).exists()) {
        bail!("{taken} exists already; remove it first if you want a new one");
    }
    for (path, text) in files.map(|(path, text)| (Path::new(path), text)) {
        fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| fs::write(path, text))
            .cannot("write", path)?;
    }
    console::print(format!(
        "Wrote {} and {WORKFLOW_FILE}.\nFrom {file}, the solver seems to be {solver}. Check that, and try `dokubench run`.\n\
         In the workflow, put the owner of your copy of dokubench in place of OWNER.\n",
        config::FILE
    ))?;
    Ok(Exit::Done)
}

fn cargo(manifest: &str) -> Project {
    let manifest: toml::Table = manifest.parse().unwrap_or_default();
    let key = |table: &str, key: &str| manifest.get(table)?.get(key);
    let name = |table: &str| {
        key(table, "name")
            .or(key("package", "name"))
            .and_then(toml::Value::as_str)
            .unwrap_or("mine")
    };
    let kinds = key("lib", "crate-type").and_then(toml::Value::as_array);
    let solver = match kinds.is_some_and(|kinds| kinds.contains(&"cdylib".into())) {
        true => format!("lib:target/release/lib{}.so#solve", name("lib").replace('-', "_")),
        false => format!("cmd:target/release/{}", name("package")),
    };
    Project { build: "cargo build --release", solver }
}

fn cmake(lists: &str) -> Project {
    let words: Vec<&str> = lists
        .split(|c: char| c.is_whitespace() || "()".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let target = |command: &str, kind: Option<&str>| {
        let is_it = |words: &&[&str]| {
            words[0].eq_ignore_ascii_case(command)
                && kind.is_none_or(|kind| words.get(2) == Some(&kind))
        };
        let found = (2..=words.len()).map(|end| &words[end - 2..]).find(is_it)?[1];
        let project = words
            .windows(2)
            .find(|two| two[0].eq_ignore_ascii_case("project"))
            .map_or("mine", |two| two[1]);
        Some(found.replace("${PROJECT_NAME}", project))
    };
    let solver = match target("add_library", Some("SHARED")) {
        Some(library) => format!("lib:build/lib{library}.so#solve"),
        None => {
            format!("cmd:build/{}", target("add_executable", None).unwrap_or("mine".to_owned()))
        }
    };
    Project { build: "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build", solver }
}

fn make(makefile: &str) -> Project {
    let is_plain = |name: &&str| {
        !name.is_empty()
            && !name.starts_with('.')
            && name.chars().all(|c| c.is_alphanumeric() || "_.-/".contains(c))
    };
    let rules = makefile
        .lines()
        .filter_map(|line| line.split_once(':'))
        .filter(|(_, rest)| !rest.starts_with('='));
    let mut targets = rules
        .map(|(target, _)| target.trim_end())
        .filter(is_plain)
        .filter(|name| !["all", "clean", "test", "install"].contains(name));
    let solver = match targets.clone().find(|target| target.ends_with(".so")) {
        Some(library) => format!("lib:./{library}#solve"),
        None => format!("cmd:./{}", targets.next().unwrap_or("mine")),
    };
    Project { build: "make", solver }
}
