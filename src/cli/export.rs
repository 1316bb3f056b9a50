//! `tickscope export`.

/// Turn a preset into an engine's settings, code or a report
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<()> {
    anyhow::bail!("`export` is not built yet")
}
