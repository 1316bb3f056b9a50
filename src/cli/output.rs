//! Writing to the terminal. Results go to stdout, everything else to stderr.
//!
//! Colour is dropped for pipes and under `NO_COLOR`. Text from a file is disarmed on its way
//! through [`Page`], so nothing here is printed with `println!`.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::Context;
use comfy_table::{CellAlignment, ContentArrangement, Table};

use crate::advice::Finding;
use crate::stats::Histogram;
use crate::text::one_line;

const WIDTH: usize = 80;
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
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

/// A dash stands for a figure that there is no data for.
pub fn or_dash(value: Option<String>) -> String {
    value.unwrap_or_else(|| "-".to_owned())
}

/// Output for a person to read, at most 80 columns wide.
#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn heading(&mut self, text: &str) {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.wrapped(BOLD, "", "", text);
    }

    pub fn paragraph(&mut self, text: &str) {
        self.wrapped(Style::new(), "  ", "  ", text);
    }

    pub fn caution(&mut self, text: &str) {
        self.wrapped(CAUTION, "  ", "  ", text);
    }

    /// Labels with their values beside them.
    pub fn fields<L: AsRef<str>>(&mut self, fields: &[(L, String)]) {
        let widest = fields
            .iter()
            .map(|(label, _)| label.as_ref().chars().count())
            .max()
            .unwrap_or(0)
            .min(30);
        for (label, value) in fields {
            let lead = format!("  {:widest$}  ", one_line(label.as_ref()));
            self.wrapped(Style::new(), &lead, &" ".repeat(widest + 4), value);
        }
    }

    /// A table whose first `text_columns` are set left, and the rest, which are figures, right.
    pub fn table(
        &mut self,
        header: &[&str],
        text_columns: usize,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) {
        let mut table = Table::new();
        table
            .load_style(comfy_table::presets::NOTHING)
            .set_header(header.iter().map(|cell| one_line(cell)));
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(WIDTH as u16);
        table.add_rows(
            rows.into_iter().map(|row| row.iter().map(|cell| one_line(cell)).collect::<Vec<_>>()),
        );
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((2, 0));
            if index >= text_columns {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        self.0.push_str(&table.trim_fmt());
        self.0.push('\n');
    }

    /// One bar a bin, from the first bin with a frame in it to the last.
    pub fn histogram(&mut self, histogram: &Histogram) {
        let decimals = 6_usize.saturating_sub(histogram.bin_width.max(1).ilog10() as usize).max(1);
        let mut bars: Vec<(String, u64)> = histogram
            .bins()
            .skip_while(|bin| bin.1 == 0)
            .map(|(middle, count)| (format!("{:.decimals$} ms", middle as f64 / 1e6), count))
            .collect();
        bars.truncate(bars.iter().rposition(|bar| bar.1 > 0).map_or(0, |last| last + 1));
        if histogram.below > 0 {
            bars.insert(0, ("shorter".to_owned(), histogram.below));
        }
        if histogram.above > 0 {
            bars.push(("longer".to_owned(), histogram.above));
        }
        let tallest = bars.iter().map(|bar| bar.1).max().unwrap_or(1);
        for (label, count) in bars {
            let bar = "█".repeat((count * 48).div_ceil(tallest) as usize);
            let _ = writeln!(self.0, "{}", format!("  {label:>13} {count:>9}  {bar}").trim_end());
        }
    }

    pub fn findings(&mut self, findings: &[Finding]) {
        for finding in findings {
            self.caution(&finding.id);
            self.wrapped(Style::new(), "    ", "    ", &finding.message);
            if !finding.advice.is_empty() {
                self.wrapped(Style::new(), "    Next: ", "    ", &finding.advice);
            }
        }
    }

    pub fn print(&self) -> anyhow::Result<()> {
        print(&self.0)
    }

    fn wrapped(&mut self, style: Style, first: &str, rest: &str, text: &str) {
        let options = textwrap::Options::new(WIDTH)
            .initial_indent(first)
            .subsequent_indent(rest)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for line in textwrap::wrap(&one_line(text), options) {
            let _ = writeln!(self.0, "{style}{line}{style:#}");
        }
    }
}
