//! The game's processes: starting the first, following the rest, and ending them politely.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};

use super::obstacle::{locate, obstacle};
use super::{Failure, Request, rest};
use crate::base::system::game::{self, Process};
use crate::library::time::{MILLISECOND, Nanos, SECOND};

/// The time that a game gets to save and quit, before it is killed.
const GRACE: Nanos = 5 * SECOND;
/// The time that a launcher gets to tidy up after its game, before it is asked to end too.
const TIDYING: Nanos = SECOND;

pub struct Game {
    pub name: String,
    child: Child,
    status: Option<ExitStatus>,
    /// The file that each of its processes has mapped.
    ring: Option<PathBuf>,
}

impl Game {
    /// `prepare` may add to the game's environment.
    pub fn start(
        request: &Request,
        ring: Option<&Path>,
        prepare: impl FnOnce(&mut Command),
    ) -> Result<Self, Failure> {
        let Some((program, arguments)) = request.command.split_first() else {
            return Err(Failure::Plain("there is no command to run".to_owned()));
        };
        let mut command = Command::new(program);
        command.args(arguments);
        if request.keeps_stdout_free {
            command.stdout(io::stderr());
        }
        prepare(&mut command);
        let name = Path::new(program).file_name().unwrap_or(program).to_string_lossy().into_owned();
        let child = command.spawn().map_err(|cause| {
            let file = locate(program).filter(|file| file.exists());
            let why = match (file.as_deref().and_then(obstacle), cause.kind()) {
                (Some(why), _) => format!("{cause}. Also, {why}"),
                (None, ErrorKind::NotFound) if file.is_some() => {
                    "the interpreter or the loader that it needs is missing".to_owned()
                }
                (None, ErrorKind::NotFound) => {
                    "the program was not found. Check its name, or give its whole path".to_owned()
                }
                (None, _) => cause.to_string(),
            };
            Failure::Plain(format!("cannot start {}: {why}", program.display()))
        })?;
        Ok(Self { name, child, status: None, ring: ring.map(Path::to_owned) })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// How the first process ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.status = self.status.or_else(|| self.child.try_wait().ok().flatten());
        self.status
    }

    /// Those of its processes that are running.
    pub fn processes(&mut self) -> Vec<Process> {
        let root = self.status().is_none().then(|| self.id());
        game::family(root, self.ring.as_deref())
    }

    /// Asks the `presenters` to quit, and then whatever is left. Returns false if it took force.
    pub fn end(&mut self, presenters: &[u32]) -> bool {
        let presents = |process: &Process| presenters.contains(&process.id);
        let asked: Vec<Process> = self.processes().into_iter().filter(presents).collect();
        for process in &asked {
            game::end(process.id, false);
        }
        let has_quit = self.wait_for(GRACE, presents);
        if has_quit && !self.wait_for(if asked.is_empty() { 0 } else { TIDYING }, |_| true) {
            self.processes().iter().for_each(|process| game::end(process.id, false));
        }
        if has_quit && self.wait_for(GRACE, |_| true) {
            return true;
        }
        // Only what refused is killed, so that a launcher can still tidy up.
        let refused = self.processes().into_iter().filter(|process| has_quit || presents(process));
        refused.for_each(|process| game::end(process.id, true));
        if !has_quit && !self.wait_for(TIDYING, |_| true) {
            self.end(&[]);
        }
        false
    }

    /// Whether all the processes that `matter` end within this time.
    fn wait_for(&mut self, time: Nanos, matters: impl Fn(&Process) -> bool) -> bool {
        let deadline = rest(0) + time;
        while self.processes().iter().any(&matters) {
            if rest(50 * MILLISECOND) > deadline {
                return false;
            }
        }
        true
    }

    /// What to tell the person about a game that took force to end.
    pub fn killed(&self) -> String {
        let (name, seconds) = (&self.name, GRACE / SECOND);
        format!("{name} did not quit within {seconds} s of being asked, so it was killed.")
    }
}
