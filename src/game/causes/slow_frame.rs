//! Shares out one slow frame's extra time among the causes.
//!
//! The thread either ran, waited for a core, slept as it had asked, or was blocked. Each of those
//! times goes to the cause that the evidence shows for it, and otherwise to none.

use super::cause::{Cause, Explanation};
use super::thread_names::{compiles_shaders, is_software_gpu};
use crate::base::duration::format_duration;
use crate::game::capture::{CodeKind, Doing, Evidence};
use crate::library::probe::ring::Translator;
use crate::library::time::{MICROSECOND, MILLISECOND, Nanos};

/// Moving less than this between a disk and memory takes no CPU time that would show.
const MANY_BYTES: i64 = 1_000_000;
/// What the kernel may need to bring one byte from a disk into a game's memory.
const BYTE_COST: Nanos = 2;
/// What one page fault costs at the least, and at the most. The most is for clearing a huge page.
const FAULT_COST: [Nanos; 2] = [MICROSECOND, 500 * MICROSECOND];
/// An ordinary draw call takes microseconds. A driver that needs this long is compiling.
const SLOW_DRAW: Nanos = 200 * MICROSECOND;
/// Less of another thread's work than this is within the error of the system's count.
const SOME_WORK: Nanos = 4 * MILLISECOND;

/// A frame's length, and the parts of it that are not work.
#[derive(Debug, Clone, Copy, Default)]
pub struct Parts {
    pub length: Nanos,
    pub asked: Nanos,
    pub sleeps: i64,
    pub overslept: Nanos,
    pub spun: Nanos,
    pub present: Nanos,
    pub held: Nanos,
}

pub struct SlowFrame<'a> {
    pub parts: Parts,
    pub usual: Parts,
    pub evidence: Option<&'a Evidence>,
    pub translator: Option<Translator>,
    /// How long a core or the whole machine stood still during it.
    pub frozen: Nanos,
    /// How long the watch saw another program, or the game's wait for a core, take during it.
    pub displaced: Nanos,
}

/// A cause, and the time that it explains.
pub type Share = (Nanos, Explanation);

fn is_half(part: Nanos, whole: Nanos) -> bool {
    part > 0 && 2 * part >= whole
}

fn because(cause: Cause, detail: impl Into<Option<String>>) -> Explanation {
    Explanation { cause, detail: detail.into() }
}

fn size(bytes: i64) -> String {
    match bytes as f64 / 1e6 {
        megabytes @ 9.95.. => format!("{megabytes:.0} MB"),
        megabytes @ 0.9995.. => format!("{megabytes:.1} MB"),
        megabytes => format!("{:.0} kB", (megabytes * 1e3).max(1.0)),
    }
}

impl SlowFrame<'_> {
    fn grown(&self, part: fn(&Parts) -> Nanos) -> Nanos {
        part(&self.parts) - part(&self.usual)
    }

    pub fn shares(&self) -> Vec<Share> {
        let (extra, asked) = (self.grown(|it| it.length), self.grown(|it| it.asked));
        // A sleep of the game's or of our cap's that ended late.
        let late =
            (self.grown(|it| it.overslept) + self.grown(|it| it.held).max(0)).min(extra).max(0);
        let active = extra - asked - self.grown(|it| it.overslept) - self.grown(|it| it.held);
        let mut shares = match self.evidence {
            Some(evidence) => self.by_evidence(evidence, asked.min(extra), late, active),
            None => self.by_parts(asked.min(extra), late, active),
        };
        shares.retain(|share| share.0 > 0);
        shares
    }

    /// With no counters, as in a file of the first release, slow work has no cause.
    fn by_parts(&self, asked: Nanos, late: Nanos, active: Nanos) -> Vec<Share> {
        let lost = (self.frozen.max(self.displaced) - late).clamp(0, active.max(0));
        let in_present = is_half(self.grown(|it| it.present), active);
        // In a present, the thread often waits for a core behind its own driver's threads.
        let lost = if in_present { lost.min(self.frozen) } else { lost };
        let rest = match () {
            () if in_present => Cause::Gpu,
            () if self.usually_spins() && is_half(self.grown(|it| it.spun), active) => {
                Cause::OwnWait
            }
            () => Cause::Unknown,
        };
        let shares =
            [(asked, Cause::OwnWait), (late + lost, Cause::Machine), (active - lost, rest)];
        shares.map(|(time, cause)| (time, because(cause, None))).into()
    }

    fn usually_spins(&self) -> bool {
        5 * self.usual.spun >= 2 * self.usual.length
    }

    fn by_evidence(
        &self,
        evidence: &Evidence,
        asked: Nanos,
        late: Nanos,
        active: Nanos,
    ) -> Vec<Share> {
        let (grown, extra) = (evidence.grown, self.grown(|it| it.length));
        let queued = (grown.queued - late).max(0);
        let (mut asked, mut active) = (asked, active);
        if self.translator.is_some() {
            // While the translator is held up, the game runs ahead and sleeps for several frames.
            // An idle translator spins too, so its time says nothing if one sleep was much longer.
            let slept_longer = 2 * self.parts.asked > 3 * self.usual.asked * self.parts.sleeps;
            let is_held_up = !slept_longer
                && is_half(grown.cpu + queued + grown.present.max(grown.compiling), extra);
            (asked, active) = if is_held_up { (0, extra - late) } else { (asked, active) };
        }
        // A frame that its work made miss the display's refresh then waits for the next one.
        let present = self.grown(|it| it.present);
        let is_held_by_vsync = 4 * self.usual.present >= self.usual.length;
        if is_held_by_vsync
            && (1..self.usual.length).contains(&present)
            && active - present >= 2 * MILLISECOND
        {
            active -= present;
        }
        let (cpu, blocked) = (grown.cpu.max(0), (active - grown.cpu - queued).max(0));
        let without_core = late + queued;
        // Another thread's extra work must account for most of the time that this one had no core.
        let is_own_crowd = is_half(grown.queued, without_core)
            && 4 * evidence.around.others_surge >= 3 * without_core.max(SOME_WORK);
        let no_core =
            if is_own_crowd { other_thread(evidence) } else { because(Cause::Machine, None) };
        let mut shares = vec![(asked, self.why_it_slept(evidence, asked)), (without_core, no_core)];
        // The calls' own time includes any wait for a core.
        if is_half(grown.compiling - queued, cpu + blocked) {
            shares.push((cpu + blocked, because(Cause::Shader, None)));
        } else {
            shares.push((cpu, self.why_it_ran(evidence, cpu, late + blocked)));
            shares.push((blocked, self.why_it_was_blocked(evidence, blocked)));
        }
        shares
    }

    fn why_it_slept(&self, evidence: &Evidence, asked: Nanos) -> Explanation {
        let has_polled = self.parts.sleeps > self.usual.sleeps + 1
            && evidence.thread.is_some()
            && is_half(
                evidence.around.others_surge + evidence.grown.others_read * BYTE_COST,
                asked,
            );
        if has_polled {
            return other_thread(evidence);
        }
        let [asked, usual] = [self.parts, self.usual].map(|it| format_duration(it.asked as f64));
        because(Cause::OwnWait, format!("its sleeps asked for {asked}, and usually for {usual}"))
    }

    /// `absent` is the frame's time off the CPU, which a stall would explain first.
    fn why_it_ran(&self, evidence: &Evidence, cpu: Nanos, absent: Nanos) -> Explanation {
        let (grown, kind, code) = (evidence.grown, evidence.code_kind, evidence.code.clone());
        let in_kernel = 3 * grown.system >= cpu;
        let [least, most] = FAULT_COST.map(|cost| grown.faults.saturating_mul(cost));
        let moved = grown.read.max(grown.written);
        let in_draws = is_half(grown.drawing, cpu);
        let in_driver = kind == Some(CodeKind::Driver)
            || in_draws
            || is_half(grown.present, cpu + absent + grown.queued);
        let only_spun = is_half(self.grown(|it| it.spun), cpu);
        // New code needs new memory, which tells a compiler from a draw call that is only heavy.
        let compiled_to_draw = in_draws
            && grown.drawing >= grown.draws.max(1).saturating_mul(SLOW_DRAW)
            && (grown.faults >= 2 || grown.compiling > 0)
            && kind != Some(CodeKind::Generated);
        match () {
            () if kind == Some(CodeKind::Compiler) => because(Cause::Shader, code),
            // A virtual machine may count the work of mapping a file as the game's own.
            () if moved >= MANY_BYTES && (in_kernel || moved >= cpu / BYTE_COST) => disk(evidence),
            () if has_swapped(evidence) && in_kernel => swapping(evidence),
            () if compiled_to_draw => because(Cause::Shader, "in a draw call".to_owned()),
            () if in_driver && 8 * grown.compiling >= cpu => because(Cause::Shader, code),
            () if (in_kernel && most >= cpu) || (is_half(least, cpu) && code.is_none()) => {
                because(Cause::Memory, format!("{} page faults", grown.faults))
            }
            // A virtual machine may count the time in which it stood still as the thread's.
            () if code.is_none() && 4 * (self.frozen - absent) >= 3 * cpu => {
                because(Cause::Machine, None)
            }
            () if in_driver => because(Cause::Gpu, code.filter(|_| kind == Some(CodeKind::Driver))),
            () if evidence.ran_beside_another() => other_thread(evidence),
            () if (only_spun || self.translator.is_some())
                && is_half(evidence.around.others_surge, cpu) =>
            {
                other_thread(&Evidence { code: None, code_kind: None, ..evidence.clone() })
            }
            () if self.translator.is_some() => {
                because(Cause::OtherThread, self.translator.map(|it| it.summary().to_owned()))
            }
            () if only_spun && self.usually_spins() && kind != Some(CodeKind::Rare) => {
                because(Cause::OwnWait, code)
            }
            () if 3 * grown.system >= 2 * cpu => {
                because(Cause::GameCode, code.or(Some("system calls".to_owned())))
            }
            () => because(Cause::GameCode, code),
        }
    }

    fn why_it_was_blocked(&self, evidence: &Evidence, blocked: Nanos) -> Explanation {
        let (grown, doing, thread) = (evidence.grown, evidence.doing, evidence.thread.as_deref());
        let has_waited = !matches!(doing, None | Some(Doing::Running | Doing::Sleeping));
        let has_read = grown.read > 0 || grown.major_faults > 0;
        let for_disk = doing == Some(Doing::Disk)
            || (!has_waited && has_read)
            || grown.read.max(grown.written) >= MANY_BYTES;
        let for_gpu = is_half(grown.present, blocked) || doing == Some(Doing::Gpu);
        let for_thread = doing == Some(Doing::Lock) || self.translator.is_some();
        let may_be_thread = for_thread || (!has_waited && thread.is_some());
        // Beside busy programs, a thread gets only a part of the time in which it is waited for.
        let others_worked = grown.others_cpu >= (blocked / 4).max(SOME_WORK);
        let others_read =
            grown.others_read >= MANY_BYTES || evidence.thread_doing == Some(Doing::Disk);
        let is_crowded = 4 * evidence.around.crowded >= blocked;
        let machine = because(Cause::Machine, None);
        match () {
            // A thread that never gave up its core was on one that stood still.
            () if doing == Some(Doing::Stopped) || grown.blocks <= 0 => machine,
            () if for_disk && has_swapped(evidence) => swapping(evidence),
            () if for_disk => disk(evidence),
            () if is_half(grown.others_compiling, blocked) && others_worked => {
                because(Cause::Shader, on(thread))
            }
            () if others_worked && (for_gpu || thread.is_some_and(is_software_gpu)) => {
                let is_compiling = is_compiler(evidence) || 8 * grown.compiling >= blocked;
                if is_compiling {
                    because(Cause::Shader, on(thread))
                } else {
                    because(Cause::Gpu, None)
                }
            }
            () if may_be_thread && (others_worked || others_read) => other_thread(evidence),
            () if is_half(self.frozen, blocked) => machine,
            () if doing == Some(Doing::Sleeping)
                && is_half(blocked, 2 * self.parts.asked)
                && !for_gpu =>
            {
                because(Cause::OwnWait, "it slept in a system call of its own".to_owned())
            }
            () if for_thread && !for_gpu && evidence.thread_doing == Some(Doing::Sleeping) => {
                other_thread(evidence)
            }
            // What it waited for was ready, and had no core.
            () if is_crowded || (for_thread && evidence.thread_doing == Some(Doing::Running)) => {
                machine
            }
            () if for_gpu => because(Cause::Gpu, None),
            () if doing == Some(Doing::Lock) && self.translator.is_none() => {
                because(Cause::OtherThread, None)
            }
            () if doing == Some(Doing::Socket) && self.translator.is_none() => {
                because(Cause::Unknown, "it waited for another program".to_owned())
            }
            () => Explanation::default(),
        }
    }
}

fn on(thread: Option<&str>) -> Option<String> {
    thread.map(|thread| format!("on the thread {thread}"))
}

fn is_compiler(evidence: &Evidence) -> bool {
    evidence.code_kind == Some(CodeKind::Compiler)
        || evidence.thread.as_deref().is_some_and(compiles_shaders)
}

fn has_swapped(evidence: &Evidence) -> bool {
    evidence.grown.major_faults > 0 && is_half(evidence.around.swapped, evidence.grown.major_faults)
}

fn swapping(evidence: &Evidence) -> Explanation {
    because(Cause::Memory, format!("{} page faults, from swap", evidence.grown.major_faults))
}

fn disk(evidence: &Evidence) -> Explanation {
    let (read, written) = (evidence.grown.read, evidence.grown.written);
    let (verb, bytes) = if written > read { ("wrote", written) } else { ("read", read) };
    because(Cause::Disk, (bytes > 0).then(|| format!("{verb} {}", size(bytes))))
}

/// The thread by its name, and then what it did.
fn other_thread(evidence: &Evidence) -> Explanation {
    let (grown, name) = (evidence.grown, evidence.thread.as_deref());
    if is_compiler(evidence) || is_half(grown.others_compiling, grown.others_cpu.max(SOME_WORK)) {
        return because(Cause::Shader, on(name));
    }
    if name.is_some_and(is_software_gpu) {
        return because(Cause::Gpu, None);
    }
    let did = match (evidence.thread_doing, &evidence.code) {
        (Some(Doing::Sleeping), _) => "slept".to_owned(),
        _ if grown.others_read >= MANY_BYTES => {
            format!("read {} from the disk", size(grown.others_read))
        }
        (Some(Doing::Disk), _) => "waited for the disk".to_owned(),
        _ if 4 * grown.others_faults * FAULT_COST[0] >= grown.others_cpu.max(SOME_WORK) => {
            format!("had {} page faults", grown.others_faults)
        }
        // Wine copies a program into memory, where its code looks generated.
        (_, Some(code)) if evidence.code_kind != Some(CodeKind::Generated) => format!("ran {code}"),
        _ => "was busy".to_owned(),
    };
    because(Cause::OtherThread, format!("{}, which {did}", name.unwrap_or("a thread")))
}
