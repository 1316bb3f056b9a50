//! Where one reporter stands among the rest.

use super::tables::{self, count_machines};
use crate::library::limiter::Method;
use crate::preset::fleet::{Reporter, Summary};
use crate::report::{Anchor, Section, Table, Tone, Value};

pub fn standing(summary: &Summary, chosen: &Reporter) -> Section {
    let default = summary.leading.first().copied();
    let usual = default.and_then(|method| chosen.cell(method));
    let (tone, verdict) = match (summary.exception(chosen), usual) {
        (Some(reason), _) => (Tone::Caution, format!("The default does not suit them. {reason}")),
        (None, Some(cell)) if cell.is_modelled => (Tone::Plain, cell.describe()),
        (None, Some(cell)) => (Tone::Good, format!("The default suits them. {}", cell.describe())),
        (None, None) => (Tone::Plain, "They did not measure the default at this rate.".to_owned()),
    };
    let median = |method: &Method| {
        let tally = summary.methods.iter().find(|tally| tally.method == *method)?;
        Some(Value::Number(tally.median_on_time_percent, 1))
    };
    let table = Table::of(summary.leading.iter().copied())
        .column("Method", "", |method| Value::code(method.id()))
        .column("Their on time %", "", |&method| tables::share(chosen, method))
        .column("Median on time %", "Of all the machines that measured it.", median)
        .column("Their CPU", tables::CPU, |&method| {
            chosen.measured(method).map(|cell| Value::percent(cell.cpu_percent))
        });
    let findings = summary
        .findings
        .iter()
        .filter(|count| chosen.findings.iter().any(|finding| finding.id == count.id));
    let findings = findings.map(|count| {
        let often = format!(
            "{} ({} of {}).",
            count.title,
            count.machines,
            count_machines(summary.machines)
        );
        ("Finding", often)
    });
    let machine = Some(("Machine", chosen.machine.clone())).filter(|fact| !fact.1.is_empty());
    Section::new(format!("Where {} stands", chosen.file))
        .at(Anchor::File(chosen.source))
        .say(tone, [verdict])
        .say(Tone::Plain, default.and_then(|method| place(summary, chosen, method)))
        .facts(machine.into_iter().chain([("Groups", chosen.groups.join("; "))]).chain(findings))
        .table(table.build())
}

fn place(summary: &Summary, chosen: &Reporter, method: Method) -> Option<String> {
    let own = chosen.measured(method)?.on_time_percent;
    let others = summary.reporters.iter().filter(|other| other.source != chosen.source);
    let shares: Vec<f64> =
        others.filter_map(|other| Some(other.measured(method)?.on_time_percent)).collect();
    let better = shares.iter().filter(|&&share| share > own).count();
    (!shares.is_empty()).then(|| {
        format!(
            "Of the {} other machines, {better} had more frames on time with `{method}`.",
            shares.len()
        )
    })
}
