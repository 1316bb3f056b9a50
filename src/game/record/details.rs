//! What Tickscope knows about a kept recording, and keeps out of the recording's own file: the
//! game's command, a title, and the state in which Tickscope left that file.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::base::system::game::{Launch, Launcher};

/// It lies beside the folder of the recordings.
pub const FOLDER: &str = "recording-details";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// Only a typed command is kept. A launcher's may hold a password.
    command: Vec<String>,
    folder: Option<String>,
    /// The name that the person gave it.
    pub title: Option<String>,
    /// The game's name, where the recorder was killed before it could put that into the file's.
    pub game: Option<String>,
    /// The file's size and time after our last write. None for a file that we did not write.
    pub left_as: Option<(u64, SystemTime)>,
}

pub fn state(file: io::Result<fs::Metadata>) -> Option<(u64, SystemTime)> {
    let found = file.ok().filter(|found| found.is_file() && !found.permissions().readonly())?;
    Some((found.len(), found.modified().ok()?))
}

/// The file with the details of the recording in this one.
pub fn path_for(recording: &Path) -> PathBuf {
    let folder = recording.parent().unwrap_or(recording).with_file_name(FOLDER);
    folder.join(recording.file_name().unwrap_or_default()).with_extension("json")
}

/// Whether a recorder is still writing this recording.
pub fn is_in_use(recording: &Path) -> bool {
    let is_held = |file: File| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock));
    File::open(path_for(recording)).is_ok_and(is_held)
}

impl Details {
    pub fn of(launch: &Launch) -> Self {
        let words = launch.command.iter().map(|word| word.to_str().map(str::to_owned));
        let Some(command) = words.collect::<Option<_>>().filter(|_| launch.can_start()) else {
            return Self::default();
        };
        let folder = launch.folder.as_ref().and_then(|folder| folder.to_str()).map(str::to_owned);
        Self { command, folder, ..Self::default() }
    }

    /// None for a file that has none, or whose details cannot be read.
    pub fn read(recording: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path_for(recording)).ok()?).ok()
    }

    pub fn save(&self, recording: &Path) -> io::Result<()> {
        let path = path_for(recording);
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut new = tempfile::NamedTempFile::new_in(folder)?;
        new.write_all(&serde_json::to_vec(self)?)?;
        Ok(new.persist(&path).map(drop)?)
    }

    pub fn launch(self) -> Option<Launch> {
        let launch = Launch {
            launcher: Some(Launcher::Typed),
            in_flatpak: false,
            command: self.command.into_iter().map(Into::into).collect(),
            folder: self.folder.map(Into::into),
        };
        launch.can_start().then_some(launch)
    }

    /// Whether we wrote the recording, and nobody has named, changed or replaced it since.
    pub fn is_untouched(&self, recording: &Path) -> bool {
        self.title.is_none()
            && self.left_as.is_some()
            && self.left_as == state(fs::symlink_metadata(recording))
    }
}

/// The details of a recording that is being written. They are locked meanwhile.
pub struct OpenDetails {
    details: Details,
    file: File,
}

impl OpenDetails {
    pub fn create(recording: &Path, details: Details) -> io::Result<Self> {
        details.save(recording)?;
        let file = File::options().write(true).open(path_for(recording))?;
        file.lock()?;
        Ok(Self { details, file })
    }

    /// This follows each write, since the recorder may be killed at any time.
    pub fn note_state(&self, recording: &File) -> io::Result<()> {
        let details = Details { left_as: state(recording.metadata()), ..self.details.clone() };
        // The spaces cover the end of a longer text before it.
        let text = format!("{}{:32}", serde_json::to_string(&details)?, "");
        (&self.file).rewind()?;
        (&self.file).write_all(text.as_bytes())
    }
}
