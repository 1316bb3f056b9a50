//! What recording a game asks of Linux.

mod desktop;
mod folders;
mod handover;
mod memory;
mod processes;

pub use desktop::{display_facts, make_executable};
pub use folders::{check_for_preloads, make_private, spare_folders};
pub use handover::Handover;
pub use memory::{SharedMemory, file_in_memory};
pub use processes::{
    ExitWatch, become_program, catch_requests_to_stop, end, exit_of, family, interior,
};

fn user() -> u32 {
    // SAFETY: takes no arguments.
    unsafe { libc::geteuid() }
}
