//! The game's `errno`, which our own calls must not change.

pub fn keeping_errno<T>(ours: impl FnOnce() -> T) -> T {
    // SAFETY: the address is that of the calling thread's `errno`, which lives as long as it does.
    unsafe {
        let errno = libc::__errno_location();
        let saved = *errno;
        let result = ours();
        *errno = saved;
        result
    }
}
