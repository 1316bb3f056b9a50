//! Finding a period in the times of events, of which some may be missing and some unrelated.
//!
//! Two events suggest a period, and so predict the next ones. Each prediction is a bet against
//! chance: given how many events lie within half a period of it, how likely was one to lie so near?
//! That count is local, so events that crowd into one scene do not look regular. The winnings are a
//! likelihood ratio, which chance lifts to `x` at most once in `x` tries.

use super::{median, sorted};
use crate::library::time::Nanos;

/// At most this share of unrelated sets of events is given a period. It is a bound, and the true
/// share is several times lower.
const FALSE_ALARMS: f64 = 0.01;

/// How far an event may miss its time, as a share of the period: for a timer, for a timer whose
/// work varies, and for a loop that sleeps between its bursts.
const SLACKS: [f64; 3] = [0.001, 0.02, 0.12];

/// The share of a true period's events that are expected to be seen.
const SEEN: f64 = 0.85;

/// A run ends after this many periods in a row without an event.
const MOST_MISSED: i64 = 3;

/// The search starts from this many events, pairs each with its next few, and follows each pair
/// past so many events. That bounds the work, however many there are.
const STARTS: usize = 48;
const PARTNERS: usize = 8;
const LOOK_AHEAD: usize = 256;

/// The best few periods are followed through all events, since the very best may not last.
const FINALISTS: usize = 4;

/// Once a period is known, a run of it counts at these odds against chance.
const RUN_ODDS: f64 = 20.0;

/// Events that follow each other at one period.
#[derive(Debug, Clone, PartialEq)]
pub struct Recurrence {
    pub period: Nanos,
    /// The events that keep it, in order.
    pub times: Vec<Nanos>,
    /// The times at which an event was due, within the runs that keep it.
    due: usize,
}

impl Recurrence {
    /// The period of events at these sorted times, if chance cannot explain it and it holds for a
    /// third of the time `watched`. `grain` is how exactly a time is known: for hitches, a frame
    /// and a half. No period is shorter than three grains.
    pub fn among(times: &[Nanos], watched: Nanos, grain: Nanos) -> Option<Self> {
        Events { times, grain }.recurrence(watched, 1)
    }

    /// Like [`among`](Self::among), for events given as time and size, in any order. Large events may
    /// keep time among many small ones that do not. Also gives the median size of those that do.
    pub fn among_sized(
        events: &[(Nanos, Nanos)],
        watched: Nanos,
        grain: Nanos,
    ) -> Option<(Self, Nanos)> {
        let sizes = sorted(events.iter().map(|event| event.1));
        let largest = [sizes.len(), sizes.len() / 2, sizes.len() / 8, 32, 16, 8, 4];
        // Events of one cause differ a little in size, so each floor is set a quarter lower.
        let floors = largest.iter().filter_map(|count| sizes.get(sizes.len().checked_sub(*count)?));
        let mut floors = sorted(floors.map(|size| size - size / 4));
        floors.dedup_by_key(|floor| sizes.partition_point(|size| size < floor));
        let found = floors.iter().filter_map(|&floor| {
            let large = || events.iter().filter(move |event| event.1 >= floor);
            let times = sorted(large().map(|event| event.0));
            let found = Events { times: &times, grain }.recurrence(watched, floors.len())?;
            let on_time = large().filter(|event| found.times.binary_search(&event.0).is_ok());
            let size = median(on_time.map(|event| event.1))?;
            Some((found, size))
        });
        found.max_by_key(|(found, size)| (found.times.len() as Nanos).saturating_mul(*size))
    }

    /// The share of its periods that have their event.
    pub fn fill(&self) -> f64 {
        self.times.len() as f64 / self.due as f64
    }
}

#[derive(Clone, Copy)]
struct Events<'a> {
    times: &'a [Nanos],
    grain: Nanos,
}

/// Events that one period has predicted, one after the other.
struct Run {
    /// Their places among all events.
    places: Vec<usize>,
    period: Nanos,
    slack: f64,
    /// The periods from the first to the last.
    steps: i64,
    /// The logarithm of its odds against chance.
    evidence: f64,
}

impl Events<'_> {
    /// `searches` counts the sets of events that are tried, since each is one more chance of luck.
    fn recurrence(self, watched: Nanos, searches: usize) -> Option<Recurrence> {
        // The last event can confirm a pair, but cannot be part of one.
        let last = self.times.len().checked_sub(1)?;
        let starts = (0..last).step_by(last.div_ceil(STARTS).max(1));
        let pairs = starts.flat_map(|first| {
            (first + 1..last.min(first + 1 + PARTNERS)).map(move |second| (first, second))
        });
        let mut runs: Vec<Run> = pairs
            .flat_map(|(first, second)| {
                SLACKS.map(|slack| self.run_from_pair(first, second, slack))
            })
            .collect();
        let needed = ((runs.len() * searches) as f64 / FALSE_ALARMS).ln();
        runs.retain(|run| run.evidence >= needed);
        runs.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
        let mut finalists: Vec<&Run> = Vec::new();
        for run in &runs {
            if finalists.iter().all(|kept| (kept.period - run.period).abs() > kept.period / 8) {
                finalists.push(run);
            }
        }
        let mut whole = finalists.iter().take(FINALISTS).filter_map(|run| self.all_runs_like(run));
        whole.find(|found| found.due as f64 * found.period as f64 >= watched as f64 / 3.0)
    }

    fn run_from_pair(self, first: usize, second: usize, slack: f64) -> Run {
        let period = self.times[second] - self.times[first];
        let run = Run { places: vec![first, second], period, slack, steps: 1, evidence: 0.0 };
        self.follow(run, first + LOOK_AHEAD, true)
    }

    /// Joins every run of this period. A loading screen or a pause may lie between two of them.
    fn all_runs_like(self, like: &Run) -> Option<Recurrence> {
        let (mut times, mut due, mut steps, mut length) = (Vec::new(), 0, 0, 0);
        let mut first = 0;
        while first < self.times.len() {
            let start = Run { places: vec![first], steps: 0, evidence: 0.0, ..*like };
            let run = self.follow(start, self.times.len(), false);
            if run.evidence >= RUN_ODDS.ln() {
                times.extend(run.places.iter().map(|&place| self.times[place]));
                length += self.times[run.last()] - self.times[first];
                (due, steps, first) = (due + run.steps as usize + 1, steps + run.steps, run.last());
            }
            first += 1;
        }
        (steps > 0).then(|| Recurrence { period: length / steps, times, due })
    }

    /// Lengthens a run up to the place `end`, and gives it as it was at its most convincing. One that
    /// `learns` takes its period from the events so far.
    fn follow(self, mut run: Run, end: usize, learns: bool) -> Run {
        let mut best = (run.places.len(), run.period, run.steps, run.evidence);
        let mut missed = 0;
        // In a crowd, chance alone keeps a run going, but it loses evidence as it goes.
        while missed <= MOST_MISSED && run.last() < end && run.evidence > best.3 - 12.0 {
            let reach = self.grain.max((run.period as f64 * run.slack) as Nanos).max(1);
            if reach > run.period / 3 {
                break;
            }
            let due = self.times[run.last()].saturating_add(run.period.saturating_mul(missed + 1));
            let around = self.within(due, run.period / 2).len();
            let by_one = 2.0 * reach as f64 / run.period as f64;
            let by_chance = 1.0 - (1.0 - by_one).powi(around as i32);
            let nearest = self.within(due, reach).min_by_key(|&at| (self.times[at] - due).abs());
            if let Some(place) = nearest {
                run.evidence += (SEEN / by_chance).ln();
                run.places.push(place);
                run.steps += std::mem::take(&mut missed) + 1;
                if learns {
                    run.period = (self.times[place] - self.times[run.places[0]]) / run.steps;
                }
                if run.evidence > best.3 {
                    best = (run.places.len(), run.period, run.steps, run.evidence);
                }
            } else {
                // A miss never speaks for a period, even where chance would have given a hit.
                run.evidence += ((1.0 - SEEN) / (1.0 - by_chance)).ln().min(0.0);
                missed += 1;
            }
        }
        run.places.truncate(best.0);
        Run { period: best.1, steps: best.2, evidence: best.3, ..run }
    }

    /// The places of the events that are at most `reach` from `at`.
    fn within(self, at: Nanos, reach: Nanos) -> std::ops::Range<usize> {
        self.times.partition_point(|&time| time < at.saturating_sub(reach))
            ..self.times.partition_point(|&time| time <= at.saturating_add(reach))
    }
}

impl Run {
    fn last(&self) -> usize {
        self.places[self.places.len() - 1]
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::library::time::MILLISECOND as MS;

    /// Times are in milliseconds, and known to two of them.
    fn find(times: impl IntoIterator<Item = Nanos>, watched: Nanos) -> Option<Recurrence> {
        Recurrence::among(&sorted(times.into_iter().map(|at| at * MS)), watched * MS, 2 * MS)
    }

    fn period(times: impl IntoIterator<Item = Nanos>, watched: Nanos) -> Option<Nanos> {
        find(times, watched).map(|found| (found.period + MS / 2) / MS)
    }

    #[test]
    fn three_exact_events_give_a_period_and_two_do_not() {
        assert_eq!(period([100, 2_101, 4_100], 5_000), Some(2_000));
        for times in [&[100, 2_100][..], &[], &[7], &[5, 5, 5], &[100, 2_130, 4_100]] {
            assert_eq!(period(times.iter().copied(), 5_000), None, "{times:?}");
        }
    }

    #[test]
    fn hitches_that_begin_with_a_frame_need_four_events() {
        let frame = 16_666_667;
        let times = [30, 150, 271, 391].map(|number| number * frame);
        let among = |times| Recurrence::among(times, 8_000 * MS, frame * 3 / 2);
        assert_eq!(among(&times).map(|found| found.period), Some(361 * frame / 3));
        assert_eq!(among(&[0, 120 * frame, 240 * frame]), None);
    }

    #[test]
    fn missing_and_unrelated_events_do_not_change_the_period() {
        let regular = (0..14).filter(|step| ![3, 7, 8].contains(step)).map(|step| 50 + step * 700);
        let found = find(regular.chain([10, 1_111, 4_000, 8_050]), 10_000).unwrap();
        assert_eq!((found.period, found.times.len(), found.fill()), (700 * MS, 11, 11.0 / 14.0));
    }

    #[test]
    fn a_period_is_found_through_jitter_losses_and_as_many_unrelated_events() {
        let mut random = Rng::with_seed(1);
        for round in 0..100 {
            let (length, count) = (random.i64(200..3_000), random.i64(25..60));
            let jitter = length / 100;
            let mut times: Vec<_> = (0..count).map(|_| random.i64(0..length * count)).collect();
            for step in (0..count).filter(|step| step % 9 != round % 9) {
                times.push(step * length + random.i64(-jitter..=jitter));
            }
            let found = period(times, length * count);
            assert!(
                found.is_some_and(|found| (found - length).abs() <= jitter),
                "{found:?} {length}"
            );
        }
    }

    #[test]
    fn a_loop_that_keeps_time_badly_still_has_its_period() {
        let mut random = Rng::with_seed(1);
        let times = (0..30).scan(0, |at, _| {
            *at += random.i64(450..=550);
            Some(*at)
        });
        assert!(period(times, 15_000).is_some_and(|period| (period - 500).abs() < 15));
    }

    #[test]
    fn a_period_must_last_but_may_be_interrupted() {
        let from = |start: Nanos| (0..12).map(move |step| start + step * 500);
        assert_eq!(period(from(0), 30_000), None);
        let found = find(from(0).chain(from(20_123)), 30_000).unwrap();
        assert_eq!((found.period, found.times.len()), (500 * MS, 24));
    }

    #[test]
    fn large_events_keep_time_among_many_small_ones() {
        let mut random = Rng::with_seed(4);
        let mut events: Vec<_> =
            (0..2_000).map(|_| (random.i64(0..20_000) * MS, random.i64(2..5) * MS)).collect();
        events.extend((0..10).map(|step| (step * 2_000 * MS, 30 * MS)));
        let (found, size) = Recurrence::among_sized(&events, 20_000 * MS, 2 * MS).unwrap();
        assert_eq!((found.period, size), (2_000 * MS, 30 * MS));
    }

    #[test]
    fn unrelated_events_hardly_ever_have_a_period() {
        type Gap = fn(&mut Rng) -> f64;
        let kinds: [(&str, Gap); 3] = [
            ("independent", |random| -500.0 * (1.0 - random.f64()).ln()),
            ("in crowds", |random| random.f64() * if random.u8(..8) == 0 { 5_000.0 } else { 90.0 }),
            ("kept apart", |random| 200.0 + 800.0 * random.f64()),
        ];
        let mut random = Rng::with_seed(2);
        for (kind, gap) in kinds {
            let has_period = |round: &usize| {
                let mut at = 0;
                let times = (0..3 + round % 50).map(|_| {
                    at += gap(&mut random) as Nanos;
                    at
                });
                let times: Vec<_> = times.collect();
                find(times, at).is_some()
            };
            let found = (0..500).filter(has_period).count();
            assert!(found <= 2, "{kind}: {found} of 500");
        }
    }

    #[test]
    fn a_hundred_thousand_events_are_all_counted() {
        let mut random = Rng::with_seed(3);
        let found =
            find((0..100_000).map(|step| step * 100 + random.i64(0..2)), 10_000_000).unwrap();
        assert_eq!(((found.period + MS / 2) / MS, found.times.len()), (100, 100_000));
        assert_eq!(period((0..100_000).map(|_| random.i64(0..10_000_000)), 10_000_000), None);
    }
}
