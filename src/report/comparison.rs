//! The report of files side by side: what differs, and whether by more than the noise.

use super::{
    Anchor, Axis, Cell, Chart, Histograms, Plot, Report, Section, Series, Shape, Table, Tone, Value,
};
use crate::compare::{Change, Comparison, Fact, Figure, Quantity, Reading, Side};
use crate::time::{Nanos, format_duration};

/// With `everything`, the rows that do not differ are listed too.
pub fn report(comparison: &Comparison, everything: bool) -> Report {
    let (sides, mut report) = (&comparison.sides[..], Report::new("Side by side"));
    report.add(
        Section::new("Verdict").text(&comparison.verdict).say(Tone::Caution, &comparison.cautions),
    );
    let legend = sides.iter().map(|side| (&side.letter, format!("{}: {}", side.name, side.shows)));
    let rows = comparison.figures.iter().map(|figure| (figure.quantity.label().to_owned(), figure));
    report.add(Section::new("Figures").facts(legend).table(figures(sides, rows)).aside(format!(
        "A figure is marked higher or lower where it differs from the first by more than the noise. \
         On time is within {}.",
        format_duration(comparison.tolerance_us * 1e3)
    )));
    report.add(plots(comparison));
    report.add(facts("Machines", sides, &comparison.host, everything));
    report.add(facts("Settings", sides, &comparison.settings, everything));
    let rows = comparison.methods.iter().flat_map(|row| {
        let listed = row.figures.iter().filter(|figure| everything || figure.differs());
        listed.map(|figure| (format!("{}: {}", row.label(), figure.quantity.label()), figure))
    });
    report.add(Section::new("Method by method").table(figures(sides, rows)));
    for (at, side) in sides.iter().enumerate() {
        let section = Section::new(format!("{}: {}", side.letter, side.name)).at(Anchor::File(at));
        let none =
            (side.findings.is_empty() && side.kind == "preset").then_some("It has no findings.");
        report.add(section.say(Tone::Plain, none).findings(&side.findings));
    }
    report.add(Section::detail("Percentiles of the absolute error").table(percentiles(sides)));
    report
}

/// A table with a label for each row, and a column for each side.
fn by_side<T>(
    sides: &[Side],
    rows: impl Iterator<Item = (String, T)>,
    cell: impl Fn(&T, usize) -> Cell,
) -> Table {
    let labelled = Table::of(rows).column("", "", |row| row.0.clone());
    let table = sides.iter().enumerate().fold(labelled, |table, (at, side)| {
        table.column(&side.letter, &side.name, |row| cell(&row.1, at))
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
        Quantity::AverageFps => Value::Quantity(value, 2, "fps"),
        Quantity::OnTimePercent | Quantity::CpuPercent => Value::percent(value),
        _ => Value::Time(value * 1e3),
    };
    let (mark, meaning) = match reading.change {
        Change::Baseline => (None, "The others are compared with this."),
        Change::Untested => (None, "It was not tested against the noise."),
        Change::WithinNoise => (None, "The difference is within the noise."),
        Change::Higher => (Some("higher"), "It is higher, by more than the noise."),
        Change::Lower => (Some("lower"), "It is lower, by more than the noise."),
    };
    let range = reading.interval.map(|ends| ends.map(typed));
    let range = range.map(|[low, high]| format!(" It probably lies between {low} and {high}."));
    let detail = format!("{} {meaning}{}", quantity.meaning(), range.unwrap_or_default());
    Cell { mark, ..Cell::new(typed(reading.value), Tone::Plain, detail) }
}

fn facts(title: &str, sides: &[Side], facts: &[Fact], everything: bool) -> Section {
    let listed = facts.iter().filter(|fact| everything || fact.differs);
    let rows = listed.map(|fact| (fact.label.clone(), fact));
    let table = by_side(sides, rows, |fact, at| fact.values[at].clone().into());
    let is_alike = table.rows.is_empty() && facts.iter().any(Fact::is_shared);
    Section::new(if everything { title.to_owned() } else { format!("{title}: what differs") })
        .say(Tone::Plain, is_alike.then_some("The files agree on all of this."))
        .table(table)
}

fn plots(comparison: &Comparison) -> Section {
    let sides = comparison.sides.iter().enumerate();
    let counts = sides
        .clone()
        .filter_map(|(at, side)| Some(Series::new(&side.letter, at, side.histogram.clone()?)));
    let tolerance = (comparison.tolerance_us * 1e3) as Nanos;
    let histograms = Histograms { series: counts.collect(), target: 0, tolerance };
    let curves =
        sides.clone().filter(|(_, side)| !side.error_curve.is_empty()).map(|(at, side)| {
            Series::new(
                &side.letter,
                at,
                side.error_curve.iter().copied().map(Into::into).collect(),
            )
        });
    let frames = sides.map(|(_, side)| side.frames).fold(1, u64::max);
    let chart = Chart::new([Axis::Percentile(frames), Axis::LogTime], curves.collect());
    Section::default()
        .plot(Plot::new(
            "Errors",
            "How far frames were from their target. The band is on time.",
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
