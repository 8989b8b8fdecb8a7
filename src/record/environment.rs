//! The machine and build that a run was measured on.

use std::process::{Command, Stdio};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::simd;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Environment {
    pub cpu: String,
    pub cores: usize,
    pub threads: usize,
    pub system: String,
    pub simd: String,
    pub version: String,
    pub compiler: String,
    pub optimised: bool,
    /// What one reading of the clock costs. It is not subtracted from any time.
    pub clock_ns: u64,
}

impl Environment {
    pub fn here(threads: usize) -> Self {
        Self {
            cpu: cpu_name().unwrap_or_else(|| "unknown CPU".to_owned()),
            cores: Self::cores(),
            threads,
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            simd: simd::level_name(simd::level()).to_owned(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            compiler: env!("DOKUBENCH_COMPILER").to_owned(),
            optimised: env!("DOKUBENCH_PROFILE") == "release",
            clock_ns: (0..5).map(|_| clock_cost()).min().unwrap_or(0),
        }
    }

    pub fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        *self == Self { clock_ns: self.clock_ns, ..other.clone() }
    }
}

/// `None` outside a git repository, or without git.
pub fn current_commit() -> Option<String> {
    let describe = [
        "-c",
        "core.fsmonitor=false",
        "describe",
        "--always",
        "--dirty",
        "--abbrev=64",
        "--exclude=*",
    ];
    let output = Command::new("git").args(describe).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Virtual machines give many CPUs one name, so the family and model go with it.
fn cpu_name() -> Option<String> {
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let field = |name: &str| {
        let mut fields = info.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    Some(match (field("model name"), field("cpu family").zip(field("model"))) {
        (Some(name), Some((family, model))) => format!("{name} (family {family}, model {model})"),
        (Some(name), None) => name.to_owned(),
        (None, _) => {
            format!("implementer {}, part {}", field("CPU implementer")?, field("CPU part")?)
        }
    })
}

fn clock_cost() -> u64 {
    const READINGS: u64 = 200;
    let start = Instant::now();
    let last = (0..READINGS).fold(start, |_, _| Instant::now());
    (last - start).as_nanos() as u64 / READINGS
}
