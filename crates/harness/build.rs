//! Records the compiler's version and whether it optimises, which every run stores.

use std::process::Command;

fn main() {
    let rustc = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let output = Command::new(rustc).arg("--version").output();
    let version = output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned());
    println!("cargo::rustc-env=DOKUBENCH_COMPILER={}", version.unwrap_or_default().trim());
    let is = |variable, values: &[&str]| {
        std::env::var(variable).is_ok_and(|value| values.contains(&&*value))
    };
    let is_optimised = is("PROFILE", &["release"]) && is("OPT_LEVEL", &["2", "3"]);
    println!("cargo::rustc-env=DOKUBENCH_OPTIMISED={is_optimised}");
    println!("cargo::rerun-if-changed=build.rs");
}
