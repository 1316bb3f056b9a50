//! Threads that keep cores busy, as a game's other threads would.

use std::hint::black_box;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

/// Busy threads, which stop when this is dropped.
#[derive(Debug)]
pub struct Load {
    stop: Arc<AtomicBool>,
    threads: Vec<JoinHandle<()>>,
}

impl Load {
    /// The number of threads that keeps every core that this process may use busy.
    pub fn every_core() -> u32 {
        thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
    }

    pub fn start(threads: u32) -> io::Result<Self> {
        let mut load = Self { stop: Arc::default(), threads: Vec::new() };
        for _ in 0..threads {
            let stop = Arc::clone(&load.stop);
            load.threads.push(thread::Builder::new().name("load".to_owned()).spawn(move || {
                let mut state = 1_u64;
                while !stop.load(Ordering::Relaxed) {
                    state = black_box(state.wrapping_mul(31).wrapping_add(7));
                }
            })?);
        }
        Ok(load)
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        for thread in self.threads.drain(..) {
            // The loop cannot panic.
            let _ = thread.join();
        }
    }
}
