//! Noticing that dokubench was stopped and then continued, as by Ctrl-Z and `fg`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::SIGCONT;
use signal_hook::{SigId, flag, low_level};

pub struct Suspension {
    has_ended: Arc<AtomicBool>,
    handler: Option<SigId>,
}

impl Suspension {
    pub fn watch() -> Self {
        let has_ended = Arc::<AtomicBool>::default();
        Self { handler: flag::register(SIGCONT, has_ended.clone()).ok(), has_ended }
    }

    /// Whether there was one since this was last asked.
    pub fn happened(&self) -> bool {
        self.has_ended.swap(false, Ordering::SeqCst)
    }
}

impl Drop for Suspension {
    fn drop(&mut self) {
        self.handler.map(low_level::unregister);
    }
}
