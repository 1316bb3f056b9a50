//! What Linux shows of another process's threads, to anyone of the same user. Reading it sends no
//! signal and stops nothing. Other systems have no such files, and so show nothing.

use std::fs::{self, File};
use std::io::{Read, Seek};

use crate::library::time::{MICROSECOND, Nanos};

/// More threads than this would take too long to read within one frame.
const MOST_THREADS: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// It runs, or waits for a core.
    Ready,
    Waiting,
    /// It waits and cannot be interrupted, usually for a disk.
    Held,
    Stopped,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GameThread {
    pub id: u32,
    pub name: String,
    pub state: State,
    pub cpu: Nanos,
    /// How often it has been given a core.
    pub runs: i64,
}

/// One read gives the whole of each of these small files.
fn small_file(path: &str) -> Option<String> {
    let mut bytes = [0; 512];
    let length = File::open(path).ok()?.read(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes[..length]).into_owned())
}

fn ids_in(folder: &str) -> impl Iterator<Item = u32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn thread(process: u32, id: u32) -> Option<GameThread> {
    let stat = small_file(&format!("/proc/{process}/task/{id}/stat"))?;
    let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
    let state = match rest.bytes().next()? {
        b'R' => State::Ready,
        b'D' => State::Held,
        b'T' | b't' => State::Stopped,
        _ => State::Waiting,
    };
    let counts = small_file(&format!("/proc/{process}/task/{id}/schedstat")).unwrap_or_default();
    let count = |at| counts.split_whitespace().nth(at).and_then(|it| it.parse().ok()).unwrap_or(0);
    Some(GameThread { id, name: name.to_owned(), state, cpu: count(0), runs: count(2) })
}

pub fn of(process: u32) -> Vec<GameThread> {
    let ids = ids_in(&format!("/proc/{process}/task")).take(MOST_THREADS);
    ids.filter_map(|id| thread(process, id)).collect()
}

/// The name of the kernel's function in which a thread waits.
pub fn waits_in(process: u32, thread: u32) -> Option<String> {
    small_file(&format!("/proc/{process}/task/{thread}/wchan"))
}

/// The id by which a process or a thread knows itself.
fn inner_id(folder: &str) -> Option<u32> {
    let status = fs::read(format!("{folder}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let ids = status.lines().find_map(|line| line.strip_prefix("NSpid:"))?;
    ids.split_whitespace().last()?.parse().ok()
}

/// Our ids for a process that has this file `mapped` and for one of its threads, given their own.
/// In a container the two differ.
pub fn outer_ids(mapped: &str, process: u32, thread: u32) -> Option<(u32, u32)> {
    let is_it = |id: &u32| {
        let maps = || fs::read(format!("/proc/{id}/maps")).unwrap_or_default();
        inner_id(&format!("/proc/{id}")) == Some(process)
            && String::from_utf8_lossy(&maps()).contains(mapped)
    };
    let outer = Some(process).filter(is_it).or_else(|| ids_in("/proc").find(is_it))?;
    let mut threads = [thread].into_iter().chain(ids_in(&format!("/proc/{outer}/task")));
    Some((outer, threads.find(|id| inner_id(&format!("/proc/{outer}/task/{id}")) == Some(thread))?))
}

/// The pages that the whole system has brought back from swap.
pub fn pages_swapped_in() -> i64 {
    let counts = fs::read_to_string("/proc/vmstat").unwrap_or_default();
    let counts = counts.lines().filter_map(|line| line.split_once(' '));
    let swapped = counts.filter(|count| matches!(count.0, "pswpin" | "zswpin"));
    swapped.filter_map(|count| count.1.parse::<i64>().ok()).sum()
}

/// The time in which some program has waited for a core, as a mean over the cores in use.
pub struct Crowding(File);

impl Crowding {
    pub fn open() -> Option<Self> {
        File::open("/proc/pressure/cpu").ok().map(Self)
    }

    pub fn total(&mut self) -> Option<Nanos> {
        let mut bytes = [0; 256];
        self.0.rewind().ok()?;
        let length = self.0.read(&mut bytes).ok()?;
        let some = str::from_utf8(&bytes[..length]).ok()?.lines().next()?;
        some.rsplit_once("total=")?.1.parse::<Nanos>().ok()?.checked_mul(MICROSECOND)
    }
}
