//! Files that capture tools write beside their logs, and that people pick by mistake.

use crate::game::capture::header::Header;

/// The keys that give a summary away, what it is, and the file to open instead.
const SUMMARIES: [(&[&str], &str, &str); 6] = [
    (
        &["01minfps", "averagefps"],
        "MangoHud's summary",
        "the log of the same name without `_summary`",
    ),
    (
        &["logname", "application"],
        "FrameView's summary",
        "the file beside it that ends in `_Log.csv`",
    ),
    (
        &["totalframes", "averagefps"],
        "PresentMon's summary",
        "the file of the same name without `-stats`",
    ),
    (
        &["applicationname", "averagefpsapplication"],
        "OCAT's summary",
        "the file beside it that starts with `OCAT-`",
    ),
    (&["frames", "min", "max", "avg"], "FRAPS's summary", "the file that ends in `frametimes.csv`"),
    (
        &["fps", "fps1low"],
        "a summary of frame rates",
        "a log from PresentMon, FrameView or CapFrameX",
    ),
];

pub fn refusal(header: &Header) -> Option<String> {
    let known = SUMMARIES.iter().find(|(keys, ..)| keys.iter().all(|key| header.has(key)));
    let is_report = header.keys.first().is_some_and(|key| key.contains("benchmarkcompleted"));
    let report = ("Afterburner's summary", "a log from PresentMon, FrameView or CapFrameX");
    let known = known.map(|&(_, what, instead)| (what, instead));
    let (what, instead) = known.or(is_report.then_some(report))?;
    Some(format!("this is {what}, which holds no frame times; open {instead}"))
}
