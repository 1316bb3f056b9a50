/* Tickscope: a frame limiter, a frame pacer, a fixed timestep and audio sync. MIT OR Apache-2.0.
 * cbindgen made this file from src/library/capi. Do not edit it.
 *
 * - A call that makes an object stores it in its last argument, or stores NULL if it fails.
 * - A pointer may be NULL only where its call says so. Otherwise the call returns an error.
 * - Use an object on one thread at a time, and in one process: make a new one after a fork.
 * - Times are in nanoseconds. A rate is rounded to nine decimal places, so 59.94 is exact.
 * - Waiting does not allocate, and a signal does not shorten it.
 * - These functions and structs stay as they are in later releases. New statuses may be added.
 */

#ifndef TICKSCOPE_H
#define TICKSCOPE_H


#define TICKSCOPE_MAJOR 0
#define TICKSCOPE_MINOR 1
#define TICKSCOPE_PATCH 0


#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * How a call went. A call that refuses an argument changes no setting and does not wait.
 */
typedef enum TickscopeStatus {
  /**
   * It worked.
   */
  TICKSCOPE_STATUS_OK = 0,
  /**
   * A pointer that the call needs was NULL.
   */
  TICKSCOPE_STATUS_NULL_POINTER = 1,
  /**
   * The rate was not a number from 0.001 to 10,000.
   */
  TICKSCOPE_STATUS_BAD_RATE = 2,
  /**
   * A percentage was not from 0 to 100, a time was negative, or a sample rate was 0.
   */
  TICKSCOPE_STATUS_OUT_OF_RANGE = 3,
  /**
   * The text was not an id that this call knows.
   */
  TICKSCOPE_STATUS_UNKNOWN_ID = 4,
  /**
   * The method belongs to another system, or this one refused it.
   */
  TICKSCOPE_STATUS_UNAVAILABLE = 5,
  /**
   * Tickscope has a bug. Free the object, and please report it.
   */
  TICKSCOPE_STATUS_PANIC = 6,
} TickscopeStatus;

/**
 * Keeps an audio queue at a steady level, although the device's clock drifts by up to 0.5%.
 */
typedef struct TickscopeAudioSync TickscopeAudioSync;

/**
 * Holds a loop to a frame rate.
 */
typedef struct TickscopeLimiter TickscopeLimiter;

/**
 * Presents frames evenly and keeps their input fresh, although their work varies.
 */
typedef struct TickscopePacer TickscopePacer;

/**
 * The `adaptive` wait alone. Keep one for many waits: it learns the machine.
 */
typedef struct TickscopeSleeper TickscopeSleeper;

/**
 * Turns frame times into fixed logic steps and a blend weight.
 */
typedef struct TickscopeTimestep TickscopeTimestep;

/**
 * What to do with one frame's sound. Use `resample_ratio` or `fps`, never both.
 */
typedef struct TickscopeAudioStep {
  /**
   * Where the display leads: make this many times as many samples. It is from 0.99 to 1.01.
   */
  double resample_ratio;
  /**
   * Where the audio leads: give this rate to a limiter or a pacer, and do not change the sound.
   */
  double fps;
  /**
   * Samples of silence to queue first. It is 0 except at the start and after the queue ran dry.
   */
  size_t silence;
  /**
   * Whether to leave this frame's sound out, because the queue is far too long.
   */
  bool skip;
} TickscopeAudioStep;

/**
 * The id of a method or a setting, as presets write it: a string that ends with a zero.
 */
typedef const char *TickscopeId;

/**
 * Figures that a game can show. All are zero before the first frame ends.
 */
typedef struct TickscopeLimiterStats {
  /**
   * Frames that have ended.
   */
  uint64_t frames;
  /**
   * Frames that ran more than a tenth over their period.
   */
  uint64_t late_frames;
  /**
   * Frames over total time.
   */
  double average_fps;
  /**
   * The mean distance between a frame's length and the period.
   */
  int64_t mean_error_ns;
  /**
   * The largest such distance.
   */
  int64_t max_error_ns;
  /**
   * Time spent spinning, in percent of all time.
   */
  double spin_percent;
  /**
   * Sleeps in a frame, on average.
   */
  double wakeups_per_frame;
  /**
   * Whether frames have lately been late because the CPU budget is too small for this machine.
   */
  bool budget_limited;
} TickscopeLimiterStats;

/**
 * Figures that a game can show. All are zero before the first frame ends.
 */
typedef struct TickscopePacerStats {
  /**
   * Frames that have been presented.
   */
  uint64_t frames;
  /**
   * Frames whose work ended after their deadline.
   */
  uint64_t missed_frames;
  /**
   * Presents a second, from the first present to the last.
   */
  double average_fps;
  /**
   * The time from the start of the last frame's work to its present.
   */
  int64_t last_input_age_ns;
  /**
   * The mean of that time.
   */
  int64_t mean_input_age_ns;
  /**
   * The largest such time.
   */
  int64_t max_input_age_ns;
} TickscopePacerStats;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The time in nanoseconds, on the clock of all deadlines and vblank times. That is `CLOCK_MONOTONIC`
 * on Linux, `QueryPerformanceCounter` on Windows and `mach_absolute_time` on macOS.
 */
int64_t tickscope_now_ns(void);

/**
 * The id of a method, counted from 0, or NULL after the last. Other systems' methods are listed
 * too. Do not free the text.
 */
const char *tickscope_method_id(size_t index);

/**
 * Makes one for a game that means to run at `fps`, and keeps `target_ns` of sound queued. One of
 * the device's blocks plus two frames is a good target.
 */
enum TickscopeStatus tickscope_audio_sync_new(double fps,
                                              uint32_t sample_rate,
                                              int64_t target_ns,
                                              struct TickscopeAudioSync **sync);

/**
 * Frees it. NULL is allowed.
 */
void tickscope_audio_sync_free(struct TickscopeAudioSync *sync);

/**
 * Call it once a frame, just before you queue that frame's sound. `queued` counts the samples of
 * one channel that wait for the device, and `elapsed_ns` is the time since the last frame.
 */
enum TickscopeStatus tickscope_audio_sync_update(struct TickscopeAudioSync *sync,
                                                 size_t queued,
                                                 int64_t elapsed_ns,
                                                 struct TickscopeAudioStep *step);

/**
 * What a `TickscopeStatus` means, in English. It is never NULL. Do not free the text.
 */
const char *tickscope_status_message(int status);

/**
 * Makes an `adaptive` limiter, whose first frame starts now.
 */
enum TickscopeStatus tickscope_limiter_new(double fps, struct TickscopeLimiter **limiter);

/**
 * Makes a limiter that waits with another method, such as "hybrid".
 */
enum TickscopeStatus tickscope_limiter_with_method(double fps,
                                                   TickscopeId method,
                                                   struct TickscopeLimiter **limiter);

/**
 * Frees a limiter. NULL is allowed.
 */
void tickscope_limiter_free(struct TickscopeLimiter *limiter);

/**
 * Waits until the next frame is due. `elapsed_ns`, which may be NULL, gets the time since the last
 * frame started.
 */
enum TickscopeStatus tickscope_limiter_wait(struct TickscopeLimiter *limiter, int64_t *elapsed_ns);

/**
 * Changes the rate, from the frame under way. What was learnt is kept.
 */
enum TickscopeStatus tickscope_limiter_set_rate(struct TickscopeLimiter *limiter, double fps);

/**
 * Turns the cap off, as for fast-forward, or on again. While it is off, no call waits.
 */
enum TickscopeStatus tickscope_limiter_set_uncapped(struct TickscopeLimiter *limiter,
                                                    bool uncapped);

/**
 * Call it after a pause or a loading screen in which the loop did not run. `elapsed_ns` and the
 * statistics then leave the pause out.
 */
enum TickscopeStatus tickscope_limiter_resume(struct TickscopeLimiter *limiter);

/**
 * Sets how much of one core `adaptive` may spin away, from 0 to 100 percent. The default is 10.
 */
enum TickscopeStatus tickscope_limiter_set_cpu_budget(struct TickscopeLimiter *limiter,
                                                      double percent);

/**
 * Sets how early `hybrid` wakes in order to spin. The default is 250,000 ns.
 */
enum TickscopeStatus tickscope_limiter_set_margin(struct TickscopeLimiter *limiter,
                                                  int64_t margin_ns);

/**
 * Sets how `hybrid` spins: "pause", which is the default, or "yield".
 */
enum TickscopeStatus tickscope_limiter_set_spin(struct TickscopeLimiter *limiter, TickscopeId spin);

/**
 * Sets whether `adaptive` may change the waiting thread's settings. By default it may.
 */
enum TickscopeStatus tickscope_limiter_allow_thread_settings(struct TickscopeLimiter *limiter,
                                                             bool allowed);

/**
 * Sets what follows a late frame. With "repay", the default, the next frame is shorter. With
 * "restart" it gets a whole period, and with "skip" it waits for the next slot of the schedule.
 */
enum TickscopeStatus tickscope_limiter_set_late_policy(struct TickscopeLimiter *limiter,
                                                       TickscopeId policy);

/**
 * Gives the figures since the limiter was made or its statistics were reset.
 */
enum TickscopeStatus tickscope_limiter_stats(const struct TickscopeLimiter *limiter,
                                             struct TickscopeLimiterStats *stats);

/**
 * Starts the statistics afresh. The schedule goes on as it was.
 */
enum TickscopeStatus tickscope_limiter_reset_stats(struct TickscopeLimiter *limiter);

/**
 * Makes a `just-in-time` pacer with the `adaptive` wait.
 */
enum TickscopeStatus tickscope_pacer_new(double fps, struct TickscopePacer **pacer);

/**
 * Makes a pacer that waits with another method, such as "hybrid".
 */
enum TickscopeStatus tickscope_pacer_with_method(double fps,
                                                 TickscopeId method,
                                                 struct TickscopePacer **pacer);

/**
 * Frees a pacer. NULL is allowed.
 */
void tickscope_pacer_free(struct TickscopePacer *pacer);

/**
 * Waits until the frame's work should start. Read input after it. `elapsed_ns`, which may be NULL,
 * gets the time by which to advance the game.
 */
enum TickscopeStatus tickscope_pacer_begin_frame(struct TickscopePacer *pacer, int64_t *elapsed_ns);

/**
 * Waits until the frame should be presented. A frame that is late is not held.
 */
enum TickscopeStatus tickscope_pacer_before_present(struct TickscopePacer *pacer);

/**
 * Sets where it waits, from the next frame: "just-in-time", "before-present" or "after-present".
 */
enum TickscopeStatus tickscope_pacer_set_placement(struct TickscopePacer *pacer,
                                                   TickscopeId placement);

/**
 * Sets how many presents `just-in-time` may miss, from 0 to 100 percent. The default is 1.
 */
enum TickscopeStatus tickscope_pacer_set_miss_budget(struct TickscopePacer *pacer, double percent);

/**
 * Changes the rate, from the frame under way. What was learnt is kept.
 */
enum TickscopeStatus tickscope_pacer_set_rate(struct TickscopePacer *pacer, double fps);

/**
 * Turns the cap off, as for fast-forward, or on again. While it is off, no call waits.
 */
enum TickscopeStatus tickscope_pacer_set_uncapped(struct TickscopePacer *pacer, bool uncapped);

/**
 * Call it after a pause or a loading screen in which the loop did not run. `elapsed_ns` and the
 * statistics then leave the pause out.
 */
enum TickscopeStatus tickscope_pacer_resume(struct TickscopePacer *pacer);

/**
 * Sets how much of one core `adaptive` may spin away, from 0 to 100 percent. The default is 10.
 */
enum TickscopeStatus tickscope_pacer_set_cpu_budget(struct TickscopePacer *pacer, double percent);

/**
 * Sets how early `hybrid` wakes in order to spin. The default is 250,000 ns.
 */
enum TickscopeStatus tickscope_pacer_set_margin(struct TickscopePacer *pacer, int64_t margin_ns);

/**
 * Sets how `hybrid` spins: "pause", which is the default, or "yield".
 */
enum TickscopeStatus tickscope_pacer_set_spin(struct TickscopePacer *pacer, TickscopeId spin);

/**
 * Sets whether `adaptive` may change the waiting thread's settings. By default it may.
 */
enum TickscopeStatus tickscope_pacer_allow_thread_settings(struct TickscopePacer *pacer,
                                                           bool allowed);

/**
 * Locks the presents to a display, so that each comes `ahead_ns` before a vblank.
 *
 * `vblank_ns` is the time of any recent vblank, on the clock of `tickscope_now_ns`. Call it on every
 * frame; the lock ends 5 s after the last vblank that it was given. `locked`, which may be NULL, gets
 * whether it can lock: the period must be within 2% of whole refreshes, and the method must wait for
 * deadlines.
 */
enum TickscopeStatus tickscope_pacer_lock_to_vblank(struct TickscopePacer *pacer,
                                                    int64_t vblank_ns,
                                                    double refresh_hz,
                                                    int64_t ahead_ns,
                                                    bool *locked);

/**
 * Gives the figures since the pacer was made or its statistics were reset.
 */
enum TickscopeStatus tickscope_pacer_stats(const struct TickscopePacer *pacer,
                                           struct TickscopePacerStats *stats);

/**
 * Starts the statistics afresh. The schedule goes on as it was.
 */
enum TickscopeStatus tickscope_pacer_reset_stats(struct TickscopePacer *pacer);

/**
 * Makes a sleeper that knows nothing of the machine yet.
 */
enum TickscopeStatus tickscope_sleeper_new(struct TickscopeSleeper **sleeper);

/**
 * Frees a sleeper. NULL is allowed.
 */
void tickscope_sleeper_free(struct TickscopeSleeper *sleeper);

/**
 * Returns when `tickscope_now_ns` reaches `deadline_ns`: never before, and at once if it has passed.
 */
enum TickscopeStatus tickscope_sleeper_sleep_until(struct TickscopeSleeper *sleeper,
                                                   int64_t deadline_ns);

/**
 * Sets how much of one core `adaptive` may spin away, from 0 to 100 percent. The default is 10.
 */
enum TickscopeStatus tickscope_sleeper_set_cpu_budget(struct TickscopeSleeper *sleeper,
                                                      double percent);

/**
 * Sets whether `adaptive` may change the waiting thread's settings. By default it may.
 */
enum TickscopeStatus tickscope_sleeper_allow_thread_settings(struct TickscopeSleeper *sleeper,
                                                             bool allowed);

/**
 * Gives whether waits have lately ended late because the CPU budget is too small for this machine.
 */
enum TickscopeStatus tickscope_sleeper_budget_limited(const struct TickscopeSleeper *sleeper,
                                                      bool *limited);

/**
 * Makes a timestep of `hz` steps a second, with no time owed.
 */
enum TickscopeStatus tickscope_timestep_new(double hz, struct TickscopeTimestep **timestep);

/**
 * Frees a timestep. NULL is allowed.
 */
void tickscope_timestep_free(struct TickscopeTimestep *timestep);

/**
 * Adds the time since the last frame, and gives how many steps to run now.
 */
enum TickscopeStatus tickscope_timestep_advance(struct TickscopeTimestep *timestep,
                                                int64_t elapsed_ns,
                                                uint32_t *steps);

/**
 * Gives the length of one step.
 */
enum TickscopeStatus tickscope_timestep_step(const struct TickscopeTimestep *timestep,
                                             int64_t *step_ns);

/**
 * Gives how far the frame is into the next step, from 0 up to 1. Draw
 * `previous + (current - previous) * blend`.
 */
enum TickscopeStatus tickscope_timestep_blend(const struct TickscopeTimestep *timestep,
                                              double *blend);

/**
 * Changes the number of steps a second. The blend weight stays, so nothing that is drawn jumps.
 */
enum TickscopeStatus tickscope_timestep_set_rate(struct TickscopeTimestep *timestep, double hz);

/**
 * Sets the most time that one frame may add, up to a day. The rest is dropped. The default is 250 ms.
 */
enum TickscopeStatus tickscope_timestep_set_max_catch_up(struct TickscopeTimestep *timestep,
                                                         int64_t limit_ns);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TICKSCOPE_H */
