//! The machine's clocks and sleeps.

use crate::machine::measure::{Measurements, SleepPoint, condition_name};
use crate::report::{Axis, Chart, Plot, Section, Series, Shape, Table, Value};

pub fn clocks(run: &Measurements) -> Section {
    let table = Table::of(&run.clocks)
        .column("Clock", "Tickscope used the first clock for all its measurements.", |clock| {
            clock.name.clone()
        })
        .column(
            "Claimed step",
            "The smallest step of this clock, according to the system.",
            |clock| Value::Time(clock.claimed_resolution_ns),
        )
        .column(
            "Seen step",
            "The smallest step that was measured. It cannot be shorter than the time that one \
             reading takes.",
            |clock| clock.observed_step_ns.map(Value::Time),
        )
        .column("Cost of a read", "How long it takes to ask this clock the time.", |clock| {
            Value::Time(clock.read_cost_ns)
        })
        .column("Steps back", "How often a reading was earlier than the one before.", |clock| {
            clock.backward_steps.map(Value::Count)
        })
        .column("Wraps in", "The time left until its count returns to zero.", |clock| {
            clock.wraps_in_s.map(|seconds| Value::Time(seconds * 1e9))
        });
    Section::detail("Clocks, measured").table(table.build())
}

/// A table for each load, with a row for each length and two columns for each kind of sleep.
pub fn sleeps(run: &Measurements) -> Section {
    let mut loads = crate::base::stats::sorted(run.sleep.iter().map(|point| point.load_threads));
    loads.dedup();
    let mut section = Section::detail("How late sleeps end, measured, in µs");
    for load in loads {
        let points = run.sleep.iter().filter(|point| point.load_threads == load);
        let mut lengths: Vec<f64> = points.map(|point| point.requested_us).collect();
        lengths.sort_by(f64::total_cmp);
        lengths.dedup();
        let mut table =
            Table::of(lengths)
                .column(format!("Asked, {}", condition_name(load)), "", |us| Value::Time(us * 1e3));
        for primitive in run.primitives(load).into_iter().take(16) {
            let curve = run.curve(primitive, load);
            let error = |us: &f64| {
                let at = curve.binary_search_by(|point| point.requested_us.total_cmp(us));
                at.ok().map(|at| &curve[at].error_us)
            };
            table = table
                .column(
                    format!("{primitive} p50"),
                    "Half of the sleeps were less late than this.",
                    |us| error(us).map(|error| Value::Number(error.p50, 0)),
                )
                .column(
                    format!("{primitive} p99"),
                    "99 sleeps in 100 were less late than this.",
                    |us| error(us).map(Value::p99),
                );
        }
        section = section.table(table.build());
    }
    section.explained("`precise` is the sleep that `adaptive` uses.")
}

pub fn sleep_plots(run: &Measurements) -> Section {
    let plot = |title: &str, error: fn(&SleepPoint) -> f64| {
        let line = |(colour, primitive)| {
            let points =
                run.curve(primitive, 0).into_iter().map(|point| [point.requested_us, error(point)]);
            Series::new(primitive, colour, points.collect())
        };
        let lines = run.primitives(0).into_iter().take(8).enumerate().map(line).collect();
        let caption = "Each line shows how late one kind of sleep ends on the idle machine, from short \
             sleeps on the left to long ones on the right. Lower is better.";
        Plot::new(title, caption, Shape::Chart(Chart::new([Axis::LogTime, Axis::Time], lines)))
    };
    Section::detail("")
        .plot(plot("Sleep curve: the median sleep", |point| point.error_us.p50))
        .plot(plot("Sleep curve: the worst sleep", |point| point.error_us.max))
}
