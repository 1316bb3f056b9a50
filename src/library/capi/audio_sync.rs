//! [`AudioSync`] for C.

use std::mem::MaybeUninit;

use super::edge::{TickscopeStatus, create, free, rate, span, with};
use crate::library::audio_sync::AudioSync;

/// Keeps an audio queue at a steady level, although the device's clock drifts by up to 0.5%.
pub struct TickscopeAudioSync(AudioSync);

/// What to do with one frame's sound. Use `resample_ratio` or `fps`, never both.
#[repr(C)]
pub struct TickscopeAudioStep {
    /// Where the display leads: make this many times as many samples. It is from 0.99 to 1.01.
    resample_ratio: f64,
    /// Where the audio leads: give this rate to a limiter or a pacer, and do not change the sound.
    fps: f64,
    /// Samples of silence to queue first. It is 0 except at the start and after the queue ran dry.
    silence: usize,
    /// Whether to leave this frame's sound out, because the queue is far too long.
    skip: bool,
}

/// Makes one for a game that means to run at `fps`, and keeps `target_ns` of sound queued. One of
/// the device's blocks plus two frames is a good target.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_audio_sync_new(
    fps: f64,
    sample_rate: u32,
    target_ns: i64,
    sync: Option<&mut MaybeUninit<*mut TickscopeAudioSync>>,
) -> TickscopeStatus {
    create(sync, || {
        if sample_rate == 0 {
            return Err(TickscopeStatus::OutOfRange);
        }
        Ok(TickscopeAudioSync(AudioSync::new(rate(fps)?, sample_rate, span(target_ns)?)))
    })
}

/// Frees it. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_audio_sync_free(sync: Option<Box<TickscopeAudioSync>>) {
    free(sync);
}

/// Call it once a frame, just before you queue that frame's sound. `queued` counts the samples of
/// one channel that wait for the device, and `elapsed_ns` is the time since the last frame.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_audio_sync_update(
    sync: Option<&mut TickscopeAudioSync>,
    queued: usize,
    elapsed_ns: i64,
    step: Option<&mut MaybeUninit<TickscopeAudioStep>>,
) -> TickscopeStatus {
    with(sync.zip(step), |(sync, out)| {
        let step = sync.0.update(queued, span(elapsed_ns)?);
        out.write(TickscopeAudioStep {
            resample_ratio: step.resample_ratio,
            fps: step.frame_rate.as_f64(),
            silence: step.silence,
            skip: step.skip,
        });
        Ok(())
    })
}
