//! What each side is called: its letter, its file's name, and a short form of that.

use super::Side;

/// The most characters in a short name.
const SHORT: usize = 24;

/// The short name of the side at this place: `A` to `Z`, then numbers.
pub fn letter(at: usize) -> String {
    ('A'..='Z').nth(at).map_or_else(|| (at + 1).to_string(), String::from)
}

/// Names every side. No two get the same label, or the same short one.
pub fn give(sides: &mut [Side]) {
    let names: Vec<String> = sides.iter().map(|side| side.name.clone()).collect();
    let short: Vec<String> = names.iter().map(|name| shortened(name, &names)).collect();
    for (at, side) in sides.iter_mut().enumerate() {
        let apart = |all: &[String]| match all.iter().filter(|name| **name == all[at]).count() {
            1 => all[at].clone(),
            _ => format!("{} ({})", all[at], letter(at)),
        };
        (side.letter, side.label, side.short_label) = (letter(at), apart(&names), apart(&short));
    }
}

/// Logs of one game share most of their names, so this keeps the part that differs from the others.
pub fn shortened(name: &str, all: &[String]) -> String {
    let letters: Vec<char> = name.chars().collect();
    if letters.len() <= SHORT {
        return name.to_owned();
    }
    let shared =
        |other: &String| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let differs_at = all.iter().filter(|other| *other != name).map(shared).max().unwrap_or(0);
    let start = if differs_at < SHORT / 2 { 0 } else { differs_at - SHORT / 3 };
    let start = start.min(letters.len() - SHORT);
    let mut kept = letters[start..start + SHORT].to_vec();
    if start > 0 {
        kept[0] = '…';
    }
    if start + SHORT < letters.len() {
        kept[SHORT - 1] = '…';
    }
    kept.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn short_labels(names: [&str; 2]) -> [String; 2] {
        let mut sides = names.map(|name| Side { name: name.to_owned(), ..Side::default() });
        give(&mut sides);
        sides.map(|side| side.short_label)
    }

    #[test]
    fn short_names_keep_what_tells_the_files_apart() {
        let log =
            |time| format!("FrameView_Cyberpunk2077.exe_2026_02_05T{time}_ultra_preset_Log.csv");
        assert_eq!(
            short_labels([&log("101500"), &log("113000")]),
            ["…02_05T101500_ultra_pre…", "…02_05T113000_ultra_pre…"]
        );
        assert_eq!(short_labels(["log.csv", "log.csv"]), ["log.csv (A)", "log.csv (B)"]);
    }
}
