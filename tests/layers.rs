//! The rules of `docs/architecture.md` that the compiler does not keep.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(folder) => folder.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|ending| ending != "rs") => Vec::new(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn a_module_uses_only_those_above_it_and_only_os_is_tied_to_a_system() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(src.join("lib.rs")).unwrap();
    let modules: Vec<&str> = root
        .lines()
        .filter_map(|line| line.strip_prefix("mod ").or(line.strip_prefix("    pub mod ")))
        .filter_map(|name| name.strip_suffix(';'))
        .collect();
    assert_eq!((modules.first(), modules.last()), (Some(&"ids"), Some(&"cli")));
    let mut faults = Vec::new();
    for (place, module) in modules.iter().enumerate() {
        let mut banned: Vec<String> =
            modules[place + 1..].iter().map(|below| (*below).to_owned()).collect();
        banned.extend(["internal", "parts", "application"].map(str::to_owned));
        for file in sources(&src.join(module)) {
            let text = fs::read_to_string(&file).unwrap();
            for path in text.split("crate::").skip(1) {
                // Either one name, or a list of them in braces.
                let names = path
                    .strip_prefix('{')
                    .map_or(path.split([':', ';', ',', ')']).next(), |list| list.split('}').next());
                let mut names =
                    names.unwrap().split(',').map(|name| name.trim().split("::").next().unwrap());
                faults.extend(
                    names
                        .find(|name| banned.iter().any(|below| below == name))
                        .map(|name| format!("{} uses {name}", file.display())),
                );
            }
            let tied = ["target_os", "cfg(windows", "cfg(unix", "unsafe_code"]
                .into_iter()
                .find(|mark| text.contains(mark));
            faults.extend(
                tied.filter(|&mark| {
                    !["os", "probe"].contains(module) && (*module, mark) != ("capi", "unsafe_code")
                })
                .map(|mark| format!("{} has {mark}", file.display())),
            );
        }
    }
    assert_eq!(faults, [""; 0]);
}
