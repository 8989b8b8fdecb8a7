//! The ways in which a folder may build a solver. Nothing of the project's is run to find them, so
//! what only its build could tell is left blank.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

use messages::error::{Error, Result, bail};
use messages::words::printable;
use serde::Deserialize;
use shell_words::quote;

use crate::{Label, Observer};

const CMAKE: &str =
    "cmake -S . -B {out} -DCMAKE_BUILD_TYPE=Release && cmake --build {out} --target <TARGET>";

pub struct Recipe {
    pub build: String,
    pub solver: String,
}

impl Recipe {
    pub fn blank() -> Self {
        Self::built_by("<BUILD>")
    }

    fn built_by(command: &str) -> Self {
        Self { build: command.to_owned(), solver: "<SOLVER>".to_owned() }
    }
}

pub fn for_folder(folder: &Path, observer: &dyn Observer) -> Vec<Recipe> {
    let has = |name: &str| folder.join(name).is_file();
    let mut recipes = Vec::new();
    if has("Cargo.toml") {
        match cargo_recipes(folder) {
            Ok(found) => recipes = found,
            Err(cause) => {
                observer.tell(Label::Note, &cause.to_string());
                recipes.push(Recipe::blank());
            }
        }
    }
    if has("CMakeLists.txt") {
        recipes.push(Recipe::built_by(CMAKE));
    }
    if ["GNUmakefile", "makefile", "Makefile"].into_iter().any(has) {
        recipes.push(Recipe::built_by("make"));
    }
    recipes
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    crate_types: Vec<String>,
    #[serde(default, rename = "required-features")]
    features: Vec<String>,
}

/// One for each program and each C library of the packages in or below `folder`.
fn cargo_recipes(folder: &Path) -> Result<Vec<Recipe>> {
    let output = Command::new("cargo")
        .args(["metadata", "--no-deps", "--offline", "--format-version=1", "--manifest-path"])
        .arg(folder.join("Cargo.toml"))
        // In the project's folder, its toolchain file and cargo settings could name a program to run.
        .current_dir("/")
        .output()
        .map_err(|cause| Error::new(format_args!("cannot start cargo: {cause}")))?;
    let Ok(Metadata { packages }) = serde_json::from_slice(&output.stdout) else {
        let said = String::from_utf8_lossy(&output.stderr);
        let cause = said.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or(&said);
        bail!("cargo cannot read Cargo.toml: {}", printable(cause))
    };
    let mut recipes = Vec::new();
    for package in packages.iter().filter(|package| package.manifest_path.starts_with(folder)) {
        recipes.extend(package.targets.iter().filter_map(|target| target.recipe(&package.name)));
    }
    if recipes.is_empty() {
        bail!(
            "Cargo.toml has no program and no cdylib, so there is nothing to run yet; \
             docs/tutorials/ci.md of dokubench shows how to wrap a Rust library"
        );
    }
    Ok(recipes)
}

impl Target {
    fn recipe(&self, package: &str) -> Option<Recipe> {
        let is = |kind: &str| self.kind.iter().any(|own| own == kind);
        let name = quote(&self.name);
        let library = format!("{DLL_PREFIX}{}{DLL_SUFFIX}#<FUNCTION>", self.name.replace('-', "_"));
        let (mut flags, solver) = if is("bin") {
            (format!("--bin {name}"), format!("<KIND>:{{out}}/release/{name}"))
        } else if is("cdylib") {
            ("--lib".to_owned(), format!("lib:{{out}}/release/{library}"))
        } else if self.crate_types.iter().any(|kind| kind == "cdylib") {
            (format!("--example {name}"), format!("lib:{{out}}/release/examples/{library}"))
        } else {
            return None;
        };
        if !self.features.is_empty() {
            flags += &format!(" --features {}", quote(&self.features.join(",")));
        }
        let build =
            format!("cargo build --release -p {} {flags} --target-dir {{out}}", quote(package));
        Some(Recipe { build, solver })
    }
}
