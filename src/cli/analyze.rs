//! `tickscope analyze`.

/// Say why a game's capture stutters
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<()> {
    anyhow::bail!("`analyze` is not built yet")
}
