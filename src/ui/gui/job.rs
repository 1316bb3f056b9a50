//! Work that is too slow for a repaint: ten million frames take seconds.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use eframe::egui::Context;

/// The result of the latest request that has finished. One thread works at a time.
pub struct Job<K, T> {
    asked: Option<K>,
    running: Option<Receiver<T>>,
    pub result: Option<T>,
}

impl<K, T> Default for Job<K, T> {
    fn default() -> Self {
        Self { asked: None, running: None, result: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Job<K, T> {
    /// Takes in finished work, and starts what `prepare` gives if `key` is not what was last asked.
    pub fn update<W>(&mut self, ctx: &Context, key: K, prepare: impl FnOnce() -> W)
    where
        W: FnOnce() -> T + Send + 'static,
    {
        match self.running.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return,
            Some(outcome) => (self.result, self.running) = (outcome.ok(), None),
            None => {}
        }
        if self.asked.as_ref() != Some(&key) {
            (self.asked, self.running) = (Some(key), Some(spawn(ctx, prepare())));
        }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }
}

/// Does `work` on a thread, and repaints when it is done.
pub fn spawn<T: Send + 'static>(
    ctx: &Context,
    work: impl FnOnce() -> T + Send + 'static,
) -> Receiver<T> {
    let ((sender, receiver), ctx) = (channel(), ctx.clone());
    let job = move || {
        // Nobody may be waiting any more.
        let _ = sender.send(work());
        ctx.request_repaint();
    };
    // If no thread can be had, the receiver finds its sender gone.
    let _ = std::thread::Builder::new().name("window job".to_owned()).spawn(job);
    receiver
}
