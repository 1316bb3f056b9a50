//! The report of a game's capture: the verdict, the figures, and the frames.

use super::judgement::{rule, tone};
use super::{
    Anchor, Axis, Block, Cell, Chart, Histograms, KeyFigure, Plot, Report, Section, Series, Shape,
    Table, Tone, Value,
};
use super::{game, recording};
use crate::base::duration::format_duration;
use crate::base::frames::{Distribution, Lows};
use crate::game::capture::{Capture, Excerpt, Range};
use crate::game::result::GameResult;
use crate::game::verdict::{Analysis, Outcome};
use crate::library::time::Nanos;
use crate::preset::compare::Beside;

const MOST_STREAMS: usize = 60;

/// The answer is the `result`, and all else is detail.
pub fn report(
    result: &GameResult,
    capture: &Capture,
    outcome: &Outcome,
    beside: Option<&Beside>,
) -> Report {
    let (chosen, mut report) = (outcome.best(), Report::new(&result.name));
    report.add(game::answer(result));
    report.add(recording::how_to_set_the_cap(game::next_step(result), capture, outcome));
    report.add(game::hitches(result).explained(chosen.judgement.hint.unwrap_or_default()));
    report.add(beside.map(beside_machine).unwrap_or_default());
    report.add(Section { is_detail: true, ..game::trials(result) });
    let per_frame = capture.sampling.is_none();
    let heading = if per_frame { "Figures of play" } else { "Figures of the samples alone" };
    report.add(Section::detail(heading).with([Block::Figures(key_figures(chosen))]));
    if let Some(excerpt) = capture.excerpt(chosen.selection).ok().filter(|_| per_frame) {
        frames(&mut report, &excerpt, chosen);
    }
    report.add(rule(&chosen.judgement));
    report.add(game::more_hitches(result));
    if outcome.streams.len() > outcome.trials.as_ref().map_or(1, |trials| trials.all.len()) {
        report.add(every_stream(&outcome.streams));
    }
    report.add(the_log(capture, chosen));
    // The game's own waits show only where our cap does not hold it.
    let own = outcome.selected();
    let findings = Section::detail("What was found").findings(&chosen.judgement.findings);
    for section in [game::cures(result), recording::waits(own), recording::parts(own), findings] {
        report.add(section.at(Anchor::Developers));
    }
    report
}

/// Leaves one screen in view. A running game has plots of its own, so only the words stay then.
/// Where a button tries the cap, the line to paste goes.
pub fn fit_to_window(report: &mut Report, is_running: bool, has_button: bool) {
    for section in &mut report.sections {
        match section.anchor {
            Anchor::Answer if is_running => section.blocks.truncate(1),
            Anchor::NextStep if has_button || is_running => section.blocks.truncate(1),
            Anchor::None => section.is_detail = true,
            _ => {}
        }
    }
    report
        .sections
        .retain(|it| !is_running || matches!(it.anchor, Anchor::Answer | Anchor::NextStep));
}

fn key_figures(Analysis { figures, dropped_percent, judgement, .. }: &Analysis) -> Vec<KeyFigure> {
    let figures = judgement.play.as_ref().unwrap_or(figures);
    let average = if figures.seconds.is_none() {
        "The rate that the samples report."
    } else {
        "Frames divided by total time."
    };
    let fps = |fps: f64| Value::Quantity(fps, 1, "fps");
    let low = |lows: Option<Lows>| lows.map(|lows| fps(lows.percentile_fps));
    let ms = |ms: f64| Some(Value::Quantity(ms, 2, "ms"));
    let rows = [
        ("Average", figures.average_fps.map(fps), average),
        ("1% low", low(figures.low_1_percent), "99% of frames are at least this fast."),
        ("0.1% low", low(figures.low_0_1_percent), "The same for 99.9%. It needs 1,000 frames."),
        ("Median", ms(figures.median_ms), "Half of the frames are no longer than this."),
        ("p99", ms(figures.p99_ms), "One frame in a hundred is longer than this."),
        ("Worst", ms(figures.max_ms), "The longest frame."),
        ("Dropped", dropped_percent.map(Value::percent), "Frames that never reached the screen."),
    ];
    rows.map(|(name, value, meaning)| KeyFigure { name, value: value.into(), meaning }).into()
}

fn frames(report: &mut Report, excerpt: &Excerpt<'_>, Analysis { figures, series, .. }: &Analysis) {
    let shape = Distribution::of(excerpt.intervals(), 12);
    let histograms = Histograms {
        series: vec![Series::new(series, 0, shape.histogram)],
        target: (figures.median_ms * 1e6) as Nanos,
        tolerance: 0,
    };
    let curve = Series::new(series, 0, shape.curve.into_iter().map(Into::into).collect());
    let chart = Chart::new([Axis::Percentile(figures.frames), Axis::Time], vec![curve]);
    report.add(
        Section::detail("")
            .plot(Plot::new(
                "Histogram",
                "How long the frames took.",
                Shape::Histograms(histograms),
            ))
            .plot(Plot::new(
                "Percentiles",
                "The frame time that each share of the frames stays within.",
                Shape::Chart(chart),
            )),
    );
    let percentiles = shape.landmarks.iter().fold(Table::of([()]), |table, &(percent, us)| {
        table.column(format!("p{percent}"), "", |()| Value::Number(us / 1e3, 2))
    });
    report.add(Section::detail("Percentiles, in ms").table(percentiles.build()));
    let lows = [("1%", figures.low_1_percent), ("0.1%", figures.low_0_1_percent)];
    let lows = Table::of(lows.into_iter().filter_map(|(name, lows)| Some((name, lows?))));
    let lows = Lows::NAMES
        .iter()
        .enumerate()
        .fold(lows.column("", "", |row| row.0), |table, (at, name)| {
            table.column(*name, "", |row| Value::Number(row.1.rates()[at], 1))
        });
    report.add(Section::detail("Lows by each definition, in fps").table(lows.build()));
}

fn beside_machine(beside: &Beside) -> Section {
    let table = Table::of([&beside.game].into_iter().chain(&beside.measured))
        .column("", "", |row| row.label.clone())
        .column("Average fps", "Frames divided by total time.", |row| {
            Value::Number(row.average_fps, 2)
        })
        .column("On time", "The share of frames within the tolerance.", |row| {
            row.on_time_percent.map(Value::percent)
        })
        .column("Median error", "Half of the frames are nearer to their target.", |row| {
            Value::Time(row.median_error_us * 1e3)
        })
        .column("p99 error µs", "One frame in a hundred is further from its target.", |row| {
            Value::Tail { us: row.p99_error_us, thin: row.p99_thin }
        });
    Section::new(format!("Beside {}", beside.machine))
        .text(&beside.verdict)
        .table(table.build())
        .aside(format!(
            "A frame is on time if it is within {} of its target.",
            format_duration(beside.tolerance_us * 1e3)
        ))
}

fn every_stream(streams: &[Analysis]) -> Section {
    let mut listed: Vec<&Analysis> = streams.iter().take(MOST_STREAMS).collect();
    listed.sort_by_key(|stream| stream.number);
    let table = Table::of(listed)
        .column("", "", |stream| Value::Count(stream.number as u64))
        .column("Stream", "", |stream| stream.label.split(", swap chain").next().map(String::from))
        .column("Pacing", "", |stream| {
            let pacing = stream.judgement.pacing;
            Cell::new(pacing.to_string(), tone(pacing), &stream.judgement.verdict)
        })
        .column("Frames", "", |stream| Value::Count(stream.figures.frames))
        .column("fps", "", |stream| stream.figures.average_fps.map(|fps| Value::Number(fps, 1)))
        .column("p99 ms", "", |stream| Value::Number(stream.figures.p99_ms, 2));
    let more =
        (streams.len() > MOST_STREAMS).then(|| format!("--json lists all {}.", streams.len()));
    Section::detail("Streams (choose one with --stream)")
        .table(table.build())
        .say(Tone::Aside, more)
}

fn the_log(capture: &Capture, chosen: &Analysis) -> Section {
    let mut facts = vec![("Source", capture.origin()), ("Stream", chosen.label.clone())];
    let range = Some(chosen.selection.range).filter(|range| *range != Range::default());
    facts.extend(range.map(|range| ("Range", range.to_string())));
    facts.extend(
        (capture.skipped_rows > 0).then(|| ("Rows skipped", capture.skipped_rows.to_string())),
    );
    facts.extend(capture.system.iter().cloned());
    facts.extend(capture.warnings.iter().map(|warning| ("Warning", warning.clone())));
    Section::detail("The log").facts(facts)
}
