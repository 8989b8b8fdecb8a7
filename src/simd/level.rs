//! Which vector instructions to use, decided once at run time.

use std::sync::LazyLock;

use fearless_simd::Level;

const VARIABLE: &str = "DOKUBENCH_SIMD";

/// The level that `DOKUBENCH_SIMD` names, or else the best that the CPU has.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> =
        LazyLock::new(|| requested_level().ok().flatten().unwrap_or_else(Level::new));
    *LEVEL
}

pub fn requested_level() -> Result<Option<Level>, String> {
    let Some(wanted) = std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) else {
        return Ok(None);
    };
    let levels = available_levels();
    let found = levels.iter().find(|&&level| wanted == level_name(level));
    found.map(|&level| Some(level)).ok_or_else(|| {
        let names: Vec<_> = levels.iter().map(|&level| level_name(level)).collect();
        format!("{VARIABLE} is {wanted:?}, but this CPU has: {}", names.join(", "))
    })
}

/// Every level that this CPU can run, best first.
pub fn available_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    return [
        best.as_avx512().map(Level::Avx512),
        best.as_avx2().map(Level::Avx2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_sse2().map(Level::Sse2),
    ]
    .into_iter()
    .flatten()
    .collect();
    #[cfg(not(target_arch = "x86_64"))]
    vec![best]
}

pub fn level_name(level: Level) -> &'static str {
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) => "avx512",
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => "avx2",
        #[cfg(target_arch = "x86_64")]
        Level::Sse4_2(_) => "sse4.2",
        #[cfg(target_arch = "x86_64")]
        Level::Sse2(_) => "sse2",
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => "neon",
        _ => "portable",
    }
}
