
// Uneven work for an exported loop, and a record of its presents: see scripts/judge-presents.
static ORIGIN: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
static FRAME: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);

fn work() -> Duration {
    let started = ORIGIN.elapsed();
    let frame = FRAME.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    while ORIGIN.elapsed() < started + Duration::from_millis(1 + frame * 3 % 7) {}
    started
}

fn present(started: Duration) {
    eprintln!("{} {}", started.as_nanos(), ORIGIN.elapsed().as_nanos());
}

/// Whether this is the frame `number`. The game pauses for half a second in frame 90.
#[allow(dead_code)]
fn is_frame(number: u64) -> bool {
    let frame = FRAME.load(std::sync::atomic::Ordering::Relaxed);
    if (frame, number) == (90, 90) {
        std::thread::sleep(Duration::from_millis(500));
    }
    frame == number
}
