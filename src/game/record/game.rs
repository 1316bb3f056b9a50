//! The game's processes: starting the first, following the rest, and ending them politely.

use std::io;
use std::path::Path;
use std::process::{Child, Command};

use super::obstacle::cannot_start;
use super::request::{Failure, Request, rest};
use crate::base::system::game::{self, Exit, ExitWatch, Process};
use crate::library::probe::companions::{is_browser, is_companion};
use crate::library::time::{MILLISECOND, Nanos, SECOND};

/// The time that a game gets to save and quit, before it is killed.
const GRACE: Nanos = 5 * SECOND;
/// The time that a launcher gets to tidy up after its game, before it is asked to end too.
const TIDYING: Nanos = SECOND;
/// More than any game has at once.
const MOST_PRESENTERS: usize = 64;

pub struct Game {
    pub name: String,
    child: Child,
    exit: Option<Exit>,
    /// A text that each of its processes has in its environment or its maps.
    mark: Option<String>,
    /// Its processes at the last look.
    known: Vec<Process>,
    presenters: Vec<Presenter>,
}

struct Presenter {
    own_id: u32,
    /// The game's window at that time. Each new container gives out the same ids again.
    window: Option<u64>,
    /// None if it had ended before it was looked for.
    found: Option<(Process, ExitWatch)>,
}

impl Game {
    pub fn start(
        request: &Request,
        mut command: Command,
        mark: Option<&str>,
    ) -> Result<Self, Failure> {
        let launch = &request.notes.launch;
        let Some(program) = launch.command.first() else {
            return Err(Failure::Plain("there is no command to run".to_owned()));
        };
        if request.keeps_stdout_free {
            command.stdout(io::stderr());
        }
        let here = std::env::current_dir().ok();
        if let Some(folder) = launch.folder.as_ref().filter(|&it| Some(it) != here.as_ref()) {
            if !folder.is_dir() {
                let (program, folder) = (program.display(), folder.display());
                return Err(Failure::Plain(format!("cannot start {program}: {folder} is gone")));
            }
            command.current_dir(folder);
        }
        let child = command.spawn().map_err(|why| Failure::Plain(cannot_start(program, &why)))?;
        Ok(Self {
            name: Path::new(program).file_name().unwrap_or(program).to_string_lossy().into_owned(),
            child,
            exit: None,
            mark: mark.map(str::to_owned),
            known: Vec::new(),
            presenters: Vec::new(),
        })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// How the first process ended, if it has.
    pub fn exit(&mut self) -> Option<Exit> {
        self.exit = self.exit.or_else(|| self.child.try_wait().ok().flatten().map(game::exit_of));
        self.exit
    }

    /// Those of its processes that are running, and all that they have opened.
    pub fn processes(&mut self) -> &[Process] {
        let root = self.exit().is_none().then(|| self.id());
        self.known = game::family(root, &self.known, self.mark.as_deref());
        &self.known
    }

    /// Notes a process that presents, by the id that it knows itself by. Returns the id that it has
    /// here, which differs in a container.
    pub fn follow(&mut self, own_id: u32, window: Option<u64>) -> Option<u32> {
        let known =
            self.presenters.iter().position(|it| (it.own_id, it.window) == (own_id, window));
        let at = known.unwrap_or_else(|| {
            // A container's ids may also be in use outside it, by a launcher, which is older.
            let namesakes = self.processes().iter().filter(|it| it.own_id == own_id);
            let found =
                namesakes.max_by_key(|it| it.started).map(|it| (it.clone(), ExitWatch::on(it)));
            self.presenters.drain(..self.presenters.len().saturating_sub(MOST_PRESENTERS));
            self.presenters.push(Presenter { own_id, window, found });
            self.presenters.len() - 1
        });
        Some(self.presenters[at].found.as_ref()?.0.id)
    }

    pub fn presents(&self, process: &Process) -> bool {
        self.presenters.iter().flat_map(|it| &it.found).any(|found| found.0.is(process))
    }

    /// Says how the game ended, unless that was well. What presented comes first, since a launcher
    /// may hide its game's exit code. A game that was `told_to_stop` can only have crashed.
    pub fn bad_end(&mut self, told_to_stop: bool) -> Option<String> {
        let first = self.exit().map(|exit| (&*self.name, exit));
        let presenters = self.presenters.iter().rev().flat_map(|it| &it.found);
        let mut ends = presenters.map(|(process, watch)| Some((&*process.name, watch.exit()?)));
        let crash = ends.clone().chain([first]).flatten().find(|end| crash(end.1).is_some());
        let other = [ends.next().flatten(), first].into_iter().flatten();
        crash
            .into_iter()
            .chain(other.filter(|_| !told_to_stop))
            .find_map(|(name, exit)| bad_end(name, exit))
    }

    /// Asks what presents to quit, and then what launched it. Returns a warning if that took force.
    pub fn end(&mut self) -> Option<String> {
        let root = self.exit().is_none().then(|| self.id());
        let family = self.processes().to_vec();
        let presenters = family.iter().filter(|it| self.presents(it)).cloned().collect();
        let presenters = Some(presenters).filter(|_| !self.presenters.is_empty());
        let [games, launchers] = to_end(&family, root, presenters);
        let mut killed = self.end_these(&games);
        if !games.is_empty() {
            self.wait_for(TIDYING, &launchers);
        }
        killed.extend(self.end_these(&launchers));
        let name =
            killed.first().map(|it| if it.name.is_empty() { &self.name } else { &it.name })?;
        let seconds = GRACE / SECOND;
        Some(format!("{name} did not quit within {seconds} s of being asked, so it was killed."))
    }

    /// Returns those that had to be killed.
    fn end_these(&mut self, processes: &[Process]) -> Vec<Process> {
        self.wait_for(0, processes).iter().for_each(|process| game::end(process.id, false));
        let refused = self.wait_for(GRACE, processes);
        for process in &refused {
            game::end(process.id, true);
        }
        self.wait_for(TIDYING, &refused);
        refused
    }

    /// Waits for up to this time until these have ended, and returns those that have not.
    fn wait_for(&mut self, time: Nanos, processes: &[Process]) -> Vec<Process> {
        let deadline = rest(0) + time;
        loop {
            let mut running = self.processes().to_vec();
            running.retain(|it| processes.iter().any(|process| process.is(it)));
            if running.is_empty() || rest(0) >= deadline {
                return running;
            }
            rest(50 * MILLISECOND);
        }
    }
}

/// A process, its parent, and so on, as far as they are in the family.
pub fn lineage<'a>(family: &'a [Process], of: &'a Process) -> impl Iterator<Item = &'a Process> {
    let parent = |child: &&Process| family.iter().find(|it| it.id == child.parent);
    std::iter::successors(Some(of), parent).take(family.len())
}

/// Whether a process is known not to be the game. A browser's children are part of the browser.
pub fn stands_aside(family: &[Process], process: &Process) -> bool {
    is_companion(process.name.as_bytes())
        || lineage(family, process).any(|up| is_browser(up.name.as_bytes()))
}

/// The games among a family, and their launchers. A browser that the game opened is neither, and
/// nor are Wine's services. Where nothing ever presented, the game is not known, so all count that
/// have not detached themselves.
fn to_end(
    family: &[Process],
    root: Option<u32>,
    presenters: Option<Vec<Process>>,
) -> [Vec<Process>; 2] {
    let games = presenters.unwrap_or_else(|| {
        let is_game = |it: &&Process| !it.is_detached && !stands_aside(family, it);
        family.iter().filter(is_game).cloned().collect()
    });
    let is_above = |it: &Process| games.iter().any(|game| lineage(family, game).any(|up| up == it));
    let is_launcher = |it: &&Process| !games.contains(it) && (Some(it.id) == root || is_above(it));
    let launchers = family.iter().filter(is_launcher).cloned().collect();
    [games, launchers]
}

/// The name of the fault, if this is the end of a program that crashed.
fn crash(exit: Exit) -> Option<&'static str> {
    let signal = match exit {
        Exit::Signal(signal) => signal,
        // Windows has such codes for its exceptions.
        Exit::Code(..0) => return Some("an exception"),
        // A shell passes a signal on as its number plus 128.
        Exit::Code(code) => code - 128,
    };
    Some(match signal {
        4 => "SIGILL",
        5 => "SIGTRAP",
        6 => "SIGABRT",
        7 => "SIGBUS",
        8 => "SIGFPE",
        11 => "SIGSEGV",
        31 => "SIGSYS",
        _ => return None,
    })
}

/// A sentence without its full stop.
fn bad_end(name: &str, exit: Exit) -> Option<String> {
    let how = match (exit, crash(exit)) {
        (Exit::Code(0), _) => return None,
        (Exit::Signal(signal), Some(fault)) => format!("crashed with {fault} (signal {signal})"),
        (Exit::Signal(signal), None) => format!("was ended by signal {signal}"),
        (Exit::Code(code @ ..0), _) => format!("crashed with exit code {code:#X}"),
        (Exit::Code(code), Some(fault)) => {
            format!("ended with exit code {code}, which stands for a crash ({fault})")
        }
        (Exit::Code(code), None) => format!("ended with exit code {code}"),
    };
    Some(format!("{name} {how}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_presents_and_what_launched_it_is_ended() {
        let family = [
            (1, 0, "launch.sh", false),
            (2, 1, "wrapper", false),
            (3, 2, "game", false),
            (4, 3, "notes", true),
            (5, 3, "firefox", false),
            (6, 5, "Web Content", false),
            (7, 0, "wineserver64", false),
            (8, 1, "voice-chat", false),
        ]
        .map(|(id, parent, name, is_detached)| Process {
            id,
            parent,
            name: name.to_owned(),
            is_detached,
            ..Process::default()
        });
        let ids = |presenters| {
            to_end(&family, Some(1), presenters)
                .map(|group| group.iter().map(|it| it.id).collect::<Vec<_>>())
        };
        assert_eq!(ids(Some(vec![family[2].clone()])), [vec![3], vec![1, 2]]);
        assert_eq!(ids(Some(Vec::new())), [vec![], vec![1]], "the game has ended");
        assert_eq!(ids(None), [vec![1, 2, 3, 8], vec![]], "nothing has presented");
    }

    #[test]
    fn a_crash_is_called_a_crash() {
        let said = |exit| bad_end("quake", exit).unwrap_or_default();
        assert_eq!(said(Exit::Signal(11)), "quake crashed with SIGSEGV (signal 11)");
        assert!(said(Exit::Code(134)).ends_with("134, which stands for a crash (SIGABRT)"));
        assert_eq!(said(Exit::Code(-1_073_741_819)), "quake crashed with exit code 0xC0000005");
        assert_eq!(
            [said(Exit::Code(3)), said(Exit::Code(0))],
            ["quake ended with exit code 3", ""]
        );
    }
}
