//! The measured methods, ranked.

use crate::base::duration::format_duration;
use crate::base::stats::Histogram;
use crate::library::limiter::Method;
use crate::library::time::{MILLISECOND, Nanos, Rate};
use crate::machine::measure::{Pacing, condition_name};
use crate::machine::ranking::{MethodResult, Rank, Ranking};
use crate::preset::benchmark::stored_ranking;
use crate::preset::file::Preset;
use crate::report::plot::FAMILIES;
use crate::report::table::TableBuilder;
use crate::report::{
    Axis, Cell, Chart, Histograms, Plot, Section, Series, Shape, Table, Tone, Value, method_colour,
};

/// The methods in the short table.
const LEADING: usize = 5;

const ON_TIME: &str =
    "The share of frames that were as long as they should be, give or take the tolerance.";
const CPU: &str = "The CPU time that the limiter used while it waited. 100% is one whole core.";

/// A rank in a word or two, and what it means.
fn words(rank: Rank) -> (&'static str, &'static str) {
    match rank {
        Rank::Pick => ("pick", "The advised method. No other was surely better."),
        Rank::Tie => ("as good", "It meets the goal too, for about the same CPU."),
        Rank::Rival => (
            "may be better",
            "It meets the goal and may be better than the pick, but there were too few frames to \
             be sure.",
        ),
        Rank::Costly => ("more CPU", "It meets the goal, but uses more CPU than the pick."),
        Rank::Unsure => {
            ("unsure", "It missed the goal in this run, but there were too few frames to be sure.")
        }
        Rank::Uneven => ("uneven", "Too few of its frames were on time for the goal."),
        Rank::OffRate => (
            "off rate",
            "It ran faster or slower than the rate that you asked for, in at least one condition.",
        ),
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
        .column(
            "Rank",
            "How it compares with the advised method (the pick). The rank is for the whole run, \
             so it is the same in the idle and the busy table.",
            |result| {
                let (word, meaning) = words(ranking.rank(result));
                Cell::new(word, Tone::Plain, meaning)
            },
        )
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
        "The leading methods, measured at {rate} fps (on time: error up to {within})"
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
        .column(
            "fps",
            "The number of frames, divided by the total time.",
            of_row(|row| Value::Number(row.achieved_fps, 2)),
        )
        .column("On time %", ON_TIME, |result| {
            result.under(load).map(|condition| Value::Share(condition.on_time))
        })
        .column("CPU %", CPU, of_row(|row| Value::Number(row.cpu_percent, 2)))
        .column("Frames", "How many frames were measured.", of_row(|row| Value::Count(row.frames)))
        .column(
            "p50 µs",
            "Half of the frames had a smaller error than this.",
            of_row(|row| Value::Number(row.error_us.p50, 0)),
        )
        .column(
            "p99 µs",
            "99 frames in 100 had a smaller error than this.",
            of_row(|row| Value::p99(&row.error_us)),
        )
        .column(
            "Worst µs",
            "The largest error of any frame.",
            of_row(|row| Value::Number(row.error_us.max, 0)),
        )
        .column(
            "Wake-ups",
            "How many times the limiter woke from a sleep in each frame. More wake-ups use more \
             power.",
            of_row(|row| row.wakeups_per_frame.map(|wakeups| Value::Number(wakeups, 1)).into()),
        );
        Section::detail(format!("Every method at {rate} fps, {}, measured", condition_name(load)))
            .table(table.build())
            .aside(format!(
                "A frame's error is how much too long or too short it was. It is on time if the \
                 error is at most {}. The brackets give the 95% confidence interval. p50 is the \
                 median error, and 99% of errors are below p99. No frame is left out.",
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
        .column(
            "On time %",
            "The share of frames that were presented (handed to the display) on time.",
            |row| row.on_time(tolerance).map(Value::Share),
        )
        .column(
            "Input age ms",
            "The average time from the start of a frame's work, when it reads the input, until it \
             is presented. Lower is better.",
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
    let caption = "A higher dot has larger errors: 9 frames in 10 stay under that value. A dot further \
         right uses more CPU. Lower left is best, and the large dot is the advised method.";
    Plot::new(format!("Error against CPU, {when}"), caption, Shape::Chart(chart))
}

fn frame_times(rows: &[&Pacing], rate: Rate, tolerance: Nanos, when: &str) -> Plot {
    let bins = Histogram::centred(rate.period_ns(), (2 * tolerance).max(MILLISECOND), 20);
    let counted = rows.iter().filter(|row| !row.intervals_ns.is_empty()).map(|row| {
        let counts = bins.clone().with(row.intervals_ns.iter().copied());
        Series::new(&row.method, method_colour(&row.method), counts)
    });
    let histograms = Histograms { series: counted.collect(), target: rate.period_ns(), tolerance };
    let caption = "Frames inside the band are on time. Bar heights are on a log scale. The numbers at the \
         sides count the frames that are too short or too long for the plot.";
    Plot::new(format!("Frame times, {when}"), caption, Shape::Histograms(histograms))
}
