//! Looks at all of a game's threads, and what they show about one slow frame.

use std::collections::{HashMap, VecDeque};

use crate::base::system::threads::{self, GameThread, State};
use crate::game::capture::Doing;
use crate::game::causes::thread_names::is_software_gpu;
use crate::library::time::Nanos;

/// They reach back further than the frames that wait in the ring.
const REMEMBERED: usize = 48;
/// A thread stands out if it is at work in this much more of the looks than its usual load explains.
const STANDS_OUT: f64 = 0.3;
/// A thread with less load than this does nothing in ordinary frames that could hide a hitch's work.
const MOSTLY_IDLE: f64 = 0.15;
/// A thread that used no more CPU time than usual can be the cause only by waiting for a core or the
/// disk, and then it is seen so in most looks.
const HELD_THROUGHOUT: f64 = 0.7;
/// A thread that wakes more often than this, as one that mixes sound does, wakes with any frame's end.
const SELDOM: f64 = 20.0;
const FEW_THREADS: usize = 24;

struct Look {
    at: Nanos,
    /// With what each was doing, where that was asked.
    threads: Vec<(GameThread, Option<Doing>)>,
}

impl Look {
    fn find(&self, id: u32) -> Option<&(GameThread, Option<Doing>)> {
        self.threads.iter().find(|thread| thread.0.id == id)
    }
}

/// Another thread, which a frame may have waited for.
#[derive(Debug, PartialEq)]
pub struct Suspect {
    pub id: u32,
    pub name: String,
    pub doing: Doing,
}

impl Suspect {
    fn new(thread: &GameThread, doing: Doing) -> Self {
        Self { id: thread.id, name: thread.name.clone(), doing }
    }
}

pub struct Looks {
    process: u32,
    pub presenter: u32,
    all: VecDeque<Look>,
    routine: Routine,
}

/// The last routine look, and what it showed of each thread's usual load.
#[derive(Default)]
struct Routine {
    at: Nanos,
    threads: HashMap<u32, (GameThread, UsualLoad)>,
}

#[derive(Clone, Copy, Default)]
struct UsualLoad {
    /// Its share of a core.
    load: f64,
    runs_per_second: f64,
}

/// What the kernel's function in which a thread waits says. Its names vary between versions.
fn doing_in(function: &str, state: State) -> Doing {
    let has = |parts: &[&str]| parts.iter().any(|part| function.contains(part));
    match state {
        State::Ready => Doing::Running,
        State::Stopped => Doing::Stopped,
        _ if has(&["futex", "ntsync"]) => Doing::Lock,
        _ if has(&["nanosleep"]) => Doing::Sleeping,
        _ if has(&["fence", "drm_", "amdgpu", "i915"]) => Doing::Gpu,
        _ if has(&["poll", "select", "pipe", "unix_", "sk_wait", "skb_", "wait_woken"]) => {
            Doing::Socket
        }
        // The last two are the waits for a file system in user space, and for one on the network.
        _ if has(&[
            "folio",
            "io_sched",
            "blk_",
            "bio",
            "dio",
            "jbd2",
            "request_wait",
            "rpc_wait",
        ]) =>
        {
            Doing::Disk
        }
        State::Held if !has(&["rwsem", "mutex", "rcu", "vma", "clone", "fork"]) => Doing::Disk,
        _ => Doing::Other,
    }
}

fn commonest(seen: &[Doing]) -> Option<Doing> {
    seen.iter().copied().max_by_key(|doing| seen.iter().filter(|it| *it == doing).count())
}

impl Looks {
    pub fn new(process: u32, presenter: u32) -> Self {
        Self { process, presenter, all: VecDeque::new(), routine: Routine::default() }
    }

    fn take(&mut self, at: Nanos) -> &mut Look {
        self.all.drain(..self.all.len().saturating_sub(REMEMBERED));
        let threads = threads::of(self.process).into_iter().map(|thread| (thread, None)).collect();
        self.all.push_back_mut(Look { at, threads })
    }

    /// Learns each thread's ordinary load. Like the other looks, it may name a thread to sample.
    pub fn routine(&mut self, now: Nanos) -> Option<u32> {
        let before = std::mem::take(&mut self.routine);
        let passed = (now - before.at).max(1) as f64;
        let threads = self.take(now).threads.iter().map(|(thread, _)| {
            let usual = before.threads.get(&thread.id).map(|(then, _)| UsualLoad {
                load: (thread.cpu - then.cpu) as f64 / passed,
                runs_per_second: (thread.runs - then.runs) as f64 / passed * 1e9,
            });
            (thread.id, (thread.clone(), usual.unwrap_or_default()))
        });
        self.routine = Routine { at: now, threads: threads.collect() };
        None
    }

    pub fn after_frame(&mut self, now: Nanos) -> Option<u32> {
        self.take(now);
        None
    }

    pub fn during_frame(&mut self, now: Nanos) -> Option<u32> {
        let (process, presenter) = (self.process, self.presenter);
        let doing = |thread: &GameThread| {
            let waits = matches!(thread.state, State::Waiting | State::Held);
            let function = waits.then(|| threads::waits_in(process, thread.id)).flatten();
            doing_in(&function.unwrap_or_default(), thread.state)
        };
        let look = self.take(now);
        let own = look.find(presenter).map(|thread| doing(&thread.0))?;
        // Asking what a thread waits for takes time, so of many it is asked only if nobody works.
        let asks_all = look.threads.len() <= FEW_THREADS
            || look.threads.iter().all(|it| it.0.state == State::Waiting);
        for (thread, seen) in &mut look.threads {
            let is_asked = thread.state != State::Waiting || (asks_all && own == Doing::Lock);
            *seen =
                if thread.id == presenter { Some(own) } else { is_asked.then(|| doing(thread)) };
        }
        let suspect = self.at_work([now; 2], STANDS_OUT)?;
        (suspect.doing == Doing::Running && !is_software_gpu(&suspect.name)).then_some(suspect.id)
    }

    fn within(&self, [from, to]: [Nanos; 2]) -> impl Iterator<Item = &Look> + Clone {
        let is_overdue = |look: &&Look| look.threads.iter().any(|thread| thread.1.is_some());
        self.all.iter().filter(move |look| (from..=to).contains(&look.at)).filter(is_overdue)
    }

    fn seen(&self, span: [Nanos; 2], id: u32) -> Vec<Doing> {
        self.within(span).filter_map(|look| look.find(id)?.1).collect()
    }

    fn usual_load(&self, id: u32) -> UsualLoad {
        self.routine.threads.get(&id).map(|known| known.1).unwrap_or_default()
    }

    /// What it waited for, if it was seen waiting. Every frame also runs, and most sleep.
    pub fn presenters_doing(&self, span: [Nanos; 2]) -> Option<Doing> {
        let seen = self.seen(span, self.presenter);
        let without = |left_out: &[Doing]| -> Vec<Doing> {
            seen.iter().copied().filter(|doing| !left_out.contains(doing)).collect()
        };
        let waits = without(&[Doing::Running]);
        let odd = without(&[Doing::Running, Doing::Sleeping]);
        commonest(if 3 * odd.len() >= waits.len() { &odd } else { &waits }).or(commonest(&seen))
    }

    /// The other thread that stood out in a frame, in which all of them used `extra_cpu` more than usual.
    pub fn suspect(&mut self, span: [Nanos; 2], extra_cpu: Nanos, now: Nanos) -> Option<Suspect> {
        if self.all.back().is_none_or(|look| look.at <= span[1]) {
            self.take(now);
        }
        let has_worked = || self.has_worked(span, extra_cpu);
        let least = if 8 * extra_cpu >= span[1] - span[0] { STANDS_OUT } else { HELD_THROUGHOUT };
        self.at_work(span, least).or_else(has_worked).or_else(|| self.has_slept(span))
    }

    /// One that was seen running, or waiting for the disk.
    fn at_work(&self, span: [Nanos; 2], least: f64) -> Option<Suspect> {
        let is_work = |doing: &Doing| matches!(doing, Doing::Running | Doing::Disk);
        let mut seen = HashMap::<u32, (&GameThread, Vec<Doing>)>::new();
        for (thread, doing) in self.within(span).flat_map(|look| &look.threads) {
            if let Some(doing) = doing.filter(is_work).filter(|_| thread.id != self.presenter) {
                seen.entry(thread.id).or_insert((thread, Vec::new())).1.push(doing);
            }
        }
        let looks = self.within(span).count() as f64;
        let surge = |(thread, seen): &(&GameThread, Vec<Doing>)| {
            seen.len() as f64 / looks - self.usual_load(thread.id).load
        };
        let first = seen
            .into_values()
            .max_by(|a, b| surge(a).total_cmp(&surge(b)).then(b.0.id.cmp(&a.0.id)));
        let (thread, seen) = first.filter(|first| surge(first) >= least)?;
        Some(Suspect::new(thread, commonest(&seen)?))
    }

    /// One that is mostly idle, and whose CPU time around the frame accounts for the extra.
    fn has_worked(&self, [from, to]: [Nanos; 2], extra_cpu: Nanos) -> Option<Suspect> {
        let before = self.all.iter().rfind(|look| look.at <= from)?;
        let after =
            self.all.iter().find(|look| look.at > to).filter(|_| 4 * extra_cpu >= to - from)?;
        let used = |it: &GameThread| it.cpu - before.find(it.id).map_or(0, |then| then.0.cpu);
        let threads = after.threads.iter().map(|thread| &thread.0);
        let idle = threads
            .filter(|it| it.id != self.presenter && self.usual_load(it.id).load < MOSTLY_IDLE);
        let enough: Vec<_> = idle.filter(|it| 3 * used(it) >= 2 * extra_cpu).collect();
        if let [thread] = enough[..] { Some(Suspect::new(thread, Doing::Running)) } else { None }
    }

    /// The only one that slept through the frame, and woke as it ended.
    fn has_slept(&self, span: [Nanos; 2]) -> Option<Suspect> {
        let sleeps = |thread: &&(GameThread, Option<Doing>)| thread.1 == Some(Doing::Sleeping);
        let first = self.within(span).find(|look| look.threads.iter().any(|it| sleeps(&it)))?;
        let last =
            self.within(span).filter(|look| look.threads.iter().any(|it| sleeps(&it))).last()?;
        let after = self.all.iter().find(|look| look.at > span[1])?;
        let runs = |look: &Look, id| look.find(id).map(|thread| thread.0.runs);
        let woke = |it: &&GameThread| {
            it.id != self.presenter
                && self.usual_load(it.id).runs_per_second < SELDOM
                && runs(last, it.id) == Some(it.runs)
                && runs(after, it.id) != Some(it.runs)
        };
        let woken: Vec<_> =
            first.threads.iter().filter(sleeps).map(|it| &it.0).filter(woke).collect();
        if let [thread] = woken[..] { Some(Suspect::new(thread, Doing::Sleeping)) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A thread's name, what it does, its CPU time and its runs.
    type Seen = (&'static str, Option<Doing>, Nanos, i64);

    fn looks(all: &[(Nanos, &[Seen])]) -> Looks {
        let mut looks = Looks::new(0, 1);
        looks.all.extend(all.iter().map(|&(at, threads)| {
            let threads = (2..).zip(threads).map(|(id, &(name, doing, cpu, runs))| {
                (GameThread { id, name: name.to_owned(), state: State::Waiting, cpu, runs }, doing)
            });
            Look { at, threads: threads.collect() }
        }));
        looks
    }

    fn named(mut looks: Looks, extra_cpu: Nanos) -> Option<(String, Doing)> {
        looks.suspect([10, 50], extra_cpu, 99).map(|it| (it.name, it.doing))
    }

    #[test]
    fn a_thread_that_is_always_busy_does_not_stand_out() {
        let running = Some(Doing::Running);
        let mut seen = looks(&[
            (30, &[("mixer", running, 0, 0), ("loader", running, 0, 0)]),
            (40, &[("mixer", running, 0, 0), ("loader", None, 0, 0)]),
            (60, &[]),
        ]);
        let mixer = seen.all[0].threads[0].0.clone();
        seen.routine.threads.insert(2, (mixer, UsualLoad { load: 0.95, runs_per_second: 0.0 }));
        assert_eq!(named(seen, 20), Some(("loader".to_owned(), Doing::Running)));
    }

    #[test]
    fn a_thread_that_no_look_caught_is_named_only_if_it_alone_did_the_work() {
        let used = |a, b| {
            let after = [("a", None, a, 0), ("b", None, b, 0)];
            named(looks(&[(0, &[("a", None, 0, 0), ("b", None, 0, 0)]), (60, &after)]), 30)
        };
        assert_eq!(used(2, 29), Some(("b".to_owned(), Doing::Running)));
        assert_eq!((used(29, 29), used(5, 5)), (None, None));
    }

    #[test]
    fn a_sleeper_is_named_if_it_alone_woke_with_the_frames_end() {
        let asleep = Some(Doing::Sleeping);
        let threads =
            |a, b| [("audio", asleep, 0, a), ("saver", asleep, 0, b), ("idle", asleep, 0, 0)];
        let seen = looks(&[(30, &threads(1, 1)), (45, &threads(2, 1)), (60, &threads(3, 2))]);
        assert_eq!(named(seen, 0), Some(("saver".to_owned(), Doing::Sleeping)));
    }
}
