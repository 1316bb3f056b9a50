//! Finding the functions that ours stand in for.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use libc::RTLD_NEXT;

use super::errno::keeping_errno;

pub type Address = *mut c_void;
pub type Dlsym = unsafe extern "C" fn(Address, *const c_char) -> Address;

/// The version of the oldest functions in this architecture's glibc.
const FIRST_VERSION: &CStr =
    if cfg!(target_arch = "x86_64") { c"GLIBC_2.2.5" } else { c"GLIBC_2.17" };

fn cached(cache: &AtomicPtr<c_void>, find: impl FnOnce() -> Address) -> Address {
    if cache.load(Relaxed).is_null() {
        cache.store(keeping_errno(find), Relaxed);
    }
    cache.load(Relaxed)
}

fn versioned(name: &CStr, version: &CStr) -> Address {
    // SAFETY: both strings end in a zero.
    unsafe { libc::dlvsym(RTLD_NEXT, name.as_ptr(), version.as_ptr()) }
}

/// Asks glibc itself, past any other preload's `dlsym`.
pub fn find(handle: Address, name: &CStr) -> Address {
    static DLSYM: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
    let dlsym = cached(&DLSYM, || versioned(c"dlsym", FIRST_VERSION));
    // SAFETY: every glibc has `dlsym` in that version. The handle is the loader's own.
    let found = unsafe { std::mem::transmute::<Address, Dlsym>(dlsym)(handle, name.as_ptr()) };
    // `RTLD_NEXT` counts from the caller, which must not be lost to a tail call.
    std::hint::black_box(found)
}

/// The function that a game's call would have reached without us.
pub struct Next {
    name: &'static CStr,
    address: AtomicPtr<c_void>,
}

impl Next {
    /// The name ends in a zero.
    pub const fn new(name: &'static str) -> Self {
        let Ok(name) = CStr::from_bytes_with_nul(name.as_bytes()) else { panic!("no zero") };
        Self { name, address: AtomicPtr::new(null_mut()) }
    }

    /// One of libc's, or null where this libc lacks it.
    #[inline]
    pub fn in_libc(&self) -> Address {
        cached(&self.address, || {
            let found = find(RTLD_NEXT, self.name);
            // Before 2.36, glibc answers with the oldest version, which here has another layout.
            let is_outdated = cfg!(target_arch = "x86_64")
                && self.name == c"pthread_cond_timedwait"
                && found == versioned(self.name, FIRST_VERSION);
            if is_outdated { versioned(self.name, c"GLIBC_2.3.2") } else { found }
        })
    }

    /// One of a library that may have been loaded privately, or null while none has it.
    pub fn in_any_library(&self) -> Address {
        cached(&self.address, || {
            let found = Some(find(RTLD_NEXT, self.name)).filter(|found| !found.is_null());
            let private = || later_libraries().iter().find_map(|file| self.in_file(file));
            let Some(found) = found.or_else(private) else { return null_mut() };
            // The address is kept, so its library must stay loaded.
            if let Some(info) = describe(found) {
                // SAFETY: the name is the loader's own, and nothing new is loaded.
                unsafe { libc::dlopen(info.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
            }
            found
        })
    }

    fn in_file(&self, file: &CStr) -> Option<Address> {
        // SAFETY: nothing new is loaded, and the handle is closed once.
        unsafe {
            let handle = libc::dlopen(file.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
            let found = (!handle.is_null()).then(|| find(handle, self.name))?;
            libc::dlclose(handle);
            (!found.is_null()).then_some(found)
        }
    }
}

fn describe(address: Address) -> Option<libc::Dl_info> {
    let mut info = std::mem::MaybeUninit::uninit();
    // SAFETY: `dladdr` takes any address, and fills the struct when it succeeds.
    unsafe { (libc::dladdr(address, info.as_mut_ptr()) != 0).then(|| info.assume_init()) }
}

fn own_base() -> Option<Address> {
    describe(own_base as Address).map(|info| info.dli_fbase)
}

pub fn is_ours(address: Address) -> bool {
    describe(address).map(|info| info.dli_fbase) == own_base()
}

/// The files that were loaded after ours. An earlier preload passes its calls on to us.
fn later_libraries() -> Vec<CString> {
    type Libraries = Vec<(Address, CString)>;
    unsafe extern "C" fn note(info: *mut libc::dl_phdr_info, _: usize, list: Address) -> c_int {
        // SAFETY: the loader passes a filled struct, and the list that it was given below.
        unsafe {
            let name = CStr::from_ptr((*info).dlpi_name).to_owned();
            (*list.cast::<Libraries>()).push(((*info).dlpi_addr as Address, name));
        }
        0
    }
    let mut all = Libraries::new();
    // SAFETY: the list outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(note), (&raw mut all).cast()) };
    let own = own_base();
    all.into_iter().skip_while(|library| Some(library.0) != own).skip(1).map(|it| it.1).collect()
}

/// The `dlsym` after ours, which may be another preload's.
pub fn next_dlsym() -> Address {
    static NEXT: Next = Next::new("dlsym\0");
    NEXT.in_libc()
}
