//! Folders that only this user can reach.

use std::ffi::CString;
use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use super::user;

/// Where files may go when their usual folder is full or read-only. Each needs [`make_private`].
pub fn spare_folders() -> Vec<PathBuf> {
    let runtime = std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
    let folders = [Some(std::env::temp_dir()), runtime].into_iter().flatten();
    let own = |folder: PathBuf| folder.join(format!("tickscope-{}", user()));
    folders.filter(|folder| folder.is_absolute()).map(own).collect()
}

/// Makes the folder, or checks the one that is there.
pub fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::symlink_metadata(folder)?;
    if !found.is_dir() || found.uid() != user() || found.mode() & 0o077 != 0 {
        return Err(io::Error::other("other users can reach it; remove it and try again"));
    }
    Ok(())
}

/// Fails if no library in this folder could be preloaded.
pub fn check_for_preloads(folder: &Path) -> io::Result<()> {
    let path = folder.as_os_str().as_bytes();
    if !folder.is_absolute() || path.iter().any(|byte| b" :$".contains(byte)) {
        return Err(io::Error::other("LD_PRELOAD cannot name a file in it; set XDG_CACHE_HOME"));
    }
    let (path, mut disk) = (CString::new(path)?, std::mem::MaybeUninit::<libc::statvfs>::uninit());
    // SAFETY: the path ends in a zero, and the struct is read only once the call has filled it.
    let runs_code = unsafe {
        libc::statvfs(path.as_ptr(), disk.as_mut_ptr()) == 0
            && disk.assume_init().f_flag & libc::ST_NOEXEC == 0
    };
    runs_code.then_some(()).ok_or_else(|| io::Error::other("its disk is mounted with noexec"))
}
