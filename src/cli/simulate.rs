//! `tickscope simulate`.

/// Run a limiter and a timestep on a modelled machine and display
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<()> {
    anyhow::bail!("`simulate` is not built yet")
}
