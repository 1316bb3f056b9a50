//! `tickscope summarize`.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::args;
use super::output::{self, Usage};
use crate::library::time::Rate;
use crate::machine::ranking::Goal;
use crate::preset::file::Destination;
use crate::preset::fleet::{self, Question, Reporter, Source, Summary};
use crate::report::{self, draw};

const EXAMPLES: &str = "\
Examples:
  tickscope summarize reports --fps 59.94
  tickscope summarize reports --reporter anna.json      compare one with the rest
  tickscope summarize reports --to csv -o machines.csv
  tickscope export reports/anna.json --to reply         a reply to that person";

/// Find one default limiter from many people's presets
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Presets, and folders of them
    #[arg(value_name = "FOLDER|FILE", required = true)]
    paths: Vec<PathBuf>,
    /// The rate that your program runs at [default: the one that most machines measured]
    #[arg(long, value_name = "RATE", allow_negative_numbers = true)]
    fps: Option<Rate>,
    /// How exact frames must be: smooth (to 50 µs), balanced (250 µs) or battery (1 ms) [default:
    /// balanced]
    #[arg(long, value_parser = args::id::<Goal>)]
    goal: Option<Goal>,
    /// Also compare the machine in this file with the others
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    reporter: Option<PathBuf>,
    /// Write the report in this format; csv is the table of machines
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    to: Option<Format>,
    /// Write that format to this file instead of standard output
    #[arg(short, long, value_name = "FILE", requires = "to")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Markdown,
    Html,
    Csv,
}

impl Args {
    pub fn of(paths: Vec<PathBuf>) -> Self {
        Self { paths, fps: None, goal: None, reporter: None, to: None, output: None, json: false }
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let destination = args.output.as_deref().map(Destination::check).transpose()?;
    let sources = fleet::gather(&args.paths).map_err(anyhow::Error::msg)?;
    ensure!(!sources.is_empty(), "there are no files in {}", args.paths[0].display());
    let is_replaced = |source: &Source| {
        destination.as_ref().zip(source.path()).is_some_and(|(to, from)| to.is(from))
            && source.open().is_ok()
    };
    if sources.iter().any(is_replaced) {
        bail!(Usage(
            "the summary would overwrite one of the presets that it reads; give -o another file"
                .into()
        ));
    }
    let summary =
        Summary::of(&sources, Question { fps: args.fps, goal: args.goal.unwrap_or_default() });
    let chosen = args.reporter.as_deref().map(|file| find(&summary, &sources, file)).transpose()?;
    let report = report::summary::report(&summary, chosen);
    let text = args.to.map(|format| match format {
        Format::Markdown => draw::markdown(&report),
        Format::Html => draw::html(&report),
        Format::Csv => draw::csv(&report::summary::every_cell(&summary)),
    });
    match (text, destination) {
        _ if args.json => output::print(&format!("{:#}\n", serde_json::to_value(&summary)?))?,
        (Some(text), Some(destination)) => destination.write(text.as_bytes())?,
        (Some(text), None) => output::print(&text)?,
        (None, _) => output::report(&report)?,
    }
    ensure!(summary.machines > 0, "none of the files holds a run that can be counted");
    Ok(())
}

/// The reporter whose path ends with `file`.
fn find<'a>(summary: &'a Summary, sources: &[Source], file: &Path) -> Result<&'a Reporter, Usage> {
    let is_it = |source: &&Source| source.path().is_some_and(|path| path.ends_with(file));
    let name = match sources.iter().filter(is_it).collect::<Vec<_>>()[..] {
        [only] => &only.file,
        [] => return Err(Usage(format!("{} is not among the files", file.display()))),
        _ => {
            return Err(Usage(format!(
                "several files are called {}; give the folder too",
                file.display()
            )));
        }
    };
    summary.reporters.iter().find(|reporter| reporter.file == *name).ok_or_else(|| {
        let skipped = summary.skipped.iter().find(|skipped| skipped.file == *name);
        Usage(format!("{name} was set aside. {}", skipped.map_or("", |skipped| &skipped.reason)))
    })
}
