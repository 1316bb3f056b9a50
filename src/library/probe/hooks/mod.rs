//! The functions that stand between a game and the system. Each passes its call on unchanged.
//!
//! They run inside any program, before `main`, in signal handlers and after a fork. So they keep
//! `errno`, never block on a lock, and own nothing that a cancelled thread would have to drop.
#![allow(unsafe_code, clippy::too_many_arguments)]

mod dlsym;
mod drivers;
mod errno;
mod frames;
mod handover;
mod lookup;
mod meter;
mod presents;
mod process;
mod vulkan;
mod waits;

/// The loader runs this when it has loaded the library.
#[used]
#[unsafe(link_section = ".init_array")]
static START: extern "C" fn() = {
    extern "C" fn start() {
        errno::keeping_errno(|| {
            // A later lookup could fall inside the game's allocator, or clear its `dlerror`.
            waits::look_up_all();
            lookup::next_dlsym();
            // SAFETY: takes no arguments. It clears the error of a function that this libc lacks.
            unsafe { libc::dlerror() };
            process::join();
        });
    }
    start
};
