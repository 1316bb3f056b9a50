//! A watch of this machine: a thread for each core.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};

use super::Watch;
use super::investigator::StallInvestigator;
use super::sleeper::{Effort, Late, Sleeper};
use crate::base::system::{self, MeasuringGuard, SystemPrograms, ThreadCounter};
use crate::library::time::{Clock, Nanos, RealClock};

/// Refuses a length that no watch can have.
pub fn check_seconds(seconds: f64) -> Result<f64, String> {
    if (0.1..=604_800.0).contains(&seconds) {
        Ok(seconds)
    } else {
        Err("a watch lasts from 0.1 seconds to 7 days".to_owned())
    }
}

/// What one sleeper tells the others.
#[derive(Default)]
struct Post {
    awake_at: AtomicI64,
    mean_nap: AtomicI64,
    cpu: AtomicI64,
}

struct Shared {
    /// A sleeper never waits for it: if it is taken, another sleeper is looking.
    investigator: Mutex<(StallInvestigator, mpsc::Receiver<Late>)>,
    posts: Vec<Post>,
    stop: AtomicBool,
    end: Nanos,
    effort: Effort,
}

/// A watch that is running. Dropping it ends the watch.
pub struct Session {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
    start: Nanos,
    _guard: MeasuringGuard,
}

impl Session {
    /// Watches for `seconds`, or until it is finished.
    pub fn start(seconds: Option<f64>) -> io::Result<Self> {
        Self::with(Effort::FULL, seconds)
    }

    /// Watches with longer naps, so as to disturb less what else is being measured.
    pub fn beside_a_game() -> io::Result<Self> {
        Self::with(Effort::LIGHT, None)
    }

    /// On the monotonic clock.
    pub fn started_at(&self) -> Nanos {
        self.start
    }

    fn with(effort: Effort, seconds: Option<f64>) -> io::Result<Self> {
        let (guard, cores) = (MeasuringGuard::hold(), system::usable_cores());
        let first = *cores.first().ok_or_else(|| io::Error::other("the system lists no cores"))?;
        let knows_cores = thread::scope(|scope| {
            scope.spawn(|| system::stay_on_core(first)).join().is_ok_and(|stays| stays)
        });
        let knows_run_delay = ThreadCounter::open().read().run_delay.is_some();
        // Each sleeper opens its own clock, but one that cannot should fail here.
        let clocks = cores.iter().map(|_| {
            let mut clock = RealClock::new();
            clock.open(clock.best_wait()).map_err(io::Error::other)
        });
        clocks.collect::<io::Result<()>>()?;
        let programs = Box::new(SystemPrograms::open());
        let investigator = StallInvestigator::new(
            programs,
            cores.len(),
            knows_cores,
            knows_run_delay,
            effort,
            &mut RealClock::new(),
        );
        let start = investigator.start();
        let (sender, receiver) = mpsc::sync_channel(4_096);
        let shared = Arc::new(Shared {
            investigator: Mutex::new((investigator, receiver)),
            posts: cores.iter().map(|_| Post::default()).collect(),
            stop: AtomicBool::new(false),
            effort,
            end: seconds.map_or(Nanos::MAX, |seconds| start + (seconds * 1e9) as Nanos),
        });
        let mut session = Self { shared, threads: Vec::new(), start, _guard: guard };
        for (place, core) in cores.into_iter().enumerate() {
            let (shared, sender) = (Arc::clone(&session.shared), sender.clone());
            let thread = thread::Builder::new().name(format!("sleeper {core}"));
            session.threads.push(thread.spawn(move || shared.keep_watch(place, core, &sender))?);
        }
        Ok(session)
    }

    pub fn seconds(&self) -> f64 {
        (RealClock::new().now() - self.start) as f64 / 1e9
    }

    /// None for a watch without an end.
    pub fn seconds_left(&self) -> Option<f64> {
        (self.shared.end < Nanos::MAX)
            .then(|| (self.shared.end - self.start) as f64 / 1e9 - self.seconds())
    }

    /// Whether its time is up.
    pub fn is_over(&self) -> bool {
        self.threads.iter().all(JoinHandle::is_finished)
    }

    /// The stalls so far, counted by cause and no more. This costs next to nothing.
    pub fn totals(&self) -> Watch {
        Watch { causes: self.shared.lock().0.totals(), ..Watch::default() }
    }

    /// What it has found so far.
    pub fn so_far(&self) -> Watch {
        self.judge(RealClock::new().now())
    }

    pub fn finish(mut self) -> Watch {
        self.stop();
        let mut guard = self.shared.lock();
        let (investigator, lates) = &mut *guard;
        for late in lates.try_iter() {
            investigator.report(late);
        }
        investigator.finish(RealClock::new().now());
        drop(guard);
        let ends = self.shared.posts.iter().map(|post| post.awake_at.load(Relaxed));
        self.judge(ends.fold(self.start, Nanos::max))
    }

    fn judge(&self, now: Nanos) -> Watch {
        let posts = &self.shared.posts;
        let cpu = posts.iter().map(|post| post.cpu.load(Relaxed)).sum();
        let nap = posts.iter().map(|post| post.mean_nap.load(Relaxed)).sum::<Nanos>()
            / posts.len() as Nanos;
        let snapshot = self.shared.lock().0.snapshot(now, cpu, nap);
        snapshot.judge()
    }

    fn stop(&mut self) {
        self.shared.stop.store(true, Relaxed);
        for thread in self.threads.drain(..) {
            // A sleeper that panicked has said so, and the others have watched on.
            let _ = thread.join();
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, (StallInvestigator, mpsc::Receiver<Late>)> {
        self.investigator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep_watch(&self, place: usize, core: usize, lates: &mpsc::SyncSender<Late>) {
        system::stay_on_core(core);
        system::pace_like_main_thread();
        let (mut clock, counter, post) =
            (RealClock::new(), ThreadCounter::open(), &self.posts[place]);
        clock.open(clock.best_wait()).expect("it opened when the watch began");
        // A sleeper has an ordinary thread's priority and slice, so that it waits when a game would.
        clock.begin_precise(false);
        let mut sleeper =
            Sleeper::new(core, self.posts.len(), self.effort, &mut clock, counter.read());
        let tell = |late: Option<Late>| late.map(|late| lates.try_send(late));
        let publish = |sleeper: &Sleeper, clock: &mut RealClock| {
            post.mean_nap.store(sleeper.mean_nap(), Relaxed);
            post.cpu.store(clock.cpu_time(), Relaxed);
        };
        for naps in 1_u64.. {
            tell(sleeper.nap(&mut clock, || counter.read()));
            let now = sleeper.awake_at();
            post.awake_at.store(now, Relaxed);
            if let Some(used) = self.visit(&mut clock, now) {
                tell(sleeper.worked(clock.now(), used, || counter.read()));
            }
            if now >= self.end || self.stop.load(Relaxed) {
                break;
            } else if naps.is_multiple_of(128) {
                publish(&sleeper, &mut clock);
            }
        }
        publish(&sleeper, &mut clock);
    }

    fn visit(&self, clock: &mut RealClock, now: Nanos) -> Option<Nanos> {
        let (investigator, lates) = &mut *self.investigator.try_lock().ok()?;
        let heard = self.posts.iter().map(|post| post.awake_at.load(Relaxed)).min()?;
        for late in lates.try_iter() {
            investigator.report(late);
        }
        investigator.visit(clock, now, heard)
    }
}
