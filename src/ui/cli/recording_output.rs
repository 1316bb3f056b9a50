//! Where `tickscope record` puts its recording.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::output;
use crate::game::record::{Launch, RecordingFile};
use crate::preset::file::{Destination, Store};

/// What is still owed to `-o` once the game has ended.
pub enum Owed {
    Nothing,
    /// The recording goes straight to this file.
    File(PathBuf),
    /// A pipe or a device gets it at the end.
    Stream(Destination),
    /// This file could not be made, so the recording goes elsewhere.
    Missed(PathBuf),
}

/// Opens the recording's file. Only a person at a terminal is asked to correct `-o` first. Under a
/// launcher the game must start.
pub fn open(
    asked: Option<&Path>,
    store: Option<&Store>,
    launch: &Launch,
) -> anyhow::Result<(RecordingFile, Owed)> {
    let kept = || {
        RecordingFile::kept(store.map(Store::folder), launch, &mut output::warn)
            .context("cannot make a file for the recording")
    };
    let Some(path) = asked else { return Ok((kept()?, Owed::Nothing)) };
    let is_stream = ["/dev/fd", "/dev/stdout", "/dev/stderr", "/proc"]
        .iter()
        .any(|folder| path.starts_with(folder))
        || path.metadata().map_or(path.is_symlink(), |found| !found.is_file());
    let why = match Destination::check(path) {
        Ok(stream) if is_stream => return Ok((RecordingFile::in_memory()?, Owed::Stream(stream))),
        Ok(_) => match RecordingFile::at(path) {
            Ok(file) => {
                if let Some(beside) = file.path().filter(|&own| own != path) {
                    let (older, beside) = (path.display(), beside.display());
                    output::note(&format!(
                        "recording to {beside}, which replaces {older} at the end"
                    ));
                }
                return Ok((file, Owed::File(path.to_owned())));
            }
            Err(cause) => format!("cannot write {}: {cause}", path.display()),
        },
        Err(error) if launch.can_start() => return Err(error.into()),
        Err(error) => error.to_string(),
    };
    output::warn(&format!("The recording goes among the other recordings instead: {why}."));
    Ok((kept()?, Owed::Missed(path.to_owned())))
}

impl Owed {
    /// Fails unless `-o` now has the whole of this finished recording.
    pub fn settle(self, file: &RecordingFile) -> anyhow::Result<()> {
        let is_there = |asked: &Path| {
            file.path().is_some_and(|own| same_file::is_same_file(own, asked).unwrap_or(false))
        };
        match self {
            Self::Nothing => Ok(()),
            Self::Stream(stream) => Ok(stream.write_from(file.contents()?)?),
            Self::File(asked) if is_there(&asked) && !file.is_cut() => Ok(()),
            Self::File(asked) | Self::Missed(asked) => {
                bail!("the whole recording could not be written to {}", asked.display())
            }
        }
    }
}
