//! The report of files side by side: what differs, and whether by more than the noise.

use std::collections::BTreeSet;

use super::{
    Anchor, Axis, Cell, Chart, Histograms, Plot, Report, Section, Series, Shape, Table, Tone, Value,
};
use super::{judgement, picture};
use crate::base::duration::format_duration;
use crate::game::causes::Cause;
use crate::game::picture::Mark;
use crate::game::verdict::Smoothness;
use crate::library::time::Nanos;
use crate::preset::compare::{
    Answer, Change, Comparison, Fact, Figure, MethodRow, Quantity, Reading, Side,
};

/// The figures that matter for a game. The others are about a limiter that has a target.
const OF_A_GAME: [Quantity; 7] = [
    Quantity::HitchesPerMinute,
    Quantity::WorstHitchMs,
    Quantity::StepUs,
    Quantity::AverageFps,
    Quantity::LowFps,
    Quantity::LowestFps,
    Quantity::LatencyMs,
];

/// A longer list of new hitches would bury the rest of a CI log.
const MOST_NEW_HITCHES: usize = 50;

/// With `everything`, the rows that do not differ are listed too.
pub fn report(comparison: &Comparison, everything: bool) -> Report {
    let (sides, mut report) = (&comparison.sides[..], Report::new("Side by side"));
    report.add(verdict(comparison));
    report.add(timelines(comparison));
    report.add(new_hitches(comparison));
    let has_preset = sides.iter().any(|side| side.kind == "preset");
    let is_listed = |figure: &&Figure| match figure.quantity {
        Quantity::StutterPercent | Quantity::SlowPercent => false,
        quantity => has_preset || OF_A_GAME.contains(&quantity),
    };
    let legend = sides.iter().map(|side| (&side.short_label, side.shows.clone()));
    let rows = comparison.figures.iter().filter(is_listed);
    let rows = rows.map(|figure| (figure.quantity.label().to_owned(), figure));
    let on_time = has_preset.then(|| {
        let tolerance = format_duration(comparison.tolerance_us * 1e3);
        format!("A frame is on time if it is within {tolerance} of its target. ")
    });
    report.add(Section::new("Figures").facts(legend).table(figures(sides, rows)).aside(format!(
        "{}A figure is marked only where it differs from the first file's by more than the noise. \
         Hitches and latency are never marked.",
        on_time.unwrap_or_default()
    )));
    if has_preset {
        report.add(plots(comparison));
    }
    report.add(facts("Machines", sides, &comparison.host, everything));
    report.add(facts("Settings", sides, &comparison.settings, everything));
    let rows = comparison.methods.iter().flat_map(|row| {
        let listed = row.figures.iter().filter(|figure| everything || figure.differs());
        listed.map(|figure| (format!("{}: {}", row.label(), figure.quantity.label()), figure))
    });
    report.add(
        Section::new("Method by method")
            .say(Tone::Plain, MethodRow::summary(&comparison.methods))
            .table(figures(sides, rows)),
    );
    for (at, side) in sides.iter().enumerate() {
        let section = Section::new(&side.label).at(Anchor::File(at));
        let none =
            (side.findings.is_empty() && side.kind == "preset").then_some("It has no findings.");
        report.add(match &side.judgement {
            Some(judged) => judgement::headline(section, judged).text(&judged.next_step.message),
            None => section.say(Tone::Plain, none).findings(&side.findings),
        });
    }
    if has_preset {
        report.add(Section::detail("Percentiles of the absolute error").table(percentiles(sides)));
    }
    report
}

/// For each side, one word and one sentence in colour, and then what else changed.
fn verdict(comparison: &Comparison) -> Section {
    let answers = comparison.smoothness.iter().zip(&comparison.answers);
    let answers = answers.filter(|(smoothness, _)| **smoothness != Smoothness::Baseline);
    let (mut section, mut words) = (Section::default(), Vec::new());
    for (smoothness, Answer { headline, rest, .. }) in answers {
        let tone = match smoothness {
            Smoothness::Smoother => Tone::Good,
            Smoothness::Rougher => Tone::Bad,
            Smoothness::Mixed | Smoothness::Unknown => Tone::Caution,
            Smoothness::Baseline | Smoothness::Same => Tone::Plain,
        };
        words.push(smoothness);
        section = section.say(tone, [headline]).text(rest);
    }
    section.heading = match words[..] {
        [only] => format!("Verdict: {only}"),
        _ => "Verdict".to_owned(),
    };
    section.say(Tone::Caution, &comparison.cautions)
}

/// The captures' timelines, on one axis.
fn timelines(comparison: &Comparison) -> Section {
    let pictures = comparison.sides.iter().filter_map(|side| {
        let fits = side.label.chars().count() <= 40;
        Some((if fits { &side.label } else { &side.short_label }.clone(), side.picture.clone()?))
    });
    Section::default().plot(Plot::of_game(pictures))
}

fn new_hitches(comparison: &Comparison) -> Section {
    let sides = comparison.sides.iter().zip(&comparison.answers);
    let all = sides.flat_map(|(side, it)| it.new_hitches.iter().map(move |hitch| (side, hitch)));
    let more = all.clone().count().checked_sub(MOST_NEW_HITCHES).filter(|more| *more > 0);
    let runs = comparison.sides.iter().filter_map(|side| side.steadiness.as_ref());
    let roughest = runs.map(|run| &run.hitches).max_by_key(|hitches| hitches.count);
    let more = more.zip(roughest).map(|(more, hitches)| hitches.counted(more));
    let causes: BTreeSet<Cause> = all.clone().map(|row| row.1.cause).collect();
    let cures = causes.into_iter().filter(|&cause| cause != Cause::Unknown);
    let table = Table::of(all.take(MOST_NEW_HITCHES))
        .column("In", "", |row| row.0.short_label.clone())
        .column("At", "", |row| picture::moment(row.1.at_s, 1))
        .column("Length", "", |row| Value::Quantity(row.1.length_ms, 0, "ms"))
        .column("Cause", "", |(_, hitch)| {
            picture::named(&Mark {
                cause: hitch.cause,
                detail: hitch.detail.clone(),
                ..Mark::default()
            })
        });
    Section::new("New hitches")
        .table(table.build())
        .say(Tone::Aside, more.map(|more| format!("There are {more} more.")))
        .say(
            Tone::Aside,
            cures.map(|it| format!("For a developer, on {}: {}", it.label(), it.for_developers())),
        )
}

/// A table with a label for each row, and a column for each side.
fn by_side<T>(
    sides: &[Side],
    rows: impl Iterator<Item = (String, T)>,
    cell: impl Fn(&T, usize) -> Cell,
) -> Table {
    let labelled = Table::of(rows).column("", "", |row| row.0.clone());
    let table = sides.iter().enumerate().fold(labelled, |table, (at, side)| {
        table.column(&side.short_label, &side.name, |row| cell(&row.1, at))
    });
    table.build()
}

fn figures<'a>(sides: &[Side], rows: impl Iterator<Item = (String, &'a Figure)>) -> Table {
    by_side(sides, rows, |figure, at| {
        figure.values[at].map(|one| reading(figure.quantity, one)).unwrap_or_default()
    })
}

fn reading(quantity: Quantity, reading: Reading) -> Cell {
    let typed = |value: f64| match quantity {
        Quantity::LowFps | Quantity::LowestFps => Value::Quantity(value, 1, "fps"),
        Quantity::HitchesPerMinute => Value::Number(value, 1),
        Quantity::WorstHitchMs | Quantity::LatencyMs => Value::Quantity(value, 0, "ms"),
        Quantity::AverageFps => Value::Quantity(value, 2, "fps"),
        Quantity::OnTimePercent
        | Quantity::CpuPercent
        | Quantity::StutterPercent
        | Quantity::SlowPercent => Value::percent(value),
        _ => Value::Time(value * 1e3),
    };
    let (mark, meaning) = match reading.change {
        Change::Baseline => (None, "The others are compared with this."),
        Change::Untested => (None, "Its noise is not known, so no difference is marked."),
        Change::WithinNoise => (None, "The difference is within the noise."),
        Change::Higher => (Some("higher"), "It is higher, by more than the noise."),
        Change::Lower => (Some("lower"), "It is lower, by more than the noise."),
    };
    let is_better = mark
        .and(quantity.is_better_higher())
        .map(|higher| higher == (reading.change == Change::Higher));
    let (mark, tone) = match is_better {
        Some(true) => (Some("better"), Tone::Good),
        Some(false) => (Some("worse"), Tone::Bad),
        None => (mark, Tone::Plain),
    };
    let range = reading.interval.map(|ends| ends.map(typed));
    let range = range.map(|[low, high]| format!(" It probably lies between {low} and {high}."));
    let detail = format!("{} {meaning}{}", quantity.meaning(), range.unwrap_or_default());
    Cell { mark, ..Cell::new(typed(reading.value), tone, detail) }
}

fn facts(title: &str, sides: &[Side], facts: &[Fact], everything: bool) -> Section {
    let listed = facts.iter().filter(|fact| everything || fact.differs);
    let rows = listed.map(|fact| (fact.label.clone(), fact));
    let table = by_side(sides, rows, |fact, at| fact.values[at].clone().into());
    let is_alike = table.rows.is_empty() && facts.iter().any(Fact::is_shared);
    Section::new(if everything { title.to_owned() } else { format!("{title}: what differs") })
        .say(Tone::Plain, is_alike.then_some("The files show no difference here."))
        .table(table)
}

fn plots(comparison: &Comparison) -> Section {
    let sides = comparison.sides.iter().enumerate();
    let counts = sides
        .clone()
        .filter_map(|(at, side)| Some(Series::new(&side.short_label, at, side.histogram.clone()?)));
    let tolerance = (comparison.tolerance_us * 1e3) as Nanos;
    let histograms = Histograms { series: counts.collect(), target: 0, tolerance };
    let curves = sides.filter(|(_, side)| !side.error_curve.is_empty()).map(|(at, side)| {
        Series::new(
            &side.short_label,
            at,
            side.error_curve.iter().copied().map(Into::into).collect(),
        )
    });
    let frames = comparison.sides.iter().map(|side| side.frames).fold(1, u64::max);
    let chart = Chart::new([Axis::Percentile(frames), Axis::LogTime], curves.collect());
    Section::default()
        .plot(Plot::new(
            "Errors",
            "How far frames were from their target. Frames inside the band are on time.",
            Shape::Histograms(histograms),
        ))
        .plot(Plot::new(
            "Percentiles of the error",
            "The error that each share of the frames stays within. Lower is better.",
            Shape::Chart(chart),
        ))
}

fn percentiles(sides: &[Side]) -> Table {
    let listed = sides.iter().map(|side| &side.error_percentiles).find(|list| !list.is_empty());
    let rows =
        listed.into_iter().flatten().enumerate().map(|(row, at)| (format!("p{}", at.0), row));
    by_side(sides, rows, |&row, at| {
        sides[at].error_percentiles.get(row).map(|&(_, us)| Value::Time(us * 1e3)).into()
    })
}
