//! `tickscope cap`.

use std::ffi::OsString;
use std::process::ExitCode;

use super::output;
use crate::game::record::{Cap, Launch, become_capped_game};
use crate::library::limiter::{Method, Placement};
use crate::library::time::Rate;

const EXAMPLES: &str = "\
Examples:
  tickscope cap 60 -- ./game -windowed
  tickscope cap 141 -- %command%         as a launch option in Steam

Tickscope becomes the game: nothing else keeps running, and nothing is recorded.
If the cap cannot be set, the game starts without it.
This works on Linux. It loads a library into the game, to which anti-cheat may object.";

/// Start a game with a cap on its frame rate
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The frame rate, such as 60, 59.94 or 60000/1001
    #[arg(allow_negative_numbers = true)]
    rate: Rate,
    /// How the cap waits [default: adaptive]
    #[arg(long, value_parser = super::args::id::<Method>)]
    method: Option<Method>,
    /// Where it waits: after-present, before-present or just-in-time [default: just-in-time]
    #[arg(long, value_parser = super::args::id::<Placement>)]
    placement: Option<Placement>,
    /// The game and its arguments
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> ExitCode {
    let cap = Cap {
        rate: args.rate,
        method: args.method.unwrap_or(Method::Adaptive),
        placement: args.placement.unwrap_or_default(),
    };
    become_capped_game(cap, &Launch::of_this_process(args.command), &mut output::warn)
        .unwrap_or_else(|why| output::fail(&anyhow::anyhow!(why)))
}
