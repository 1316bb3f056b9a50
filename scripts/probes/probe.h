// Uneven work for an exported loop, and a record of its presents: see scripts/judge-presents.
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <time.h>

static long long probe_started, probe_frame;

static long long probe_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void work(void)
{
    long long length = (1 + probe_frame++ * 3 % 7) * 1000000;
    for (probe_started = probe_now(); probe_now() < probe_started + length;) {}
}

static void present(void)
{
    fprintf(stderr, "%lld %lld\n", probe_started, probe_now());
}

// Whether this is the frame `number`. The game pauses for half a second in frame 90.
static inline int is_frame(long long number)
{
    struct timespec pause = { 0, 500000000 };
    if (probe_frame == number && number == 90)
        nanosleep(&pause, NULL);
    return probe_frame == number;
}
