//! An opened file: bounded in size, and watched so that it can be cancelled.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::limits::MAX_BYTES;
use super::{CaptureError, ColumnChoice, Problem};

/// How much of a file's start is searched for its header.
pub(super) const HEAD: usize = 64 << 10;

/// How far reading has come. Another thread may watch it, and cancel.
#[derive(Debug, Default)]
pub struct Progress {
    read: AtomicU64,
    size: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// From 0 to 1. A pipe has no size, and so no fraction.
    pub fn fraction(&self) -> Option<f64> {
        let size = self.size.load(Relaxed);
        (size > 0).then(|| (self.read.load(Relaxed) as f64 / size as f64).min(1.0))
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }
}

/// A file whose start has been read, so that its kind can be told even in a pipe.
pub struct Input<'a> {
    pub name: String,
    /// The first bytes, as they are in the file.
    pub head: Vec<u8>,
    pub rest: Box<dyn Read + 'a>,
    /// The file's size, or 0 for a pipe.
    pub size: u64,
    pub choice: ColumnChoice,
}

impl<'a> Input<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, progress: &'a Progress) -> Result<Self, CaptureError> {
        if path == Path::new("-") {
            return Self::new("standard input", io::stdin().lock(), progress);
        }
        let name = path.display().to_string();
        let failed = |problem| CaptureError { file: name.clone(), problem };
        if path.is_dir() {
            return Err(failed(Problem::new("this is a folder; pick one file in it")));
        }
        let file = File::open(path).map_err(|error| failed(error.into()))?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        if size > MAX_BYTES {
            return Err(failed(too_large().into()));
        }
        progress.size.store(size, Relaxed);
        Self::new(&name, file, progress)
    }

    pub fn new(
        name: &str,
        bytes: impl Read + 'a,
        progress: &'a Progress,
    ) -> Result<Self, CaptureError> {
        let failed = |error: io::Error| CaptureError { file: name.into(), problem: error.into() };
        progress.read.store(0, Relaxed);
        let mut rest = Watched { bytes, progress };
        let mut head = Vec::new();
        rest.by_ref().take(HEAD as u64).read_to_end(&mut head).map_err(failed)?;
        Ok(Self {
            name: name.to_owned(),
            head,
            rest: Box::new(rest),
            size: progress.size.load(Relaxed),
            choice: ColumnChoice::default(),
        })
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!("a capture may be at most {} GiB; cut it down", MAX_BYTES >> 30))
}

struct Watched<'a, R> {
    bytes: R,
    progress: &'a Progress,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.progress.cancelled.load(Relaxed) {
            return Err(io::Error::other("reading was cancelled"));
        }
        let count = self.bytes.read(buffer)?;
        if self.progress.read.fetch_add(count as u64, Relaxed) > MAX_BYTES {
            return Err(too_large());
        }
        Ok(count)
    }
}
