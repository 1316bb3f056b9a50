//! libc's sleeps, timed waits, clocks and yield.

use std::arch::naked_asm;
use std::ffi::{c_int, c_uint};

use libc::{CLOCK_MONOTONIC, CLOCK_REALTIME, ETIMEDOUT, clockid_t, timespec, timeval};

use super::lookup::{Address, Next};
use super::{drivers, frames, meter, process};
use crate::library::probe::thread_times::Asked;
use crate::library::time::{MICROSECOND, MILLISECOND, Nanos, SECOND};

/// Each entry is a C function that returns an `int`, and what we do around `call`.
///
/// The export only adds the address of its caller, in a register that none of them uses.
macro_rules! hooks {
    ($caller:ident; $($name:ident($($arg:ident: $type:ty),*) = |$call:ident| $around:expr;)*) => {
        $(mod $name {
            #[allow(clippy::wildcard_imports)]
            use super::*;

            pub static NEXT: Next = Next::new(concat!(stringify!($name), "\0"));

            #[unsafe(no_mangle)]
            #[unsafe(naked)]
            unsafe extern "C" fn $name($($arg: $type),*) -> c_int {
                cfg_select! {
                    target_arch = "x86_64" => {
                        naked_asm!("endbr64", "movq xmm0, qword ptr [rsp]", "jmp {}", sym from)
                    }
                    _ => { naked_asm!("fmov d0, x30", "b {}", sym from) }
                }
            }

            unsafe extern "C" fn from($($arg: $type,)* caller: f64) -> c_int {
                type Function = unsafe extern "C" fn($($type),*) -> c_int;
                let (next, $caller) = (NEXT.in_libc(), caller.to_bits() as usize);
                if next.is_null() {
                    return unsupported();
                }
                // SAFETY: it is libc's function of this name, and the arguments are the game's.
                let $call = || unsafe { std::mem::transmute::<Address, Function>(next)($($arg),*) };
                $around
            }
        })*

        pub fn look_up_all() {
            $($name::NEXT.in_libc();)*
        }
    };
}

fn unsupported() -> c_int {
    // SAFETY: the address is that of the calling thread's `errno`.
    unsafe { *libc::__errno_location() = libc::ENOSYS };
    -1
}

fn nanos(time: *const timespec) -> Option<Nanos> {
    // SAFETY: the game passes null or a timespec, as the call that we stand in for demands.
    let time = unsafe { time.as_ref() }?;
    time.tv_sec.checked_mul(SECOND)?.checked_add(time.tv_nsec)
}

fn micros(time: *const timeval) -> Option<Nanos> {
    // SAFETY: as above.
    let time = unsafe { time.as_ref() }?;
    time.tv_sec.checked_mul(SECOND)?.checked_add(time.tv_usec.checked_mul(MICROSECOND)?)
}

/// The time that is left until `deadline`, on whichever of the clocks it is nearest to.
fn until(clocks: &[clockid_t], deadline: *const timespec) -> Option<Asked> {
    let deadline = nanos(deadline)?;
    let left = clocks.iter().filter_map(|&clock| {
        let mut now = timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the timespec outlives the call.
        let status = unsafe { libc::clock_gettime(clock, &raw mut now) };
        deadline.checked_sub(nanos(&raw const now).filter(|_| status == 0)?)
    });
    left.min_by_key(|left| left.unsigned_abs()).filter(|&left| left > 0).map(Asked::Until)
}

/// A condition does not show which clock it was given.
const EITHER_CLOCK: &[clockid_t] = &[CLOCK_MONOTONIC, CLOCK_REALTIME];

/// A wait belongs to whoever made the call. NVIDIA's driver yields and sleeps until the GPU is done.
fn timed_wait(
    caller: usize,
    asked: impl FnOnce() -> Option<Asked>,
    timed_out: impl FnOnce(c_int) -> bool,
    call: impl FnOnce() -> c_int,
) -> c_int {
    if drivers::holds(caller) {
        frames::driver_wait(call)
    } else {
        frames::sleep(asked, timed_out, call)
    }
}

fn plain_sleep(
    caller: usize,
    length: impl FnOnce() -> Option<Nanos>,
    call: impl FnOnce() -> c_int,
) -> c_int {
    timed_wait(caller, || length().filter(|&length| length >= 0).map(Asked::For), |_| true, call)
}

/// A wait for descriptors. With no time to wait, it only looks at them.
fn descriptor_wait(
    caller: usize,
    length: impl FnOnce() -> Option<Nanos>,
    call: impl FnOnce() -> c_int,
) -> c_int {
    timed_wait(
        caller,
        || length().filter(|&length| length > 0).map(Asked::For),
        |ready| ready == 0,
        call,
    )
}

fn in_ms(length: c_int) -> impl FnOnce() -> Option<Nanos> {
    move || Some(Nanos::from(length) * MILLISECOND)
}

fn is_timeout(error: c_int) -> bool {
    error == ETIMEDOUT
}

fn errno_is_timeout(status: c_int) -> bool {
    status != 0 && std::io::Error::last_os_error().raw_os_error() == Some(ETIMEDOUT)
}

fn polled(caller: usize, call: impl FnOnce() -> c_int) -> c_int {
    frames::poll(caller);
    call()
}

/// Makes one of OpenGL's draw calls, in which a driver may compile. A frame has thousands, so they are
/// timed by the clock that moves only with the kernel's tick, which costs a few nanoseconds.
#[inline]
pub fn draw(call: impl FnOnce()) {
    type Read = unsafe extern "C" fn(clockid_t, *mut timespec) -> c_int;
    if !process::is_recorded() {
        return call();
    }
    let coarse_now = || {
        let mut now = timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: every libc has this function, and the timespec outlives the call.
        unsafe {
            let read = std::mem::transmute::<Address, Read>(clock_gettime::NEXT.in_libc());
            read(libc::CLOCK_MONOTONIC_COARSE, &raw mut now);
        }
        now.tv_sec * SECOND + now.tv_nsec
    };
    let start = coarse_now();
    call();
    meter::count_draw(coarse_now() - start);
}

/// `thrd_timedout` in `threads.h`.
const C11_TIMED_OUT: c_int = 4;

hooks! {
    by;
    clock_gettime(clock: clockid_t, time: *mut timespec) = |call| polled(by, call);
    gettimeofday(time: *mut timeval, zone: Address) = |call| polled(by, call);
    timespec_get(time: *mut timespec, base: c_int) = |call| polled(by, call);
    sched_yield() = |call| if drivers::holds(by) { frames::driver_wait(call) } else { polled(by, call) };

    nanosleep(time: *const timespec, left: *mut timespec) = |call| plain_sleep(by, || nanos(time), call);
    thrd_sleep(time: *const timespec, left: *mut timespec) = |call| plain_sleep(by, || nanos(time), call);
    usleep(time: c_uint) = |call| plain_sleep(by, || Some(Nanos::from(time) * MICROSECOND), call);
    sleep(time: c_uint) = |call| plain_sleep(by, || Some(Nanos::from(time) * SECOND), call);
    clock_nanosleep(clock: clockid_t, flags: c_int, time: *const timespec, left: *mut timespec) =
        |call| if flags & libc::TIMER_ABSTIME == 0 {
            plain_sleep(by, || nanos(time), call)
        } else {
            timed_wait(by, || until(&[clock], time), |_| true, call)
        };

    select(count: c_int, read: Address, write: Address, failed: Address, time: *mut timeval) =
        |call| descriptor_wait(by, || micros(time), call);
    pselect(count: c_int, read: Address, write: Address, failed: Address, time: *const timespec, mask: Address) =
        |call| descriptor_wait(by, || nanos(time), call);
    poll(files: Address, count: libc::nfds_t, time: c_int) = |call| descriptor_wait(by, in_ms(time), call);
    __poll_chk(files: Address, count: libc::nfds_t, time: c_int, size: usize) =
        |call| descriptor_wait(by, in_ms(time), call);
    ppoll(files: Address, count: libc::nfds_t, time: *const timespec, mask: Address) =
        |call| descriptor_wait(by, || nanos(time), call);
    __ppoll_chk(files: Address, count: libc::nfds_t, time: *const timespec, mask: Address, size: usize) =
        |call| descriptor_wait(by, || nanos(time), call);
    epoll_wait(set: c_int, events: Address, count: c_int, time: c_int) =
        |call| descriptor_wait(by, in_ms(time), call);
    epoll_pwait(set: c_int, events: Address, count: c_int, time: c_int, mask: Address) =
        |call| descriptor_wait(by, in_ms(time), call);
    epoll_pwait2(set: c_int, events: Address, count: c_int, time: *const timespec, mask: Address) =
        |call| descriptor_wait(by, || nanos(time), call);

    pthread_cond_timedwait(condition: Address, lock: Address, time: *const timespec) =
        |call| timed_wait(by, || until(EITHER_CLOCK, time), is_timeout, call);
    pthread_cond_clockwait(condition: Address, lock: Address, clock: clockid_t, time: *const timespec) =
        |call| timed_wait(by, || until(&[clock], time), is_timeout, call);
    cnd_timedwait(condition: Address, lock: Address, time: *const timespec) =
        |call| timed_wait(by, || until(&[CLOCK_REALTIME], time), |status| status == C11_TIMED_OUT, call);
    sem_timedwait(semaphore: Address, time: *const timespec) =
        |call| timed_wait(by, || until(&[CLOCK_REALTIME], time), errno_is_timeout, call);
    sem_clockwait(semaphore: Address, clock: clockid_t, time: *const timespec) =
        |call| timed_wait(by, || until(&[clock], time), errno_is_timeout, call);
}
