//! The first steps of a verdict, from which every diagnosis and the next step are read.

use super::hitches::{self, Hitches};
use super::lengths::{FEWEST_FRAMES, typical};
use super::limit::Limit;
use super::periodic::Periodic;
use super::play::Play;
use super::refresh::Refresh;
use super::rhythm::{self, Rhythm};
use super::timers::{TICK, on_ticks};
use super::two_lengths::Halving;
use super::waits::Waits;
use crate::base::frames::Part;
use crate::game::capture::{Excerpt, Series};
use crate::library::time::{Nanos, Rate};

pub struct Evidence<'a> {
    pub excerpt: Excerpt<'a>,
    pub play: &'a Play<'a>,
    /// The intervals that the rhythm is judged by: those at the screen, where the log has them.
    pub series: Series,
    pub hitches: Hitches,
    pub periodic: Option<Periodic>,
    /// The ordinary frames of that series.
    pub ordinary: Vec<Nanos>,
    pub rhythm: Rhythm,
    pub refresh: Option<Refresh>,
    pub limit: Limit,
    /// The step of the log's clock, if it is a coarse one.
    pub clock_step: Option<f64>,
    pub halving: Option<Halving>,
    pub animation_error: Option<f64>,
    /// How a recorded game waits.
    pub waits: Option<&'a Waits>,
}

impl<'a> Evidence<'a> {
    /// None if there are too few frames.
    pub fn of(excerpt: Excerpt<'a>, play: &'a Play<'a>, waits: Option<&'a Waits>) -> Option<Self> {
        let presented = Some(&*play.presented).filter(|it| it.len() >= FEWEST_FRAMES)?;
        let has_screen = play.displayed.len() >= FEWEST_FRAMES;
        let series = if has_screen { Series::Displayed } else { Series::Presented };
        let clock_step = excerpt.clock_step().filter(|_| !has_screen);
        let halving = Halving::of(presented);
        // One step of a clock too many belongs to the rhythm, whose cure is another.
        let step = halving.as_ref().map(|it| it.refresh).or(clock_step);
        let step = if on_ticks(presented) { Some(TICK) } else { step };
        let explained = step.map_or(0.0, |step| typical(presented) + 1.5 * step) as Nanos;
        let mut found = hitches::find(play, explained);
        let periodic = Periodic::among(play, &mut found, explained);
        let refresh = Refresh::of(&excerpt, play);
        let made = rhythm::ordinary(play, &found, Series::Presented);
        let limit = Limit::of(&excerpt, play, &made, refresh, waits);
        let ordinary = if has_screen {
            // In a long log, each of the two takes much memory.
            drop(made);
            rhythm::ordinary(play, &found, series)
        } else {
            made
        };
        let errors = play.places().filter_map(|at| play.frames.part(Part::AnimationError, at));
        let (sum, count) = errors.fold((0.0, 0), |(sum, n), it| (sum + it.abs() as f64, n + 1));
        Some(Self {
            rhythm: Rhythm::of(&ordinary, series, clock_step, &found, play)?,
            hitches: Hitches::of(&found, play, &excerpt),
            animation_error: (count >= FEWEST_FRAMES).then(|| sum / count as f64),
            excerpt,
            play,
            series,
            periodic,
            ordinary,
            refresh,
            limit,
            clock_step,
            halving,
            waits,
        })
    }

    /// Every frame of play in the judged series.
    pub fn judged(&self) -> &[Nanos] {
        match self.series {
            Series::Presented => &self.play.presented,
            Series::Displayed => &self.play.displayed,
        }
    }

    pub fn meant(&self) -> Option<f64> {
        self.excerpt.intent.fps.map(Rate::as_f64)
    }

    /// Tickscope's own cap on these frames.
    pub fn our_cap(&self) -> Option<Rate> {
        self.excerpt.stream.recorded.as_ref()?.cap
    }

    /// The refresh, if pictures change only at it.
    pub fn fixed_refresh(&self) -> Option<Refresh> {
        self.refresh.filter(|refresh| refresh.is_fixed)
    }

    pub fn has_own_limiter(&self) -> bool {
        self.waits.is_some_and(|waits| waits.nearest_method.is_some())
    }
}
