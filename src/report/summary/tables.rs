//! The evidence of a summary.

use crate::library::limiter::Method;
use crate::preset::fleet::{self, FindingCount, Group, Reporter, Summary, Trait, Verdict};
use crate::report::{Cell, Section, Table, Tone, Value};

/// More rows than this would bury a thread.
const MOST_ROWS: usize = 40;

pub(super) const CPU: &str = "The share of one core that waiting used.";

pub fn count_machines(count: usize) -> String {
    if count == 1 { "1 machine".to_owned() } else { format!("{count} machines") }
}

/// Says that a table was cut, if it was.
pub(super) fn more(rows: usize, shown: usize) -> Option<String> {
    (rows > shown).then(|| format!("These are the first {shown} of {rows}. The CSV has them all."))
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Good => "good",
        Verdict::Unsure => "unsure",
        Verdict::Uneven => "uneven",
        Verdict::OffRate => "off rate",
    }
}

/// A method's share of frames on time on one machine.
pub(super) fn share(reporter: &Reporter, method: Method) -> Cell {
    let Some(cell) = reporter.cell(method) else { return Cell::default() };
    let mark = match (cell.is_modelled, cell.is_good()) {
        (true, true) => Some("modelled"),
        (true, false) => Some("modelled, bad"),
        (false, good) => (!good).then_some(word(cell.verdict)),
    };
    let tone = match (cell.is_modelled, cell.is_good()) {
        (true, _) => Tone::Aside,
        (false, true) => Tone::Plain,
        (false, false) => Tone::Caution,
    };
    Cell { mark, ..Cell::new(Value::Number(cell.on_time_percent, 1), tone, cell.describe()) }
}

pub fn machines(summary: &Summary) -> Section {
    let mut reporters: Vec<&Reporter> = summary.reporters.iter().collect();
    if let Some(&default) = summary.leading.first() {
        reporters.sort_by_key(|reporter| reporter.cell(default).is_some_and(fleet::Cell::is_good));
    }
    let mut table = Table::of(reporters.into_iter().take(MOST_ROWS))
        .keyed(|reporter| (reporter.file.clone(), false))
        .column("File", "", |reporter| Cell::new(&*reporter.file, Tone::Plain, &reporter.machine))
        .column("System", "", |reporter| reporter.groups[0]);
    for &method in &summary.leading {
        table = table.column(method.id(), method.summary(), |reporter| share(reporter, method));
    }
    Section::detail("The share of frames on time on each machine, in percent")
        .table(table.build())
        .explained(
            "Each figure is from the worse condition, idle or busy. A figure with no mark was \
             measured and is good. A modelled one comes from a replay of that machine's sleeps.",
        )
        .say(Tone::Aside, more(summary.reporters.len(), MOST_ROWS))
}

pub fn methods(summary: &Summary) -> Section {
    let table = Table::of(&summary.methods)
        .column("Method", "", |tally| {
            Cell::new(Value::code(tally.method.id()), Tone::Plain, tally.method.summary())
        })
        .column("Good on", "The machines where it met the goal.", |tally| {
            Value::Count(tally.good_on as u64)
        })
        .column("Wrong rate on", "The machines where it ran too fast or too slowly.", |tally| {
            Value::Count(tally.off_rate_on as u64)
        })
        .column("Measured on", "", |tally| Value::Count(tally.measured_on as u64))
        .column("Median on time", "", |tally| Value::percent(tally.median_on_time_percent))
        .column("Median CPU", CPU, |tally| Value::percent(tally.median_cpu_percent))
        .column("Highest CPU", CPU, |tally| Value::percent(tally.highest_cpu_percent));
    Section::detail("Every method, measured").table(table.build())
}

pub fn groups(summary: &Summary) -> Section {
    let differs = |group: &&Group| group.machines < summary.measured_machines;
    let count = |machines: usize| Value::Count(machines as u64);
    let table = Table::of(summary.groups.iter().filter(differs))
        .column("Group", "", |group| group.name)
        .column("Machines", "", |group| count(group.machines))
        .column("Served by the default", "", |group| count(group.default_good_on))
        .column("Its best method", "", |group| Value::code(group.best.method.id()))
        .column("Served by that", "", |group| count(group.best.good_on));
    let alike = summary.groups.iter().filter(|group| !differs(group));
    let alike = alike.map(|group| format!("{} ({})", group.by.name(), group.name));
    let alike = alike.collect::<Vec<_>>().join("; ");
    Section::detail("Groups of machines").table(table.build()).say(
        Tone::Plain,
        (!alike.is_empty()).then(|| format!("The machines do not differ in these ways: {alike}.")),
    )
}

pub fn findings(summary: &Summary) -> Section {
    let share = |count: &&FindingCount| {
        Value::Quantity(count.machines as f64 * 100.0 / summary.machines as f64, 0, "%")
    };
    let table = Table::of(&summary.findings)
        .column("Finding", "", |count| &*count.title)
        .column("Severity", "", |count| <&str>::from(count.severity))
        .column("Machines", "", |count| Value::Count(count.machines as u64))
        .column("Share", "", share);
    Section::detail("How often each finding occurs").table(table.build())
}

pub fn skipped(summary: &Summary) -> Section {
    let table = Table::of(summary.skipped.iter().take(MOST_ROWS))
        .column("File", "", |skipped| &*skipped.file)
        .column("Why", "", |skipped| &*skipped.reason);
    let section =
        Section { is_detail: summary.machines > 0, ..Section::new("Files that were set aside") };
    section.table(table.build()).say(Tone::Aside, more(summary.skipped.len(), MOST_ROWS))
}

/// Every file against every method, for a spreadsheet.
pub fn every_cell(summary: &Summary) -> Table {
    let counted =
        summary.reporters.iter().map(|one| (&one.file, Some(one), summary.exception(one)));
    let skipped = summary.skipped.iter().map(|one| (&one.file, None, Some(one.reason.clone())));
    let mut table = Table::of(counted.chain(skipped))
        .column("file", "", |row| row.0.as_str())
        .column("counted", "", |row| if row.1.is_some() { "yes" } else { "no" })
        .column("machine", "", |row| row.1.map(|one| &*one.machine));
    for (at, by) in Trait::ALL.into_iter().enumerate() {
        table = table.column(by.name(), "", |row| row.1.map(|one| one.groups[at]));
    }
    let mut methods: Vec<Method> = summary.methods.iter().map(|tally| tally.method).collect();
    methods.extend(
        summary.leading.iter().filter(|method| !methods.contains(method)).collect::<Vec<_>>(),
    );
    for method in methods {
        let result = |cell: &fleet::Cell| {
            format!("{}{}", word(cell.verdict), if cell.is_modelled { " (modelled)" } else { "" })
        };
        table = table
            .column(method.id(), "", |row| row.1.and_then(|one| one.cell(method)).map(result))
            .column(format!("{method} on time %"), "", |row| {
                Some(Value::Number(row.1?.cell(method)?.on_time_percent, 1))
            })
            .column(format!("{method} CPU %"), "", |row| {
                Some(Value::Number(row.1?.cell(method)?.cpu_percent, 2))
            });
    }
    table.column("reason", "", |row| row.2.clone()).build()
}
