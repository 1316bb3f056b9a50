//! `tickscope bench`.

/// Measure this machine and recommend a limiter
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<()> {
    anyhow::bail!("`bench` is not built yet")
}
