//! The report of many presets: the default to ship comes first, and then whom it fails.

mod reporter;
mod tables;
#[cfg(test)]
mod tests;

use tables::count_machines;
pub use tables::every_cell;

use super::{Report, Section, Table, Tone, Value};
use crate::base::duration::format_duration;
use crate::library::time::Rate;
use crate::preset::fleet::{COSTLY_PERCENT, MethodScore, Reporter, Summary};

/// More than this is for the CSV and the JSON.
const MOST_EXCEPTIONS: usize = 10;

/// `chosen` is a reporter whose place among the rest is wanted.
pub fn report(summary: &Summary, chosen: Option<&Reporter>) -> Report {
    let at = summary.fps.map(|fps| format!(" at {} fps", fps.rounded())).unwrap_or_default();
    let mut report = Report::new(format!("Summary of {}{at}", count_machines(summary.machines)));
    report.add(match summary.methods.first() {
        Some(default) => conclusion(summary, default),
        None => nothing_measured(summary),
    });
    if let Some(chosen) = chosen {
        report.add(reporter::standing(summary, chosen));
    }
    report.add(exceptions(summary));
    for section in [tables::machines, tables::methods, tables::groups, tables::findings] {
        report.add(section(summary));
    }
    report.add(tables::skipped(summary));
    report
}

fn conclusion(summary: &Summary, default: &MethodScore) -> Section {
    let MethodScore {
        method, good_on, measured_on, median_cpu_percent, highest_cpu_percent, ..
    } = *default;
    let bar = summary.goal.bar();
    let (heading, tone) = match summary.rule {
        _ if good_on == 0 => (
            format!("No method is good on any machine; `{method}` is the steadiest"),
            Tone::Caution,
        ),
        Some(by) => (format!("Ship one method for each {}", by.name()), Tone::Plain),
        None => (format!("Ship `{method}`"), Tone::Plain),
    };
    let rule: Vec<_> =
        summary.groups.iter().filter(|group| Some(group.by) == summary.rule).collect();
    let served: usize = rule.iter().map(|group| group.best.good_on).sum();
    let by_rule = summary.rule.map(|_| {
        format!("That is good on {served} of {}.", count_machines(summary.measured_machines))
    });
    let rule = Table::of(rule)
        .column("For", "", |group| group.name)
        .column("Use", "", |group| Value::code(group.best.method.id()))
        .column("Good on", "", |group| format!("{} of {}", group.best.good_on, group.machines))
        .column("Median CPU", tables::CPU, |group| Value::percent(group.best.median_cpu_percent));
    let subject = if summary.rule.is_some() {
        format!("The best single default is `{method}`. It")
    } else {
        "It".to_owned()
    };
    let only = method.only_on().map(|_| {
        format!("`{method}` exists on one system only, so the others need another method.")
    });
    Section::new(heading)
        .say(Tone::Plain, by_rule)
        .table(rule.build())
        .say(tone, [format!("{subject} is good on {good_on} of the {} that measured it. It usually costs {median_cpu_percent:.1}% of a core, and at most {highest_cpu_percent:.1}%.",
            count_machines(measured_on)
        )])
        .say(Tone::Plain, passed_over(summary, default))
        .say(Tone::Caution, costly(summary, default)).say(Tone::Plain, only)
        .say(Tone::Plain, not_counted(summary, default))
        .aside(format!(
            "Good means that it holds the rate, and that {}% of its frames are within {} of the period, in each condition. That is the goal `{}`.",
            bar.percent,
            format_duration(bar.tolerance as f64),
            summary.goal.id()
        ))
}

/// Says why a method that is good on more machines is not the default.
fn passed_over(summary: &Summary, default: &MethodScore) -> Option<String> {
    let other = summary.methods.iter().find(|other| other.good_on > default.good_on)?;
    let reason = if other.median_cpu_percent > COSTLY_PERCENT {
        format!("it usually costs {:.0}% of a core", other.median_cpu_percent)
    } else {
        "that lead is too small, or rests on too few frames, to be sure".to_owned()
    };
    Some(format!("`{}` is good on {}, but {reason}.", other.method, count_machines(other.good_on)))
}

/// A method can be good on a machine only because it spins there.
fn costly(summary: &Summary, default: &MethodScore) -> Option<String> {
    let is_costly = |one: &&Reporter| {
        one.measured(default.method).is_some_and(|cell| cell.cpu_percent > COSTLY_PERCENT)
    };
    let costly: Vec<_> = summary.reporters.iter().filter(is_costly).collect();
    let (count, first) = (count_machines(costly.len()), &costly.first()?.file);
    Some(format!("It uses over {COSTLY_PERCENT}% of a core on {count}. The first is {first}."))
}

fn not_counted(summary: &Summary, default: &MethodScore) -> Vec<String> {
    let modelled = summary.modelled_methods.iter().find(|tally| tally.method == default.method);
    let modelled = modelled.map(|tally| {
        format!(
            "{} did not measure it at this rate. A replay of the measured sleeps finds it good on {} of them. That is modelled, and is not counted.",
            count_machines(tally.measured_on),
            tally.good_on
        )
    });
    let skipped = match summary.skipped.len() {
        0 => None,
        1 => Some("1 file was set aside; the reason is at the end.".to_owned()),
        count => Some(format!("{count} files were set aside; the reasons are at the end.")),
    };
    let measured = summary.reporters.iter().filter_map(|one| one.measured(default.method));
    let idle_only =
        Some(measured.filter(|cell| cell.is_idle_only).count()).filter(|&count| count > 0);
    let idle_only = idle_only.map(|count| {
        format!("For {}, only the idle figures could be judged.", count_machines(count))
    });
    idle_only.into_iter().chain(modelled).chain(skipped).collect()
}

fn nothing_measured(summary: &Summary) -> Section {
    if summary.machines == 0 {
        return Section::new("There is nothing to summarize").text(
            "No file holds a whole, undisturbed run. Ask each reporter for the file that \
             `tickscope bench -o report.json` writes.",
        );
    }
    let rates = summary.rates.iter().take(8).map(|(rate, _)| rate.rounded().to_string());
    let modelled = summary.modelled_methods.first().map(|tally| {
        format!(
            "A replay of their sleeps finds `{}` good on {} of {}. That is modelled, not measured.",
            tally.method,
            tally.good_on,
            count_machines(tally.measured_on)
        )
    });
    let is_asked = |rate: &Rate| summary.fps.is_some_and(|fps| fps.is_nearly(*rate));
    let set_aside = summary.skipped.iter().filter(|file| file.rates.iter().any(is_asked)).count();
    let section = match set_aside {
        0 => Section::new("No machine measured this rate"),
        count => Section::new("Every run at this rate was set aside").text(format!(
            "{} measured it. The reasons are at the end. Ask for a new run, made with other \
             programs closed.",
            count_machines(count)
        )),
    };
    let rates = rates.collect::<Vec<_>>().join(", ");
    section
        .text(format!("The runs that count measured these rates: {rates} fps."))
        .say(Tone::Plain, modelled)
}

fn exceptions(summary: &Summary) -> Section {
    let all = &summary.exceptions;
    let table = Table::of(all.iter().take(MOST_EXCEPTIONS))
        .keyed(|exception| (exception.file.clone(), false))
        .column("File", "", |exception| &*exception.file)
        .column("Why", "", |exception| &*exception.reason);
    Section::new(format!("Where `{}` is not good", summary.default_method.unwrap_or_default()))
        .table(table.build())
        .say(Tone::Aside, tables::more(all.len(), MOST_EXCEPTIONS))
}
