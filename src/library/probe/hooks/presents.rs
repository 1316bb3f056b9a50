//! The functions of OpenGL, SDL and X11 that we watch, and the lookups that lead to them.
//!
//! A game that links a function reaches our export. One that looks it up gets a stand-in for the
//! very address that it would have got, so that any chain of other preloads stays as it was.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::SeqCst;

use super::frames::{compile, driver_wait, present, present_to, put_image};
use super::lookup::{Address, Next, is_ours};
use super::waits::draw;
use crate::library::probe::ring::Path;

/// The different addresses of one function that can have a stand-in.
const STAND_INS: usize = 8;

pub struct Hook {
    pub next: Next,
    targets: [AtomicPtr<c_void>; STAND_INS],
    stand_ins: fn() -> [Address; STAND_INS],
}

/// What to give a game that has looked up `name` and found `address`.
pub unsafe fn stand_in(name: *const c_char, address: Address) -> Address {
    // SAFETY: a lookup that succeeded was given a string.
    let hook =
        (!address.is_null() && !name.is_null()).then(|| hook(unsafe { CStr::from_ptr(name) }));
    let Some(hook) = hook.flatten().filter(|_| !is_ours(address)) else { return address };
    let takes = |target: &AtomicPtr<c_void>| {
        target.compare_exchange(null_mut(), address, SeqCst, SeqCst).unwrap_or_else(|held| held);
        target.load(SeqCst) == address
    };
    hook.targets.iter().position(takes).map_or(address, |at| (hook.stand_ins)()[at])
}

/// Each entry is a C function, and what we do around `call`, which makes the real call.
macro_rules! hooks {
    ($($name:ident($($arg:ident: $type:ty),*) -> $result:ty = |$call:ident| $around:expr;)*) => {
        $(#[allow(non_snake_case)]
        mod $name {
            #[allow(clippy::wildcard_imports)]
            use super::*;

            type Function = unsafe extern "C" fn($($type),*) -> $result;

            pub static HOOK: Hook = Hook {
                next: Next::new(concat!(stringify!($name), "\0")),
                targets: [const { AtomicPtr::new(null_mut()) }; _],
                stand_ins: || {
                    let all: [Function; _] =
                        [nth::<0>, nth::<1>, nth::<2>, nth::<3>, nth::<4>, nth::<5>, nth::<6>, nth::<7>];
                    all.map(|function| function as Address)
                },
            };

            #[inline(never)]
            fn through(callee: Address, $($arg: $type),*) -> $result {
                if callee.is_null() {
                    return Default::default();
                }
                // SAFETY: the callee is the function of this name, and the arguments are the game's.
                let $call = || unsafe { std::mem::transmute::<Address, Function>(callee)($($arg),*) };
                $around
            }

            unsafe extern "C" fn nth<const N: usize>($($arg: $type),*) -> $result {
                through(HOOK.targets[N].load(SeqCst), $($arg),*)
            }

            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name($($arg: $type),*) -> $result {
                through(HOOK.next.in_any_library(), $($arg),*)
            }
        })*

        pub fn hook(name: &CStr) -> Option<&'static Hook> {
            $(if name.to_bytes() == stringify!($name).as_bytes() {
                return Some(&$name::HOOK);
            })*
            None
        }
    };
}

/// A pointer or an X11 id, which we only pass on.
type Handle = u64;

fn looked_up(name: *const c_char, address: Address) -> Address {
    // SAFETY: the name is the one that the game has just looked up.
    unsafe { stand_in(name, address) }
}

hooks! {
    glXGetProcAddress(name: *const c_char) -> Address = |call| looked_up(name, call());
    glXGetProcAddressARB(name: *const c_char) -> Address = |call| looked_up(name, call());
    eglGetProcAddress(name: *const c_char) -> Address = |call| looked_up(name, call());

    glXSwapBuffers(display: Handle, window: Handle) -> () = |call| present(Path::Glx, window, call);
    glXSwapBuffersMscOML(display: Handle, window: Handle, target: i64, divisor: i64, rest: i64) -> i64 =
        |call| present(Path::Glx, window, call);
    eglSwapBuffers(display: Handle, surface: Handle) -> c_uint =
        |call| present_to(Path::Egl, surface, [], call, |&done| done != 0);
    eglSwapBuffersWithDamageEXT(display: Handle, surface: Handle, areas: Handle, count: c_int) -> c_uint =
        |call| present_to(Path::Egl, surface, [], call, |&done| done != 0);
    eglSwapBuffersWithDamageKHR(display: Handle, surface: Handle, areas: Handle, count: c_int) -> c_uint =
        |call| present_to(Path::Egl, surface, [], call, |&done| done != 0);

    // Mesa waits here for a free buffer, in the first drawing call after a present.
    xcb_wait_for_special_event(connection: Handle, queue: Handle) -> Handle = |call| driver_wait(call);
    xshmfence_await(fence: Handle) -> c_int = |call| driver_wait(call);
    glFinish() -> () = |call| driver_wait(call);
    glClientWaitSync(sync: Handle, flags: c_uint, time: u64) -> c_uint = |call| driver_wait(call);
    eglClientWaitSync(display: Handle, sync: Handle, flags: c_int, time: u64) -> c_int =
        |call| driver_wait(call);
    eglClientWaitSyncKHR(display: Handle, sync: Handle, flags: c_int, time: u64) -> c_int =
        |call| driver_wait(call);
    glReadPixels(x: c_int, y: c_int, width: c_int, height: c_int, format: c_uint, kind: c_uint, to: Handle) -> () =
        |call| driver_wait(call);

    glCompileShader(shader: c_uint) -> () = |call| compile(call);
    glCompileShaderARB(shader: c_uint) -> () = |call| compile(call);
    glLinkProgram(program: c_uint) -> () = |call| compile(call);
    glLinkProgramARB(program: c_uint) -> () = |call| compile(call);
    glProgramBinary(program: c_uint, format: c_uint, binary: Handle, length: c_int) -> () =
        |call| compile(call);
    glProgramStringARB(target: c_uint, format: c_uint, length: c_int, text: Handle) -> () =
        |call| compile(call);
    glCreateShaderProgramv(kind: c_uint, count: c_int, texts: Handle) -> c_uint = |call| compile(call);
    // A driver that compiles on its own threads makes the game wait in these.
    glGetShaderiv(shader: c_uint, what: c_uint, to: Handle) -> () = |call| compile(call);
    glGetProgramiv(program: c_uint, what: c_uint, to: Handle) -> () = |call| compile(call);

    glDrawArrays(mode: c_uint, first: c_int, count: c_int) -> () = |call| draw(call);
    glDrawArraysInstanced(mode: c_uint, first: c_int, count: c_int, copies: c_int) -> () = |call| draw(call);
    glDrawElements(mode: c_uint, count: c_int, kind: c_uint, at: Handle) -> () = |call| draw(call);
    glDrawElementsInstanced(mode: c_uint, count: c_int, kind: c_uint, at: Handle, copies: c_int) -> () =
        |call| draw(call);
    glDrawElementsBaseVertex(mode: c_uint, count: c_int, kind: c_uint, at: Handle, base: c_int) -> () =
        |call| draw(call);
    glDrawElementsInstancedBaseVertex(
        mode: c_uint, count: c_int, kind: c_uint, at: Handle, copies: c_int, base: c_int
    ) -> () = |call| draw(call);
    glDrawRangeElements(mode: c_uint, low: c_uint, high: c_uint, count: c_int, kind: c_uint, at: Handle) -> () =
        |call| draw(call);
    glEnd() -> () = |call| draw(call);

    // SDL2 and SDL3 return different types from these, in the same register.
    SDL_RenderPresent(renderer: Handle) -> c_int = |call| present(Path::Sdl, renderer, call);
    SDL_UpdateWindowSurface(window: Handle) -> c_int = |call| present(Path::Sdl, window, call);
    SDL_UpdateWindowSurfaceRects(window: Handle, areas: Handle, count: c_int) -> c_int =
        |call| present(Path::Sdl, window, call);

    XPutImage(
        display: Handle, window: Handle, context: Handle, image: Handle, from_x: c_int,
        from_y: c_int, x: c_int, y: c_int, width: c_uint, height: c_uint
    ) -> c_int = |call| put_image(window, [x, y], [width, height], call);
    XShmPutImage(
        display: Handle, window: Handle, context: Handle, image: Handle, from_x: c_int,
        from_y: c_int, x: c_int, y: c_int, width: c_uint, height: c_uint, notify: c_int
    ) -> c_int = |call| put_image(window, [x, y], [width, height], call);
    xcb_put_image(
        connection: Handle, format: u8, window: u32, context: u32, width: u16, height: u16, x: i16,
        y: i16, pad: u8, depth: u8, length: u32, data: Handle
    ) -> c_uint = |call| put_image(window.into(), [x, y].map(i32::from), [width, height].map(u32::from), call);
    xcb_shm_put_image(
        connection: Handle, window: u32, context: u32, whole_width: u16, whole_height: u16,
        from_x: u16, from_y: u16, width: u16, height: u16, x: i16, y: i16, depth: u8, format: u8,
        notify: u8, segment: u32, offset: u32
    ) -> c_uint = |call| put_image(window.into(), [x, y].map(i32::from), [width, height].map(u32::from), call);
}
