//! Handing the shared memory to a game that cannot open it by its path, as in a sandbox with its
//! own `/dev/shm`. The game's end of this is `library::probe::hooks::handover`.
//!
//! One socket lies beside the library, and works on a read-only mount and without a network. The
//! other has no file, and works where a sandbox shows only the library itself.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::fd::AsRawFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::memory::{PREFIX, SharedMemory};

pub struct Handover {
    path: PathBuf,
    servers: Vec<(Arc<UnixListener>, JoinHandle<()>)>,
}

impl Handover {
    /// Serves on each socket that can be made.
    pub fn start(memory: &SharedMemory, folder: &Path) -> Self {
        remove_abandoned(folder);
        let path = folder.join(memory.name());
        let addresses =
            [SocketAddr::from_pathname(&path), SocketAddr::from_abstract_name(memory.name())];
        let servers = addresses.into_iter().flatten().filter_map(|address| {
            let listener = Arc::new(UnixListener::bind_addr(&address).ok()?);
            let (own, file) = (Arc::clone(&listener), memory.file.try_clone().ok()?);
            let serve = move || {
                let callers = own.incoming().map_while(Result::ok);
                callers.filter(is_this_user).for_each(|caller| send(&caller, &file));
            };
            Some((listener, thread::Builder::new().name("handover".to_owned()).spawn(serve).ok()?))
        });
        Self { servers: servers.collect(), path }
    }

    /// The first socket's path. Its last part is the second one's name.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Handover {
    fn drop(&mut self) {
        for (listener, thread) in self.servers.drain(..) {
            // SAFETY: takes no pointers. It makes the thread's `accept` fail.
            if unsafe { libc::shutdown(listener.as_raw_fd(), libc::SHUT_RDWR) } == 0 {
                let _ = thread.join();
            }
        }
        // If it stays, the next recording removes it.
        let _ = fs::remove_file(&self.path);
    }
}

fn is_this_user(caller: &UnixStream) -> bool {
    let mut peer = libc::ucred { pid: 0, uid: u32::MAX, gid: 0 };
    let (at, mut size) = ((&raw mut peer).cast(), size_of::<libc::ucred>() as libc::socklen_t);
    // SAFETY: the size is that of the struct. If the call fails, it names no user.
    unsafe {
        libc::getsockopt(caller.as_raw_fd(), libc::SOL_SOCKET, libc::SO_PEERCRED, at, &raw mut size)
    };
    peer.uid == super::user()
}

/// A caller that gets nothing runs on unrecorded.
fn send(caller: &UnixStream, file: &File) {
    let (mut byte, mut control) = ([0_u8], [0_u64; 4]);
    let mut data = libc::iovec { iov_base: byte.as_mut_ptr().cast(), iov_len: 1 };
    let size = size_of::<libc::c_int>() as u32;
    // SAFETY: zeros are a valid header. The buffers outlive the call, and `control` is aligned and
    // has room for one descriptor.
    unsafe {
        let mut message: libc::msghdr = std::mem::zeroed();
        (message.msg_iov, message.msg_iovlen) = (&raw mut data, 1);
        message.msg_control = control.as_mut_ptr().cast();
        message.msg_controllen = libc::CMSG_SPACE(size) as _;
        let header = libc::CMSG_FIRSTHDR(&raw const message);
        ((*header).cmsg_level, (*header).cmsg_type) = (libc::SOL_SOCKET, libc::SCM_RIGHTS);
        (*header).cmsg_len = libc::CMSG_LEN(size) as _;
        libc::CMSG_DATA(header).cast::<[u8; 4]>().write(file.as_raw_fd().to_ne_bytes());
        libc::sendmsg(caller.as_raw_fd(), &raw const message, libc::MSG_NOSIGNAL);
    }
}

/// Removes the sockets of recorders that were killed.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_dead = |why: std::io::Error| why.kind() == ErrorKind::ConnectionRefused;
        if entry.file_name().as_bytes().starts_with(PREFIX.as_bytes())
            && UnixStream::connect(entry.path()).is_err_and(is_dead)
        {
            // It takes no room if it stays.
            let _ = fs::remove_file(entry.path());
        }
    }
}
