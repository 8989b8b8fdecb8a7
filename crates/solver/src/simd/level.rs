//! Which vector instructions to use, decided once at run time.

use std::sync::OnceLock;

use fearless_simd::Level;

static CHOSEN: OnceLock<Level> = OnceLock::new();

/// The level that was chosen, or else the best that the CPU has.
#[inline]
pub fn level() -> Level {
    CHOSEN.get().copied().unwrap_or_else(Level::new)
}

/// Chooses a level for the whole process, unless one was chosen before. If the CPU has no level of
/// that name, the error lists those that it has.
pub fn choose_level(name: &str) -> Result<(), Vec<&'static str>> {
    let levels = available_levels();
    let Some(&level) = levels.iter().find(|&&level| name == level_name(level)) else {
        return Err(levels.into_iter().map(level_name).collect());
    };
    CHOSEN.get_or_init(|| level);
    Ok(())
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
