//! A recording through the library, from the game's start to its end.

use std::ffi::OsString;
use std::sync::atomic::Ordering::Relaxed;

use super::caps::Turns;
use super::collector::Collector;
use super::countdown::patience;
use super::file::RecordingFile;
use super::game::Game;
use super::install::{Installed, plain_command};
use super::machine_watch::MachineWatch;
use super::obstacle::{Needs, locate, obstacle_in_file};
use super::process_watch::{Frames, ProcessWatch};
use super::request::{Control, Ending, Failure, Request, rest};
use crate::base::duration::format_duration;
use crate::base::system::game::{Handover, SharedMemory};
use crate::game::capture::GAME_ENDED;
use crate::library::probe::ring::{Ring, WORDS};
use crate::library::probe::{HANDOVER_VARIABLE, RING_VARIABLE};
use crate::library::time::{MILLISECOND, Nanos, RealClock};

/// The time between two looks at the ring, which is long beside a frame so as to disturb few.
const TICK: Nanos = 100 * MILLISECOND;

pub fn run(
    library: &[u8],
    request: &Request,
    control: &Control,
    file: &RecordingFile,
    warn: &mut dyn FnMut(&str),
) -> Result<(), Failure> {
    let Request { notes, length, .. } = request;
    let (installed, memory) = match prepare(library, request) {
        Ok(prepared) => prepared,
        Err(why) => return unrecorded(request, control, &why, warn),
    };
    let ring = Ring::new(memory.words()).expect("the memory has the ring's size");
    let mut collector = match Collector::new(ring, control, file, notes, *length) {
        Ok(collector) => collector,
        Err(why) => {
            return unrecorded(
                request,
                control,
                &format!("the file cannot be written: {why}"),
                warn,
            );
        }
    };
    let handover = Handover::start(&memory, &installed.folder);
    let variables = [
        (RING_VARIABLE, memory.path().map(OsString::from).unwrap_or_default()),
        (HANDOVER_VARIABLE, handover.path().into()),
    ];
    let mut turns = Turns::new(notes.caps.clone(), *length, fastrand::u64(..));
    let started = rest(0);
    collector.set_cap(turns.cap(), started);
    ring.show_life(started);
    let command = installed.command(&notes.launch.command, &variables);
    let mut game = Game::start(request, command, Some(memory.name()))?;
    let library = installed.library();
    let mut processes =
        ProcessWatch::new(request, Needs { library: &library, ring: memory.name() }, started);
    let mut machine = MachineWatch::start(warn);
    collector.call_witness(memory.name());
    let ending = loop {
        let now = collector.rest(TICK);
        collector.collect(now).unwrap_or_else(|why| warn(&why));
        follow_presenters(&mut game, &collector);
        collector.note_hold_ups(machine.look(now));
        let next_caps = control.live().next_caps.take();
        let is_new =
            next_caps.map(|caps| turns = Turns::new(caps, None, fastrand::u64(..))).is_some();
        if control.leave.load(Relaxed) {
            break Ending::Left;
        }
        if control.stop.load(Relaxed) || collector.countdown.is_complete(now) {
            break Ending::Asked;
        }
        if is_new || collector.countdown.game().is_some_and(|window| turns.advance(window, now)) {
            collector.set_cap(turns.cap(), now);
        }
        let frames = Frames {
            last: collector.span.map(|span| span[1]),
            played: collector.countdown.played(),
        };
        if let Some(ending) = processes.look(&mut game, frames, now, warn) {
            break ending;
        }
    };
    let now = rest(0);
    collector.collect(now).unwrap_or_else(|why| warn(&why));
    collector.set_cap(None, now);
    follow_presenters(&mut game, &collector);
    let is_game = |name: &str| name == game.name || collector.names.iter().any(|own| own == name);
    let hold_ups = machine.finish(is_game, notes.keeps_names, warn);
    collector.note_hold_ups(hold_ups);
    // Ctrl-C and Steam's Stop reach the game too, and that is no fault of its own.
    let bad_end = game.bad_end(control.stop.load(Relaxed));
    if ending == Ending::Asked {
        game.end().inspect(|killed| warn(killed));
    }
    if collector.span.is_none() {
        let has_loaded = ring.loads() > 0;
        return Err(why_no_frames(
            request,
            &game.name,
            &processes,
            has_loaded,
            bad_end,
            now - started,
        ));
    }
    // The report repeats the note, also when somebody else opens the file.
    let unnoted =
        bad_end.map(|how| format!("{how}.")).filter(|how| !collector.note(GAME_ENDED, how));
    unnoted.inspect(|how| warn(how));
    if let Some(why) = processes.obstacle_to_a_game() {
        warn(&format!(
            "These frames may be only a launcher's. What ran after them was missed: {why}."
        ));
    } else if collector.countdown.has_run_dry(now) {
        warn(
            "The frames stopped before the recording was full. They may be only a splash screen's.",
        );
    }
    Ok(())
}

fn prepare(library: &[u8], request: &Request) -> Result<(Installed, SharedMemory), String> {
    let method = request.notes.method;
    method
        .open(&mut RealClock::new())
        .map_err(|why| format!("`{method}` cannot be used: {why}"))?;
    let installed = Installed::new(library)?;
    let memory = SharedMemory::create(WORDS)
        .map_err(|why| format!("no memory can be shared with the game: {why}"))?;
    Ok((installed, memory))
}

fn follow_presenters(game: &mut Game, collector: &Collector<'_, &RecordingFile>) {
    for &presenter in collector.presenters.iter().rev() {
        game.follow(presenter, None);
    }
    collector.latest_presenter.and_then(|id| game.follow(id, collector.countdown.game()));
}

/// Runs a game that cannot be recorded, since Tickscope may be in its launch options.
pub fn unrecorded(
    request: &Request,
    control: &Control,
    why: &str,
    warn: &mut dyn FnMut(&str),
) -> Result<(), Failure> {
    let mut game = Game::start(request, plain_command(&request.notes.launch.command), None)?;
    warn(&format!("The game runs, but it is not recorded or capped: {why}."));
    let started = rest(0);
    while game.exit().is_none() && !control.leave.load(Relaxed) {
        let waited = rest(TICK) - started;
        if control.stop.load(Relaxed) || request.length.is_some_and(|it| waited > patience(it)) {
            game.end().inspect(|killed| warn(killed));
            return Err(Failure::Plain(why.to_owned()));
        }
    }
    game.bad_end(false).inspect(|how| warn(&format!("{how}.")));
    Err(Failure::Plain(why.to_owned()))
}

fn why_no_frames(
    request: &Request,
    name: &str,
    processes: &ProcessWatch<'_>,
    has_loaded: bool,
    bad_end: Option<String>,
    waited: Nanos,
) -> Failure {
    // A program may end before it can be looked at, but its file stays.
    let in_file = || obstacle_in_file(&locate(request.notes.launch.command.first()?)?);
    let obstacle = processes.obstacle().map(str::to_owned);
    let obstacle = obstacle.or_else(|| (!has_loaded).then(in_file).flatten());
    let also = bad_end.as_ref().map(|how| format!(". Also, {how}")).unwrap_or_default();
    let sandbox = processes.sandbox.filter(|_| !processes.saw_no_obstacle());
    Failure::OutOfReach(match (obstacle, sandbox, bad_end) {
        (Some(why), ..) => why + &also,
        (None, Some(sandbox), _) => format!(
            "no frames came from the game. It ran in the sandbox of {sandbox}, which may keep the \
             recording library out{also}"
        ),
        _ if !has_loaded => format!(
            "{name} never loaded the recording library. A sandbox, or a program that runs with \
             another user's rights, keeps it out{also}"
        ),
        (.., Some(how)) => return Failure::Plain(format!("{how}, before it presented a frame")),
        _ => format!(
            "{name} presented no frames in {} through OpenGL, Vulkan, SDL or X11. If it only asks \
             a running launcher to start the game, record from that launcher's options instead",
            format_duration(waited as f64)
        ),
    })
}
