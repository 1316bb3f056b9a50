//! Recording on Windows, where PresentMon watches the game from outside.

use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::{env, fs, io, thread};

use super::countdown::patience;
use super::file::RecordingFile;
use super::game::Game;
use super::install::plain_command;
use super::request::{Control, Failure, MOST_BYTES, Request, rest};
use crate::base::system::command_without_console;
use crate::library::time::{MILLISECOND, SECOND};

const NOT_FOUND: &str = "recording on Windows needs PresentMon, which was not found. Get its \
    console program from https://github.com/GameTechDev/PresentMon/releases and put it beside \
    tickscope.exe or on the PATH, or name its file in TICKSCOPE_PRESENTMON";

/// PresentMon's console program, or how to get it.
pub fn find() -> Result<PathBuf, String> {
    if let Some(named) = env::var_os("TICKSCOPE_PRESENTMON").filter(|named| !named.is_empty()) {
        let missing = format!("TICKSCOPE_PRESENTMON names {}, which is no file", named.display());
        return Some(PathBuf::from(named)).filter(|file| file.is_file()).ok_or(missing);
    }
    let beside = env::current_exe().ok().and_then(|own| own.parent().map(Path::to_owned));
    let installed = env::var_os("ProgramFiles")
        .map(|at| Path::new(&at).join(r"Intel\PresentMon\PresentMonConsoleApplication"));
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders = beside.into_iter().chain(installed).chain(env::split_paths(&path));
    let newest_in = |folder: PathBuf| {
        let files = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        best_of(files)
    };
    folders.find_map(newest_in).ok_or_else(|| NOT_FOUND.to_owned())
}

/// The console program that suits this system, in its newest release.
fn best_of(files: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let rank = |file: &Path| {
        // Releases are named like `PresentMon-2.3.1-x64.exe`.
        let name = file.file_name()?.to_string_lossy().to_lowercase();
        let middle = name.strip_prefix("presentmon")?.strip_suffix(".exe")?;
        let parts: Vec<&str> = middle.split('-').collect();
        let numbers = |part: &&str| part.split('.').map(|it| it.parse().ok()).collect();
        let version: Option<Vec<u32>> = parts.iter().find_map(numbers);
        let own = if env::consts::ARCH == "aarch64" { "arm64" } else { "x64" };
        let runs = own == "arm64" || !parts.contains(&"arm64");
        (runs && parts[0].is_empty())
            .then(|| (!parts.contains(&"x86"), version, parts.contains(&own)))
    };
    files.filter_map(|file| Some((rank(&file)?, file))).max().map(|best| best.1)
}

const SESSION: [&str; 2] = ["--session_name", "Tickscope"];

/// It uses only options that 1.x and 2.x share. `--output_stdout` also turns the statistics off.
fn start(tool: &Path, game: u32) -> io::Result<Child> {
    command_without_console(tool)
        .args(["--process_id", &game.to_string(), "--output_stdout"])
        .args(["--qpc_time", "--terminate_on_proc_exit", "--stop_existing_session"])
        .args(SESSION)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
}

/// Ends the trace session of a PresentMon that was killed, which would run on until Windows starts
/// again. 1.x has a shorter name for the option.
fn end_session(tool: &Path) -> bool {
    ["--terminate_existing_session", "--terminate_existing"].into_iter().any(|option| {
        let mut command = command_without_console(tool);
        command.args(SESSION).arg(option).output().is_ok_and(|done| done.status.success())
    })
}

/// Copies lines to the file until it is `done` or full, and reads on so that the tool never blocks.
fn copy(
    log: impl Read,
    file: &RecordingFile,
    lines: &AtomicU64,
    done: &AtomicBool,
) -> io::Result<bool> {
    let (mut file, mut bytes, mut written) = (BufWriter::new(file), 0, Ok(()));
    for line in BufReader::new(crate::base::text::decode::reader(log)).split(b'\n') {
        let mut line = line?;
        line.push(b'\n');
        if !done.load(Relaxed) {
            bytes += line.len() as u64;
            if bytes < MOST_BYTES && written.is_ok() {
                written = file.write_all(&line);
            }
            lines.fetch_add(u64::from(line.contains(&b',')), Relaxed);
        }
    }
    written.and_then(|()| file.flush()).map(|()| bytes < MOST_BYTES)
}

pub fn run(
    program: &Path,
    request: &Request,
    control: &Control,
    file: &RecordingFile,
    warn: &mut dyn FnMut(&str),
) -> Result<(), Failure> {
    let mut game = Game::start(request, plain_command(&request.notes.launch.command), None)?;
    let mut tool = start(program, game.id()).map_err(|cause| {
        Failure::Plain(format!("cannot start {}: {cause}. The game runs on", program.display()))
    })?;
    let (log, mut errors) = tool.stdout.take().zip(tool.stderr.take()).expect("both are piped");
    let (lines, done, mut said) = (AtomicU64::new(0), AtomicBool::new(false), Vec::new());
    // The first line is the header.
    let has_frames = || lines.load(Relaxed) > 1;
    let mut bad_end = None;
    let (copied, exit) = thread::scope(|scope| {
        let copier = scope.spawn(|| copy(log, file, &lines, &done));
        scope.spawn(|| errors.read_to_end(&mut said));
        let (started, mut first_frame) = (rest(0), None);
        while matches!(tool.try_wait(), Ok(None)) && game.exit().is_none() {
            let now = rest(50 * MILLISECOND);
            first_frame = first_frame.or(has_frames().then_some(now));
            let is_over = request.length.is_some_and(|length| {
                now > first_frame.map_or(started + patience(length), |first| first + length)
            });
            let ends_game = is_over || control.stop.load(Relaxed);
            if ends_game || control.leave.load(Relaxed) {
                done.store(true, Relaxed);
                ends_game.then(|| game.end()).flatten().inspect(|killed| warn(killed));
                break;
            }
        }
        bad_end = game.bad_end(done.load(Relaxed));
        // It ends with the game, and only then closes its trace session.
        let deadline = rest(0) + 3 * SECOND;
        while matches!(tool.try_wait(), Ok(None)) && rest(50 * MILLISECOND) < deadline {}
        let exit = tool.try_wait().ok().flatten();
        if exit.is_none() {
            // This fails only where it has just ended.
            let _ = tool.kill().and_then(|()| tool.wait());
            if !end_session(program) {
                warn(
                    "PresentMon's trace may still be running. `logman stop Tickscope -ets` ends it.",
                );
            }
        }
        (copier.join().expect("copying does not panic"), exit)
    });
    match copied {
        Ok(true) => {}
        Ok(false) => warn("The recording has reached its limit. Later frames are left out."),
        Err(cause) => warn(&format!("The recording cannot be written: {cause}.")),
    }
    let said = crate::base::text::decode::text(&said).0.trim().to_owned();
    bad_end.inspect(|how| warn(&format!("{how}.")));
    match (has_frames(), exit.is_some_and(|exit| !exit.success())) {
        (true, false) => {}
        (true, true) => warn(&format!("PresentMon failed before the end: {said}")),
        (false, true) => {
            /// Its exit code when it cannot start a trace session.
            const NO_SESSION: i32 = 6;
            let rights =
                ". It needs an administrator, or a user in the Performance Log Users group";
            let hint = if exit.and_then(|it| it.code()) == Some(NO_SESSION) { rights } else { "" };
            return Err(Failure::Plain(format!("PresentMon failed: {said}{hint}")));
        }
        (false, false) => {
            return Err(Failure::Plain(format!(
                "PresentMon saw no frames from {}. If that is a launcher, record the game's own \
                 program instead",
                game.name
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_console_program_for_this_system_is_chosen() {
        let best = |names: &[&str]| best_of(names.iter().map(PathBuf::from));
        let names = [
            "PresentMon-2.10.0-x64.exe",
            "PresentMon-2.10.0-x86.exe",
            "PresentMon-2.9.1-x64.exe",
            "presentmon.exe",
            "PresentMonService.exe",
            "PresentMon-3.msi",
        ];
        assert_eq!(best(&names), Some(names[0].into()));
        assert_eq!((best(&names[3..]), best(&names[4..])), (Some(names[3].into()), None));
    }
}
