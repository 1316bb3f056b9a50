//! What the hooks do around a game's calls: each thread's tally, and each window's frames.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64};
use std::sync::{Mutex, MutexGuard};

use super::errno::keeping_errno;
use super::process::Process;
use super::{drivers, meter, process};
use crate::library::os::now;
use crate::library::probe::game_thread::Board;
use crate::library::probe::ring::{NAME_BYTES, Path, Translator};
use crate::library::probe::surface::{Presenter, Surface};
use crate::library::probe::thread_times::{Asked, POLLS_PER_MARK, ThreadTimes};
use crate::library::time::{MICROSECOND, Nanos, RealClock, SECOND};

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// The thread has never presented, so its waits are not the game's pacing.
    Unwatched,
    Watched,
    /// A translator presents for it, so it may be the game's own thread. It posts its waits.
    Posting,
    /// It is in a present, in the driver or in our own code. Calls from there are not the game's.
    Inside,
}

static HAS_TRANSLATOR: AtomicBool = AtomicBool::new(false);
static BOARD: Board = Board::new();

struct Thread {
    state: Cell<State>,
    polls: Cell<u32>,
    /// The process, which a fork changes, and the thread's id in it.
    ids: Cell<[u32; 2]>,
    is_compiling: Cell<bool>,
    tally: Cell<Option<ThreadTimes>>,
    /// Where the first image of the frame went, and when the last one was done.
    last_image: Cell<Option<([i32; 2], Nanos)>>,
}

thread_local! {
    static THREAD: Thread = const {
        Thread {
            state: Cell::new(State::Unwatched),
            polls: Cell::new(0),
            ids: Cell::new([0; 2]),
            is_compiling: Cell::new(false),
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

    fn id(&self) -> u32 {
        if self.ids.get()[0] != process::id() {
            self.ids.set([process::id(), process::thread_id()]);
        }
        self.ids.get()[1]
    }

    /// Its state, if its waits are counted now.
    #[inline]
    fn counting(&self) -> Option<State> {
        match self.state.get() {
            State::Unwatched => HAS_TRANSLATOR.load(Relaxed).then_some(State::Posting),
            State::Inside => None,
            state => Some(state),
        }
    }

    fn post(&self, tally: &mut ThreadTimes, at: Nanos) {
        let is_main = self.id() == process::id();
        // Any thread reads the clock, and the board has places only for those that wait.
        if is_main || tally.spent.sleeps > 0 {
            BOARD.post(self.id(), is_main, at, tally.without_presents(), tally.one_sleep);
        }
    }
}

/// Notes a clock read or a yield, unless the code that made it is the driver's.
#[inline]
pub fn poll(caller: usize) {
    THREAD.with(|thread| {
        let Some(state) = thread.counting().filter(|_| !drivers::holds(caller)) else { return };
        thread.polls.set(thread.polls.get().wrapping_add(1));
        if thread.polls.get().is_multiple_of(POLLS_PER_MARK) {
            thread.account(state, |tally| {
                let at = now();
                tally.mark(at);
                (state == State::Posting).then(|| thread.post(tally, at));
            });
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
        let Some(state) = thread.counting() else { return call() };
        let begun = thread.account(state, |_| asked().map(|asked| (asked, now())));
        let Some((asked, start)) = begun else { return call() };
        // Another preload may make this sleep out of a second one.
        thread.state.set(State::Inside);
        let result = call();
        let counts = timed_out(result);
        thread.account(state, |tally| match (counts.then(now), state) {
            (None, _) => {}
            (Some(end), State::Posting) => {
                tally.sleep_without_presents(asked, end - start);
                thread.post(tally, end);
            }
            (Some(end), _) => tally.sleep(asked, end - start),
        });
        result
    })
}

/// Makes a call, on any thread, that may compile a shader or wait until one is compiled.
pub fn compile<T>(call: impl FnOnce() -> T) -> T {
    THREAD.with(|thread| {
        // A driver may carry out OpenGL's call with Vulkan's.
        if !process::is_recorded() || thread.is_compiling.replace(true) {
            return call();
        }
        let state = thread.state.replace(State::Inside);
        let start = now();
        let result = call();
        meter::count_compile(now() - start);
        thread.is_compiling.set(false);
        thread.state.set(state);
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

type Held = MutexGuard<'static, Option<Window>>;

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

/// The window with this handle, unless another thread is presenting to it.
fn window(process: &Process, path: Path, handle: u64, at: Nanos) -> Option<Held> {
    let purpose = process.purpose;
    let Ok(mut held) = place_of(handle, at).window.try_lock() else {
        purpose.ring?.count_lost();
        return None;
    };
    let key = (process::id(), handle);
    held.take_if(|window| window.key != key);
    held.get_or_insert_with(|| {
        let translator = Translator::of(&process::thread_name());
        if let Some(ring) = purpose.ring {
            process::touch_ring(ring);
            drivers::locate();
            matches!(path, Path::Glx | Path::Egl).then(drivers::describe_opengl);
            HAS_TRANSLATOR.fetch_or(translator.is_some(), Relaxed);
        }
        let surface = Surface::new(purpose, translator);
        Window { key, name: process::name(), surface, clock: RealClock::new() }
    });
    Some(held)
}

fn presenter(
    process: &Process,
    thread: &Thread,
    window: &Window,
    path: Path,
) -> Presenter<'static> {
    Presenter {
        process: window.key.0,
        thread: thread.id(),
        name: window.name,
        path,
        sees_waits: process.sees_waits,
        meter: &meter::read,
        board: &BOARD,
        cpu_time_of: meter::cpu_time_of,
    }
}

/// Makes a present call that cannot fail, and records the frame that it ends.
pub fn present<T>(path: Path, handle: u64, call: impl FnOnce() -> T) -> T {
    present_to(path, handle, [], call, |_| true)
}

/// Makes and records a present call that may fail, and that may present to `others` too.
pub fn present_to<T>(
    path: Path,
    handle: u64,
    others: impl IntoIterator<Item = u64>,
    call: impl FnOnce() -> T,
    was_shown: impl FnOnce(&T) -> bool,
) -> T {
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
            let mut held = window(process, path, handle, at)?;
            let window = held.as_mut()?;
            let presenter = presenter(process, thread, window, path);
            window.surface.before_present(purpose, &mut window.clock, tally, &presenter);
            Some((ManuallyDrop::new(held), now()))
        });
        let result = call();
        let was_shown = was_shown(&result);
        // With no recorder, nobody asks how the game waits.
        let is_watched = begun.is_some() && purpose.ring.is_some();
        thread.account(if is_watched { State::Watched } else { before }, |tally| {
            let (mut held, at) = begun.map(|(held, at)| (ManuallyDrop::into_inner(held), at))?;
            for handle in others.into_iter().filter(|_| was_shown && is_watched) {
                if let Some(other) =
                    window(process, path, handle, at).as_deref_mut().and_then(Option::as_mut)
                {
                    let presenter = presenter(process, thread, other, path);
                    other.surface.present_along(purpose, &presenter, at);
                }
            }
            let Window { surface, clock, .. } = held.as_mut()?;
            surface.after_present(purpose, clock, tally, was_shown);
            Some(())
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
