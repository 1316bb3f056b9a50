//! `tickscope compare`.

/// Say what differs between presets and captures
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<()> {
    anyhow::bail!("`compare` is not built yet")
}
