//! Plain `tickscope`.

use std::path::PathBuf;

use super::{analyze, bench, output, show, summarize};
use crate::base::system;

/// Opens the window. With no display, does in the terminal what the window would have done.
pub fn open(files: Vec<PathBuf>) -> anyhow::Result<()> {
    #[cfg(feature = "gui")]
    if system::has_display() {
        return crate::ui::gui::run(files, output::warn);
    }
    let cause =
        if system::has_display() { "this build has no window" } else { "there is no display" };
    if files.is_empty() {
        output::note(&format!("{cause}, so `tickscope bench` runs in the terminal instead"));
        return bench::run(&bench::Args::default());
    }
    output::note(&format!("{cause}, so the files are printed here instead"));
    if files.iter().any(|file| file.is_dir()) {
        return summarize::run(&summarize::Args::of(files));
    }
    files.into_iter().try_for_each(|file| {
        let entry = analyze::open(&file, crate::game::capture::ColumnChoice::default())?;
        match entry.preset() {
            Some(preset) => show::print(preset, false),
            None => analyze::run_on(&entry, None, &analyze::Args::of(file)),
        }
    })
}
