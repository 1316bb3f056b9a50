//! macOS lets no program choose a thread's core.

pub fn usable_cores() -> Vec<usize> {
    (0..std::thread::available_parallelism().map_or(1, usize::from)).collect()
}

pub fn stay_on_core(_core: usize) -> bool {
    false
}
