//! The names of other programs. They are personal, so a preset has none until they are put in.

use crate::base::finding::Kind;
use crate::machine::advice::stalls::WatchSummary;
use crate::machine::advice::{self};
use crate::machine::measure::BusyProgram;
use crate::preset::file::Preset;

/// Names these programs in the run's finding of other load, if it has one.
pub fn name_programs(preset: &mut Preset, busy: &[BusyProgram]) {
    let stored = preset.findings.iter_mut().find(|finding| finding.is(Kind::OtherLoad));
    let Some((stored, run)) = stored.zip(preset.measurements.as_mut()) else { return };
    run.conditions.get_or_insert_default().busy_programs = busy.to_vec();
    if let Some(named) =
        advice::disturbances(run).into_iter().find(|finding| finding.is(Kind::OtherLoad))
    {
        *stored = named;
    }
}

/// Takes the names of other programs out of the run and the watches.
pub fn forget_names(preset: &mut Preset) {
    name_programs(preset, &[]);
    for summary in std::mem::take(&mut preset.watches) {
        WatchSummary::store(&summary.watch, &mut preset.watches, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::system::Rank;
    use crate::library::time::SECOND;
    use crate::machine::measure::testing::{FINE, measure, plan};
    use crate::machine::measure::{BusyProgramCounter, Host};
    use crate::machine::watch::model::Machine;
    use crate::preset::file::{Settings, to_json};

    /// A run of 10 s beside an encoder, a program that ends halfway, and a build's brief compilers.
    fn busy() -> Vec<BusyProgram> {
        let mut machine = Machine::new(4, 10);
        let [encoder, idle, make] =
            ["encoder", "idle", "make"].map(|name| machine.program(name, Rank::Same));
        machine.run(encoder, 0, &[0], 9_000);
        machine.run(idle, 0, &[9_000], 100);
        let early = machine.child("early", Rank::Same, idle, 0, 4_100);
        machine.run(early, 1, &[0], 4_000);
        for start in [500, 2_500, 4_500, 6_500] {
            let compiler = machine.child("cc", Rank::Same, make, start, 600);
            machine.run(compiler, 2, &[start], 500);
        }
        let (programs, set_time) = machine.programs();
        let mut program_counter = BusyProgramCounter::start(programs, 0);
        for second in 1..=10 {
            set_time(second * SECOND);
            program_counter.count_if_due(second * SECOND);
        }
        program_counter.finish(10 * SECOND)
    }

    #[test]
    fn other_load_names_its_programs_only_when_asked_and_keeps_them_when_ranked_again() {
        let mut run = measure(&plan(60), FINE);
        run.conditions.get_or_insert_default().other_cpu_percent = Some(150.0);
        let plain =
            crate::preset::benchmark::preset(&Settings::default(), (Host::default(), run), None);
        let mut named = plain.clone();
        name_programs(&mut named, &busy());
        crate::preset::benchmark::rank(&mut named);
        let list =
            "The busiest: `encoder` (90%), `early` (40%), brief programs started by `make` (20%).";
        assert!(named.findings[0].message.ends_with(list), "{}", named.findings[0].message);
        assert!(named.has_names() && !plain.has_names() && !to_json(&plain).contains("encoder"));
        forget_names(&mut named);
        assert_eq!(named, plain);
    }
}
