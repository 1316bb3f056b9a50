//! What the hooks do around a game's calls: each thread's tally, and each window's frames.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU64};

use super::{keeping_errno, process};
use crate::library::os::now;
use crate::library::probe::ring::{NAME_BYTES, Path, Ring, Translator};
use crate::library::probe::surface::{Presenter, Surface};
use crate::library::probe::thread_times::{Asked, POLLS_PER_MARK, ThreadTimes};
use crate::library::time::{MICROSECOND, Nanos, RealClock, SECOND};

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// The thread has never presented, so its waits are not the game's pacing.
    Unwatched,
    Watched,
    /// It is in a present, in the driver or in our own code. Calls from there are not the game's.
    Inside,
}

struct Thread {
    state: Cell<State>,
    polls: Cell<u32>,
    number: Cell<u64>,
    tally: Cell<Option<ThreadTimes>>,
    /// Where the first image of the frame went, and when the last one was done.
    last_image: Cell<Option<([i32; 2], Nanos)>>,
}

thread_local! {
    static THREAD: Thread = const {
        Thread {
            state: Cell::new(State::Unwatched),
            polls: Cell::new(0),
            number: Cell::new(0),
            tally: Cell::new(None),
            last_image: Cell::new(None),
        }
    };
}

impl Thread {
    /// Runs our own code on the tally, unseen by the hooks.
    fn account<T>(&self, then: State, ours: impl FnOnce(&mut ThreadTimes) -> T) -> T {
        self.state.set(State::Inside);
        let mut tally = self.tally.get().unwrap_or_default();
        let result = keeping_errno(|| ours(&mut tally));
        self.tally.set(Some(tally));
        self.state.set(then);
        result
    }
}

/// Notes a clock read or a yield.
#[inline]
pub fn poll() {
    THREAD.with(|thread| {
        if thread.state.get() == State::Watched {
            thread.polls.set(thread.polls.get().wrapping_add(1));
            if thread.polls.get().is_multiple_of(POLLS_PER_MARK) {
                thread.account(State::Watched, |tally| tally.mark(now()));
            }
        }
    });
}

/// Makes a call that may sleep. One that an event ended waited for that event and not for a time,
/// so it counts only if `timed_out` says so.
pub fn sleep(
    asked: impl FnOnce() -> Option<Asked>,
    timed_out: impl FnOnce(i32) -> bool,
    call: impl FnOnce() -> i32,
) -> i32 {
    THREAD.with(|thread| {
        let begun = (thread.state.get() == State::Watched)
            .then(|| thread.account(State::Watched, |_| asked().map(|asked| (asked, now()))));
        let Some((asked, start)) = begun.flatten() else { return call() };
        // Another preload may make this sleep out of a second one.
        thread.state.set(State::Inside);
        let result = call();
        let counts = timed_out(result);
        thread.account(State::Watched, |tally| counts.then(|| tally.sleep(asked, now() - start)));
        result
    })
}

/// Makes a call in which the driver waits for the GPU or the display.
pub fn driver_wait<T>(call: impl FnOnce() -> T) -> T {
    THREAD.with(|thread| {
        if thread.state.get() != State::Watched {
            return call();
        }
        let start = thread.account(State::Inside, |_| now());
        let result = call();
        thread.account(State::Watched, |tally| tally.driver_wait(now() - start));
        result
    })
}

struct Window {
    /// The process, which a fork changes, and the window's handle.
    key: (u32, u64),
    name: [u8; NAME_BYTES],
    surface: Surface,
    clock: RealClock,
}

struct Place {
    handle: AtomicU64,
    used_at: AtomicI64,
    /// It is only ever tried. A game may not present to one window from two threads at once.
    window: Mutex<Option<Window>>,
}

static PLACES: [Place; 16] = [const {
    Place { handle: AtomicU64::new(0), used_at: AtomicI64::new(0), window: Mutex::new(None) }
}; 16];

/// The window's place. A new window takes the one that has been idle for longest.
fn place_of(handle: u64, at: Nanos) -> &'static Place {
    let own = PLACES.iter().find(|place| place.handle.load(Relaxed) == handle);
    let idlest = || PLACES.iter().min_by_key(|place| place.used_at.load(Relaxed));
    let place = own.or_else(idlest).unwrap_or(&PLACES[0]);
    place.used_at.store(at, Relaxed);
    place.handle.store(handle, Relaxed);
    place
}

/// Whether a present only repeats one on an earlier [`Path`]. A driver may carry out OpenGL's with
/// Vulkan's, and either with X11's images, on a thread of its own. SDL's may lead to any of them.
fn is_echo(path: Path, at: Nanos) -> bool {
    const MEMORY: Nanos = 5 * SECOND;
    static LAST: [AtomicI64; Path::ALL.len()] = [const { AtomicI64::new(-MEMORY) }; _];
    let level = path as usize;
    LAST[level].store(at, Relaxed);
    // GLX comes before EGL, but is never built on it.
    path != Path::Egl && LAST[..level].iter().any(|last| at - last.load(Relaxed) < MEMORY)
}

/// Makes a present call, and records the frame that it ends.
pub fn present<T>(path: Path, handle: u64, call: impl FnOnce() -> T) -> T {
    static THREADS: AtomicU64 = AtomicU64::new(0);
    THREAD.with(|thread| {
        let before = thread.state.get();
        let Some(process) = process::current() else { return call() };
        thread.state.set(State::Inside);
        let at = now();
        if is_echo(path, at) || before == State::Inside {
            thread.state.set(before);
            return call();
        }
        let purpose = process.purpose;
        let begun = thread.account(State::Inside, |tally| {
            let Ok(mut held) = place_of(handle, at).window.try_lock() else {
                purpose.ring.map(Ring::count_lost);
                return None;
            };
            let key = (process::id(), handle);
            held.take_if(|window| window.key != key);
            if let (None, Some(ring)) = (&*held, purpose.ring) {
                process::touch_ring(ring);
            }
            let Window { name, surface, clock, .. } = held.get_or_insert_with(|| Window {
                key,
                name: process::name(),
                surface: Surface::new(purpose, Translator::of(&process::thread_name()).is_some()),
                clock: RealClock::new(),
            });
            if thread.number.get() == 0 {
                thread.number.set(THREADS.fetch_add(1, Relaxed) + 1);
            }
            let number = Some(thread.number.get()).filter(|_| process.sees_waits);
            let presenter = Presenter { process: key.0, name: *name, path, thread: number };
            surface.before_present(purpose, clock, tally, &presenter);
            Some(std::mem::ManuallyDrop::new(held))
        });
        let result = call();
        // With no recorder, nobody asks how the game waits.
        let is_watched = begun.is_some() && purpose.ring.is_some();
        thread.account(if is_watched { State::Watched } else { before }, |tally| {
            let mut held = begun.map(std::mem::ManuallyDrop::into_inner);
            if let Some(Window { surface, clock, .. }) = held.as_mut().and_then(|at| at.as_mut()) {
                surface.after_present(purpose, clock, tally);
            }
        });
        result
    })
}

/// Sends an image to the X server. A frame may be made of several, which follow each other at once.
pub fn put_image<T>(window: u64, place: [i32; 2], size: [u32; 2], call: impl FnOnce() -> T) -> T {
    const SAME_FRAME: Nanos = 300 * MICROSECOND;
    /// Cursors, icons and glyphs are no larger.
    const ICON: u32 = 64;
    THREAD.with(|thread| {
        if thread.state.get() == State::Inside || size.iter().all(|&side| side <= ICON) {
            return call();
        }
        let time = || thread.account(thread.state.get(), |_| now());
        let last = thread.last_image.get();
        let first = last.filter(|&(first, at)| first != place && time() - at < SAME_FRAME);
        let result =
            if first.is_some() { driver_wait(call) } else { present(Path::X11, window, call) };
        thread.last_image.set(Some((first.map_or(place, |first| first.0), time())));
        result
    })
}
