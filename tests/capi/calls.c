/* Calls every function of the C interface, rightly and wrongly. It compiles as C and as C++.
 * It checks counts and the order of instants, never a speed. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tickscope.h>

#define MS INT64_C(1000000)
#define HOLDS(claim) ((claim) ? 0 : (failures++, printf("line %d: %s\n", __LINE__, #claim)))
#define GIVES(status, call) HOLDS((call) == TICKSCOPE_STATUS_##status)

static int failures;

static void limiter(void) {
    TickscopeLimiter *it;
    TickscopeLimiterStats stats;
    int64_t start = tickscope_now_ns(), elapsed, total = 0;
    GIVES(OK, tickscope_limiter_new(1000, &it));
    GIVES(OK, tickscope_limiter_set_rate(it, 200));
    GIVES(BAD_RATE, tickscope_limiter_set_rate(it, 0));
    GIVES(OK, tickscope_limiter_set_cpu_budget(it, 5));
    GIVES(OUT_OF_RANGE, tickscope_limiter_set_cpu_budget(it, NAN));
    GIVES(OK, tickscope_limiter_set_margin(it, INT64_MAX));
    GIVES(OUT_OF_RANGE, tickscope_limiter_set_margin(it, -1));
    GIVES(OK, tickscope_limiter_set_spin(it, "yield"));
    GIVES(NULL_POINTER, tickscope_limiter_set_spin(it, NULL));
    GIVES(OK, tickscope_limiter_set_late_policy(it, "restart"));
    GIVES(UNKNOWN_ID, tickscope_limiter_set_late_policy(it, "never"));
    GIVES(OK, tickscope_limiter_allow_thread_settings(it, false));
    for (int frame = 0; frame < 20; frame++) {
        GIVES(OK, tickscope_limiter_wait(it, &elapsed));
        total += elapsed;
    }
    HOLDS(99 * MS <= total && total <= tickscope_now_ns() - start);
    GIVES(OK, tickscope_limiter_stats(it, &stats));
    HOLDS(stats.frames == 20 && fabs(stats.average_fps * (double)total / 20e9 - 1) < 1e-9);
    GIVES(OK, tickscope_limiter_reset_stats(it));
    GIVES(OK, tickscope_limiter_wait(it, NULL));
    GIVES(OK, tickscope_limiter_stats(it, &stats));
    HOLDS(stats.frames == 1);
    /* With a cap, this wait would take 1,000 s. */
    GIVES(OK, tickscope_limiter_set_rate(it, 0.001));
    GIVES(OK, tickscope_limiter_set_uncapped(it, true));
    start = tickscope_now_ns();
    GIVES(OK, tickscope_limiter_resume(it));
    GIVES(OK, tickscope_limiter_wait(it, &elapsed));
    HOLDS(elapsed <= tickscope_now_ns() - start);
    GIVES(NULL_POINTER, tickscope_limiter_stats(it, NULL));
    GIVES(NULL_POINTER, tickscope_limiter_stats(NULL, &stats));
    GIVES(NULL_POINTER, tickscope_limiter_wait(NULL, &elapsed));
    GIVES(NULL_POINTER, tickscope_limiter_new(60, NULL));
    tickscope_limiter_free(it);
    tickscope_limiter_free(NULL);
}

static void rates_and_methods(void) {
    const double bad[] = {0, -60, 0.0001, 10001, INFINITY, -INFINITY, NAN};
    TickscopeLimiter *it;
    TickscopePacer *pacer;
    TickscopeTimestep *timestep;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        GIVES(BAD_RATE, tickscope_limiter_new(bad[i], &it));
        GIVES(BAD_RATE, tickscope_pacer_new(bad[i], &pacer));
        GIVES(BAD_RATE, tickscope_timestep_new(bad[i], &timestep));
        HOLDS(!it && !pacer && !timestep);
    }
    int available = 0, unavailable = 0;
    for (size_t i = 0; tickscope_method_id(i); i++) {
        TickscopeStatus status = tickscope_limiter_with_method(500, tickscope_method_id(i), &it);
        available += status == TICKSCOPE_STATUS_OK && !tickscope_limiter_wait(it, NULL);
        unavailable += status == TICKSCOPE_STATUS_UNAVAILABLE && !it;
        tickscope_limiter_free(it);
    }
    HOLDS(available >= 13 && unavailable >= 2 && !tickscope_method_id(available + unavailable));
    GIVES(UNKNOWN_ID, tickscope_limiter_with_method(60, "\xff", &it));
    GIVES(NULL_POINTER, tickscope_pacer_with_method(60, NULL, &pacer));
    HOLDS(strstr(tickscope_status_message(TICKSCOPE_STATUS_BAD_RATE), "10,000"));
    HOLDS(strstr(tickscope_status_message(-1), "not a status"));
}

static void pacer(void) {
    TickscopePacer *it;
    TickscopePacerStats stats;
    int64_t start = tickscope_now_ns(), elapsed = -1;
    bool locked = false;
    GIVES(OK, tickscope_pacer_with_method(1000, "hybrid", &it));
    GIVES(OK, tickscope_pacer_set_rate(it, 200));
    GIVES(OK, tickscope_pacer_set_placement(it, "before-present"));
    GIVES(UNKNOWN_ID, tickscope_pacer_set_placement(it, "hybrid"));
    GIVES(OK, tickscope_pacer_set_miss_budget(it, 2));
    GIVES(OUT_OF_RANGE, tickscope_pacer_set_miss_budget(it, 101));
    GIVES(OK, tickscope_pacer_set_cpu_budget(it, 0));
    GIVES(OK, tickscope_pacer_set_margin(it, MS));
    GIVES(OK, tickscope_pacer_set_spin(it, "pause"));
    GIVES(OK, tickscope_pacer_allow_thread_settings(it, true));
    for (int frame = 0; frame < 20; frame++) {
        GIVES(OK, tickscope_pacer_begin_frame(it, frame == 0 ? &elapsed : NULL));
        GIVES(OK, tickscope_pacer_before_present(it));
    }
    GIVES(OK, tickscope_pacer_stats(it, &stats));
    HOLDS(elapsed == 0 && stats.frames == 20 && tickscope_now_ns() - start >= 99 * MS);
    HOLDS(0 < stats.mean_input_age_ns && stats.mean_input_age_ns <= stats.max_input_age_ns);

    GIVES(OK, tickscope_pacer_lock_to_vblank(it, start, 200, MS, &locked));
    HOLDS(locked);
    GIVES(OK, tickscope_pacer_lock_to_vblank(it, start, 144, MS, &locked));
    HOLDS(!locked);
    GIVES(BAD_RATE, tickscope_pacer_lock_to_vblank(it, start, 0, MS, NULL));
    GIVES(OUT_OF_RANGE, tickscope_pacer_lock_to_vblank(it, INT64_MIN, 200, MS, NULL));
    GIVES(OK, tickscope_pacer_lock_to_vblank(it, INT64_MAX, 200, INT64_MAX, NULL));
    GIVES(OK, tickscope_pacer_before_present(it));
    GIVES(OK, tickscope_pacer_reset_stats(it));
    GIVES(OK, tickscope_pacer_stats(it, &stats));
    HOLDS(stats.frames == 0);
    GIVES(OK, tickscope_pacer_set_rate(it, 0.001));
    GIVES(OK, tickscope_pacer_set_uncapped(it, true));
    GIVES(OK, tickscope_pacer_resume(it));
    GIVES(OK, tickscope_pacer_begin_frame(it, &elapsed));
    GIVES(OK, tickscope_pacer_before_present(it));
    HOLDS(elapsed == 0);
    GIVES(NULL_POINTER, tickscope_pacer_begin_frame(NULL, NULL));
    tickscope_pacer_free(it);
}

static void sleeper(void) {
    TickscopeSleeper *it;
    bool limited = true;
    GIVES(OK, tickscope_sleeper_new(&it));
    GIVES(OK, tickscope_sleeper_budget_limited(it, &limited));
    HOLDS(!limited);
    GIVES(OK, tickscope_sleeper_set_cpu_budget(it, 100));
    GIVES(OK, tickscope_sleeper_allow_thread_settings(it, false));
    GIVES(OK, tickscope_sleeper_sleep_until(it, INT64_MIN));
    for (int wait = 0; wait < 20; wait++) {
        int64_t deadline = tickscope_now_ns() + 2 * MS;
        GIVES(OK, tickscope_sleeper_sleep_until(it, deadline));
        HOLDS(tickscope_now_ns() >= deadline);
    }
    GIVES(NULL_POINTER, tickscope_sleeper_sleep_until(NULL, INT64_MAX));
    tickscope_sleeper_free(it);
}

static void timestep(void) {
    TickscopeTimestep *it;
    uint32_t steps;
    int64_t step;
    double blend;
    GIVES(OK, tickscope_timestep_new(50, &it));
    GIVES(NULL_POINTER, tickscope_timestep_advance(it, 7 * MS, NULL));
    GIVES(OUT_OF_RANGE, tickscope_timestep_advance(it, -1, &steps));
    GIVES(OK, tickscope_timestep_advance(it, 50 * MS, &steps));
    GIVES(OK, tickscope_timestep_set_rate(it, 100));
    GIVES(OK, tickscope_timestep_step(it, &step));
    GIVES(OK, tickscope_timestep_blend(it, &blend));
    HOLDS(steps == 2 && step == 10 * MS && blend == 0.5);
    GIVES(OK, tickscope_timestep_set_max_catch_up(it, 100 * MS));
    GIVES(OK, tickscope_timestep_advance(it, INT64_MAX, &steps));
    HOLDS(steps == 10);
    tickscope_timestep_free(it);
}

static void audio_sync(void) {
    TickscopeAudioSync *it;
    TickscopeAudioStep step;
    GIVES(OUT_OF_RANGE, tickscope_audio_sync_new(60, 0, 50 * MS, &it));
    GIVES(OUT_OF_RANGE, tickscope_audio_sync_new(60, 48000, -1, &it));
    GIVES(BAD_RATE, tickscope_audio_sync_new(0, 48000, 50 * MS, &it));
    GIVES(OK, tickscope_audio_sync_new(50, 48000, 50 * MS, &it));
    GIVES(OK, tickscope_audio_sync_update(it, 0, 0, &step));
    HOLDS(step.silence == 2400 && !step.skip && step.resample_ratio == 1 && step.fps == 50);
    for (int frame = 0; frame < 10; frame++)
        GIVES(OK, tickscope_audio_sync_update(it, 2000, 20 * MS, &step));
    HOLDS(step.silence == 0 && step.resample_ratio > 1 && step.fps > 50);
    GIVES(OK, tickscope_audio_sync_update(it, SIZE_MAX, INT64_MAX, &step));
    HOLDS(step.skip);
    GIVES(OUT_OF_RANGE, tickscope_audio_sync_update(it, 0, -1, &step));
    GIVES(NULL_POINTER, tickscope_audio_sync_update(it, 0, 0, NULL));
    tickscope_audio_sync_free(it);
}

int main(void) {
    limiter();
    rates_and_methods();
    pacer();
    sleeper();
    timestep();
    audio_sync();
    return failures > 0;
}
