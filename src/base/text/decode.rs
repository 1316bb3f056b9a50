//! Bytes to text: UTF-8, unless a byte-order mark says UTF-16. What is not valid becomes `�`.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The warning for a file in which something was replaced.
pub const LOSS: &str = "some characters are not valid UTF-8 and were read as `\u{fffd}`; save the \
    file as UTF-8 to keep them";

/// The text, and whether anything in it was replaced.
pub fn text(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, lossy) = UTF_8.decode(bytes);
    (text, lossy)
}

/// Decodes a file that is too large to hold, as a reader of valid UTF-8.
pub fn reader(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(UTF_8)).bom_override(true).build(bytes)
}

/// For a file that could not be read: the message, if its encoding is the cause.
pub fn unreadable(decoded: &[u8]) -> Option<&'static str> {
    decoded.iter().take(2).any(|&byte| byte == 0).then_some(
        "its encoding is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8",
    )
}
