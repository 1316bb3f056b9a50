//! `tickscope record`.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::bail;

use super::judging::{Check, Judging};
use super::output::{self, Usage};
use super::{recording_output, saved_display};
use crate::base::duration::parse_seconds;
use crate::game::capture::{self, Input, Progress, parse_cap};
use crate::game::record::{self, ANTI_CHEAT, Control, Launch, RecordingsFolder, Request};
use crate::game::verdict::Outcome;
use crate::library::limiter::{Method, Placement};
use crate::library::time::{Nanos, Rate, SECOND};
use crate::preset::file::Store;

const EXAMPLES: &str = "\
Examples:
  tickscope record --seconds 20 -- ./game -windowed   the verdict, and how the game waits
  tickscope record -- %command%                       as a launch option in Steam
  tickscope record --try off,60,141 -- ./game         which cap is smoothest
  tickscope record --cap 60 -o capped.csv -- ./game   hold it to 60, and keep the frames

To keep a cap without recording, use `tickscope cap`.
On Linux this loads a library into the game, to which anti-cheat may object.";

/// More would leave each too few turns.
const MOST_CAPS: usize = 8;

/// Record a real game: see how it waits, try a cap, and learn whether that helped
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Record for this long from the first frame, and then end the game [default: until it ends]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Nanos>,
    #[command(flatten)]
    judging: Judging,
    /// Hold the game to this rate
    #[arg(long, value_name = "RATE", group = "caps", allow_negative_numbers = true)]
    cap: Option<Rate>,
    /// Let these caps take turns, and say which was smoothest; off is the game's own pace
    #[arg(long = "try", value_name = "off,RATE,...", group = "caps", value_parser = caps)]
    trial: Option<Caps>,
    /// How the cap waits [default: adaptive]
    #[arg(long, requires = "caps", value_parser = super::args::id::<Method>)]
    method: Option<Method>,
    /// Where it waits: after-present, before-present or just-in-time [default: just-in-time]
    #[arg(long, requires = "caps", value_parser = super::args::id::<Placement>)]
    placement: Option<Placement>,
    /// Write the recording here [default: among the recordings in the config folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Store the names of programs that stalled the machine in the recording too
    #[arg(long)]
    names: bool,
    /// Print all the evidence too, not only the answer
    #[arg(long)]
    full: bool,
    /// Print JSON; the game's own output then goes to standard error
    #[arg(long)]
    json: bool,
    /// The game and its arguments
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

#[derive(Clone)]
struct Caps(Vec<Option<Rate>>);

fn seconds(text: &str) -> Result<Nanos, String> {
    let seconds = parse_seconds(text).ok().filter(|seconds| (0.1..=86_400.0).contains(seconds));
    Ok((seconds.ok_or("it must be a number from 0.1 to 86400")? * SECOND as f64) as Nanos)
}

fn caps(text: &str) -> Result<Caps, String> {
    let cap = |cap: &str| parse_cap(cap).map_err(|why| format!("`{cap}` is not off, and {why}"));
    let caps = text.split(',').map(cap).collect::<Result<Vec<_>, _>>()?;
    let repeats = (1..caps.len()).any(|at| caps[..at].contains(&caps[at]));
    if repeats || !(2..=MOST_CAPS).contains(&caps.len()) {
        return Err(format!("name from 2 to {MOST_CAPS} different caps, such as off,60,141"));
    }
    Ok(Caps(caps))
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    if args.output.as_deref() == Some(Path::new("-")) {
        return Err(
            Usage("-o needs a file, since the report goes to standard output".into()).into()
        );
    }
    let store = Store::user().ok();
    let outcome = record_and_report(args, store.as_ref());
    // Under Steam nobody reads our errors, so the window shows the last one.
    if let Some((error, store)) = outcome.as_ref().err().zip(store)
        && args.output.is_none()
        && !std::io::stderr().is_terminal()
    {
        RecordingsFolder::of(store.folder()).note_failure(&format!("{error:#}"));
    }
    outcome?.end()
}

fn record_and_report(args: &Args, store: Option<&Store>) -> anyhow::Result<Check> {
    let request = request(args, store)?;
    let launch = &request.notes.launch;
    let control = stop_on_request();
    let (mut file, owed) = recording_output::open(args.output.as_deref(), store, launch)?;
    if record::enters_games() && store.is_none_or(is_first_use) {
        output::warn(ANTI_CHEAT);
    }
    let outcome = record::record(&request, control, &file, &mut output::warn);
    let kept = file.finish(outcome, &mut output::warn)?;
    let written = owed.settle(&file);
    let mut capture =
        capture::read(Input::new("the recording", file.contents()?, &Progress::default())?)?;
    if let Some(notes) = &mut capture.recording {
        notes.launch = launch.clone();
    }
    capture.warnings.iter().for_each(|warning| output::warn(warning));
    let selection = capture::Selection { intent: args.judging.intent(), ..Default::default() };
    let outcome = Outcome::of(&capture, selection).map_err(anyhow::Error::msg)?;
    let outcome = outcome.with_every_stream(&capture);
    let printing = super::analyze::Printing { full: args.full, json: args.json };
    super::analyze::print(capture.streams[0].name(), &capture, &outcome, None, printing)?;
    kept.inspect(|path| output::note(&format!("the recording is in {}", path.display())));
    written?;
    Ok(args.judging.check(&capture, &outcome))
}

fn request(args: &Args, store: Option<&Store>) -> anyhow::Result<Request> {
    let launch = Launch::of_this_process(args.command.clone());
    // A person at a terminal can put these right. Under a launcher, the game must start.
    let is_typed = launch.can_start();
    if is_typed && (args.cap.is_some() || args.trial.is_some()) && record::uses_presentmon() {
        let why = "--cap and --try work only on Linux. Set the cap in the game, in RivaTuner (RTSS) \
            or in the graphics driver, record again, and compare the two recordings";
        return Err(Usage(why.to_owned()).into());
    }
    if let Some(why) = record::unavailable().filter(|_| is_typed) {
        bail!(why);
    }
    let mut notes = record::notes_about_this_machine(
        store
            .and_then(|it| it.recall_benchmark().0)
            .as_ref()
            .and_then(crate::preset::file::Preset::advice_for_host),
    );
    notes.keeps_names = args.names;
    notes.launch = launch;
    notes.intent = args.judging.intent();
    notes.intent.display = saved_display::or_saved(notes.intent.display, store);
    notes.caps = args.trial.clone().map_or(vec![args.cap], |caps| caps.0);
    notes.method = args.method.unwrap_or(notes.method);
    notes.placement = args.placement.unwrap_or_default();
    Ok(Request { length: args.seconds, notes, keeps_stdout_free: args.json })
}

fn is_first_use(store: &Store) -> bool {
    const WARNED: &str = "anti-cheat-warning";
    let is_first = store.recall::<bool>(WARNED).0.is_none();
    if is_first {
        // If this cannot be kept, the warning only comes again.
        let _ = store.remember(WARNED, &true);
    }
    is_first
}

/// A control that Ctrl-C and its like stop.
fn stop_on_request() -> &'static Control {
    static CONTROL: Control = Control::new();
    crate::base::system::game::catch_requests_to_stop(&CONTROL.stop);
    &CONTROL
}
