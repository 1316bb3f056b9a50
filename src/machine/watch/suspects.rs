//! Who is named: the programs whose stalls a frame would feel, and whose bursts line up with them
//! better than chance allows.

use super::account::{Account, Evidence};
use super::result::{millis, seconds};
use super::{GRAIN, SAME_BURST, Span, Suspect};
use crate::base::stats::{Recurrence, median, sorted};
use crate::base::system::Rank;
use crate::library::time::{MILLISECOND, Nanos};

const MOST_SUSPECTS: usize = 8;

/// A watch tries hundreds of programs, so a match that chance gives more often than this is none.
const LUCK: f64 = 1e-3;

/// A frame at 60 fps. The waits within one add up for the game that is drawing it.
const FRAME: Nanos = 17 * MILLISECOND;

/// A program of higher priority takes its whole burst from a game. From this length, and the nap
/// before it, that is a whole frame at 240 fps.
const FELT_FROM_ABOVE: Nanos = 3 * MILLISECOND;

/// A program that is busy for longer than this is at work, not in a burst.
const LONGEST_BURST: Nanos = 250 * MILLISECOND;

/// What an account is held against.
pub struct Background<'a> {
    pub watched: Nanos,
    /// The longest wait that sharing the cores explains.
    pub fair_wait: Nanos,
    /// How many of all the stalls were at least so long.
    pub stalls_from: &'a dyn Fn(Nanos) -> u64,
}

/// The suspects, worst first, each with the starts of its latest stalls.
pub fn name(accounts: Vec<Account>, background: &Background) -> Vec<(Suspect, Vec<Nanos>)> {
    let mut named: Vec<Account> = Vec::new();
    for family in families(accounts) {
        // Its processes are tried one by one too, since an innocent one may have the same name.
        let mut guilty: Vec<_> = family.iter().filter(|one| is_guilty(one, background)).collect();
        let kin = |rank| family.iter().filter(move |account| account.program.rank == rank);
        for rank in [Rank::Higher, Rank::Same, Rank::Lower] {
            if pool(kin(rank)).is_some_and(|all| is_guilty(&all, background)) {
                guilty.retain(|account| account.program.rank != rank);
                guilty.extend(kin(rank));
            }
        }
        named.extend(pool(guilty.into_iter()));
    }
    named.sort_by_key(|account| -account.stalled);
    let starts = |account: &Account| account.hits.iter().map(|hit| hit.span.from).collect();
    named.iter().take(MOST_SUSPECTS).map(|account| (suspect(account), starts(account))).collect()
}

fn pool<'a>(mut accounts: impl Iterator<Item = &'a Account>) -> Option<Account> {
    let mut all = accounts.next()?.clone();
    accounts.for_each(|account| all.absorb(account));
    Some(all)
}

/// The accounts by name, without the names that have no stall.
///
/// A brief program is not always seen under its own name: it may still have that of its parent or of
/// a wrapper such as `nice`, or be missed. Those stalls go to the child of the same parent that has
/// most stalls for certain.
fn families(mut accounts: Vec<Account>) -> Vec<Vec<Account>> {
    let is_vague = |account: &Account| account.mostly(|hit| hit.evidence < Evidence::Measured);
    let parent_of = |account: &Account| {
        let is_parent = account.mostly(|hit| hit.evidence == Evidence::Child);
        if is_parent { Some(account.program.name.clone()) } else { account.started_by.clone() }
    };
    for place in (0..accounts.len()).filter(|&place| is_vague(&accounts[place])).collect::<Vec<_>>()
    {
        let Some(parent) = parent_of(&accounts[place]) else { continue };
        let children = accounts.iter().filter(|child| {
            let is_brief = child.pid.is_none() && child.started_by.as_ref() == Some(&parent);
            is_brief && child.stalls > 0 && child.program.name != parent
        });
        if let Some(child) = children.max_by_key(|child| (!is_vague(child), child.stalled)) {
            let program = child.program.clone();
            let account = &mut accounts[place];
            (account.program, account.pid, account.started_by) = (program, None, Some(parent));
            account.hits.iter_mut().for_each(|hit| hit.evidence = Evidence::Presumed);
        }
    }
    accounts.sort_by(|a, b| a.program.name.cmp(&b.program.name));
    let families = accounts.chunk_by(|a, b| a.program.name == b.program.name);
    families
        .filter(|family| family.iter().any(|account| account.stalls > 0))
        .map(<[_]>::to_vec)
        .collect()
}

fn is_guilty(account: &Account, background: &Background) -> bool {
    let Some(typical) = median(account.hits.iter().map(|hit| hit.span.length())) else {
        return false;
    };
    let is_urgent = account.mostly(|hit| hit.outranked);
    // The fewer its bursts, the more they must have cost: three of the shortest that is felt, two
    // whole fair waits, or three frames at once.
    let least = match occasions(account).len() {
        1 if is_urgent && account.mostly(|hit| hit.evidence == Evidence::Measured) => 50,
        1 => return false,
        2 => 16,
        _ => 10,
    };
    let share = account.cpu_in_stalls as f64 / account.cpu.max(1) as f64;
    // In a busy program, one thread of higher priority is judged by its own time.
    let urgent_share = account.cpu_in_stalls as f64 / account.urgent_cpu.max(1) as f64;
    let is_urgent_thread = account.urgent_cpu > 0 && urgent_share >= 0.5;
    if is_urgent && (share >= 0.1 || is_urgent_thread) {
        return is_felt(account, FELT_FROM_ABOVE, least * MILLISECOND);
    }
    let exposure = account.exposure + account.burst_count as Nanos * typical;
    let rate = (background.stalls_from)(typical * 3 / 4) as f64 / background.watched as f64;
    let alike = account.hits.iter().filter(|hit| hit.span.length() >= typical * 3 / 4).count();
    let seen = account.stalls as f64 * alike as f64 / account.hits.len() as f64;
    luck(seen, rate * exposure as f64) <= LUCK
        && is_felt(account, background.fair_wait, least * MILLISECOND)
}

/// Whether most of the time that it cost, and at least `in_all`, was lost in bursts that took
/// `least` from one frame.
fn is_felt(account: &Account, least: Nanos, in_all: Nanos) -> bool {
    let lost = |stalls: &[Span]| stalls.iter().map(|stall| stall.length()).sum::<Nanos>();
    let (mut felt, mut all) = (0, 0);
    for stalls in occasions(account) {
        let in_frame_from = |first: usize| {
            let rest = &stalls[first..];
            lost(&rest[..rest.partition_point(|next| next.from < rest[0].from + FRAME)])
        };
        let is_felt = (0..stalls.len()).any(|first| in_frame_from(first) >= least);
        felt += if is_felt { lost(&stalls) } else { 0 };
        all += lost(&stalls);
    }
    2 * felt > all && felt >= in_all
}

/// A bound on the chance of `seen` or more independent events, where `expected` is their mean number.
fn luck(seen: f64, expected: f64) -> f64 {
    if seen <= expected {
        return 1.0;
    }
    let first = (seen - expected + seen * (expected / seen).ln()).exp()
        / (std::f64::consts::TAU * seen).sqrt();
    first / (1.0 - expected / (seen + 1.0))
}

/// Its stalls, grouped by the burst that brought them.
fn occasions(account: &Account) -> Vec<Vec<Span>> {
    let spans: Vec<Span> = account.hits.iter().map(|hit| hit.span).collect();
    let are_together = |earlier: &Span, later: &Span| {
        let holds_both = |burst: Span| {
            burst.length() <= LONGEST_BURST
                && burst.overlap(*earlier).min(burst.overlap(*later)) > 0
        };
        later.from - earlier.to <= SAME_BURST
            || account.bursts.iter().any(|burst| holds_both(burst.span))
    };
    spans.chunk_by(are_together).map(<[_]>::to_vec).collect()
}

/// Each occasion, as its start and the time that was lost in it.
fn losses(account: &Account) -> Vec<(Nanos, Nanos)> {
    let loss = |stalls: &Vec<Span>| (stalls[0].from, stalls.iter().map(|span| span.length()).sum());
    occasions(account).iter().map(loss).collect()
}

/// The period of its stalls, or else that of the bursts that bring them: a short burst of slightly
/// higher priority does not hold a sleeper up every time.
fn period(account: &Account) -> Option<Nanos> {
    // A program may begin or end during a watch, so its period need last only while it stalls.
    let span = account.hits.back()?.span.from - account.hits.front()?.span.from;
    let of_stalls = Recurrence::among_sized(&losses(account), span, GRAIN).map(|found| found.0);
    let has_stall =
        |span: Span| account.hits.iter().any(|hit| hit.span.overlap(span) > -SAME_BURST);
    let stalling = account.bursts.iter().filter(|burst| has_stall(burst.span));
    let of_bursts = median(stalling.map(|burst| burst.cpu)).and_then(|usual| {
        let alike = account.bursts.iter().filter(|burst| 2 * burst.cpu >= usual);
        let starts = sorted(alike.map(|burst| burst.span.from));
        Recurrence::among(&starts, span, GRAIN)
    });
    let is_clear = |beat: &Recurrence| {
        beat.fill() > 0.8
            && of_bursts
                .as_ref()
                .is_none_or(|bursts| beat.times.len() >= 5 || 2 * beat.period < 3 * bursts.period)
    };
    of_stalls.clone().filter(is_clear).or(of_bursts).or(of_stalls).map(|beat| beat.period)
}

fn suspect(account: &Account) -> Suspect {
    let share = account.cpu_in_stalls as f64 / account.cpu.max(1) as f64;
    let is_brief = account.pid.is_none() && account.stalls > 1;
    Suspect {
        name: Some(account.program.name.clone()),
        pid: account.pid,
        started_by: account
            .started_by
            .clone()
            .filter(|parent| is_brief && *parent != account.program.name),
        stalls: account.stalls,
        period_s: period(account).map(seconds),
        typical_ms: millis(median(losses(account).iter().map(|run| run.1)).unwrap_or(0)),
        total_ms: millis(account.stalled),
        in_stalls_percent: (share.min(1.0) * 1e3).round() / 10.0,
        higher_priority: account.mostly(|hit| hit.outranked),
        kernel: account.program.is_kernel,
        through_children: account.mostly(|hit| hit.evidence == Evidence::Child),
        ..Suspect::default()
    }
}
