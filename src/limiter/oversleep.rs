//! What recent sleeps say about how late the next one will end.

use crate::time::Nanos;

const WINDOW: usize = 24;

/// The last few oversleeps of one kind of sleep.
#[derive(Debug, Clone, Default)]
pub struct Oversleeps {
    recent: [Nanos; WINDOW],
    count: usize,
}

impl Oversleeps {
    pub fn record(&mut self, oversleep: Nanos) {
        self.recent[self.count % WINDOW] = oversleep.max(0);
        self.count += 1;
    }

    pub fn worst(&self) -> Nanos {
        self.recent.iter().copied().max().unwrap_or(0)
    }
}
