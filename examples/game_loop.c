/* A loop in C: presents at 144 fps, each started just in time, and logic at 60 Hz.
 *
 * Install the library as docs/library.md says, then:
 *   cc examples/game_loop.c $(pkg-config --cflags --libs tickscope) -o game_loop
 */
#include <stdio.h>
#include <stdlib.h>
#include <tickscope.h>

static void check(TickscopeStatus status) {
    if (status != TICKSCOPE_STATUS_OK) {
        fprintf(stderr, "tickscope: %s\n", tickscope_status_message(status));
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    TickscopePacer *pacer;
    TickscopeTimestep *timestep;
    check(tickscope_pacer_new(144, &pacer));
    check(tickscope_timestep_new(60, &timestep));

    double previous = 0, current = 0, drawn = 0;
    for (int frame = 0; frame < 144; frame++) {
        int64_t elapsed_ns;
        check(tickscope_pacer_begin_frame(pacer, &elapsed_ns));
        /* Read input here, while it is fresh. */

        uint32_t steps;
        check(tickscope_timestep_advance(timestep, elapsed_ns, &steps));
        for (; steps > 0; steps--) {
            previous = current;
            current += 1;
        }

        double blend;
        check(tickscope_timestep_blend(timestep, &blend));
        drawn = previous + (current - previous) * blend;

        check(tickscope_pacer_before_present(pacer));
        /* Present here. */
    }

    TickscopePacerStats stats;
    check(tickscope_pacer_stats(pacer, &stats));
    printf("%llu frames at %.2f fps, input %.2f ms old, drawn at step %.2f\n",
           (unsigned long long)stats.frames, stats.average_fps,
           (double)stats.mean_input_age_ns / 1e6, drawn);
    tickscope_timestep_free(timestep);
    tickscope_pacer_free(pacer);
    return 0;
}
