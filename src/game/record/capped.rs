//! Starting a game under a cap that needs nothing of ours to keep running.

use std::ffi::OsString;
use std::process::ExitCode;

use super::install::{Installed, plain_command};
use super::obstacle::{cannot_start, locate, obstacle_in_file};
use crate::base::system::game::{Launch, RECORDER, Recorder, become_program};
use crate::library::probe::CAP_VARIABLE;
use crate::library::probe::ring::Cap;
use crate::library::time::RealClock;

/// Replaces this program with the game. If the cap cannot be set, it warns once, and the game
/// starts anyway. The error says why the game itself cannot be started.
pub fn become_capped_game(
    cap: Cap,
    launch: &Launch,
    warn: &mut dyn FnMut(&str),
) -> Result<ExitCode, String> {
    let words = &launch.command;
    let program = words.first().cloned().unwrap_or_default();
    let mut game = match install(cap) {
        Ok(installed) => {
            // A launcher's own wrappers may be 32-bit, and say nothing about its game.
            let file = locate(&program).filter(|_| launch.can_start());
            if let Some(why) = file.as_deref().and_then(obstacle_in_file) {
                warn(&format!("{why}. So it is not capped, but a game that it starts may be."));
            }
            installed.command(words, &[(CAP_VARIABLE, OsString::from(cap.to_string()))])
        }
        Err(why) => {
            warn(&format!("The game starts without the cap, because {why}."));
            plain_command(words)
        }
    };
    become_program(&mut game).map_err(|cause| cannot_start(&program, &cause))
}

fn install(cap: Cap) -> Result<Installed, String> {
    let Recorder::Library(library) = RECORDER else {
        return Err("Tickscope can cap a game only on Linux with glibc".to_owned());
    };
    let opened = cap.method.open(&mut RealClock::new());
    opened.map_err(|why| format!("`{}` cannot be used: {why}", cap.method))?;
    Installed::new(library)
}
