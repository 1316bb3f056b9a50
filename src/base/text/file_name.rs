//! Names for files.

/// Short enough for any file system, at four bytes a character.
const MAX_STEM: usize = 60;

/// A name as a file's name that is safe on every system: lower-case words and hyphens.
pub fn file_stem(name: &str) -> String {
    let lower = name.to_lowercase();
    let words: Vec<_> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let stem: String = words.join("-").chars().take(MAX_STEM).collect();
    let stem = stem.trim_end_matches('-');
    // Windows keeps these names for devices, whatever the extension.
    match stem.trim_end_matches(char::is_numeric) {
        "" if stem.is_empty() => "preset".to_owned(),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt" => format!("{stem}-preset"),
        _ => stem.to_owned(),
    }
}
