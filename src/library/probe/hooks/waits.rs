//! libc's sleeps, timed waits, clocks and yield.

use std::ffi::{c_int, c_uint};

use libc::{CLOCK_MONOTONIC, CLOCK_REALTIME, ETIMEDOUT, clockid_t, timespec, timeval};

use super::frames;
use super::lookup::{Address, Next};
use crate::library::probe::thread_times::Asked;
use crate::library::time::{MICROSECOND, MILLISECOND, Nanos, SECOND};

/// Each entry is a C function that returns an `int`, and what we do around `call`.
macro_rules! hooks {
    ($($name:ident($($arg:ident: $type:ty),*) = |$call:ident| $around:expr;)*) => {
        $(mod $name {
            #[allow(clippy::wildcard_imports)]
            use super::*;

            pub static NEXT: Next = Next::new(concat!(stringify!($name), "\0"));

            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name($($arg: $type),*) -> c_int {
                type Function = unsafe extern "C" fn($($type),*) -> c_int;
                let next = NEXT.in_libc();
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

fn plain_sleep(length: impl FnOnce() -> Option<Nanos>, call: impl FnOnce() -> c_int) -> c_int {
    frames::sleep(|| length().filter(|&length| length >= 0).map(Asked::For), |_| true, call)
}

/// A wait for descriptors. With no time to wait, it only looks at them.
fn descriptor_wait(length: impl FnOnce() -> Option<Nanos>, call: impl FnOnce() -> c_int) -> c_int {
    frames::sleep(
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

fn polled(call: impl FnOnce() -> c_int) -> c_int {
    frames::poll();
    call()
}

/// `thrd_timedout` in `threads.h`.
const C11_TIMED_OUT: c_int = 4;

hooks! {
    clock_gettime(clock: clockid_t, time: *mut timespec) = |call| polled(call);
    gettimeofday(time: *mut timeval, zone: Address) = |call| polled(call);
    timespec_get(time: *mut timespec, base: c_int) = |call| polled(call);
    sched_yield() = |call| polled(call);

    nanosleep(time: *const timespec, left: *mut timespec) = |call| plain_sleep(|| nanos(time), call);
    thrd_sleep(time: *const timespec, left: *mut timespec) = |call| plain_sleep(|| nanos(time), call);
    usleep(time: c_uint) = |call| plain_sleep(|| Some(Nanos::from(time) * MICROSECOND), call);
    sleep(time: c_uint) = |call| plain_sleep(|| Some(Nanos::from(time) * SECOND), call);
    clock_nanosleep(clock: clockid_t, flags: c_int, time: *const timespec, left: *mut timespec) =
        |call| if flags & libc::TIMER_ABSTIME == 0 {
            plain_sleep(|| nanos(time), call)
        } else {
            frames::sleep(|| until(&[clock], time), |_| true, call)
        };

    select(count: c_int, read: Address, write: Address, failed: Address, time: *mut timeval) =
        |call| descriptor_wait(|| micros(time), call);
    pselect(count: c_int, read: Address, write: Address, failed: Address, time: *const timespec, mask: Address) =
        |call| descriptor_wait(|| nanos(time), call);
    poll(files: Address, count: libc::nfds_t, time: c_int) = |call| descriptor_wait(in_ms(time), call);
    __poll_chk(files: Address, count: libc::nfds_t, time: c_int, size: usize) =
        |call| descriptor_wait(in_ms(time), call);
    ppoll(files: Address, count: libc::nfds_t, time: *const timespec, mask: Address) =
        |call| descriptor_wait(|| nanos(time), call);
    __ppoll_chk(files: Address, count: libc::nfds_t, time: *const timespec, mask: Address, size: usize) =
        |call| descriptor_wait(|| nanos(time), call);
    epoll_wait(set: c_int, events: Address, count: c_int, time: c_int) =
        |call| descriptor_wait(in_ms(time), call);
    epoll_pwait(set: c_int, events: Address, count: c_int, time: c_int, mask: Address) =
        |call| descriptor_wait(in_ms(time), call);
    epoll_pwait2(set: c_int, events: Address, count: c_int, time: *const timespec, mask: Address) =
        |call| descriptor_wait(|| nanos(time), call);

    pthread_cond_timedwait(condition: Address, lock: Address, time: *const timespec) =
        |call| frames::sleep(|| until(EITHER_CLOCK, time), is_timeout, call);
    pthread_cond_clockwait(condition: Address, lock: Address, clock: clockid_t, time: *const timespec) =
        |call| frames::sleep(|| until(&[clock], time), is_timeout, call);
    cnd_timedwait(condition: Address, lock: Address, time: *const timespec) =
        |call| frames::sleep(|| until(&[CLOCK_REALTIME], time), |status| status == C11_TIMED_OUT, call);
    sem_timedwait(semaphore: Address, time: *const timespec) =
        |call| frames::sleep(|| until(&[CLOCK_REALTIME], time), errno_is_timeout, call);
    sem_clockwait(semaphore: Address, clock: clockid_t, time: *const timespec) =
        |call| frames::sleep(|| until(&[clock], time), errno_is_timeout, call);
}
