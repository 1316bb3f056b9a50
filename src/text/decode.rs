//! Files in the encodings that editors and shells save: UTF-8 or UTF-16 with or without a
//! byte-order mark, and Latin-1.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// A reader of the same text with no byte-order mark, and UTF-16 turned into UTF-8.
///
/// Other bytes pass as they are, for [`to_text`].
pub fn narrow(mut reader: impl Read) -> io::Result<impl Read> {
    let mut head = Vec::new();
    reader.by_ref().take(4).read_to_end(&mut head)?;
    // Every format here starts with ASCII, which in UTF-16 has a zero in each pair of bytes.
    let unmarked = match head[..] {
        [1..=127, 0, 1..=127, 0] => Some(UTF_16LE),
        [0, 1..=127, 0, 1..=127] => Some(UTF_16BE),
        _ => None,
    };
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(unmarked)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Cursor::new(head).chain(reader)))
}

/// Bytes as UTF-8 where they are that, and otherwise as Latin-1.
pub fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_the_same() {
        let wide =
            |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let files: [Vec<u8>; 7] = [
            "fps é".into(),
            "\u{feff}fps é".into(),
            b"fps \xe9".into(),
            wide("\u{feff}fps é", u16::to_le_bytes),
            wide("\u{feff}fps é", u16::to_be_bytes),
            wide("fps é", u16::to_le_bytes),
            wide("fps é", u16::to_be_bytes),
        ];
        for file in files {
            let mut bytes = Vec::new();
            narrow(&file[..]).unwrap().read_to_end(&mut bytes).unwrap();
            assert_eq!(to_text(&bytes), "fps é");
        }
    }
}
