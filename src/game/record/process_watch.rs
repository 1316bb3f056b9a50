//! Watching a game's processes while no frames come: has it ended, is it still on its way, or does
//! something keep the library out?

use super::countdown::patience;
use super::game::{Game, lineage, stands_aside};
use super::obstacle::{Needs, draws, obstacle_in_process, sandbox_among, sandbox_in};
use super::request::{Ending, Request};
use crate::base::system::game::{Process, interior};
use crate::library::time::{MILLISECOND, Nanos, SECOND};

/// With no frame after this long, the person is told.
const SLOW_START: Nanos = 10 * SECOND;
/// A look costs a millisecond or two, so it waits until a gap is longer than any hitch.
const GAP: Nanos = 2 * SECOND;
/// How long the processes that a launcher has left may be idle before one starts the game.
const LINGERING: Nanos = 30 * SECOND;
/// A window that played for this long was the game, so what it left gets less time.
const SURELY_PLAY: Nanos = 120 * SECOND;
const SHORT_LINGERING: Nanos = 5 * SECOND;
/// How long they may be busy instead, as a game is while it loads or compiles its shaders.
const LONGEST_LOADING: Nanos = 600 * SECOND;
/// Busy means this many hundredths of a second of CPU time in a second.
const BUSY: u64 = 10;

/// What the frames show so far.
#[derive(Clone, Copy)]
pub struct Frames {
    pub last: Option<Nanos>,
    /// For how long the newest window has played.
    pub played: Nanos,
}

/// The process that is most like a game, of those seen since the last frame.
struct Suspect {
    id: u32,
    /// Whether it draws, and its CPU time.
    likeness: (bool, u64),
    obstacle: Option<String>,
}

pub struct ProcessWatch<'a> {
    needs: Needs<'a>,
    length: Option<Nanos>,
    started: Nanos,
    next_look: Nanos,
    /// When the first process was found to have ended, and when the others were last busy.
    orphaned_at: Option<Nanos>,
    busy_at: Nanos,
    cpu: u64,
    suspect: Option<Suspect>,
    pub sandbox: Option<&'static str>,
    has_warned: bool,
    has_told_of_waiting: bool,
}

impl<'a> ProcessWatch<'a> {
    pub fn new(request: &Request, needs: Needs<'a>, started: Nanos) -> Self {
        Self {
            needs,
            length: request.length,
            started,
            next_look: started,
            orphaned_at: None,
            busy_at: started,
            cpu: 0,
            suspect: None,
            sandbox: sandbox_in(&request.notes.launch.command),
            has_warned: false,
            has_told_of_waiting: false,
        }
    }

    /// Why the likeliest game cannot be recorded.
    pub fn obstacle(&self) -> Option<&str> {
        self.suspect.as_ref()?.obstacle.as_deref()
    }

    /// What keeps the library out, if that process has shown itself to be more than a helper.
    pub fn obstacle_to_a_game(&self) -> Option<&str> {
        self.suspect.as_ref().filter(|it| it.likeness.0)?.obstacle.as_deref()
    }

    /// Whether the likeliest game was seen, and had nothing in its way.
    pub fn saw_no_obstacle(&self) -> bool {
        self.suspect.as_ref().is_some_and(|it| it.likeness.0 && it.obstacle.is_none())
    }

    pub fn look(
        &mut self,
        game: &mut Game,
        frames: Frames,
        now: Nanos,
        warn: &mut dyn FnMut(&str),
    ) -> Option<Ending> {
        /// Frames that were presented before the first process ended may still be in the ring.
        const MOMENT: Nanos = 200 * MILLISECOND;
        if game.exit().is_some() && self.orphaned_at.is_none() {
            (self.orphaned_at, self.next_look) = (Some(now), now + MOMENT);
        }
        let gap = if self.orphaned_at.is_some() { MOMENT } else { GAP };
        if frames.last.is_some_and(|last| now - last < gap) {
            self.suspect = None;
            return None;
        }
        if now < self.next_look {
            return None;
        }
        // The first looks come quickly, since a game may end within a second.
        self.next_look = now + ((now - self.started) / 2).min(SECOND);
        let family = game.processes().to_vec();
        let candidates: Vec<_> = family.iter().filter(|it| !stands_aside(&family, it)).collect();
        self.examine(&family, &candidates);
        if !candidates.iter().any(|it| game.presents(it))
            && let Some(ending) = self.linger(&candidates, frames, now, warn)
        {
            return Some(ending);
        }
        if frames.last.is_some() {
            return None;
        }
        let waited = now - self.started;
        let is_hopeless = self.obstacle_to_a_game().is_some() && waited > SLOW_START;
        if self.length.is_some_and(|length| is_hopeless || waited > patience(length)) {
            return Some(Ending::Asked);
        }
        if waited > SLOW_START && !std::mem::replace(&mut self.has_warned, true) {
            let why = self.obstacle().unwrap_or("the game may still be loading");
            warn(&format!("No frame has come yet: {why}."));
        }
        None
    }

    fn examine(&mut self, family: &[Process], candidates: &[&Process]) {
        for process in candidates {
            let interior = interior(process.id);
            let likeness = (draws(&interior), process.cpu);
            // A wrapper waits for its child. Steam's own are 32-bit, and say nothing of the game.
            if !likeness.0 && candidates.iter().any(|other| other.parent == process.id) {
                self.suspect.take_if(|suspect| suspect.id == process.id);
                continue;
            }
            let above = sandbox_among(lineage(family, process).map(|it| it.name.as_ref()));
            self.sandbox = self.sandbox.or(above);
            let is_likelier = |it: &Suspect| it.id == process.id || likeness >= it.likeness;
            let is_ending = interior.mapped.as_ref().is_none_or(String::is_empty)
                && self.suspect.as_ref().is_some_and(|it| it.id == process.id);
            if !is_ending && self.suspect.as_ref().is_none_or(is_likelier) {
                let obstacle =
                    obstacle_in_process(&process.name, &interior, self.sandbox, &self.needs);
                self.suspect = Some(Suspect { id: process.id, likeness, obstacle });
            }
        }
    }

    /// Once the first process has ended, decides whether one that it left may yet be the game.
    fn linger(
        &mut self,
        left: &[&Process],
        frames: Frames,
        now: Nanos,
        warn: &mut dyn FnMut(&str),
    ) -> Option<Ending> {
        let cpu = left.iter().map(|process| process.cpu).sum();
        if cpu >= std::mem::replace(&mut self.cpu, cpu) + BUSY {
            self.busy_at = now;
        }
        let since = self.orphaned_at?.max(frames.last.unwrap_or(self.started));
        let Some(Process { name, .. }) = left.last() else { return Some(Ending::ByItself) };
        let allowed = if frames.played > SURELY_PLAY { SHORT_LINGERING } else { LINGERING };
        if now - since.max(self.busy_at) > allowed || now - since > LONGEST_LOADING {
            warn(&format!("{name} has shown no frames, so the recording ends. It runs on."));
            return Some(Ending::ByItself);
        }
        if now - since > GAP && !std::mem::replace(&mut self.has_told_of_waiting, true) {
            warn(&format!(
                "{name} is still running, and may yet start the game. Tickscope waits until it has \
                 been idle for {} s, or until you stop the recording.",
                allowed / SECOND
            ));
        }
        None
    }
}
