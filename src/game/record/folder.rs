//! The recordings in the config folder, and MangoHud's logs.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::MOST_BYTES;
use super::details::{self, Details};
use crate::base::config_folder::config_folder;
use crate::base::system::game::{Launch, Launcher};
use crate::base::text::{file_stem, one_line};
use crate::game::capture::{self, Input, Progress};

/// Files are named for their time in UTC, and then for their game.
const STAMP: &str = "%Y-%m-%d_%H-%M-%S";
const STAMP_LENGTH: usize = "2000-01-01_00-00-00".len();

const FAILURE: &str = "last-failure.txt";

pub struct RecordingsFolder {
    pub folder: PathBuf,
    /// The oldest recordings that nobody has touched are deleted, so that those fit in this many
    /// bytes.
    pub room: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeptRecording {
    pub path: PathBuf,
    /// Empty while it is being recorded.
    pub game: String,
    /// The name that the person gave it.
    pub title: Option<String>,
    pub modified: SystemTime,
    pub bytes: u64,
}

impl KeptRecording {
    /// Its title, or else its game.
    pub fn name(&self) -> &str {
        self.title.as_ref().unwrap_or(&self.game)
    }

    fn of(path: PathBuf, game: &str) -> Option<Self> {
        let found = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        Some(Self {
            game: game.to_owned(),
            title: None,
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

    /// The newest comes first. Those of a Tickscope in a launcher's sandbox are among them.
    pub fn list(&self) -> Vec<KeptRecording> {
        let folders = [vec![self.folder.clone()], self.in_sandboxes()].concat();
        let mut all: Vec<KeptRecording> = folders.iter().flat_map(|it| recordings_in(it)).collect();
        for one in &mut all {
            let Some(mut details) = Details::read(&one.path) else { continue };
            if one.game.is_empty() && details.game.is_none() && !details::is_in_use(&one.path) {
                // Its recorder was killed. If this cannot be kept, the file is only read again.
                details.game = game_in(&one.path);
                let _ = details.game.is_some().then(|| details.save(&one.path));
            }
            one.game = details.game.unwrap_or(std::mem::take(&mut one.game));
            one.title = details.title;
        }
        all.sort_by(|a, b| (b.modified, &b.path).cmp(&(a.modified, &a.path)));
        all
    }

    /// A launcher that is a Flatpak gives its games a config folder of their own.
    fn in_sandboxes(&self) -> Vec<PathBuf> {
        let is_users = config_folder().as_deref() == self.folder.parent();
        let Some(home) = std::env::home_dir().filter(|_| is_users) else { return Vec::new() };
        let apps = [Launcher::Steam, Launcher::Lutris, Launcher::Heroic].map(Launcher::flatpak_id);
        let apps = apps.into_iter().flatten().map(|id| home.join(".var/app").join(id));
        let folders = apps.flat_map(|app| ["config", ".config"].map(|it| app.join(it)));
        let folders = folders.filter_map(|it| it.join("tickscope/recordings").canonicalize().ok());
        let mut folders: Vec<PathBuf> = folders.collect();
        // One of an application's two folders may be a link to the other.
        folders.dedup();
        folders.retain(|folder| self.folder.canonicalize().ok().as_ref() != Some(folder));
        folders
    }

    /// The command that started a kept recording, if a person typed it.
    #[allow(clippy::unused_self, reason = "a recording's details are found from its own path")]
    pub fn launch_of(&self, recording: &Path) -> Option<Launch> {
        Details::read(recording)?.launch()
    }

    /// Gives a recording a title, which also keeps it from being cleaned up. An empty one takes the
    /// title away. The file keeps its name.
    pub fn rename(&self, recording: &Path, title: &str) -> io::Result<()> {
        self.check_is_listed(recording)?;
        let title = Some(one_line(title.trim())).filter(|title| !title.is_empty());
        let mut details = Details::read(recording).unwrap_or_default();
        details.title = title;
        details.save(recording)
    }

    pub fn delete(&self, recording: &Path) -> io::Result<()> {
        self.check_is_listed(recording)?;
        remove(recording)
    }

    fn check_is_listed(&self, recording: &Path) -> io::Result<()> {
        if details::is_in_use(recording) {
            return Err(io::Error::other("it is still being recorded"));
        }
        let is_listed = self.list().iter().any(|one| one.path == recording);
        is_listed.then_some(()).ok_or_else(|| io::Error::other("it is not among the recordings"))
    }

    /// Makes room for a recording of the largest size, and returns the start of its file's name.
    pub(super) fn prepare(&self, warn: &mut dyn FnMut(&str)) -> io::Result<String> {
        fs::create_dir_all(&self.folder)?;
        // There is usually none.
        let _ = fs::remove_file(self.folder.join(FAILURE));
        self.clean_up(warn);
        let now = jiff::Timestamp::try_from(crate::base::system::calendar_time());
        Ok(now.map_err(io::Error::other)?.strftime(STAMP).to_string())
    }

    fn clean_up(&self, warn: &mut dyn FnMut(&str)) {
        let mut ours: Vec<KeptRecording> = recordings_in(&self.folder).collect();
        ours.retain(|it| Details::read(&it.path).is_some_and(|own| own.is_untouched(&it.path)));
        ours.sort_by(|a, b| (b.modified, &b.path).cmp(&(a.modified, &a.path)));
        let mut needed = MOST_BYTES;
        for KeptRecording { path, bytes, .. } in ours {
            needed += bytes;
            if needed > self.room && !details::is_in_use(&path) && remove(&path).is_ok() {
                warn(&format!(
                    "The old recording {} was deleted, so that the recordings fit in {} MB. One \
                     that you rename is kept for good.",
                    path.display(),
                    self.room / 1_000_000
                ));
            }
        }
        // The person may have deleted a recording, and its command should not outlive it.
        let all_details = fs::read_dir(self.folder.with_file_name(details::FOLDER));
        for path in all_details.into_iter().flatten().flatten().map(|entry| entry.path()) {
            let recording =
                self.folder.join(path.file_name().unwrap_or_default()).with_extension("csv");
            if path == details::path_for(&recording)
                && !recording.exists()
                && !details::is_in_use(&recording)
            {
                let _ = fs::remove_file(path);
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
        let folders = [vec![self.folder.clone()], self.in_sandboxes()].concat();
        let read = |folder: &PathBuf| fs::read_to_string(folder.join(FAILURE)).ok();
        folders.iter().filter_map(read).find(|why| !why.is_empty())
    }
}

/// A file whose name does not start with a date is the person's own, and is left alone.
fn recordings_in(folder: &Path) -> impl Iterator<Item = KeptRecording> + use<> {
    csv_files(folder).filter_map(|(path, stem)| {
        let (_, game) = stem.split_at_checked(STAMP_LENGTH).filter(|name| is_stamp(name.0))?;
        KeptRecording::of(path, game.trim_start_matches(['_', '+']))
    })
}

fn remove(recording: &Path) -> io::Result<()> {
    fs::remove_file(recording)?;
    // It may have none.
    let _ = fs::remove_file(details::path_for(recording));
    Ok(())
}

/// The path of a recording that has ended, with its game's name added.
pub(super) fn with_games_name(path: &Path) -> Option<PathBuf> {
    let (stem, game) = (path.file_stem()?.to_string_lossy(), game_in(path)?);
    Some(path.with_file_name(format!("{stem}_{}.csv", file_stem(&game))))
}

/// The game near the start of a recording.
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
