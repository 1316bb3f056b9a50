//! Running each measurement in a process of its own, so that its peak memory is its own.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// The benchmark's arguments. In a child there are none: it does its job with `work`, which gives
/// the number of things that it read.
pub fn arguments(work: fn(&str, &Path) -> usize) -> Option<Vec<String>> {
    let mut args: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, job, path] = &args[..]
        && flag == "--child"
    {
        let start = Instant::now();
        let count = work(job, Path::new(path));
        let seconds = start.elapsed().as_secs_f64();
        // Only Linux tells the peak.
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        let megabytes = peak.map_or(f64::NAN, |kib| kib.trim().parse::<f64>().unwrap() * 1.024e-3);
        println!("{count} {seconds} {megabytes}");
        return None;
    }
    // `cargo test --all-targets` runs a benchmark too, unoptimised and without this flag.
    args.remove(args.iter().position(|arg| arg == "--bench")?);
    Some(args)
}

/// The seconds and megabytes of the quickest of some tries, each of which must read `count` things.
pub fn measure(job: &str, path: &Path, count: usize, tries: usize) -> (f64, f64) {
    let once = |_| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let output = command.args(["--child", job]).arg(path).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let numbers: Vec<f64> = text.split_whitespace().map(|n| n.parse().unwrap()).collect();
        assert_eq!(numbers.first().map(|&read| read as usize), Some(count));
        (numbers[1], numbers[2])
    };
    (0..tries).map(once).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}
