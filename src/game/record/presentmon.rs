//! Recording on Windows, where PresentMon watches the game from outside.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::{env, io, thread};

use super::game::Game;
use super::{Control, Failure, MOST_BYTES, Request, patience, rest};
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
        files.filter(|file| is_console_program(file)).max()
    };
    folders.find_map(newest_in).ok_or_else(|| NOT_FOUND.to_owned())
}

/// Releases are named like `PresentMon-2.3.1-x64.exe`.
pub(super) fn is_console_program(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let middle = name.strip_prefix("presentmon").and_then(|rest| rest.strip_suffix(".exe"));
    middle.is_some_and(|middle| middle.is_empty() || middle.starts_with('-'))
}

fn start(tool: &Path, game: u32) -> io::Result<Child> {
    crate::base::system::command_without_console(tool)
        .args(["--process_id", &game.to_string(), "--output_stdout", "--no_console_stats"])
        .args(["--qpc_time", "--terminate_on_proc_exit"])
        .args(["--session_name", "Tickscope", "--stop_existing_session"])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
}

/// Copies lines to the file until it is `done` or full, and reads on so that the tool never blocks.
fn copy(log: impl Read, file: &File, lines: &AtomicU64, done: &AtomicBool) -> io::Result<bool> {
    let (mut file, mut bytes) = (BufWriter::new(file), 0);
    for line in BufReader::new(crate::base::text::decode::reader(log)).split(b'\n') {
        let line = line?;
        if !done.load(Relaxed) {
            bytes += line.len() as u64 + 1;
            if bytes < MOST_BYTES {
                file.write_all(&line).and_then(|()| file.write_all(b"\n"))?;
            }
            lines.fetch_add(u64::from(line.contains(&b',')), Relaxed);
        }
    }
    file.flush().map(|()| bytes < MOST_BYTES)
}

pub fn run(
    tool: &Path,
    request: &Request,
    control: &Control,
    file: &File,
    warn: &mut dyn FnMut(&str),
) -> Result<(), Failure> {
    let mut game = Game::start(request, None, |_| ())?;
    let mut tool = start(tool, game.id()).map_err(|cause| {
        Failure::Plain(format!("cannot start {}: {cause}. The game runs on", tool.display()))
    })?;
    let (log, mut errors) = tool.stdout.take().zip(tool.stderr.take()).expect("both are piped");
    let (lines, done, mut said) = (AtomicU64::new(0), AtomicBool::new(false), Vec::new());
    // The first line is the header.
    let has_frames = || lines.load(Relaxed) > 1;
    let (copied, has_failed) = thread::scope(|scope| {
        let copier = scope.spawn(|| copy(log, file, &lines, &done));
        scope.spawn(|| errors.read_to_end(&mut said));
        let (started, mut first_frame) = (rest(0), None);
        while matches!(tool.try_wait(), Ok(None)) && game.status().is_none() {
            let now = rest(50 * MILLISECOND);
            first_frame = first_frame.or(has_frames().then_some(now));
            let is_over = request.length.is_some_and(|length| {
                now > first_frame.map_or(started + patience(length), |first| first + length)
            });
            let ends_game = is_over || control.stop.load(Relaxed);
            if ends_game || control.leave.load(Relaxed) {
                done.store(true, Relaxed);
                if ends_game && !game.end(&[]) {
                    warn(&game.killed());
                }
                break;
            }
        }
        // It ends with the game, and only then closes its trace session.
        let deadline = rest(0) + 3 * SECOND;
        while matches!(tool.try_wait(), Ok(None)) && rest(50 * MILLISECOND) < deadline {}
        let has_failed = matches!(tool.try_wait(), Ok(Some(status)) if !status.success());
        // This fails only where it has ended already.
        let _ = tool.kill().and_then(|()| tool.wait());
        (copier.join().expect("copying does not panic"), has_failed)
    });
    match copied {
        Ok(true) => {}
        Ok(false) => warn("The recording has reached its limit. Later frames are left out."),
        Err(cause) => warn(&format!("The recording cannot be written: {cause}.")),
    }
    let said = crate::base::text::decode::text(&said).0.trim().to_owned();
    match (has_frames(), has_failed) {
        (true, false) => {}
        (true, true) => warn(&format!("PresentMon failed before the end: {said}")),
        (false, true) => {
            return Err(Failure::Plain(format!(
                "PresentMon failed: {said}. It needs an administrator, or a user in the \
                 Performance Log Users group"
            )));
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
