//! Who gets the next pass. It is asked after every pass, so a method that rests can come back.

use super::Standing;

/// A share on time from which more frames would change nothing.
const FLAWLESS: f64 = 98.5;

#[derive(Debug, Clone, Copy)]
pub enum Stage {
    /// The first half: only what cannot win rests.
    Heats,
    /// The second half goes to those that qualify so far, in the condition that tests them, so that
    /// a cheap method cannot win on a lucky start.
    Final { pass: u32 },
}

/// Whether `method` is measured under `load` in the next pass.
pub fn goes_on(ranked: &[Standing], method: &str, load: u32, stage: Stage) -> bool {
    let Some(own) = ranked.iter().find(|standing| standing.method == method) else { return true };
    let field = contenders(ranked, stage);
    let shares =
        || field.iter().filter_map(|standing| standing.under(load)).map(|cell| cell.on_time.value);
    let is_busiest = own.cells.last().is_some_and(|cell| cell.row.load_threads <= load);
    let has_little_to_tell = !is_busiest && shares().all(|share| share >= FLAWLESS);
    if matches!(stage, Stage::Final { pass } if has_little_to_tell && !pass.is_multiple_of(4)) {
        return false;
    }
    // A few lucky frames must not stand as the bar that the contenders are held to.
    let level = shares().fold(0.0, f64::max);
    let above_all =
        own.under(load).is_some_and(|cell| cell.sets_the_bar() && cell.on_time.value > level + 0.5);
    above_all || field.iter().any(|standing| standing.method == method)
}

fn contenders<'a>(ranked: &'a [Standing], stage: Stage) -> Vec<&'a Standing<'a>> {
    let cheapest = ranked.first().filter(|first| first.qualifies()).map(|first| first.cpu.value);
    // Dearer methods stay in unless they are far dearer, since another goal may pick them.
    let outpriced =
        |standing: &Standing| cheapest.is_some_and(|cpu| standing.cpu.value > 10.0 + 5.0 * cpu);
    let in_the_running = |standing: &Standing| match stage {
        Stage::Heats => !standing.surely_fails(),
        Stage::Final { .. } => standing.qualifies(),
    };
    let stays = |(place, standing): (usize, &'a Standing<'a>)| {
        (place < 3 && !standing.surely_fails() || place == 0 || in_the_running(standing))
            && !outpriced(standing)
    };
    ranked.iter().enumerate().filter(|&entry| stays(entry)).map(|(_, standing)| standing).collect()
}
