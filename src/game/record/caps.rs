//! Which cap is due. Several take turns in rounds, each round in a new order.

use crate::library::time::{Nanos, Rate, SECOND};

/// A block is short, so that the scene changes little within a round.
const LONGEST_BLOCK: Nanos = 2 * SECOND;
/// A shorter one would hold too few frames.
const SHORTEST_BLOCK: Nanos = SECOND / 2;
/// A cap that wins this many rounds out of as many is unlikely to have been lucky.
const ROUNDS: Nanos = 6;

pub struct Turns {
    /// In the order of the round under way.
    caps: Vec<Option<Rate>>,
    place: usize,
    block: Nanos,
    /// When the block under way ends. The first begins with the game's first frame.
    ends: Option<Nanos>,
    /// The window that is taken for the game.
    window: Option<u64>,
    random: fastrand::Rng,
}

impl Turns {
    /// With a `length`, whole rounds fill it.
    pub fn new(mut caps: Vec<Option<Rate>>, length: Option<Nanos>, seed: u64) -> Self {
        if caps.is_empty() {
            caps.push(None);
        }
        let block = length.map_or(LONGEST_BLOCK, |length| {
            let share = length / caps.len() as Nanos;
            let rounds = (share / LONGEST_BLOCK).max(ROUNDS).min(share / SHORTEST_BLOCK);
            share / rounds.max(1)
        });
        let mut random = fastrand::Rng::with_seed(seed);
        random.shuffle(&mut caps);
        Self { caps, place: 0, block, ends: None, window: None, random }
    }

    pub fn cap(&self) -> Option<Rate> {
        self.caps[self.place]
    }

    /// Moves on to the next block if it is due, and says whether it was.
    pub fn advance(&mut self, window: u64, now: Nanos) -> bool {
        if self.window.replace(window).is_some_and(|before| before != window) {
            // What came before was a splash screen, so a round begins with the cap in force.
            self.caps.swap(0, self.place);
            (self.place, self.ends) = (0, None);
        }
        let ends = *self.ends.get_or_insert(now + self.block);
        if self.caps.len() == 1 || now < ends {
            return false;
        }
        // After a stall the next block still gets most of its time.
        self.ends = Some((ends + self.block).max(now + self.block / 4 * 3));
        self.place = (self.place + 1) % self.caps.len();
        if self.place == 0 {
            self.random.shuffle(&mut self.caps);
        }
        true
    }
}
