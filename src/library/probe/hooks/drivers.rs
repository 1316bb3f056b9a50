//! The graphics driver: where its code lies, so that its waits are not booked to the game, and its name.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::lookup::{Address, Next};
use super::process;
use crate::library::probe::libraries::is_driver;

/// The start and the end of each stretch of the drivers' code.
static CODE: [[AtomicUsize; 2]; 16] = [const { [AtomicUsize::new(0), AtomicUsize::new(0)] }; _];

#[inline]
pub fn holds(address: usize) -> bool {
    let mut known = CODE.iter().take_while(|code| code[1].load(Relaxed) != 0);
    known.any(|[start, end]| (start.load(Relaxed)..end.load(Relaxed)).contains(&address))
}

/// Call it when a window first presents. Its driver has been loaded by then.
pub fn locate() {
    unsafe extern "C" fn note(info: *mut libc::dl_phdr_info, _: usize, count: Address) -> c_int {
        // SAFETY: the loader passes a filled struct, and the count that it was given below.
        let (info, count, name, segments) = unsafe {
            let segments = std::slice::from_raw_parts((*info).dlpi_phdr, (*info).dlpi_phnum.into());
            (&*info, &mut *count.cast::<usize>(), CStr::from_ptr((*info).dlpi_name), segments)
        };
        let file = name.to_str().ok().and_then(|path| path.rsplit('/').next());
        let is_code =
            |it: &&libc::Elf64_Phdr| it.p_type == libc::PT_LOAD && it.p_flags & libc::PF_X != 0;
        if file.is_some_and(is_driver) {
            for (segment, [start, end]) in segments.iter().filter(is_code).zip(&CODE[*count..]) {
                start.store((info.dlpi_addr + segment.p_vaddr) as usize, Relaxed);
                end.store(start.load(Relaxed) + segment.p_memsz as usize, Relaxed);
                *count += 1;
            }
        }
        0
    }
    let mut count = 0_usize;
    // SAFETY: the count outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(note), (&raw mut count).cast::<c_void>()) };
}

/// Tells the recorder the names of the GPU and its driver.
pub fn describe(gpu: &[u8], driver: &[u8]) {
    if let Some(ring) = process::current().and_then(|process| process.purpose.ring) {
        ring.describe([gpu, driver]);
    }
}

/// Asks the calling thread's OpenGL context for those names.
pub fn describe_opengl() {
    const RENDERER: c_uint = 0x1f01;
    const VERSION: c_uint = 0x1f02;
    type GetString = unsafe extern "C" fn(c_uint) -> *const c_char;
    static GET_STRING: Next = Next::new("glGetString\0");
    // SAFETY: it is the function of that name. It gives null or a string, and changes no state.
    unsafe {
        let get = std::mem::transmute::<Address, Option<GetString>>(GET_STRING.in_any_library());
        // The game must not find the error of a lookup that failed.
        libc::dlerror();
        let Some(names) = get.map(|get| [get(RENDERER), get(VERSION)]) else { return };
        if names.iter().all(|name| !name.is_null()) {
            let [gpu, driver] = names.map(|name| CStr::from_ptr(name).to_bytes());
            describe(
                gpu,
                &[if driver.starts_with(b"OpenGL") { &b""[..] } else { b"OpenGL " }, driver]
                    .concat(),
            );
        }
    }
}
