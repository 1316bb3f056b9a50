//! The running account of one presenting thread's time.

use super::ring::Spent;
use crate::library::time::{Clock, MICROSECOND, MILLISECOND, Nanos};

/// The tally hears of one in this many of a thread's clock reads and yields, which keeps them cheap.
pub const POLLS_PER_MARK: u32 = 8;
/// Marks that are closer than this belong to one run of polls.
const DENSE: Nanos = 200 * MICROSECOND;
/// A run with this many gaps between marks is a spin. Work reads the clock a few times too.
const SPIN_GAPS: u32 = 3;
/// A limiter does not sleep this long once it has begun to spin, so polls before it were work.
const LONG_SLEEP: Nanos = 500 * MICROSECOND;

/// The thread's CPU time is a system call, which can cost over a microsecond. So it is read for one
/// frame in this many. A prime does not fall in step with a game's own patterns.
const FRAMES_PER_CHECK: u32 = 7;

/// What a sleep asked for.
#[derive(Debug, Clone, Copy)]
pub enum Asked {
    For(Nanos),
    /// An instant, which lay this far ahead.
    Until(Nanos),
}

#[derive(Debug, Clone, Copy, Default)]
pub struct ThreadTimes {
    /// The totals since the thread's first present.
    pub spent: Spent,
    /// What one sleep since the last present asked for and got.
    pub one_sleep: [Nanos; 2],
    recent_sleeps: u64,
    last_mark: Option<Nanos>,
    /// The length of the run of polls under way, and its gaps.
    run: (Nanos, u32),
    recent_spin: Nanos,
    /// What [`unexplained`](Self::unexplained) was when this frame began, if it is being checked.
    check: Option<Nanos>,
    presents: u32,
    /// How much less than a whole millisecond still counts as one.
    shortfall: Nanos,
}

impl ThreadTimes {
    pub fn mark(&mut self, now: Nanos) {
        match self.last_mark.map(|last| now - last) {
            Some(gap) if gap <= DENSE => {
                self.run = (self.run.0 + gap, self.run.1.saturating_add(1));
            }
            _ => self.end_run(),
        }
        self.last_mark = Some(now);
    }

    fn end_run(&mut self) {
        if self.run.1 >= SPIN_GAPS {
            self.recent_spin += self.run.0;
        }
        (self.run, self.last_mark) = ((0, 0), None);
    }

    pub fn sleep(&mut self, asked: Asked, got: Nanos) {
        self.end_run();
        if got >= LONG_SLEEP {
            self.recent_spin = 0;
        }
        let (Asked::For(length) | Asked::Until(length)) = asked;
        let spent = &mut self.spent;
        match asked {
            Asked::For(_) => {
                let is_whole = length > 0 && (-length).rem_euclid(MILLISECOND) <= self.shortfall;
                spent.whole_ms_sleeps += i64::from(is_whole);
            }
            Asked::Until(_) => spent.deadline_sleeps += 1,
        }
        // A signal may cut a sleep short. The game then asks again for the rest.
        let length = length.min(got);
        spent.sleeps += 1;
        spent.asked += length;
        spent.slept += got;
        // Each of a frame's sleeps is as likely to be the one that is kept.
        self.recent_sleeps += 1;
        if scrambled(spent.sleeps as u64).is_multiple_of(self.recent_sleeps) {
            self.one_sleep = [length, got];
        }
    }

    /// The totals of a thread that never presents. With no frames to go by, each run of polls counts.
    pub fn without_presents(&mut self) -> Spent {
        self.spent.spun += std::mem::take(&mut self.recent_spin);
        let under_way = if self.run.1 >= SPIN_GAPS { self.run.0 } else { 0 };
        Spent { spun: self.spent.spun + under_way, ..self.spent }
    }

    /// Counts a sleep of such a thread. The one that is kept is its latest.
    pub fn sleep_without_presents(&mut self, asked: Asked, got: Nanos) {
        self.end_run();
        self.without_presents();
        self.recent_sleeps = 0;
        // Wine turns a length into a deadline, yields, and asks for what is then left.
        self.shortfall = 50 * MICROSECOND;
        self.sleep(asked, got);
    }

    /// Counts a call in which the driver waited for the GPU or the display.
    pub fn driver_wait(&mut self, length: Nanos) {
        self.end_run();
        self.spent.present += length;
    }

    /// The time that has passed, less the time on the CPU and in the waits that were seen.
    fn unexplained(&self, clock: &mut dyn Clock) -> Nanos {
        clock.now() - clock.cpu_time() - self.spent.slept - self.spent.present
    }

    pub fn enter_present(&mut self, clock: &mut dyn Clock) {
        self.end_run();
        self.spent.spun += std::mem::take(&mut self.recent_spin);
        if let Some(before) = self.check.take() {
            self.spent.unseen += (self.unexplained(clock) - before).max(0);
            self.spent.checks += 1;
        }
    }

    pub fn leave_present(&mut self, clock: &mut dyn Clock) {
        self.check = (self.presents == 0).then(|| self.unexplained(clock));
        self.presents = (self.presents + 1) % FRAMES_PER_CHECK;
        self.recent_sleeps = 0;
    }
}

fn scrambled(count: u64) -> u64 {
    let spread = count.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ spread >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32
}
