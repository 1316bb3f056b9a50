//! The recordings in the config folder, and MangoHud's logs.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::MOST_BYTES;
use crate::base::text::file_stem;
use crate::game::capture::{self, Input, Progress};

/// Files are named for their time in UTC, and then for their game.
const STAMP: &str = "%Y-%m-%d_%H-%M-%S";
const STAMP_LENGTH: usize = "2000-01-01_00-00-00".len();

const FAILURE: &str = "last-failure.txt";

pub struct RecordingsFolder {
    pub folder: PathBuf,
    /// The oldest recordings are deleted so that all of them fit in this many bytes.
    pub room: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeptRecording {
    pub path: PathBuf,
    pub game: String,
    pub modified: SystemTime,
    pub bytes: u64,
}

impl KeptRecording {
    fn of(path: PathBuf, game: &str) -> Option<Self> {
        let found = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        Some(Self {
            game: game.to_owned(),
            modified: found.modified().ok()?,
            bytes: found.len(),
            path,
        })
    }
}

fn csv_files(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
        Some((entry.path(), entry.file_name().to_str()?.strip_suffix(".csv")?.to_owned()))
    })
}

fn is_stamp(text: &str) -> bool {
    jiff::civil::DateTime::strptime(STAMP, text).is_ok()
}

impl RecordingsFolder {
    pub const ROOM: u64 = 5 * MOST_BYTES;

    pub fn of(config_folder: &Path) -> Self {
        Self { folder: config_folder.join("recordings"), room: Self::ROOM }
    }

    /// The newest comes first. A file that the person has renamed is theirs, and is left alone.
    pub fn list(&self) -> Vec<KeptRecording> {
        let ours = csv_files(&self.folder).filter_map(|(path, stem)| {
            let (_, game) = stem.split_at_checked(STAMP_LENGTH).filter(|name| is_stamp(name.0))?;
            KeptRecording::of(path, game.trim_start_matches(['_', '+']))
        });
        let mut all: Vec<KeptRecording> = ours.collect();
        all.sort_by(|a, b| (b.modified, &b.path).cmp(&(a.modified, &a.path)));
        all
    }

    /// Makes room for a recording of the largest size, and starts its file.
    pub fn begin(&self) -> io::Result<(File, PathBuf)> {
        fs::create_dir_all(&self.folder)?;
        // There is usually none.
        let _ = fs::remove_file(self.folder.join(FAILURE));
        let mut needed = MOST_BYTES;
        for old in self.list() {
            needed += old.bytes;
            if needed > self.room {
                fs::remove_file(old.path)?;
            }
        }
        let now = jiff::Timestamp::try_from(crate::base::system::calendar_time())
            .map_err(io::Error::other)?;
        let mut stem = now.strftime(STAMP).to_string();
        loop {
            let path = self.folder.join(format!("{stem}.csv"));
            match File::options().read(true).write(true).create_new(true).open(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => stem.push('+'),
                made => return Ok((made?, path)),
            }
        }
    }

    /// Keeps why a recording failed, until the next one begins.
    pub fn note_failure(&self, why: &str) {
        // The same words have gone to standard error.
        let _ = fs::create_dir_all(&self.folder)
            .and_then(|()| fs::write(self.folder.join(FAILURE), why));
    }

    pub fn last_failure(&self) -> Option<String> {
        fs::read_to_string(self.folder.join(FAILURE)).ok().filter(|why| !why.is_empty())
    }

    /// Adds the game's name to a recording that has ended, and returns where its file now is. The
    /// file of one that failed is deleted.
    pub fn finish<E>(path: PathBuf, outcome: Result<(), E>) -> Result<PathBuf, E> {
        // It holds no frame, so it does no harm if it stays.
        outcome.inspect_err(|_| drop(fs::remove_file(&path)))?;
        let named = game_in(&path).map(|game| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            path.with_file_name(format!("{stem}_{}.csv", file_stem(&game)))
        });
        Ok(named.filter(|to| !to.exists() && fs::rename(&path, to).is_ok()).unwrap_or(path))
    }
}

/// The program with the most frames near the start of a recording.
fn game_in(path: &Path) -> Option<String> {
    let (start, progress) = (File::open(path).ok()?.take(4 << 20), Progress::default());
    let capture = capture::read(Input::new("", start, &progress).ok()?).ok()?;
    Some(capture.streams[0].name().to_owned())
}

/// The newest of MangoHud's logs in the home folder, or in the folder that its settings name.
pub fn newest_mangohud_log(home: &Path) -> Option<KeptRecording> {
    let mut settings = String::new();
    let file = File::open(home.join(".config/MangoHud/MangoHud.conf"));
    // Without settings, it writes to the home folder.
    let _ = file.and_then(|file| file.take(1 << 20).read_to_string(&mut settings));
    let named = settings.lines().filter_map(|line| {
        let folder = line.trim().strip_prefix("output_folder")?.trim().strip_prefix('=')?.trim();
        Some(home.join(folder.trim_start_matches("~/")))
    });
    let files =
        named.chain([home.to_owned(), home.join("mangologs")]).flat_map(|at| csv_files(&at));
    let logs = files.filter_map(|(path, stem)| {
        let (game, stamp) = stem.split_at_checked(stem.len().checked_sub(STAMP_LENGTH)?)?;
        KeptRecording::of(path, game.trim_end_matches('_')).filter(|_| is_stamp(stamp))
    });
    logs.max_by_key(|log| log.modified)
}
