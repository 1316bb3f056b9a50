//! Memory that is shared with a game.

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::AtomicU64;

use tempfile::TempPath;

/// Steam's container shares this folder with the host.
const FOLDER: &str = "/dev/shm";
pub(super) const PREFIX: &str = "tickscope-ring-";

/// A file that needs no disk. Its name shows only in the maps of the processes that use it.
pub fn file_in_memory(name: &str) -> io::Result<File> {
    let name = CString::new(name)?;
    // SAFETY: the name ends in a zero, and the descriptor is new and has no other owner.
    unsafe {
        match libc::memfd_create(name.as_ptr(), libc::MFD_CLOEXEC) {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Ok(File::from_raw_fd(descriptor)),
        }
    }
}

/// Zeroed memory that this user's processes can map: by its path, or else through a
/// [`Handover`](super::Handover).
pub struct SharedMemory {
    name: String,
    pub(super) file: File,
    path: Option<TempPath>,
    start: *const AtomicU64,
    words: usize,
}

impl SharedMemory {
    pub fn create(words: usize) -> io::Result<Self> {
        remove_abandoned();
        let name = format!("{PREFIX}{:012x}", fastrand::u64(..1 << 48));
        let bytes = words * size_of::<AtomicU64>();
        // Every page is written now. One that a full disk refused later would crash the game.
        let zeroed = |mut file: File| {
            io::copy(&mut io::repeat(0).take(bytes as u64), &mut file).map(|_| file)
        };
        let on_disk = || {
            let made = tempfile::Builder::new().prefix(&name).rand_bytes(0).tempfile_in(FOLDER)?;
            let (file, path) = made.into_parts();
            file.lock()?;
            io::Result::Ok((zeroed(file)?, Some(path)))
        };
        let (file, path) = match on_disk() {
            Ok(made) => made,
            Err(_) => (zeroed(file_in_memory(&name)?)?, None),
        };
        let (access, fd) = (libc::PROT_READ | libc::PROT_WRITE, file.as_raw_fd());
        // SAFETY: the mapping is new, and as long as the file.
        let start =
            unsafe { libc::mmap(std::ptr::null_mut(), bytes, access, libc::MAP_SHARED, fd, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { name, file, path, start: start.cast(), words })
    }

    /// A name that no other recording has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// None where `/dev/shm` is full or read-only.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn words(&self) -> &[AtomicU64] {
        // SAFETY: the mapping lives as long as this value, and any bits are a valid word.
        unsafe { std::slice::from_raw_parts(self.start, self.words) }
    }
}

impl Drop for SharedMemory {
    fn drop(&mut self) {
        // SAFETY: it is our own mapping, and no borrow of it is left.
        unsafe { libc::munmap(self.start.cast_mut().cast(), self.words * size_of::<AtomicU64>()) };
    }
}

/// Removes what a recorder that was killed has left. A living one holds a lock, before it writes.
fn remove_abandoned() {
    let is_own = |it: fs::Metadata| it.is_file() && it.uid() == super::user() && it.len() > 0;
    for entry in fs::read_dir(FOLDER).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().as_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(is_own);
        if is_ours && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            // It costs only a little memory if it stays.
            let _ = fs::remove_file(entry.path());
        }
    }
}
