//! No files import each other in a circle. Tests do not count, and a name that a module only passes
//! on counts as the file that defines it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Module = Vec<String>;

/// The text of every module below `path`, without its comments and tests.
fn read(path: &Path, module: &[String], into: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
        let name = entry.file_stem().unwrap().to_str().unwrap().to_owned();
        let inner = [module, std::slice::from_ref(&name)].concat();
        if name.ends_with("tests") || name == "testing" || name == "snapshots" || name == "main" {
            continue;
        }
        if entry.is_dir() {
            read(&entry, &inner, into);
            continue;
        }
        let text = fs::read_to_string(&entry).unwrap();
        let code = text.lines().take_while(|line| !line.ends_with("mod tests {"));
        let code: Vec<_> = code.map(|line| line.split("//").next().unwrap().trim()).collect();
        let is_root = name == "mod" || name == "lib";
        into.insert(if is_root { module.to_vec() } else { inner }, code.join(" "));
    }
}

/// The paths in a tree such as `a::{b, c::{d as e}}`, each with the name that it gets.
fn paths(tree: &str) -> Vec<(Module, String)> {
    let (mut found, mut prefixes, mut path) = (Vec::new(), vec![Module::new()], String::new());
    for letter in tree.chars().chain([',']) {
        if !"{},".contains(letter) {
            path.push(letter);
            continue;
        }
        let (own, alias) = path.split_once(" as ").map_or((&*path, None), |it| (it.0, Some(it.1)));
        let steps = own.split("::").map(str::trim).filter(|step| !step.is_empty());
        let mut whole = prefixes.last().unwrap().clone();
        whole.extend(steps.filter(|step| *step != "self").map(String::from));
        if letter == '{' {
            prefixes.push(whole);
        } else if !own.trim().is_empty() {
            let name = alias.unwrap_or(whole.last().map_or("", |last| last)).trim().to_owned();
            found.push((whole, name));
        }
        prefixes.truncate(prefixes.len() - usize::from(letter == '}'));
        path.clear();
    }
    found
}

fn imports(text: &str) -> Vec<(Module, String)> {
    let starts = text.match_indices("use ").filter(|it| it.0 == 0 || text[..it.0].ends_with(' '));
    let trees = starts.filter_map(|(at, _)| text[at + 4..].split_once(';').map(|it| it.0));
    let is_a_tree = |tree: &&str| tree.contains("::") && !tree.contains(['(', '"', '.']);
    trees.filter(is_a_tree).flat_map(paths).collect()
}

/// The module that defines what `path` names, as seen from `here`.
fn resolve(all: &BTreeMap<Module, String>, here: &[String], path: &[String]) -> Option<Module> {
    let Some((step, rest)) = path.split_first() else { return Some(here.to_vec()) };
    let child = [here, std::slice::from_ref(step)].concat();
    match step.as_str() {
        "crate" => resolve(all, &[], rest),
        "super" => resolve(all, here.split_last()?.1, rest),
        _ if all.contains_key(&child) => resolve(all, &child, rest),
        _ => match imports(all.get(here)?).into_iter().find(|it| it.1 == *step && it.0[0] != *step)
        {
            Some((source, _)) => resolve(all, here, &[&source, rest].concat()),
            None => Some(here.to_vec()),
        },
    }
}

fn is_in_a_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_:".contains(letter)
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut all = BTreeMap::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut all);
    let mut uses: BTreeMap<&Module, BTreeSet<Module>> = BTreeMap::new();
    for (module, text) in &all {
        // An import counts through the code that names it, so one that is only passed on does not.
        let statements = text.split_inclusive(';').map(|it| match it.rfind("use ") {
            Some(at) if !imports(&it[at..]).is_empty() => &it[..at],
            _ => it,
        });
        let words: BTreeSet<&str> =
            statements.flat_map(|it| it.split(|c| !is_in_a_name(c))).collect();
        let imported: BTreeSet<String> = imports(text).into_iter().map(|it| it.1).collect();
        let named = words.into_iter().filter_map(|word| {
            let path: Module = word.trim_end_matches(':').split("::").map(String::from).collect();
            let is_child = all.contains_key(&[module, &path[..1]].concat());
            let is_a_path = path.len() > 1 && (is_child || ["crate", "super"].contains(&&*path[0]));
            let is_an_item = imported.contains(&path[0]) && (path.len() > 1 || !is_child);
            (is_a_path || is_an_item).then(|| resolve(&all, module, &path))?
        });
        uses.insert(module, named.filter(|other| other != module).collect());
    }
    assert!(uses.values().map(BTreeSet::len).sum::<usize>() > all.len(), "no imports were found");
    let reaches = |from: &Module, to: &Module| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![from]);
        while let Some(module) = next.pop() {
            next.extend(uses.get(module).into_iter().flatten().filter(|it| seen.insert(*it)));
        }
        seen.contains(to)
    };
    let edges = uses.iter().flat_map(|(from, used)| used.iter().map(move |to| (*from, to)));
    let circular = edges.filter(|(from, to)| reaches(to, from));
    let said: Vec<_> =
        circular.map(|(from, to)| format!("{} -> {}", from.join("/"), to.join("/"))).collect();
    assert!(said.is_empty(), "{said:#?}");
}
