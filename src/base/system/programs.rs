//! What an ordinary user may learn about other programs, and about why a thread woke late.

use crate::library::os::Nanos;

pub type Pid = u32;

/// Running totals of the calling thread. A system that does not keep one leaves it at its default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ThreadCounts {
    /// Time for which it was ready to run while something else had the core.
    pub run_delay: Option<Nanos>,
    /// How often it gave the core up by itself. A sleep counts once, and so does a stop signal.
    pub switches: u64,
    /// How often it waited for a page from the disk.
    pub major_faults: u64,
}

/// A priority. One that lies between our own and an ordinary program's counts as the same.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Lower,
    #[default]
    Same,
    Higher,
}

/// One process.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Program {
    /// Whatever its owner chose, without a folder or arguments.
    pub name: String,
    pub parent: Pid,
    pub is_kernel: bool,
    /// That of its main thread.
    pub rank: Rank,
    /// The CPU time of its children that have ended, in coarse steps.
    pub children_cpu: Nanos,
    /// Their page faults. This grows with every child that ends, however short its life.
    pub children_faults: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Thread {
    pub id: Pid,
    pub cpu: Nanos,
    /// The core on which it ran last.
    pub core: usize,
    pub rank: Rank,
}

/// Running totals of time lost in ways that no single program shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Losses {
    /// A CPU quota stopped this process.
    pub throttled: Nanos,
    /// Some program waited for memory.
    pub paging: Nanos,
    pub suspended: Nanos,
}

/// The programs of a machine: this one, or a modelled one in tests.
pub trait Programs: Send {
    /// Whether `cpu` is cheap and always current. Otherwise it is as of the last `list`.
    fn is_live(&self) -> bool;

    /// Whether we have an ordinary program's priority, and so wait when a game would.
    fn are_we_ordinary(&self) -> bool {
        true
    }

    /// Every process that we may see, apart from our own.
    fn list(&mut self) -> Vec<Pid>;

    /// The CPU time of all its threads. None once it is gone, and for the id of a thread.
    fn cpu(&mut self, pid: Pid) -> Option<Nanos>;

    fn describe(&mut self, pid: Pid) -> Option<Program>;

    /// The id that was given out last, where ids are given out in order.
    fn newest(&mut self) -> Option<Pid> {
        None
    }

    /// Its living threads, or as many as can be read quickly.
    fn threads(&mut self, _pid: Pid) -> Vec<Thread> {
        Vec::new()
    }

    fn losses(&mut self) -> Losses;
}
