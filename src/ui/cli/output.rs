//! Writing to the terminal. Results go to stdout, everything else to stderr.
//!
//! Colour is dropped for pipes and under `NO_COLOR`. Text from a file is disarmed on its way
//! through here, so nothing is printed with `println!`.

use std::io::{self, IsTerminal, Write as _};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::Context;

use crate::base::text::one_line;
use crate::report::{Report, draw};

const BOLD: Style = Style::new().bold();
const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();

/// An error in how the program was called, which the argument parser could not see. Exits with 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// Writes to stdout. A reader that has gone away is no failure.
pub fn print(text: &str) -> anyhow::Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

fn to_stderr(style: Style, label: &str, message: &str) {
    // With stderr gone too, there is nowhere left to report to.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", one_line(message));
}

pub fn note(message: &str) {
    to_stderr(BOLD, "note", message);
}

pub fn warn(message: &str) {
    to_stderr(CAUTION, "warning", message);
}

/// Reports an error and its causes, and gives the exit code for it.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    to_stderr(ERROR, "error", &format!("{error:#}"));
    ExitCode::from(if error.is::<Usage>() {
        2
    } else if error.is::<PoorPacing>() {
        3
    } else {
        1
    })
}

/// What `--check` fails with. It ends the program with 3.
#[derive(Debug, thiserror::Error)]
#[error("the check failed. {0}")]
pub struct PoorPacing(pub String);

/// Prints the whole report.
pub fn report(report: &Report) -> anyhow::Result<()> {
    print(&draw::terminal(report, width()))
}

/// Prints the report's answer, and its detail too if that is asked for with `--full`.
pub fn answer(report: &Report, full: bool) -> anyhow::Result<()> {
    if full || report.part(true).next().is_none() {
        return self::report(report);
    }
    print(&draw::terminal_brief(report, width(), "Add --full for every figure."))
}

/// The columns to fill: those in `COLUMNS`, or the terminal's, or 80 for a pipe.
fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let own = || io::stdout().is_terminal().then(textwrap::termwidth);
    asked.or_else(own).unwrap_or(80).clamp(40, 110)
}
