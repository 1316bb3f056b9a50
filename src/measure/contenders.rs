//! Who gets the next pass. It is asked after every pass, so a method that rests can come back.

use super::{Cell, Standing};

/// A share on time from which more frames would change little.
const FLAWLESS: f64 = 98.5;

/// A bar this many points above every contender decides enough to be worth measuring.
const HIGH_BAR: f64 = 0.5;

#[derive(Debug, Clone, Copy)]
pub enum Stage {
    /// At first, only what cannot win rests.
    Heats,
    /// The rest of the time goes to the pick so far and to those that could displace it or tie with it,
    /// so that neither a lucky start nor an unlucky one decides.
    Final { pass: u32 },
}

/// Whether `method` is measured under `load` in the next pass.
pub fn goes_on(ranked: &[Standing], method: &str, load: u32, stage: Stage) -> bool {
    let Some(own) = ranked.iter().find(|standing| standing.method == method) else { return true };
    let share = |standing: &Standing| standing.under(load).map_or(0.0, |cell| cell.on_time.value);
    let is_busiest = own.cells.last().is_some_and(|cell| cell.row.load_threads <= load);
    let has_little_to_tell = !is_busiest && share(own) >= FLAWLESS;
    if matches!(stage, Stage::Final { pass } if has_little_to_tell && !pass.is_multiple_of(4)) {
        return false;
    }
    // A few lucky frames must not stand as the bar that the contenders are held to.
    let field = contenders(ranked, stage);
    let level = field.iter().map(|standing| share(standing)).fold(0.0, f64::max);
    let bar = ranked.iter().find(|standing| standing.under(load).is_some_and(Cell::sets_the_bar));
    let high_bar = bar.filter(|bar| share(bar) > level + HIGH_BAR);
    field.into_iter().chain(high_bar).any(|standing| standing.method == method)
}

fn contenders<'a>(ranked: &'a [Standing], stage: Stage) -> Vec<&'a Standing<'a>> {
    let pick = ranked.first().filter(|first| first.qualifies());
    // Dearer methods stay in unless they are far dearer, since another goal may pick them.
    let outpriced = |standing: &Standing| {
        pick.is_some_and(|pick| standing.cpu.value > 10.0 + 5.0 * pick.cpu.value)
    };
    let in_the_running = |standing: &Standing| match (stage, pick) {
        (Stage::Final { .. }, Some(pick)) => {
            standing.may_catch_up()
                && (standing.cpu.value < pick.cpu.value || standing.costs_the_same(pick))
        }
        _ => !standing.surely_fails(),
    };
    let stays = |(place, standing): (usize, &'a Standing<'a>)| {
        (place == 0 || place == 1 && !standing.surely_fails() || in_the_running(standing))
            && !outpriced(standing)
    };
    ranked.iter().enumerate().filter(|&entry| stays(entry)).map(|(_, standing)| standing).collect()
}
