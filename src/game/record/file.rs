//! The file of a recording under way. Frames go straight to it, so that it outlives a recorder
//! that is killed. A folder that is full or read-only is passed over for another.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::Failure;
use super::details::{self, Details, OpenDetails};
use super::folder::{RecordingsFolder, with_games_name};
use crate::base::system::game::{Launch, file_in_memory, make_private, spare_folders};

/// A disk with less room than this, which is a few seconds of frames, counts as full.
const LEAST_ROOM: usize = 64 << 10;

pub struct RecordingFile {
    file: File,
    /// None for a file that is only in memory.
    path: Option<PathBuf>,
    place: Place,
    is_cut: AtomicBool,
}

enum Place {
    /// Among the recordings of a config folder. Without its details, it is never cleaned up.
    Kept(Option<OpenDetails>),
    /// Where it was asked for, or in memory.
    Final,
    /// Beside this older file, which it replaces when it is complete.
    Beside(PathBuf),
}

impl RecordingFile {
    /// A new file among the recordings in the config folder, or else in a spare one, or else in
    /// memory.
    pub fn kept(
        config_folder: Option<&Path>,
        launch: &Launch,
        warn: &mut dyn FnMut(&str),
    ) -> io::Result<Self> {
        let usual = match config_folder {
            Some(folder) => Self::among(&RecordingsFolder::of(folder), launch, warn),
            None => Err(io::Error::other("there is none")),
        };
        usual.or_else(|cause| {
            let spare = spare_folders().into_iter().find_map(|folder| {
                make_private(&folder).ok()?;
                Self::among(&RecordingsFolder::of(&folder), launch, warn).ok()
            });
            let instead = match spare.as_ref().and_then(|it| it.path()?.parent()) {
                Some(folder) => format!("It goes to {} instead", folder.display()),
                None => "It will be judged, but not kept".to_owned(),
            };
            warn(&format!(
                "The recording cannot be kept in the config folder: {cause}. {instead}."
            ));
            spare.map_or_else(Self::in_memory, Ok)
        })
    }

    pub(super) fn among(
        folder: &RecordingsFolder,
        launch: &Launch,
        warn: &mut dyn FnMut(&str),
    ) -> io::Result<Self> {
        let stamp = folder.prepare(warn)?;
        let name = |tries| folder.folder.join(format!("{stamp}{}.csv", "+".repeat(tries)));
        let (file, path) = create(name)?;
        let details = OpenDetails::create(&path, Details::of(launch)).ok();
        Ok(Self::new(file, Some(path), Place::Kept(details)))
    }

    /// The file at this path. An older one there stays as it is until the recording is complete.
    pub fn at(path: &Path) -> io::Result<Self> {
        let Ok(older) = path.canonicalize() else {
            return Ok(Self::new(create_new(path)?, Some(path.to_owned()), Place::Final));
        };
        let (file, path) = create(|tries| match tries {
            0 => older.with_extension("partial.csv"),
            _ => older.with_extension(format!("partial-{}.csv", tries + 1)),
        })?;
        // Some file systems have no permissions.
        let _ = fs::metadata(&older).and_then(|found| file.set_permissions(found.permissions()));
        Ok(Self::new(file, Some(path), Place::Beside(older)))
    }

    pub fn in_memory() -> io::Result<Self> {
        Ok(Self::new(file_in_memory("tickscope-recording")?, None, Place::Final))
    }

    fn new(file: File, path: Option<PathBuf>, place: Place) -> Self {
        Self { file, path, place, is_cut: AtomicBool::new(false) }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether the disk refused a part of it.
    pub fn is_cut(&self) -> bool {
        self.is_cut.load(Relaxed)
    }

    /// The file, to be read from its start.
    pub fn contents(&self) -> io::Result<&File> {
        (&self.file).rewind().map(|()| &self.file)
    }

    /// Gives the file of a recording that has ended its last name, and returns that. The file of
    /// one that failed holds no frame, and is deleted.
    pub fn finish(
        &mut self,
        outcome: Result<(), Failure>,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Option<PathBuf>, Failure> {
        let place = std::mem::replace(&mut self.place, Place::Final);
        let Some(path) = self.path.take() else { return outcome.map(|()| None) };
        if let Err(failure) = outcome {
            // They do no harm if they stay.
            let _ = fs::remove_file(&path);
            let _ =
                matches!(place, Place::Kept(_)).then(|| fs::remove_file(details::path_for(&path)));
            return Err(failure);
        }
        let moved = match place {
            Place::Final => None,
            Place::Kept(_details) => with_games_name(&path).filter(|named| {
                let is_moved = !named.exists() && fs::rename(&path, named).is_ok();
                // Without its details, the recording is only never cleaned up.
                let _ = is_moved
                    .then(|| fs::rename(details::path_for(&path), details::path_for(named)));
                is_moved
            }),
            Place::Beside(older) => {
                let replaced = if self.is_cut() {
                    Err(io::Error::other("the new recording is not complete"))
                } else {
                    self.file.sync_all().and_then(|()| fs::rename(&path, &older))
                };
                let tell = |why: &_| warn(&format!("{} was not replaced: {why}.", older.display()));
                replaced.inspect_err(tell).ok().map(|()| older)
            }
        };
        self.path = moved.or(Some(path));
        Ok(self.path.clone())
    }
}

/// Each write is whole or undone, so that a full disk leaves no half of a row.
impl Write for &RecordingFile {
    fn write(&mut self, rows: &[u8]) -> io::Result<usize> {
        if rows.is_empty() {
            return Ok(0);
        }
        let mut file = &self.file;
        let before = file.stream_position()?;
        let written = file.write_all(rows).inspect_err(|_| {
            self.is_cut.store(true, Relaxed);
            // If this fails too, the reader skips the broken row.
            let _ = file.set_len(before).and_then(|()| file.seek(io::SeekFrom::Start(before)));
        });
        if let Place::Kept(Some(details)) = &self.place {
            // Without this, the recording is only never cleaned up.
            let _ = details.note_state(file);
        }
        written.map(|()| rows.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Makes a file under the first of these names that is free.
fn create(name: impl Fn(usize) -> PathBuf) -> io::Result<(File, PathBuf)> {
    let mut tries = 0;
    loop {
        match create_new(&name(tries)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => tries += 1,
            made => return Ok((made?, name(tries))),
        }
    }
}

/// Makes a file, and fails if its disk is full.
fn create_new(path: &Path) -> io::Result<File> {
    let mut file = File::options().read(true).write(true).create_new(true).open(path)?;
    let tried = file.write_all(&vec![b'\n'; LEAST_ROOM]).and_then(|()| file.set_len(0));
    tried.and_then(|()| file.rewind()).inspect_err(|_| drop(fs::remove_file(path)))?;
    Ok(file)
}
