//! `tickscope watch`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};

use super::output;

use crate::base::duration::{format_duration, parse_seconds};
use crate::library::time::to_duration;
use crate::machine::advice::stalls::WatchSummary;
use crate::machine::watch::{Session, Watch, check_seconds};
use crate::preset::file::{self, Destination};
use crate::report::watch::{progress, report};

const EXAMPLES: &str = "\
Examples:
  tickscope watch                          leave it running while you play, then press Ctrl-C
  tickscope watch --seconds 30 --add-to mine.json

Ctrl-C, SIGTERM and SIGHUP end the watch and keep what was seen.";

/// Find what stalls this machine
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How long to watch, such as 30 or 10m [default: until Ctrl-C]
    #[arg(long, value_parser = length, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Add the result to a preset. If it holds an earlier watch, say whether the stalls are gone
    #[arg(long, value_name = "FILE")]
    add_to: Option<PathBuf>,
    /// Store the names of programs in that preset too
    #[arg(long)]
    names: bool,
    /// Print the result as JSON, with the names of programs
    #[arg(long)]
    json: bool,
}

fn length(text: &str) -> Result<f64, String> {
    check_seconds(parse_seconds(text)?)
}

/// What the person did.
#[derive(PartialEq)]
enum Key {
    Stop,
    Again,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut earlier = args.add_to.as_deref().map(stored_watch).transpose()?.flatten();
    let (sender, keys) = mpsc::channel();
    let signals = sender.clone();
    ctrlc::set_handler(move || drop(signals.send(Key::Stop)))
        .context("cannot listen for Ctrl-C")?;
    let mut seconds = args.seconds;
    loop {
        let (watch, was_stopped) = watch(seconds, &keys)?;
        let summary = WatchSummary::of(watch, earlier.as_ref());
        // The result is printed even when the file cannot be written, and the other way round.
        let saved = args.add_to.as_deref().map(|path| store(path, &summary.watch, args.names));
        if args.json {
            output::print(&(serde_json::to_string_pretty(&summary)? + "\n"))?;
        } else {
            output::report(&report(&summary))?;
        }
        saved.transpose()?.inspect(|note| output::note(note));
        let Some(again) = summary.seconds_to_confirm().filter(|_| !args.json) else {
            return Ok(());
        };
        // Whoever cut a timed watch short wants to be done.
        if !(io::stdin().is_terminal() && io::stdout().is_terminal())
            || (was_stopped && args.seconds.is_some())
        {
            output::note(
                "to learn whether a change helps, watch before and after it with the same --add-to FILE",
            );
            return Ok(());
        }
        let again = args.seconds.unwrap_or(again);
        if !offer(again, &sender, &keys) {
            return Ok(());
        }
        (earlier, seconds) = (Some(summary.watch), Some(again));
    }
}

/// The latest watch in a preset. A file that cannot be added to is refused before the watch.
fn stored_watch(path: &Path) -> anyhow::Result<Option<Watch>> {
    let mut preset = file::open_path(path)?.preset;
    Destination::check(path)?;
    Ok(preset.watches.pop().map(|summary| summary.watch))
}

/// Gives the note that says what was stored.
fn store(path: &Path, watch: &Watch, names: bool) -> anyhow::Result<String> {
    file::edit(path, |preset| WatchSummary::store(watch, &mut preset.watches, names))?;
    let kept = match (watch.suspects.is_empty(), names) {
        (true, _) => "",
        (false, true) => ", with the names of programs",
        (false, false) => ", without the names of programs; --names stores them",
    };
    Ok(format!("the watch is in {}{kept}", path.display()))
}

/// Watches until the time is up or a signal comes, and says whether a signal came.
fn watch(seconds: Option<f64>, keys: &Receiver<Key>) -> anyhow::Result<(Watch, bool)> {
    let until = seconds.map_or("until Ctrl-C".to_owned(), |seconds| {
        format!("for {}", format_duration(seconds * 1e9))
    });
    let session = Session::start(seconds).context("cannot start the watch")?;
    output::note(&format!("watching {until}; use the machine as you do when it hitches"));
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?);
    let was_stopped = loop {
        let left = session.seconds_left().unwrap_or(1.0).min(1.0);
        let wait = to_duration((left * 1e9) as i64).max(Duration::from_millis(5));
        match keys.recv_timeout(wait) {
            Err(RecvTimeoutError::Timeout) if !session.is_over() => {}
            key => break key.is_ok(),
        }
        if !bar.is_hidden() {
            bar.set_message(format!("{:.0} s: {}", session.seconds(), progress(&session.totals())));
        }
    };
    bar.finish_and_clear();
    Ok((session.finish(), was_stopped))
}

/// Whether the person wants another watch.
fn offer(seconds: f64, sender: &Sender<Key>, keys: &Receiver<Key>) -> bool {
    output::note(&format!(
        "make your change, then press Enter to watch again for {}; Ctrl-C ends",
        format_duration(seconds * 1e9)
    ));
    let sender = sender.clone();
    std::thread::spawn(move || {
        let line = io::stdin().lines().next().and_then(Result::ok);
        let agrees = line
            .is_some_and(|line| ["", "y", "yes"].contains(&line.trim().to_lowercase().as_str()));
        sender.send(if agrees { Key::Again } else { Key::Stop })
    });
    keys.recv() == Ok(Key::Again)
}
