//! Watching the machine beside a recorded game, to learn which late frames were not the game's doing.

use crate::game::capture::HoldUp;
use crate::library::time::{Nanos, SECOND};
use crate::machine::advice::stalls::WatchSummary;
use crate::machine::watch::{Cause, FAIR_WAIT, Session, Stall, Watch};

/// How often standstills are written, so that a recorder that is killed loses few of them.
const BETWEEN_REPORTS: Nanos = 3 * SECOND;

pub struct MachineWatch {
    /// None where it could not start. The recording matters more.
    session: Option<Session>,
    next_report: Nanos,
    /// The start of the last standstill that was reported, and how many the watch had counted.
    reported: (Nanos, u64),
}

impl MachineWatch {
    pub fn start(warn: &mut dyn FnMut(&str)) -> Self {
        let failed = |cause: &_| warn(&format!("Stalls of the machine will not be seen: {cause}."));
        Self {
            session: Session::beside_a_game().inspect_err(failed).ok(),
            next_report: 0,
            reported: (0, 0),
        }
    }

    /// The new times in which a core or the machine stood still. The stalls that programs cause come
    /// only at the end, when it is known which of them were the game's own.
    pub fn look(&mut self, now: Nanos) -> Vec<HoldUp> {
        let Some(session) = self.session.as_ref().filter(|_| now >= self.next_report) else {
            return Vec::new();
        };
        self.next_report = now + BETWEEN_REPORTS;
        let totals = session.totals().causes.into_iter();
        let still = totals.filter(|total| Cause::of(&total.cause) != Cause::OtherProgram);
        let (count, (last, known)) = (still.map(|total| total.stalls).sum(), self.reported);
        if count == known {
            return Vec::new();
        }
        let mut new = hold_ups(&session.so_far(), session.started_at(), |_| false, false);
        new.retain(|held| held.is_standstill() && held.at > last);
        self.reported = (new.last().map_or(last, |held| held.at), count);
        new
    }

    /// The rest of the stalls, on the monotonic clock. `is_game` knows the game's programs by name. The person is
    /// told of a suspect whether or not its name is kept.
    pub fn finish(
        self,
        is_game: impl Fn(&str) -> bool,
        names: bool,
        warn: &mut dyn FnMut(&str),
    ) -> Vec<HoldUp> {
        let Some(session) = self.session else { return Vec::new() };
        let (start, mut watch) = (session.started_at(), session.finish());
        let mut hold_ups = hold_ups(&watch, start, &is_game, names);
        hold_ups.retain(|held| !held.is_standstill() || held.at > self.reported.0);
        watch.suspects.retain(|suspect| !suspect.name.as_deref().is_some_and(&is_game));
        if !watch.suspects.is_empty() {
            warn(&WatchSummary::of(watch, None).sentence);
        }
        hold_ups
    }
}

/// A sleeper that waits for the game itself, or briefly for anybody, says nothing about the game.
pub(super) fn hold_ups(
    watch: &Watch,
    start: Nanos,
    is_game: impl Fn(&str) -> bool,
    names: bool,
) -> Vec<HoldUp> {
    let hold_up = |stall: &Stall| {
        let span = (stall.length_ms * 1e6) as Nanos;
        let name = stall.suspect.and_then(|place| watch.suspects.get(place)?.name.as_deref());
        let counts = match (name, Cause::of(&stall.cause)) {
            (Some(name), _) => !is_game(name),
            (None, Cause::OtherProgram) => span >= FAIR_WAIT,
            (None, _) => true,
        };
        counts.then(|| HoldUp {
            at: start + (stall.at_s * 1e9) as Nanos,
            span,
            lost: span,
            cause: stall.cause.clone(),
            program: name.filter(|_| names).map(str::to_owned),
        })
    };
    watch.stalls.iter().filter_map(hold_up).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::system::Rank;
    use crate::machine::watch::model::Machine;

    #[test]
    fn the_games_own_stalls_and_fair_waits_are_left_out_and_names_are_kept_only_when_asked() {
        let mut machine = Machine::new(3, 4);
        let [game, poller] = ["game", "poller"].map(|name| machine.program(name, Rank::Higher));
        machine.hog(game, &[0], &[100, 1_100, 2_100, 3_100], 20);
        machine.hog(poller, &[1], &[500, 1_500, 2_500], 12);
        machine.spinner("encoder", 2);
        let watch = machine.watch_beside_a_game();
        for names in [false, true] {
            let found = hold_ups(&watch, 0, |name| name == "game", names);
            let programs: Vec<_> = found.iter().map(|found| found.program.as_deref()).collect();
            assert_eq!(programs, [names.then_some("poller"); 3]);
        }
    }
}
