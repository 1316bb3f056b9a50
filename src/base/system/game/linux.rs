//! Shared memory, a private folder, and a game's processes, on Linux.

use std::ffi::CString;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use tempfile::NamedTempFile;

use super::Process;

/// Steam's container shares this folder with the host.
const MEMORY_FOLDER: &str = "/dev/shm";
const MEMORY_PREFIX: &str = "tickscope-ring-";

fn user() -> u32 {
    // SAFETY: takes no arguments.
    unsafe { libc::geteuid() }
}

/// Zeroed memory that this user's processes can map by its path.
pub struct SharedMemory {
    file: NamedTempFile,
    start: *const AtomicU64,
    words: usize,
}

impl SharedMemory {
    pub fn create(words: usize) -> io::Result<Self> {
        remove_abandoned_memory();
        let file = tempfile::Builder::new().prefix(MEMORY_PREFIX).tempfile_in(MEMORY_FOLDER)?;
        file.as_file().lock()?;
        // Every page is written now. One that a full disk refused later would crash the game.
        let bytes = words * size_of::<AtomicU64>();
        io::copy(&mut io::repeat(0).take(bytes as u64), &mut file.as_file())?;
        let (access, fd) = (libc::PROT_READ | libc::PROT_WRITE, file.as_raw_fd());
        // SAFETY: the mapping is new, and as long as the file.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), bytes, access, libc::MAP_SHARED, fd, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { file, start: start.cast(), words })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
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
fn remove_abandoned_memory() {
    for entry in fs::read_dir(MEMORY_FOLDER).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().as_bytes().starts_with(MEMORY_PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|it| it.is_file() && it.uid() == user() && it.len() > 0);
        if is_ours && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            // It costs only a little memory if it stays.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// A folder that only this user can write, and from which a library can be preloaded: the `cache`
/// if that will do, and otherwise one among the temporary files.
pub fn folder_for_preloads(cache: Option<PathBuf>) -> io::Result<PathBuf> {
    let temporary = std::env::temp_dir().join(format!("tickscope-{}", user()));
    let prepare = |folder: PathBuf| match make_private(&folder) {
        Ok(()) => Ok(folder),
        Err(cause) => Err(io::Error::other(format!("{}: {cause}", folder.display()))),
    };
    cache.and_then(|cache| prepare(cache).ok()).map_or_else(|| prepare(temporary), Ok)
}

fn make_private(folder: &Path) -> io::Result<()> {
    let path = folder.as_os_str().as_bytes();
    if !folder.is_absolute() || path.iter().any(|byte| b" :$".contains(byte)) {
        return Err(io::Error::other("LD_PRELOAD cannot name a file in it; set XDG_CACHE_HOME"));
    }
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::symlink_metadata(folder)?;
    if !found.is_dir() || found.uid() != user() || found.mode() & 0o077 != 0 {
        return Err(io::Error::other("other users can reach it; remove it and try again"));
    }
    let (path, mut disk) = (CString::new(path)?, std::mem::MaybeUninit::<libc::statvfs>::uninit());
    // SAFETY: the path ends in a zero, and the struct is read only once the call has filled it.
    let runs_code = unsafe {
        libc::statvfs(path.as_ptr(), disk.as_mut_ptr()) == 0
            && disk.assume_init().f_flag & libc::ST_NOEXEC == 0
    };
    runs_code.then_some(()).ok_or_else(|| io::Error::other("its disk is mounted with noexec"))
}

/// A living process's parent, and when it started.
fn parent_and_start(process: &Path) -> Option<(u32, u64)> {
    let stat = fs::read(process.join("stat")).ok()?;
    // The name before these fields may hold anything.
    let stat = String::from_utf8_lossy(&stat);
    let fields: Vec<&str> = stat.rsplit_once(')')?.1.split_whitespace().collect();
    // A process whose first thread has ended shows as dead while its other threads run.
    let is_dead = *fields.first()? == "Z" && *fields.get(17)? == "1";
    (!is_dead).then_some((fields.get(1)?.parse().ok()?, fields.get(19)?.parse().ok()?))
}

/// The process `root`, those that have the file `mapped`, and all their living descendants. A
/// launcher may end before its game does, and the game then has another parent.
pub fn family(root: Option<u32>, mapped: Option<&Path>) -> Vec<Process> {
    let own_start = parent_and_start(Path::new("/proc/self")).map_or(0, |own| own.1);
    let has_mapped = |id: u32| {
        mapped.and_then(Path::to_str).is_some_and(|file| {
            let maps = fs::read(format!("/proc/{id}/maps")).unwrap_or_default();
            String::from_utf8_lossy(&maps).contains(file)
        })
    };
    let younger = fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
        let id = entry.file_name().to_str()?.parse().ok().filter(|&id| id != std::process::id())?;
        let (parent, start) = parent_and_start(&entry.path())?;
        (start >= own_start).then(|| Process { id, parent, program: entry.path().join("exe") })
    });
    // Our own other children have the file mapped too, between their fork and their exec.
    let is_member = |it: &Process| Some(it.id) == root || (it.parent != std::process::id() && has_mapped(it.id));
    let (mut family, mut others): (Vec<_>, Vec<_>) = younger.partition(is_member);
    while let Some(at) = others.iter().position(|it| family.iter().any(|up| up.id == it.parent)) {
        family.push(others.swap_remove(at));
    }
    family
}

/// Without force, this is `SIGTERM`, which SDL passes to a game as a request to quit.
pub fn end(process: u32, force: bool) {
    // SAFETY: takes no pointers.
    unsafe { libc::kill(process as libc::pid_t, if force { libc::SIGKILL } else { libc::SIGTERM }) };
}

/// Sets the flag on Ctrl-C, on a closed terminal, and on `SIGTERM`, which Steam's Stop sends.
pub fn catch_requests_to_stop(flag: &'static AtomicBool) {
    static FLAG: OnceLock<&AtomicBool> = OnceLock::new();
    extern "C" fn note(_: libc::c_int) {
        FLAG.get().inspect(|flag| flag.store(true, Ordering::Relaxed));
    }
    FLAG.get_or_init(|| flag);
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: the handler only stores to an atomic.
        unsafe {
            // Under `nohup`, the game must go on ignoring it too.
            if libc::signal(signal, note as *const () as usize) == libc::SIG_IGN && signal == libc::SIGHUP {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
}
