//! Recording a real game: starting it, collecting its frames into a file, capping it and ending it.
//!
//! The file is the only result. Everything that is said about a recording is read from it.

mod capped;
mod caps;
mod collector;
mod countdown;
mod details;
mod file;
mod folder;
mod game;
mod install;
mod instructions;
mod machine_watch;
mod obstacle;
mod presentmon;
mod process_watch;
mod request;
mod session;
mod shortcut;
#[cfg(test)]
pub mod tests;
mod view;

pub use capped::become_capped_game;
pub use file::RecordingFile;
pub use folder::{KeptRecording, RecordingsFolder, newest_mangohud_log};
pub use instructions::{Instruction, Purpose, instructions};
pub use request::{Control, Failure, LiveFrame, MANGOHUD_LOGGING, MOST_BYTES, Request};
pub use shortcut::save_shortcut;
pub use view::{Bar, LiveView};

use crate::base::system::MeasuringGuard;
pub use crate::base::system::game::Launch;
use crate::base::system::game::{RECORDER, Recorder, display_facts};
use crate::game::capture::RecordingNotes;
pub use crate::library::probe::ring::Cap;
use crate::machine::advice::{Recommendation, describe};
use crate::machine::measure::Host;

pub const ANTI_CHEAT: &str = "Recording loads a library into the game. Anti-cheat may refuse to \
    start the game, or ban the account. Do not record a game that uses anti-cheat.";

/// Why this system cannot record, if it cannot.
pub fn unavailable() -> Option<String> {
    match RECORDER {
        Recorder::Library(_) => None,
        Recorder::PresentMon => presentmon::find().err(),
        Recorder::Missing(why) => Some(why.to_owned()),
    }
}

/// Whether recording enters the game here. Only then can it cap the game and see its waits.
pub fn enters_games() -> bool {
    matches!(RECORDER, Recorder::Library(_))
}

pub fn uses_presentmon() -> bool {
    RECORDER == Recorder::PresentMon
}

/// Notes that describe this machine, with what its last `benchmark` advised.
pub fn notes_about_this_machine(benchmark: Option<(&Host, &[Recommendation])>) -> RecordingNotes {
    let here = Host::here(&MeasuringGuard::hold());
    let own = benchmark.filter(|(host, _)| host.is_like(&here));
    let advice = own.and_then(|(_, advice)| advice.iter().find(|advice| !advice.nearest_only));
    RecordingNotes {
        advised: advice.and_then(|advice| Some((advice.method.parse().ok()?, advice.target_fps))),
        machine: [describe::host(&here), display_facts()].concat(),
        ..RecordingNotes::default()
    }
}

/// Runs the game until it or the recording ends, and writes its frames to `file`. A game that cannot
/// be recorded runs too.
pub fn record(
    request: &Request,
    control: &Control,
    file: &RecordingFile,
    warn: &mut dyn FnMut(&str),
) -> Result<(), Failure> {
    match RECORDER {
        Recorder::Library(library) => session::run(library, request, control, file, warn),
        Recorder::PresentMon => match presentmon::find() {
            Ok(tool) => presentmon::run(&tool, request, control, file, warn),
            Err(why) => session::unrecorded(request, control, &why, warn),
        },
        Recorder::Missing(why) => session::unrecorded(request, control, why, warn),
    }
}
