//! A recording through the library, from the game's start to its end.

use std::fs::File;
use std::sync::atomic::Ordering::Relaxed;

use super::caps::Turns;
use super::collector::Collector;
use super::game::Game;
use super::install::Installed;
use super::machine_watch::MachineWatch;
use super::obstacle::{locate, obstacle};
use super::{Control, Failure, Request, patience, rest};
use crate::base::duration::format_duration;
use crate::base::system::game::{Process, SharedMemory};
use crate::library::probe::ring::{Ring, WORDS};
use crate::library::time::{MILLISECOND, Nanos, RealClock, SECOND};

/// The time between two looks at the ring, which is long beside a frame so as to disturb few.
const TICK: Nanos = 50 * MILLISECOND;
/// How long the processes that a launcher has left may go without a frame.
const LINGERING: Nanos = 15 * SECOND;
/// With no frame after this long, the person is told.
const SLOW_START: Nanos = 10 * SECOND;

enum Ending {
    /// The game has ended.
    ByItself,
    /// The recording is complete, or has been stopped, and the game is to end.
    Asked,
    /// The game runs on.
    Left,
}

pub fn run(
    library: &[u8],
    request: &Request,
    control: &Control,
    file: &File,
    warn: &mut dyn FnMut(&str),
) -> Result<(), Failure> {
    let failed = |what: &str, cause: &dyn std::error::Error| {
        Failure::Plain(format!("cannot {what}: {cause}"))
    };
    let Request { notes, length, .. } = request;
    notes
        .method
        .open(&mut RealClock::new())
        .map_err(|why| failed(&format!("use {}", notes.method), &why))?;
    let installed =
        Installed::new(library).map_err(|why| failed("write the recording library", &why))?;
    let memory =
        SharedMemory::create(WORDS).map_err(|why| failed("share memory in /dev/shm", &why))?;
    let ring = Ring::new(memory.words()).expect("the memory has the ring's size");
    let mut collector = Collector::new(ring, control, file, notes, *length)
        .map_err(|why| failed("write the recording", &why))?;
    let mut turns = Turns::new(notes.caps.clone(), *length, fastrand::u64(..));
    let started = rest(0);
    collector.set_cap(turns.cap(), started);
    ring.show_life(started);
    let path = memory.path();
    let mut game = Game::start(request, Some(path), |command| installed.load_into(command, path))?;
    let first = locate(&request.command[0]).and_then(|file| obstacle(&file));
    let mut search = ObstacleSearch {
        started,
        next_look: started + SECOND,
        obstacle: first,
        ..ObstacleSearch::default()
    };
    let mut machine = MachineWatch::start(warn);
    let ending = loop {
        let now = rest(TICK);
        collector.collect(now).unwrap_or_else(|why| warn(&why));
        collector.note_hold_ups(machine.look(collector.latest_presenter, now));
        let next_caps = control.live().next_caps.take();
        let is_new =
            next_caps.map(|caps| turns = Turns::new(caps, None, fastrand::u64(..))).is_some();
        if control.leave.load(Relaxed) {
            break Ending::Left;
        }
        if control.stop.load(Relaxed) || collector.is_complete(now - TICK) {
            break Ending::Asked;
        }
        if is_new || (collector.has_loaded() && turns.advance(now)) {
            collector.set_cap(turns.cap(), now);
        }
        if let Some(ending) = search.look(&mut game, &collector, *length, now, warn) {
            break ending;
        }
    };
    let now = rest(0);
    collector.collect(now).unwrap_or_else(|why| warn(&why));
    collector.set_cap(None, now);
    let is_game = |name: &str| name == game.name || collector.names.iter().any(|own| own == name);
    let hold_ups = machine.finish(is_game, notes.keeps_names, warn);
    collector.note_hold_ups(hold_ups);
    let status = game.status();
    if matches!(ending, Ending::Asked) && !game.end(collector.presenters.make_contiguous()) {
        warn(&game.killed());
    }
    let name = &game.name;
    let failure = status.filter(|status| !status.success() && matches!(ending, Ending::ByItself));
    if collector.span.is_some() {
        failure.inspect(|status| warn(&format!("{name} ended with {status}.")));
        return Ok(());
    }
    Err(match (search.obstacle, failure) {
        (Some(why), _) => Failure::OutOfReach(why),
        _ if ring.loads() == 0 => Failure::OutOfReach(format!(
            "{name} never loaded the recording library. A sandbox such as Flatpak, or a program \
             that runs with another user's rights, keeps it out"
        )),
        (None, Some(status)) => {
            Failure::Plain(format!("{name} ended with {status} before it presented a frame"))
        }
        (None, None) => Failure::OutOfReach(format!(
            "{name} presented no frames in {} through OpenGL, Vulkan, SDL or X11. If it only asks \
             a running launcher to start the game, record from that launcher's options instead",
            format_duration((now - started) as f64)
        )),
    })
}

/// Watches the game's processes, but only while no frames show that it is running.
#[derive(Default)]
struct ObstacleSearch {
    started: Nanos,
    next_look: Nanos,
    /// When the first process was found to have ended.
    orphaned_at: Option<Nanos>,
    /// Why the likeliest game among the processes cannot load the library.
    obstacle: Option<String>,
    has_warned: bool,
}

impl ObstacleSearch {
    fn look(
        &mut self,
        game: &mut Game,
        collector: &Collector<'_, &File>,
        length: Option<Nanos>,
        now: Nanos,
        warn: &mut dyn FnMut(&str),
    ) -> Option<Ending> {
        if game.status().is_some() && self.orphaned_at.is_none() {
            // A process that is just starting has not mapped the ring yet.
            (self.orphaned_at, self.next_look) = (Some(now), now + 4 * TICK);
        }
        let last_frame = collector.span.map(|span| span[1]);
        let is_running =
            last_frame.is_some_and(|last| self.orphaned_at.is_none() || now - last < 4 * TICK);
        if is_running || now < self.next_look {
            return None;
        }
        self.next_look = now + SECOND;
        let processes = game.processes();
        if let Some(orphaned_at) = self.orphaned_at {
            let is_paused = processes.iter().any(|it| collector.presenters.contains(&it.id));
            let idle = now - last_frame.unwrap_or(orphaned_at).max(orphaned_at);
            if processes.is_empty() || (!is_paused && idle > LINGERING) {
                return Some(Ending::ByItself);
            }
        }
        if last_frame.is_some() || processes.is_empty() {
            return None;
        }
        // Launchers have children, and Steam's own are 32-bit. The game is one that has none.
        let is_leaf = |it: &&Process| !processes.iter().any(|other| other.parent == it.id);
        let obstacles: Vec<_> =
            processes.iter().filter(is_leaf).map(|it| obstacle(&it.program)).collect();
        let is_hopeless = obstacles.iter().all(Option::is_some);
        self.obstacle = obstacles.into_iter().flatten().next();
        let waited = now - self.started;
        if length
            .is_some_and(|length| waited > if is_hopeless { SLOW_START } else { patience(length) })
        {
            return Some(Ending::Asked);
        }
        if waited > SLOW_START && !std::mem::replace(&mut self.has_warned, true) {
            let why = self.obstacle.as_deref().unwrap_or("the game may still be loading");
            warn(&format!("No frame has come yet: {why}."));
        }
        None
    }
}
