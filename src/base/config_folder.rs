//! Where presets, settings and recordings are kept.

use std::path::PathBuf;

use etcetera::BaseStrategy;

/// The folder in `TICKSCOPE_CONFIG_DIR`, or else `tickscope` in the user's config folder.
pub fn config_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("TICKSCOPE_CONFIG_DIR").filter(|folder| !folder.is_empty());
    let usual = || Some(etcetera::choose_base_strategy().ok()?.config_dir().join("tickscope"));
    chosen.map(PathBuf::from).or_else(usual)
}
