//! The machine, the build and the user's commit that a run is measured on.

use std::path::Path;
use std::time::Instant;

use messages::error::{Result, bail};
use results::record::Environment;
use solver::simd;

use crate::builds::Repository;

const SIMD_VARIABLE: &str = "DOKUBENCH_SIMD";

pub fn environment(threads: usize) -> Environment {
    Environment {
        cpu: cpu_name().unwrap_or_else(|| "unknown CPU".to_owned()),
        cores: cores(),
        threads,
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        simd: simd::level_name(simd::level()).to_owned(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        compiler: env!("DOKUBENCH_COMPILER").to_owned(),
        optimised: env!("DOKUBENCH_OPTIMISED") == "true",
        clock_ns: (0..5).map(|_| clock_cost()).min().unwrap_or(0),
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Holds this thread, and the processes that it starts, to the core that it is on. Only Linux can.
pub fn pin_to_this_core() {
    #[cfg(target_os = "linux")]
    {
        use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
        let mut cores = CpuSet::new();
        cores.set(sched_getcpu());
        let _ = sched_setaffinity(None, &cores);
    }
}

/// Lowers the SIMD level to the one that the environment names, if it names any.
pub fn apply_simd_variable() -> Result<()> {
    let Some(name) = std::env::var_os(SIMD_VARIABLE).filter(|name| !name.is_empty()) else {
        return Ok(());
    };
    simd::choose_level(&name.to_string_lossy()).or_else(|levels| {
        bail!("{SIMD_VARIABLE} is {name:?}, but this CPU has: {}", levels.join(", "))
    })
}

/// With `-dirty` if a tracked file has changed. `None` outside a git repository, or without git.
pub fn current_commit() -> Option<String> {
    Repository::around(Path::new(".")).and_then(|repository| repository.current_commit()).ok()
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
