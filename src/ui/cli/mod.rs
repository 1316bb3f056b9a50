//! The command line: one file per subcommand. They start work and print; they compute nothing.

mod analyze;
mod args;
mod bench;
mod cap;
mod compare;
mod export;
mod judging;
mod output;
mod presets;
mod record;
mod recording_output;
mod saved_display;
mod show;
mod simulate;
mod summarize;
mod watch;
mod window;
#[cfg(feature = "gui")]
mod window_frames;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::text;

const EXAMPLES: &str = "\
Examples:
  tickscope                                  open the window
  tickscope bench --fps 60 -o mine.json      measure this machine, save a preset
  tickscope mine.json                        open that run in the window
  tickscope export mine.json --to mangohud   turn it into a config file

A limiter makes a game wait between frames, so that it keeps a steady rate.
A preset is a JSON file with settings and the results of a benchmark.
A capture is a log of a real game's frame times.";

/// Finds how a game should pace its frames on this machine.
#[derive(Parser)]
#[command(name = "tickscope", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    /// Presets and captures to open in the window
    #[arg(value_name = "FILE")]
    files: Vec<std::path::PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Bench(bench::Args),
    Simulate(simulate::Args),
    Show(show::Args),
    Compare(compare::Args),
    Summarize(summarize::Args),
    Export(export::Args),
    Analyze(analyze::Args),
    Record(record::Args),
    Cap(cap::Args),
    Watch(watch::Args),
    Presets(presets::Args),
    #[cfg(feature = "gui")]
    WindowFrames(window_frames::Args),
    /// Print completions for a shell
    #[command(
        after_help = "Example:\n  tickscope completions fish > ~/.config/fish/completions/tickscope.fish"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the program: 0 on success, 2 for wrong usage, 3 if `--check` finds poor pacing, and 1 for
/// any other failure.
pub fn main() -> ExitCode {
    if let Some(why) = mistyped_subcommand(&std::env::args_os().skip(1).collect::<Vec<_>>()) {
        return output::fail(&output::Usage(why).into());
    }
    let cli = Cli::parse();
    let outcome = match cli.command {
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Simulate(args)) => simulate::run(&args),
        Some(Command::Show(args)) => show::run(&args),
        Some(Command::Compare(args)) => compare::run(&args),
        Some(Command::Summarize(args)) => summarize::run(&args),
        Some(Command::Export(args)) => export::run(&args),
        Some(Command::Analyze(args)) => analyze::run(&args),
        Some(Command::Record(args)) => record::run(&args),
        Some(Command::Cap(args)) => return cap::run(args),
        Some(Command::Watch(args)) => watch::run(&args),
        Some(Command::Presets(args)) => presets::run(&args),
        Some(Command::Completions { shell }) => completions(shell),
        #[cfg(feature = "gui")]
        Some(Command::WindowFrames(args)) => window_frames::run(&args),
        None => window::open(cli.files),
    };
    outcome.map_or_else(|error| output::fail(&error), |()| ExitCode::SUCCESS)
}

/// The first word may be a subcommand or a file, so the parser takes a mistyped subcommand for a
/// file. This is the error for a bare word that is neither.
fn mistyped_subcommand(words: &[OsString]) -> Option<String> {
    let word = words.first()?.to_str()?;
    let is_bare = !word.starts_with('-') && !word.contains(['.', '/', '\\']);
    let cli = Cli::command();
    if !is_bare || word == "help" || cli.find_subcommand(word).is_some() || Path::new(word).exists()
    {
        return None;
    }
    let shown = cli.get_subcommands().filter(|command| !command.is_hide_set());
    let known: Vec<&str> = shown.map(clap::Command::get_name).collect();
    Some(text::unknown("subcommand", word, &known))
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tickscope", &mut script);
    output::print(&String::from_utf8_lossy(&script))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_do_not_clash() {
        Cli::command().debug_assert();
    }

    #[test]
    fn a_mistyped_subcommand_gets_the_nearest_name_and_a_file_does_not() {
        let error =
            |line: &str| mistyped_subcommand(&line.split(' ').map(Into::into).collect::<Vec<_>>());
        assert!(error("recrod -- game").unwrap().contains("did you mean `record`?"));
        assert!(error("cpa 60 -- game").unwrap().contains("did you mean `cap`?"));
        for line in ["record -- game", "help", "--version", "recrod.csv", "src"] {
            assert_eq!(error(line), None, "{line}");
        }
    }
}
