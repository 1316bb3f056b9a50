//! Asking the recorder for the ring, where a sandbox hides its file. The recorder's end of this is
//! `base::system::game::Handover`.

use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::path::PathBuf;
use std::time::Duration;

use crate::library::probe::HANDOVER_VARIABLE;

/// A recorder that has been stopped delays a program's start by this much. One that has ended does
/// not delay it.
const PATIENCE: Duration = Duration::from_secs(1);

pub fn ring_file() -> Option<File> {
    let path = PathBuf::from(std::env::var_os(HANDOVER_VARIABLE)?);
    let name = SocketAddr::from_abstract_name(path.file_name()?.as_bytes());
    let recorder = UnixStream::connect(&path).or_else(|_| UnixStream::connect_addr(&name?)).ok()?;
    recorder.set_read_timeout(Some(PATIENCE)).ok()?;
    is_this_user(&recorder).then(|| receive(&recorder))?
}

/// Anybody could take the name of a recorder that has ended.
fn is_this_user(socket: &UnixStream) -> bool {
    let mut peer = libc::ucred { pid: 0, uid: u32::MAX, gid: 0 };
    let (at, mut size) = ((&raw mut peer).cast(), size_of::<libc::ucred>() as libc::socklen_t);
    // SAFETY: the size is that of the struct. If the call fails, it names no user.
    unsafe {
        libc::getsockopt(
            socket.as_raw_fd(),
            libc::SOL_SOCKET,
            libc::SO_PEERCRED,
            at,
            &raw mut size,
        );
        peer.uid == libc::geteuid()
    }
}

fn receive(socket: &UnixStream) -> Option<File> {
    let (mut byte, mut control) = ([0_u8], [0_u64; 4]);
    let mut data = libc::iovec { iov_base: byte.as_mut_ptr().cast(), iov_len: 1 };
    // SAFETY: zeros are a valid header, and the buffers outlive the call. A message of this kind
    // holds a descriptor that is new and has no other owner.
    unsafe {
        let mut message: libc::msghdr = std::mem::zeroed();
        (message.msg_iov, message.msg_iovlen) = (&raw mut data, 1);
        message.msg_control = control.as_mut_ptr().cast();
        message.msg_controllen = size_of_val(&control);
        let got = libc::recvmsg(socket.as_raw_fd(), &raw mut message, libc::MSG_CMSG_CLOEXEC);
        let header = libc::CMSG_FIRSTHDR(&raw const message);
        if got != 1 || header.is_null() || (*header).cmsg_type != libc::SCM_RIGHTS {
            return None;
        }
        Some(File::from_raw_fd(i32::from_ne_bytes(
            libc::CMSG_DATA(header).cast::<[u8; 4]>().read(),
        )))
    }
}
