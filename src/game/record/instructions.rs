//! What a person pastes so that a game starts under Tickscope, in the form that its launcher takes.

use std::env;
use std::path::{Path, PathBuf};

use crate::base::system::game::{Launch, Launcher};
use crate::library::limiter::{Method, Placement};
use crate::library::probe::ring::Cap;

/// What Tickscope is to do with the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Record,
    /// Record it while this cap and no cap take turns.
    Try(Cap),
    Keep(Cap),
}

/// A sentence, and the text that it is about. The text may hold paths, so it is not for sharing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Instruction {
    pub say: String,
    pub paste: String,
}

impl Purpose {
    /// Our arguments, up to the game's command.
    pub(super) fn words(self) -> Vec<String> {
        let (start, cap) = match self {
            Self::Record => ("record".to_owned(), None),
            Self::Try(cap) => (format!("record --try off,{}", cap.rate), Some(cap)),
            Self::Keep(cap) => (format!("cap {}", cap.rate), Some(cap)),
        };
        let method = cap.map(|cap| cap.method).filter(|&it| it != Method::Adaptive);
        let placement = cap.map(|cap| cap.placement).filter(|&it| it != Placement::default());
        let parts = [
            Some(start),
            method.map(|method| format!("--method {method}")),
            placement.map(|placement| format!("--placement {placement}")),
            Some("--".to_owned()),
        ];
        parts.iter().flatten().flat_map(|part| part.split(' ')).map(str::to_owned).collect()
    }
}

/// The steps for this launch, in order. Where its launcher is not known, they are for Steam.
pub fn instructions(purpose: Purpose, launch: &Launch) -> Vec<Instruction> {
    Installation::here().instructions(purpose, launch)
}

/// Where this program and its user's home are.
pub(super) struct Installation {
    pub program: PathBuf,
    pub home: Option<PathBuf>,
}

impl Installation {
    pub fn here() -> Self {
        // A program that was updated while it ran is still found at its old path.
        let program = env::current_exe().ok().map(|path| {
            path.to_str()
                .and_then(|it| it.strip_suffix(" (deleted)"))
                .map_or(path.clone(), Into::into)
        });
        Self { program: program.unwrap_or("tickscope".into()), home: env::home_dir() }
    }

    fn instructions(&self, purpose: Purpose, launch: &Launch) -> Vec<Instruction> {
        let step = |say: &str, paste: String| Instruction { say: say.to_owned(), paste };
        let launcher = launch.launcher.unwrap_or(Launcher::Steam);
        let copy = self.copy_for_flatpak(launch);
        let mut steps = Vec::new();
        if let Some(copy) = copy.as_ref().filter(|copy| !is_same_program(copy, &self.program)) {
            steps.push(step(
                &format!(
                    "{launcher} runs in Flatpak's sandbox, which cannot see Tickscope. First run \
                     this in a terminal, to put a copy there."
                ),
                format!("install -D {} {}", self.in_shell(&self.program), self.in_shell(copy)),
            ));
        }
        let program = copy.as_ref().unwrap_or(&self.program);
        let (name, arguments) = (self.name_in_shell(program), purpose.words().join(" "));
        // These two start no shell, so `~` means nothing to them.
        let whole_path = program.to_string_lossy();
        match launch.launcher {
            Some(Launcher::Steam) => steps.push(step(
                "Paste this into the game's launch options in Steam, in place of any line that \
                 has Tickscope in it.",
                format!("{name} {arguments} %command%"),
            )),
            Some(Launcher::Lutris) => steps.push(step(
                "In Lutris, paste this into the game's Command prefix, under System options.",
                format!("{} {arguments}", quoted(&whole_path)),
            )),
            Some(Launcher::Heroic) => steps.extend([
                step(
                    "In Heroic, paste this as the game's Wrapper, under Settings, Advanced.",
                    whole_path.into_owned(),
                ),
                step("Paste this as that wrapper's Arguments.", arguments),
            ]),
            Some(Launcher::Typed) if launch.can_start() => {
                steps.push(step("Start the game with this command.", self.typed(purpose, launch)));
            }
            Some(Launcher::Typed) => {
                steps.push(step(
                    "Put this before the game's command.",
                    format!("{name} {arguments}"),
                ));
            }
            None => steps.push(step(
                "Paste this into the game's launch options in Steam. Elsewhere, put the game's \
                 command in place of %command%.",
                format!("{name} {arguments} %command%"),
            )),
        }
        steps
    }

    /// The whole line for a shell. It goes to the game's folder first, if that is not this one.
    fn typed(&self, purpose: Purpose, launch: &Launch) -> String {
        let (before, game) = around_us(launch);
        let quote_all = |words: Vec<String>| words.into_iter().map(|word| quoted(&word));
        let words: Vec<String> = quote_all(before)
            .chain([self.name_in_shell(&self.program)])
            .chain(purpose.words())
            .chain(quote_all(game))
            .collect();
        match launch.folder.as_ref().filter(|&it| env::current_dir().ok().as_ref() != Some(it)) {
            Some(folder) => format!("cd {} && {}", self.in_shell(folder), words.join(" ")),
            None => words.join(" "),
        }
    }

    /// Where a launcher in Flatpak's sandbox could run this program. Its own folder is the only one
    /// that it surely sees.
    fn copy_for_flatpak(&self, launch: &Launch) -> Option<PathBuf> {
        let home = self.home.as_ref()?;
        let id = launch.launcher.unwrap_or(Launcher::Steam).flatpak_id()?;
        let folder = home.join(".var/app").join(id);
        let is_only_steam =
            || launch.launcher.is_none() && folder.is_dir() && !home.join(".steam/root").exists();
        // This program may be that copy, or another that the sandbox can see.
        let is_inside = env::var_os("FLATPAK_ID").is_some_and(|own| own == id);
        (!is_inside && (launch.in_flatpak || is_only_steam()))
            .then(|| folder.join("data/tickscope"))
    }

    /// A program as a shell finds it. Steam's `PATH` may hold only the system's folders.
    fn name_in_shell(&self, program: &Path) -> String {
        let is_system =
            ["/usr/bin", "/usr/local/bin"].map(Path::new).map(Some).contains(&program.parent());
        let name = program.file_name().filter(|_| is_system);
        self.in_shell(name.map_or(program, Path::new))
    }

    /// The home folder's name is often its owner's, so it is left out.
    fn in_shell(&self, path: &Path) -> String {
        match self.home.as_ref().and_then(|home| path.strip_prefix(home).ok()) {
            Some(inside) if inside.as_os_str().is_empty() => "~".to_owned(),
            Some(inside) => format!("~/{}", quoted(&inside.to_string_lossy())),
            None => quoted(&path.to_string_lossy()),
        }
    }
}

/// The words of a command that go before ours, and those that go after. gamescope goes before,
/// since it presents too and is not the game.
pub(super) fn around_us(launch: &Launch) -> (Vec<String>, Vec<String>) {
    let mut words: Vec<String> =
        launch.command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let is_nested = words.first().is_some_and(|first| Path::new(first).ends_with("gamescope"));
    let dashes = words.iter().position(|word| word == "--").filter(|_| is_nested);
    let game = words.split_off(dashes.map_or(0, |at| at + 1));
    (words, game)
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}

/// Two builds of one size are rare, and the older one would still work.
fn is_same_program(copy: &Path, original: &Path) -> bool {
    let size = |path: &Path| path.metadata().ok().map(|found| found.len());
    size(copy).is_some() && size(copy) == size(original)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::Rate;

    const CAP: Cap =
        Cap { rate: Rate::whole(60), method: Method::Adaptive, placement: Placement::JustInTime };

    fn lines(purpose: Purpose, launch: &Launch) -> Vec<String> {
        let (program, home) = ("/home/kim/my tools/tickscope".into(), Some("/home/kim".into()));
        let steps = Installation { program, home }.instructions(purpose, launch);
        steps.into_iter().map(|step| step.paste).collect()
    }

    #[test]
    fn each_launcher_gets_the_form_that_it_takes() {
        let keep = |note| lines(Purpose::Keep(CAP), &Launch::from_note(note));
        assert_eq!(keep("Steam"), ["~/'my tools/tickscope' cap 60 -- %command%"]);
        assert_eq!(keep(""), keep("Steam"));
        assert_eq!(keep("Lutris"), ["'/home/kim/my tools/tickscope' cap 60 --"]);
        assert_eq!(keep("Heroic"), ["/home/kim/my tools/tickscope", "cap 60 --"]);
        assert_eq!(keep("a command"), ["~/'my tools/tickscope' cap 60 --"]);
    }

    #[test]
    fn steam_in_flatpak_gets_a_copy_that_it_can_see() {
        let found = lines(Purpose::Record, &Launch::from_note("Steam in Flatpak"));
        // Windows joins paths with a backslash, which is then quoted.
        let found = found.join("\n").replace(r"\\", "/").replace('"', "");
        let copy = "~/.var/app/com.valvesoftware.Steam/data/tickscope";
        assert_eq!(
            found,
            format!("install -D ~/'my tools/tickscope' {copy}\n{copy} record -- %command%")
        );
    }

    #[test]
    fn a_typed_command_comes_back_whole_with_gamescope_first() {
        let command = ["gamescope", "-f", "--", "./my game", "$1"].map(Into::into).to_vec();
        let launch = Launch { folder: Some("/home/kim/games".into()), ..Launch::typed(command) };
        let cap = Cap { method: Method::Spin, placement: Placement::AfterPresent, ..CAP };
        assert_eq!(
            lines(Purpose::Try(cap), &launch),
            ["cd ~/games && gamescope -f -- ~/'my tools/tickscope' record --try off,60 --method \
              spin --placement after-present -- './my game' '$1'"]
        );
    }
}
