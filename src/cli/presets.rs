//! `tickscope presets`.

/// List, save, rename and delete presets
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<()> {
    anyhow::bail!("`presets` is not built yet")
}
