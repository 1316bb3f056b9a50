//! Finding the game's own thread where a translator's thread presents, as under Wine.
//!
//! Every other thread posts its waits on a board. The game's thread is one that sleeps once in each
//! frame, or else the main thread if that is at work. One that only pumps messages is neither.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU32};

use super::ring::Spent;
use crate::library::time::{Nanos, SECOND};

const PLACES: usize = 32;
/// A thread that sleeps 16 ms by itself slips against 60 fps within half as many frames.
const FRAMES_IN_STEP: u32 = 48;
/// A loop of `Sleep(1)` that only pumps messages uses less of a core than this.
const LEAST_LOAD: f64 = 0.1;
/// A thread that has posted nothing for this long gives up its place.
const SILENCE: Nanos = 5 * SECOND;

struct Post {
    thread: AtomicU32,
    at: AtomicI64,
    spent: [AtomicI64; Spent::COUNT],
    one_sleep: [AtomicI64; 2],
}

impl Post {
    fn spent(&self) -> Spent {
        Spent::from_array(self.spent.each_ref().map(|figure| figure.load(Relaxed)))
    }
}

/// The first place is the main thread's.
pub struct Board([Post; PLACES]);

impl Board {
    pub const fn new() -> Self {
        Self(
            [const {
                Post {
                    thread: AtomicU32::new(0),
                    at: AtomicI64::new(-SILENCE),
                    spent: [const { AtomicI64::new(0) }; _],
                    one_sleep: [const { AtomicI64::new(0) }; _],
                }
            }; _],
        )
    }

    /// Posts a thread's totals. If the board is full, that thread is not seen.
    pub fn post(&self, thread: u32, is_main: bool, now: Nanos, spent: Spent, one: [Nanos; 2]) {
        let (main, others) = (&self.0[0], &self.0[1..]);
        let own = || others.iter().find(|post| post.thread.load(Relaxed) == thread);
        let claim = |post: &&Post| {
            let take = |at: Nanos| (now - at >= SILENCE).then_some(now);
            post.at.try_update(Relaxed, Relaxed, take).is_ok()
        };
        let post = is_main.then_some(main).or_else(own).or_else(|| others.iter().find(claim));
        let Some(post) = post else { return };
        post.thread.store(thread, Relaxed);
        post.at.store(now, Relaxed);
        let figures = spent.to_array().into_iter().chain(one);
        for (word, figure) in post.spent.iter().chain(&post.one_sleep).zip(figures) {
            word.store(figure, Relaxed);
        }
    }
}

/// What the game's own thread did during one frame.
pub struct GameFrame {
    pub spent: Spent,
    pub one_sleep: [Nanos; 2],
    pub cpu: Nanos,
}

#[derive(Default)]
pub struct Finder {
    /// For each place: its sleeps so far, and a bit for each recent frame that had exactly one.
    steps: [(i64, u64); PLACES],
    place: usize,
    /// The chosen thread, with its totals and its CPU time at the last present.
    last: Option<(u32, Spent, Nanos)>,
    /// Its recent share of a core.
    load: f64,
}

impl Finder {
    /// Call it at each present. None while no thread is known to be the game's.
    pub fn frame(
        &mut self,
        board: &Board,
        main: u32,
        interval: Nanos,
        cpu_time_of: impl FnOnce(u32) -> Option<Nanos>,
    ) -> Option<GameFrame> {
        for ((sleeps, bits), post) in self.steps.iter_mut().zip(&board.0) {
            let before = std::mem::replace(sleeps, post.spent().sleeps);
            *bits = *bits << 1 | u64::from(*sleeps - before == 1);
        }
        // A hitch costs a sleep, so a thread that was chosen keeps its title through some of them.
        let keeps_step = |place: usize| (self.steps[place].1 as u16).count_ones() >= 12;
        let in_step = self.steps.iter().position(|it| it.1.trailing_ones() >= FRAMES_IN_STEP);
        if !keeps_step(self.place) || in_step == Some(0) {
            let is_gone = self.steps[self.place].1 == 0;
            self.place = in_step.unwrap_or(if is_gone { 0 } else { self.place });
        }
        let post = &board.0[self.place];
        let thread = if self.place == 0 { main } else { post.thread.load(Relaxed) };
        let now = cpu_time_of(thread).map(|cpu| (thread, post.spent(), cpu));
        let (then, now) = std::mem::replace(&mut self.last, now).zip(now)?;
        let cpu = Some(now.2 - then.2).filter(|_| now.0 == then.0)?;
        self.load += (cpu as f64 / interval.max(1) as f64 - self.load) / 16.0;
        (keeps_step(self.place) || self.load >= LEAST_LOAD).then(|| GameFrame {
            spent: now.1.since(then.1),
            one_sleep: post.one_sleep.each_ref().map(|figure| figure.load(Relaxed)),
            cpu,
        })
    }
}

impl GameFrame {
    /// The frame's parts. The translator presents while the game runs on, so its present and our cap
    /// count only as far as the game's thread stood still for them.
    pub fn parts(&self, interval: Nanos, translator: Spent) -> Spent {
        let still = (interval - self.spent.slept - self.cpu.max(self.spent.spun)).max(0);
        let held = translator.held.min(still);
        let present = translator.present.min(still - held);
        Spent { held, present, unseen: still - held - present, checks: 1, ..self.spent }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::MILLISECOND as MS;

    /// What is found in the last of 100 frames of 16.7 ms. Each thread has the time from one of its
    /// sleeps to the next, and the percent of a core that it uses. Thread 1 is the main one.
    fn sleep_found(threads: &[(Nanos, Nanos)]) -> Option<Nanos> {
        const FRAME: Nanos = 16_700_000;
        let (board, mut finder) = (Board::new(), Finder::default());
        let frames = (1..=100).map(|frame| {
            let now = frame * FRAME;
            for (id, &(period, _)) in (1..).zip(threads) {
                let spent = Spent { sleeps: now / period, ..Spent::default() };
                board.post(id, id == 1, now, spent, [period; 2]);
            }
            finder.frame(&board, 1, FRAME, |id| Some(now * threads[id as usize - 1].1 / 100))
        });
        frames.collect::<Vec<_>>().pop()?.map(|frame| frame.one_sleep[0])
    }

    #[test]
    fn the_games_thread_is_in_step_with_the_frames_or_is_a_main_thread_at_work() {
        let (pump, audio, own_beat, game) = ((MS, 3), (10 * MS, 20), (16 * MS, 1), (16_700_000, 2));
        assert_eq!(sleep_found(&[game, audio]), Some(game.0));
        assert_eq!(sleep_found(&[pump, audio, own_beat, game]), Some(game.0));
        assert_eq!(sleep_found(&[(MS, 30), audio]), Some(MS));
        assert_eq!(sleep_found(&[pump, audio, own_beat]), None);
    }
}
