//! The measured methods, ranked.

use crate::benchmark::stored_ranking;
use crate::limiter::Method;
use crate::measure::{Pacing, condition_name};
use crate::preset::Preset;
use crate::ranking::{MethodResult, Rank, Ranking};
use crate::report::plot::FAMILIES;
use crate::report::table::TableBuilder;
use crate::report::{
    Axis, Cell, Chart, Histograms, Plot, Section, Series, Shape, Table, Tone, Value, method_colour,
};
use crate::stats::Histogram;
use crate::time::{MILLISECOND, Nanos, Rate, format_duration};

/// The methods in the short table.
const LEADING: usize = 5;

const ON_TIME: &str = "The share of frames whose length is within the tolerance of the period.";
const CPU: &str = "The share of one core that waiting used.";

/// A rank in a word or two, and what it means.
fn words(rank: Rank) -> (&'static str, &'static str) {
    match rank {
        Rank::Pick => ("pick", "The advised method. No other was surely better."),
        Rank::Tie => ("as good", "It meets the goal too, for about the same CPU."),
        Rank::Rival => (
            "may be better",
            "It meets the goal, but the frames do not prove that it is better than the pick.",
        ),
        Rank::Costly => ("more CPU", "It meets the goal, but uses more CPU than the pick."),
        Rank::Unsure => ("unsure", "It missed the goal, but on too few frames to be sure."),
        Rank::Uneven => ("uneven", "Too few of its frames were on time for the goal."),
        Rank::OffRate => ("off rate", "It does not run at the rate that was asked for."),
        Rank::Partial => ("partial", "It was not measured in every condition."),
    }
}

/// The loads under which any method was measured, least first.
fn loads(preset: &Preset, rate: Rate) -> Vec<u32> {
    preset.measurements.as_ref().map(|run| run.loads(rate)).unwrap_or_default()
}

/// A table that starts with each method's name and rank.
fn by_method<'a, 'b>(
    ranking: &Ranking,
    methods: impl Iterator<Item = &'a MethodResult<'b>>,
) -> TableBuilder<&'a MethodResult<'b>> {
    Table::of(methods)
        .keyed(|result| (result.method.to_owned(), ranking.rank(result) == Rank::Pick))
        .column("Method", "How the loop waits.", |result| {
            let known = result.method.parse().map(Method::summary);
            Cell::new(Value::code(result.method), Tone::Plain, known.unwrap_or_default())
        })
        .column("Rank", "How it compares with the pick, over all conditions.", |result| {
            let (word, meaning) = words(ranking.rank(result));
            Cell::new(word, Tone::Plain, meaning)
        })
}

pub fn overview(preset: &Preset, rate: Rate) -> Section {
    let Some(ranking) = stored_ranking(preset, rate) else { return Section::default() };
    let tolerance = ranking.bar.tolerance;
    let mut table = by_method(&ranking, ranking.methods.iter().take(LEADING));
    for load in loads(preset, rate) {
        let name = if load == 0 { "On time, idle" } else { "On time, busy" };
        table = table.column(name, ON_TIME, |result| {
            result.under(load).map(|condition| Value::percent(condition.on_time.value))
        });
    }
    let table = table.column("Mean CPU", CPU, |result| Value::Quantity(result.cpu.value, 2, "%"));
    let within = format_duration(tolerance as f64);
    Section::new(format!(
        "The leading methods, measured at {rate} fps (on time is within {within})"
    ))
    .table(table.build())
}

/// A table for each condition.
pub fn tables(preset: &Preset, rate: Rate) -> Vec<Section> {
    let Some(ranking) = stored_ranking(preset, rate) else { return Vec::new() };
    let tolerance = ranking.bar.tolerance;
    let section = |load: u32| {
        let of_row = |value: fn(&Pacing) -> Value| {
            move |result: &&MethodResult| result.under(load).map(|condition| value(condition.row))
        };
        let table = by_method(
            &ranking,
            ranking.methods.iter().filter(|result| result.under(load).is_some()),
        )
        .column("fps", "Frames over total time.", of_row(|row| Value::Number(row.achieved_fps, 2)))
        .column("On time %", ON_TIME, |result| {
            result.under(load).map(|condition| Value::Share(condition.on_time))
        })
        .column("CPU %", CPU, of_row(|row| Value::Number(row.cpu_percent, 2)))
        .column(
            "Frames",
            "The frames that the row rests on.",
            of_row(|row| Value::Count(row.frames)),
        )
        .column(
            "p50 µs",
            "Half of the frames were nearer to the period than this.",
            of_row(|row| Value::Number(row.error_us.p50, 0)),
        )
        .column(
            "p99 µs",
            "99 frames in 100 were nearer to the period than this.",
            of_row(|row| Value::p99(&row.error_us)),
        )
        .column(
            "Worst µs",
            "The furthest that a frame was from the period.",
            of_row(|row| Value::Number(row.error_us.max, 0)),
        )
        .column(
            "Wakes",
            "How often the thread woke in a frame.",
            of_row(|row| row.wakeups_per_frame.map(|wakeups| Value::Number(wakeups, 1)).into()),
        );
        Section::detail(format!("Every method at {rate} fps, {}, measured", condition_name(load)))
            .table(table.build())
            .aside(format!(
                "On time is within {}, with its 95% interval of confidence in brackets. p50, p99 and \
                 the worst are distances from the period. No frame is left out.",
                format_duration(tolerance as f64)
            ))
    };
    loads(preset, rate).into_iter().map(section).collect()
}

/// The presents under each placement of the wait.
pub fn placements(preset: &Preset, rate: Rate) -> Section {
    let tolerance = stored_ranking(preset, rate).map_or(0, |ranking| ranking.bar.tolerance);
    let rows = preset
        .measurements
        .iter()
        .flat_map(|run| &run.placements)
        .filter(|row| row.target_fps == rate);
    let table = Table::of(rows)
        .column("Placement", "Where in the frame the loop waits.", |row| {
            Value::code(&row.placement)
        })
        .column("Method", "", |row| Value::code(&row.method))
        .column("Condition", "", |row| condition_name(row.load_threads))
        .column("On time %", "The share of presents within the tolerance.", |row| {
            row.on_time(tolerance).map(Value::Share)
        })
        .column(
            "Input age ms",
            "From the start of a frame's work to its present, on average.",
            |row| Value::Number(row.input_age_ms, 1),
        )
        .column("Frames", "", |row| Value::Count(row.intervals_ns.len() as u64));
    Section::detail(format!("Where to wait at {rate} fps, measured")).table(table.build())
}

pub fn plots(preset: &Preset, rate: Rate) -> Section {
    let Some(ranking) = stored_ranking(preset, rate) else { return Section::default() };
    let tolerance = ranking.bar.tolerance;
    let (mut costs, mut frames) = (Vec::new(), Vec::new());
    for load in loads(preset, rate) {
        let rows =
            ranking.methods.iter().take(40).filter_map(|result| Some(result.under(load)?.row));
        let (rows, when): (Vec<&Pacing>, _) =
            (rows.collect(), format!("{rate} fps, {}", condition_name(load)));
        costs.push(cost(&rows, ranking.pick().method, &when));
        frames.push(frame_times(&rows, rate, tolerance, &when));
    }
    costs.into_iter().chain(frames).fold(Section::detail(""), Section::plot)
}

fn cost(rows: &[&Pacing], pick: &str, when: &str) -> Plot {
    let point = |row: &&Pacing| {
        Series::new(
            &row.method,
            method_colour(&row.method),
            vec![[row.cpu_percent, row.usual_error_us()]],
        )
    };
    let chart = Chart {
        chosen: rows.iter().position(|row| row.method == pick),
        legend: FAMILIES.into_iter().enumerate().collect(),
        ..Chart::new([Axis::LogPercent, Axis::LogTime], rows.iter().map(point).collect())
    };
    let caption = "Up: the error that 9 frames in 10 stay under. Across: the CPU that waiting used. \
        Lower left is better, and the large dot is the pick.";
    Plot::new(format!("Error against CPU, {when}"), caption, Shape::Chart(chart))
}

fn frame_times(rows: &[&Pacing], rate: Rate, tolerance: Nanos, when: &str) -> Plot {
    let bins = Histogram::centred(rate.period_ns(), (2 * tolerance).max(MILLISECOND), 20);
    let counted = rows.iter().filter(|row| !row.intervals_ns.is_empty()).map(|row| {
        let counts = bins.clone().with(row.intervals_ns.iter().copied());
        Series::new(&row.method, method_colour(&row.method), counts)
    });
    let histograms = Histograms { series: counted.collect(), target: rate.period_ns(), tolerance };
    let caption = "The band is on time. Counts are on a log scale, and the numbers at the sides \
        count the frames that are off the axis.";
    Plot::new(format!("Frame times, {when}"), caption, Shape::Histograms(histograms))
}
