//! Standing in where a game looks a function up itself.

use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

use libc::{RTLD_DEFAULT, RTLD_NEXT};

use super::lookup::{Address, Dlsym, find, is_ours, next_dlsym};
use super::presents;

/// The function that answers a lookup: the next `dlsym`, unless we have a part in the answer.
unsafe extern "C" fn choose(handle: Address, name: *const c_char) -> Address {
    // SAFETY: the caller of `dlsym` passes a string.
    let name = if name.is_null() { c"" } else { unsafe { CStr::from_ptr(name) } };
    let Some(hook) = presents::hook(name) else { return next_dlsym() };
    if handle != RTLD_NEXT && handle != RTLD_DEFAULT {
        return in_library as Address;
    }
    // These two depend on who asks, so only the real function can answer. It finds our export,
    // which is wrong only where no library has the function.
    let exists = !hook.next.in_any_library().is_null()
        || (handle == RTLD_DEFAULT && !is_ours(find(RTLD_DEFAULT, name)));
    if exists { next_dlsym() } else { absent as Address }
}

/// Fails, and leaves the usual message for `dlerror`.
unsafe extern "C" fn absent(_: Address, name: *const c_char) -> Address {
    // SAFETY: `choose` has read this string.
    find(RTLD_NEXT, unsafe { CStr::from_ptr(name) })
}

unsafe extern "C" fn in_library(handle: Address, name: *const c_char) -> Address {
    // SAFETY: the arguments are the game's own, and `choose` has read the name.
    unsafe {
        let found = std::mem::transmute::<Address, Dlsym>(next_dlsym())(handle, name);
        // The program's own handle finds our export, as `RTLD_DEFAULT` does.
        if !found.is_null() && is_ours(found) && absent(handle, name).is_null() {
            return null_mut();
        }
        presents::stand_in(name, found)
    }
}

/// Jumps to the function that [`choose`] names. A jump keeps the game as the caller, from which
/// glibc counts `RTLD_NEXT` and `RTLD_DEFAULT`.
#[unsafe(no_mangle)]
#[unsafe(naked)]
unsafe extern "C" fn dlsym(handle: Address, name: *const c_char) -> Address {
    cfg_select! {
        target_arch = "x86_64" => { std::arch::naked_asm!(
            "endbr64",
            "push rdi",
            "push rsi",
            "sub rsp, 8",
            "call {choose}",
            "add rsp, 8",
            "pop rsi",
            "pop rdi",
            "jmp rax",
            choose = sym choose,
        ) }
        _ => { std::arch::naked_asm!(
            "stp x29, x30, [sp, #-32]!",
            "stp x0, x1, [sp, #16]",
            "bl {choose}",
            "mov x16, x0",
            "ldp x0, x1, [sp, #16]",
            "ldp x29, x30, [sp], #32",
            "br x16",
            choose = sym choose,
        ) }
    }
}
