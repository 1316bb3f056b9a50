//! The frames of a real window, which unlike the loop's pass through the GPU and the compositor.

use std::fmt;
use std::str::FromStr;

use super::WindowFrames;
use crate::base::Extra;
use crate::base::stats::median;
use crate::library::limiter::{Method, Pace, Tuning, UnknownMethod};
use crate::library::time::{Clock, Nanos, Rate, SECOND, Spin, Unavailable};

/// A window's first frames wait for shaders and the window manager.
const WARM_UP: Nanos = SECOND / 2;

/// The time spent on finding whether vsync is what holds the frames.
const CHALLENGE: Nanos = SECOND / 2;

/// Bounds the memory of an uncapped window.
const MOST_FRAMES: usize = 20_000;

/// What holds the window's frames back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WindowPace {
    Uncapped,
    Vsync,
    Limiter(Method),
}

impl FromStr for WindowPace {
    type Err = UnknownMethod;

    fn from_str(id: &str) -> Result<Self, UnknownMethod> {
        match id {
            "uncapped" => Ok(Self::Uncapped),
            "vsync" => Ok(Self::Vsync),
            _ => id.parse().map(Self::Limiter),
        }
    }
}

impl fmt::Display for WindowPace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Uncapped => "uncapped",
            Self::Vsync => "vsync",
            Self::Limiter(method) => method.id(),
        })
    }
}

/// Times a window's frames. Call [`frame`](Self::frame) at the start of each.
pub struct Recorder<C> {
    clock: C,
    mode: WindowPace,
    rate: Rate,
    limiter: Option<(Box<dyn Pace>, Tuning)>,
    duration: Nanos,
    /// The start of the first frame and of the latest.
    span: Option<(Nanos, Nanos)>,
    intervals: Vec<Nanos>,
    /// Under vsync: the intervals of frames that were then made a third of a refresh slower.
    challenged: Vec<Nanos>,
    challenge: Option<(Nanos, Nanos)>,
}

impl<C: Clock> Recorder<C> {
    pub fn new(
        mut clock: C,
        mode: WindowPace,
        rate: Rate,
        tuning: Tuning,
        duration: Nanos,
    ) -> Result<Self, Unavailable> {
        let limiter = match mode {
            WindowPace::Limiter(method) => Some((method.start(rate, &mut clock)?, tuning)),
            WindowPace::Uncapped | WindowPace::Vsync => None,
        };
        let (intervals, challenged) = (Vec::with_capacity(MOST_FRAMES), Vec::new());
        Ok(Self {
            clock,
            mode,
            rate,
            limiter,
            duration,
            span: None,
            intervals,
            challenged,
            challenge: None,
        })
    }

    /// Paces and records one frame. Returns the time since the first, or nothing once it is done.
    pub fn frame(&mut self) -> Option<Nanos> {
        if let Some((pace, tuning)) = &mut self.limiter {
            pace.wait(&mut self.clock, tuning);
        }
        let now = self.clock.now();
        let (first, last) = self.span.unwrap_or((now, now));
        self.span = Some((first, now));
        if let Some((delay, end)) = self.challenge {
            self.challenged.push(now - last);
            self.clock.spin_until(now + delay, Spin::Pause);
            return (now < end).then_some(now - first);
        }
        if last - first >= WARM_UP {
            self.intervals.push(now - last);
        }
        if !self.intervals.is_empty()
            && (now - first >= WARM_UP + self.duration || self.intervals.len() >= MOST_FRAMES)
        {
            let delay =
                usual_interval(&self.intervals).filter(|_| self.mode == WindowPace::Vsync)? / 3;
            self.challenge = Some((delay, now + CHALLENGE));
        }
        Some(now - first)
    }

    /// What was recorded, if anything was.
    pub fn result(&self, paced_by_compositor: bool) -> Option<WindowFrames> {
        let elapsed =
            Some(self.intervals.iter().sum::<Nanos>() as f64).filter(|&elapsed| elapsed > 0.0)?;
        Some(WindowFrames {
            mode: self.mode.to_string(),
            target_fps: self.limiter.as_ref().map(|_| self.rate),
            achieved_fps: self.intervals.len() as f64 * 1e9 / elapsed,
            refresh_hz: self.refresh_hz().filter(|_| !paced_by_compositor),
            paced_by_compositor,
            intervals_ns: self.intervals.clone(),
            extra: Extra::new(),
        })
    }

    /// A slow renderer is steady too, but only vsync keeps its interval when a frame is made slower.
    fn refresh_hz(&self) -> Option<f64> {
        let (usual, slowed) =
            (usual_interval(&self.intervals)? as f64, usual_interval(&self.challenged)? as f64);
        if (slowed / usual - 1.0).abs() > 0.1 {
            return None;
        }
        // A line through (refreshes so far, time), which noise in single frames hardly moves.
        let (mut refreshes, mut time, mut on_grid) = (0.0, 0.0, 0);
        let mut points = vec![(0.0, 0.0)];
        for &interval in &self.intervals {
            let count = interval as f64 / usual;
            on_grid += usize::from((count - count.round()).abs() < 0.25 && count > 0.5);
            (refreshes, time) = (refreshes + count.round(), time + interval as f64);
            points.push((refreshes, time));
        }
        let mean = points.iter().map(|point| point.0).sum::<f64>() / points.len() as f64;
        let weighted = |of: fn(&(f64, f64)) -> f64| {
            points.iter().map(|point| (point.0 - mean) * of(point)).sum::<f64>()
        };
        (on_grid * 10 >= self.intervals.len() * 9)
            .then(|| 1e9 * weighted(|point| point.0) / weighted(|point| point.1))
    }
}

fn usual_interval(intervals: &[Nanos]) -> Option<Nanos> {
    median(intervals.iter().copied()).filter(|&usual| usual > 0)
}

impl WindowFrames {
    /// The distance of the intervals from the period asked, or with none asked, from their median.
    pub fn error_us(&self) -> Option<super::Spread> {
        let asked = self.target_fps.filter(|_| !self.paced_by_compositor);
        let centre = asked.map(Rate::period_ns).or_else(|| usual_interval(&self.intervals_ns))?;
        super::Spread::of(self.intervals_ns.iter().map(|interval| (interval - centre).abs()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::{Ideal, MILLISECOND, VirtualClock};

    /// `swap` gives the time at which a frame that was drawn by a given time lets the next start.
    fn record(mode: WindowPace, mut swap: impl FnMut(Nanos) -> Nanos) -> WindowFrames {
        let clock = VirtualClock::new(Ideal);
        let mut recorder =
            Recorder::new(clock, mode, Rate::whole(50), Tuning::default(), 3 * SECOND).unwrap();
        while recorder.frame().is_some() {
            let now = recorder.clock.now();
            recorder.clock.stall(swap(now) - now);
        }
        recorder.result(false).unwrap()
    }

    #[test]
    fn vsync_gives_the_refresh_rate_through_noise_and_missed_frames() {
        let (period, mut rng) = (16_683_333, fastrand::Rng::with_seed(1));
        let frames = record(WindowPace::Vsync, |now| {
            (now / period + if rng.u8(..30) == 0 { 2 } else { 1 }) * period
                + rng.i64(0..MILLISECOND)
        });
        assert!((frames.refresh_hz.unwrap() - 59.94).abs() < 0.005);
    }

    #[test]
    fn a_steady_slow_renderer_is_not_taken_for_vsync() {
        let frames = record(WindowPace::Vsync, |now| now + 16_666_667);
        assert_eq!(frames.refresh_hz, None);
    }

    #[test]
    fn a_limiter_paces_the_window() {
        let frames = record(WindowPace::Limiter(Method::Spin), |now| now + MILLISECOND);
        assert_eq!(frames.intervals_ns, [20 * MILLISECOND; 150]);
    }
}
