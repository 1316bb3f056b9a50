//! Made-up logs of games, for the tests of verdicts and comparisons. Times are in milliseconds.
#![allow(dead_code, reason = "each test file uses only some of these")]

use std::fmt::Write;

use fastrand::Rng;
use tickscope::internal::captures::{
    Analysis, Capture, Display, Input, Intent, Progress, Selection, read,
};

/// A game's rate, the length of its log and its noise.
pub struct Game {
    pub fps: f64,
    pub period: f64,
    pub count: usize,
    /// The standard deviation of a frame's noise.
    pub deviation: f64,
    pub rng: Rng,
    /// For the message of a failure.
    pub name: String,
}

/// Each of these rates, in logs of 5 to 25 seconds, with no noise to speak of and with some.
pub fn games(rates: &[f64]) -> Vec<Game> {
    let mut games = Vec::new();
    for &fps in rates {
        for (seconds, deviation) in [(5.0, 0.01), (5.0, 0.15), (11.0, 0.07), (25.0, 0.2)] {
            games.push(Game {
                fps,
                period: 1e3 / fps,
                count: (seconds * fps) as usize,
                deviation,
                rng: Rng::with_seed(games.len() as u64),
                name: format!("{fps} fps, {seconds} s, noise {deviation} ms"),
            });
        }
    }
    games
}

impl Game {
    /// About normal.
    pub fn noise(&mut self) -> f64 {
        (self.rng.f64() + self.rng.f64() + self.rng.f64() - 1.5) * 2.0 * self.deviation
    }

    /// Frames of these lengths, with the game's noise on each.
    pub fn frames(&mut self, mut length: impl FnMut(usize, &mut Rng) -> f64) -> Vec<f64> {
        (0..self.count).map(|at| (length(at, &mut self.rng) + self.noise()).max(0.05)).collect()
    }

    /// Frames that keep a schedule, each late by this much and by the noise.
    pub fn scheduled(&mut self, mut late: impl FnMut(&mut Rng) -> f64) -> Vec<f64> {
        let starts = (0..=self.count).map(|at| at as f64 * 1e3 / self.fps).collect::<Vec<_>>();
        steps(starts.into_iter().map(|due| due + late(&mut self.rng) + self.noise() * 0.7))
    }

    /// The game's frames on a clock that moves only by this step.
    pub fn on_steps(&self, step: f64) -> Vec<f64> {
        steps((0..=self.count).map(|at| (at as f64 * self.period / step + 0.37).floor() * step))
    }
}

pub fn steps(times: impl Iterator<Item = f64>) -> Vec<f64> {
    times.collect::<Vec<_>>().array_windows().map(|[before, now]| now - before).collect()
}

pub fn table(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    rows.into_iter().fold(format!("{header}\n"), |mut text, row| {
        writeln!(text, "{row}").unwrap();
        text
    })
}

pub fn column(frames: &[f64]) -> String {
    table("frametime_ms", frames.iter().map(|frame| format!("{frame:.4}")))
}

/// PresentMon's log of these frames on a display with a fixed refresh.
pub fn on_display(frames: &[f64], hz: f64) -> String {
    let (refresh, mut now) = (1e3 / hz, 0.0);
    let slot = |time: f64| (time / refresh + 0.5).ceil();
    let rows = frames.iter().map(|frame| {
        let shown = (slot(now + frame) - slot(now)) * refresh;
        now += frame;
        format!("game.exe,{},{frame:.4},{shown:.4}", u8::from(shown == 0.0))
    });
    table("Application,Dropped,MsBetweenPresents,MsBetweenDisplayChange", rows)
}

pub fn capture(log: &str) -> Capture {
    read(Input::new("log", log.as_bytes(), &Progress::default()).unwrap()).unwrap()
}

pub fn analyse(log: &str, intent: Intent) -> Analysis {
    Analysis::of(&capture(log), Selection { intent, ..Selection::default() }).unwrap()
}

pub fn meant(fps: f64) -> Intent {
    Intent { fps: Some(fps.try_into().unwrap()), ..Intent::default() }
}

pub fn display(hz: f64, vrr: bool) -> Intent {
    Intent { fps: None, display: Display { hz: Some(hz.try_into().unwrap()), vrr } }
}

pub fn ids(analysis: &Analysis) -> Vec<&str> {
    analysis.judgement.findings.iter().map(|finding| finding.id.as_str()).collect()
}
