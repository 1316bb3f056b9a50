//! Other programs, as `/proc` and their CPU clocks show them to any user.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::cores::number_in;
use super::host::{suspended, total_throttled};
use crate::base::system::posix::statistics_tick;
use crate::base::system::{Losses, Pid, Program, Programs, Rank, Thread};
use crate::library::os::Nanos;
use crate::library::os::posix::{SECOND, timespec};

/// The kernel cuts a name to this many bytes.
const LONGEST_NAME: usize = 15;

/// Each thread costs two files, and a browser has hundreds.
const MOST_THREADS: usize = 64;

/// The priority of a program with a nice value of 0.
const ORDINARY: i64 = 20;

/// `PF_KTHREAD` among a process's flags.
const KERNEL_THREAD: i64 = 0x0020_0000;

pub struct SystemPrograms {
    load_average: Option<File>,
    own_priority: i64,
}

impl SystemPrograms {
    pub fn open() -> Self {
        let own = Stat::read("/proc/thread-self/stat");
        Self {
            load_average: File::open("/proc/loadavg").ok(),
            own_priority: own.map_or(ORDINARY, |stat| stat.priority),
        }
    }

    fn rank(&self, priority: i64) -> Rank {
        if priority < self.own_priority.min(ORDINARY) {
            Rank::Higher
        } else if priority > self.own_priority.max(ORDINARY) {
            Rank::Lower
        } else {
            Rank::Same
        }
    }
}

impl Programs for SystemPrograms {
    fn is_live(&self) -> bool {
        true
    }

    fn are_we_ordinary(&self) -> bool {
        self.own_priority == ORDINARY
    }

    fn list(&mut self) -> Vec<Pid> {
        ids_in("/proc").filter(|&pid| pid != std::process::id()).collect()
    }

    /// A process's CPU clock is exact, covers threads that have ended, and needs no file.
    fn cpu(&mut self, pid: Pid) -> Option<Nanos> {
        // What `clock_getcpuclockid` gives, without the system call that it makes to check the id.
        let (clock, mut time) = ((!(pid as libc::clockid_t) << 3) | 2, timespec(0));
        // SAFETY: the call only writes to the timespec, which outlives it.
        let status = unsafe { libc::clock_gettime(clock, &raw mut time) };
        #[allow(clippy::useless_conversion, reason = "the fields have 32 bits on some targets")]
        (status == 0).then(|| Nanos::from(time.tv_sec) * SECOND + Nanos::from(time.tv_nsec))
    }

    fn describe(&mut self, pid: Pid) -> Option<Program> {
        let Stat { name, mut program, priority, .. } = Stat::read(format!("/proc/{pid}/stat"))?;
        let command = (name.len() == LONGEST_NAME && !program.is_kernel)
            .then(|| start_of(format!("/proc/{pid}/cmdline")))
            .flatten()
            .unwrap_or_default();
        program.name = String::from_utf8_lossy(whole_name(&name, &command)).into_owned();
        program.rank = self.rank(priority);
        Some(program)
    }

    fn newest(&mut self) -> Option<Pid> {
        number_in(self.load_average.as_ref()?, 4)
    }

    fn threads(&mut self, pid: Pid) -> Vec<Thread> {
        let thread = |id| {
            let stat = Stat::read(format!("/proc/{pid}/task/{id}/stat"))?;
            let cpu = number_in(&File::open(format!("/proc/{pid}/task/{id}/schedstat")).ok()?, 0)?;
            Some(Thread { id, cpu, core: stat.core, rank: self.rank(stat.priority) })
        };
        ids_in(format!("/proc/{pid}/task")).take(MOST_THREADS).filter_map(thread).collect()
    }

    fn losses(&mut self) -> Losses {
        let pressure = fs::read_to_string("/proc/pressure/memory").unwrap_or_default();
        Losses {
            throttled: total_throttled().unwrap_or(0),
            paging: time_under_pressure(&pressure).unwrap_or(0),
            suspended: suspended(),
        }
    }
}

fn ids_in(folder: impl AsRef<Path>) -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// What one read of a file gives.
fn start_of(path: impl AsRef<Path>) -> Option<Vec<u8>> {
    let mut bytes = [0; 1_024];
    let length = File::open(path).ok()?.read(&mut bytes).ok()?;
    Some(bytes[..length].to_vec())
}

fn time_under_pressure(file: &str) -> Option<Nanos> {
    file.lines().next()?.rsplit_once("total=")?.1.parse::<Nanos>().ok()?.checked_mul(1_000)
}

/// The file name that a cut name came from: the program's own, or that of its script.
fn whole_name<'a>(cut: &'a [u8], command_line: &'a [u8]) -> &'a [u8] {
    let paths = command_line.split(|&byte| byte == 0).take(3);
    let files = paths.filter_map(|path| path.rsplit(|byte| b"/\\".contains(byte)).next());
    // A program that rewrites its command line joins its arguments with spaces, and they are private.
    let mut whole = files.filter_map(|file| Some((file, file.strip_prefix(cut)?)));
    whole.next().map_or(cut, |(file, rest)| {
        let is_option = |bytes: &[u8]| matches!(bytes, [b' ', b'-', next] if *next != b' ');
        &file[..cut.len() + rest.windows(3).position(is_option).unwrap_or(rest.len())]
    })
}

/// A `stat` file.
struct Stat {
    name: Vec<u8>,
    program: Program,
    /// A lower number goes first: 20 is usual, and real-time threads are below zero.
    priority: i64,
    core: usize,
}

impl Stat {
    fn read(path: impl AsRef<Path>) -> Option<Self> {
        Self::parse(&start_of(path)?)
    }

    /// The name may hold any byte, so it ends at the last bracket.
    fn parse(line: &[u8]) -> Option<Self> {
        let start = line.iter().position(|&byte| byte == b'(')?;
        let end = line.iter().rposition(|&byte| byte == b')')?;
        let fields: Vec<_> = str::from_utf8(&line[end + 1..]).ok()?.split(' ').collect();
        // As proc(5) numbers them.
        let field = |number: usize| fields.get(number - 2)?.parse::<i64>().ok();
        let program = Program {
            parent: field(4)? as Pid,
            is_kernel: field(9)? & KERNEL_THREAD != 0,
            children_cpu: (field(16)? + field(17)?) * statistics_tick(),
            children_faults: field(11)? as u64,
            ..Program::default()
        };
        let name = line.get(start + 1..end)?.to_vec();
        let is_idle = field(41)? == i64::from(libc::SCHED_IDLE);
        Some(Self {
            name,
            program,
            priority: if is_idle { i64::MAX } else { field(18)? },
            core: field(39)? as usize,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_hold_brackets_line_breaks_and_any_byte() {
        let rest =
            b") R 7 8 9 0 -1 4194304 90 345 0 0 1 2 3 4 -11 0 1 0 5 6 7 18446744073709551615 \
            1 1 1 0 0 0 0 0 0 0 0 0 17 3 10 1 0 0 0\n";
        for name in [&b"a) R 1 (b"[..], b"two\nlines", b"\xff\xfe", b""] {
            let stat = Stat::parse(&[b"42 (", name, rest].concat()).unwrap();
            assert_eq!((&*stat.name, stat.priority, stat.core), (name, -11, 3));
            assert_eq!((stat.program.parent, stat.program.children_faults), (7, 345));
            assert_eq!(stat.program.children_cpu, 7 * statistics_tick());
        }
        for broken in [&b""[..], b"42 (cut", b")(", b"42 (short) R 7"] {
            assert!(Stat::parse(broken).is_none());
        }
    }

    #[test]
    fn a_cut_name_is_completed_without_its_folder_or_arguments() {
        for (command, name) in [
            (&b"/home/me/a-very-long-program\0--token\0"[..], &b"a-very-long-program"[..]),
            (b"python3\0/opt/a-very-long-prose.py\0", b"a-very-long-prose.py"),
            (b"C:\\Games\\a-very-long-proton.exe\0", b"a-very-long-proton.exe"),
            (b"a-very-long-program --token=secret", b"a-very-long-program"),
            (b"a-very-long-program - 2.exe\0", b"a-very-long-program - 2.exe"),
            (b"other\0", b"a-very-long-pro"),
        ] {
            assert_eq!(whole_name(b"a-very-long-pro", command), name);
        }
    }

    #[test]
    fn a_process_has_a_cpu_clock_and_a_thread_has_none() {
        let (mut programs, own) = (SystemPrograms::open(), std::process::id());
        assert!(programs.cpu(own) > Some(0) && !programs.list().contains(&own));
        std::thread::spawn(move || {
            // SAFETY: takes no pointers.
            let thread = unsafe { libc::gettid() } as Pid;
            let of_thread = std::thread::spawn(move || programs.cpu(thread));
            assert_eq!(of_thread.join().unwrap(), None);
        })
        .join()
        .unwrap();
    }

    #[test]
    fn memory_pressure_is_the_time_in_which_anybody_waited() {
        let file = "some avg10=0.00 avg60=0.00 avg300=0.00 total=1500\nfull avg10=0.00 total=9\n";
        assert_eq!((time_under_pressure(file), time_under_pressure("")), (Some(1_500_000), None));
    }
}
