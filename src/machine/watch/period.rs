//! Finding a period in the times of events, of which some may be missing and some unrelated.

use crate::base::stats::{median, sorted};
use crate::library::time::{MILLISECOND, Nanos};

/// Only the latest events are searched, which bounds the work.
const MOST_EVENTS: usize = 128;

/// Events that follow each other at one period.
#[derive(Debug, Clone, PartialEq)]
pub struct Recurrence {
    pub period: Nanos,
    pub times: Vec<Nanos>,
    /// The periods from the first to the last.
    steps: i64,
}

impl Recurrence {
    /// The share of its periods that have their event.
    pub fn fill(&self) -> f64 {
        (self.times.len() - 1) as f64 / self.steps as f64
    }
}

/// The period of events at these sorted times, if at least `least` of them keep one.
pub fn beat(times: &[Nanos], least: usize) -> Option<Recurrence> {
    let times = &times[times.len().saturating_sub(MOST_EVENTS)..];
    // A loop that sleeps between its bursts keeps time less well than a timer does.
    [0.03, 0.12].into_iter().filter_map(|slack| best(times, least, slack)).reduce(
        |strict, loose| {
            if 4 * loose.times.len() > 5 * strict.times.len() { loose } else { strict }
        },
    )
}

/// The same among stalls, given as time and length, whose lengths may tell the related ones from the
/// rest. Gives their median length too.
pub fn beat_of_stalls(stalls: &[(Nanos, Nanos)], least: usize) -> Option<(Recurrence, Nanos)> {
    let lengths = sorted(stalls.iter().map(|stall| stall.1));
    let longest = [lengths.len(), lengths.len() / 2, 32, 16, 8, 4];
    let mut floors: Vec<_> = longest
        .iter()
        .filter_map(|count| Some(lengths.get(lengths.len().checked_sub(*count)?)? * 3 / 4))
        .collect();
    floors.sort_unstable();
    floors.dedup();
    let found = floors.into_iter().filter_map(|floor| {
        let times = sorted(stalls.iter().filter(|stall| stall.1 >= floor).map(|stall| stall.0));
        let beat = beat(&times, least)?;
        let on_beat = stalls.iter().filter(|stall| beat.times.binary_search(&stall.0).is_ok());
        let length = median(on_beat.map(|stall| stall.1))?;
        Some((beat, length))
    });
    found.max_by_key(|(beat, length)| beat.times.len() as Nanos * length)
}

fn best(times: &[Nanos], least: usize, slack: f64) -> Option<Recurrence> {
    let span = times.last()? - times.first()?;
    let gaps =
        (1..=4).flat_map(|apart| times.windows(apart + 1).map(move |run| run[apart] - run[0]));
    let mut periods = sorted(gaps.filter(|&gap| gap >= 5 * MILLISECOND));
    periods.dedup_by(|next, kept| *next - *kept < *kept / 100);
    let tries = periods.len() as f64;
    let chains = periods.iter().flat_map(|&period| {
        let reach = ((period as f64 * slack) as Nanos).max(2 * MILLISECOND).min(period / 5);
        (0..times.len().min(6)).filter_map(move |start| {
            let beat = chain(&times[start..], period, reach)?;
            // Unrelated events fall within reach of a beat this often.
            let by_chance = (2 * reach * times.len() as Nanos) as f64 / span as f64;
            let is_all = beat.times.len() == times.len() && beat.fill() > 0.99 && slack < 0.1;
            let is_long = 2 * beat.steps * period >= span || 2 * beat.times.len() >= times.len();
            let is_sure = is_all || tries * luck(&beat, by_chance) < 0.01;
            (beat.times.len() >= least && beat.fill() > 0.55 && is_long && is_sure).then_some(beat)
        })
    });
    chains.max_by_key(|beat| (beat.times.len(), -beat.steps))
}

/// Follows a period from the first event for as long as at most two in a row are missing.
fn chain(times: &[Nanos], period: Nanos, reach: Nanos) -> Option<Recurrence> {
    let (mut found, mut steps) = (vec![times[0]], 0);
    let near = |due: Nanos| {
        let close = times[times.partition_point(|&at| at < due - reach)..].iter().copied();
        close.take_while(|&at| at <= due + reach).min_by_key(|at| (at - due).abs())
    };
    let mut last = times[0];
    while let Some((step, at)) = (1..=3).find_map(|step| Some((step, near(last + step * period)?)))
    {
        (last, steps) = (at, steps + step);
        found.push(at);
    }
    (steps > 0).then(|| Recurrence { period: (last - times[0]) / steps, times: found, steps })
}

/// A bound on the chance that unrelated events would fill this many periods. One of them is not
/// evidence, since the period was taken from it.
fn luck(beat: &Recurrence, by_chance: f64) -> f64 {
    let (tries, hits) = ((beat.steps - 1) as f64, beat.times.len() as f64 - 2.0);
    if hits <= 0.0 || hits / tries <= by_chance {
        return 1.0;
    }
    let surprise =
        |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
    (-surprise(hits, tries * by_chance) - surprise(tries - hits, tries * (1.0 - by_chance))).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn period_ms(times: impl IntoIterator<Item = Nanos>) -> Option<Nanos> {
        let times = sorted(times.into_iter().map(|at| at * MILLISECOND));
        beat(&times, 3).map(|beat| (beat.period + MILLISECOND / 2) / MILLISECOND)
    }

    #[test]
    fn three_events_give_a_period_and_two_do_not() {
        assert_eq!(period_ms([100, 2_101, 4_100]), Some(2_000));
        assert_eq!(
            (period_ms([100, 2_100]), period_ms([]), period_ms([5, 5, 5])),
            (None, None, None)
        );
    }

    #[test]
    fn missing_and_unrelated_events_do_not_change_the_period() {
        let regular = (0..14).filter(|step| ![3, 7, 8].contains(step)).map(|step| 50 + step * 700);
        assert_eq!(period_ms(regular.chain([10, 1_111, 4_000, 8_050])), Some(700));
    }

    #[test]
    fn a_loop_that_keeps_time_badly_still_has_its_period() {
        let mut random = fastrand::Rng::with_seed(1);
        let times = (0..30).scan(0, |at, _| {
            *at += random.i64(470..=530);
            Some(*at)
        });
        assert!(period_ms(times).is_some_and(|period| (period - 500).abs() < 15));
    }

    #[test]
    fn random_stalls_hardly_ever_have_a_period() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut has_period = |count| {
            let stall = |_| (random.i64(0..20_000) * MILLISECOND, random.i64(2..9) * MILLISECOND);
            beat_of_stalls(&(0..count).map(stall).collect::<Vec<_>>(), 4).is_some()
        };
        let found = (0..200).filter(|round| has_period(4 + round % 40)).count();
        assert!(found <= 2, "{found} of 200");
    }
}
