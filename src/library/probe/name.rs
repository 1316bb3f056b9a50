//! The name of a program, as a recording holds it: with no folder and no argument.

use super::ring::NAME_BYTES;

/// The file name in a program's first argument, cut to fit and padded with zeros.
pub fn program_name(first_argument: &[u8]) -> [u8; NAME_BYTES] {
    // A program may rewrite that argument to hold its options too. A dash alone is part of a title.
    let is_option = |bytes: &[u8]| matches!(bytes, [b' ', b'-', next] if *next != b' ');
    let end = first_argument.windows(3).position(is_option).unwrap_or(first_argument.len());
    let file = first_argument[..end].rsplit(|byte| b"/\\".contains(byte)).next();
    std::array::from_fn(|at| file.and_then(|file| file.get(at)).copied().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_no_folder_and_no_option() {
        for (argument, name) in [
            ("/usr/games/openarena", "openarena"),
            ("/home/me/Quest - The Return/bin/quest", "quest"),
            (r"Z:\Games\Quest - The Return\Quest - Deluxe.exe", "Quest - Deluxe.exe"),
            ("/opt/quest --save=/home/me/private", "quest"),
            ("quest -w", "quest"),
            ("", ""),
            (&"n".repeat(NAME_BYTES + 1), &"n".repeat(NAME_BYTES)),
        ] {
            let found = program_name(argument.as_bytes());
            assert_eq!(String::from_utf8_lossy(&found).trim_end_matches('\0'), name);
        }
    }
}
