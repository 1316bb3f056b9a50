//! `tickscope show`.

/// Print a preset
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<()> {
    anyhow::bail!("`show` is not built yet")
}
