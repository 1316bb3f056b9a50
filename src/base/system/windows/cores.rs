//! Keeping a thread on one core.

use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentThread, GetProcessAffinityMask, SetThreadAffinityMask,
};

/// The cores that this process may use, within its own group of at most 64.
pub fn usable_cores() -> Vec<usize> {
    let (mut own, mut system) = (0_usize, 0_usize);
    // SAFETY: the two masks outlive the call.
    unsafe { GetProcessAffinityMask(GetCurrentProcess(), &raw mut own, &raw mut system) };
    (0..usize::BITS as usize).filter(|core| own >> core & 1 == 1).collect()
}

/// Keeps the calling thread on this core, and says whether the system agreed.
pub fn stay_on_core(core: usize) -> bool {
    // SAFETY: takes no pointers.
    unsafe { SetThreadAffinityMask(GetCurrentThread(), 1 << core) != 0 }
}
