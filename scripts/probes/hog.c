/* A program that takes cores in bursts, for scripts/check-stalls.
 *
 *   hog PRIORITY CORES BURST_MS PERIOD_MS
 *
 * PRIORITY is "fifo" or a nice value, and CORES a list such as "0,1". With a period of 0 it makes
 * one burst and ends. Otherwise its bursts begin at whole periods of the clock, so copies of it burst
 * together. It exits with 77 if it may not have that priority.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

static const char *priority;
static long long start, burst, period;

static long long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void *take(void *core) {
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET((size_t)core, &set);
    sched_setaffinity(0, sizeof set, &set);
    struct sched_param fifo = {.sched_priority = 10};
    if (strcmp(priority, "fifo") ? setpriority(PRIO_PROCESS, 0, atoi(priority))
                                 : sched_setscheduler(0, SCHED_FIFO, &fifo))
        exit(77);
    for (long long due = start;; due += period) {
        struct timespec time = {due / 1000000000, due % 1000000000};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
        for (long long end = now() + burst; now() < end;) {}
        if (!period) return NULL;
    }
}

int main(int count, char **arguments) {
    if (count != 5) return 2;
    priority = arguments[1];
    burst = atof(arguments[3]) * 1e6;
    period = atof(arguments[4]) * 1e6;
    start = period ? (now() / period + 1) * period : now();
    pthread_t threads[256];
    int started = 0;
    for (char *core = strtok(arguments[2], ","); core && started < 256; core = strtok(NULL, ","))
        pthread_create(&threads[started++], NULL, take, (void *)(size_t)atoi(core));
    while (started) pthread_join(threads[--started], NULL);
    return 0;
}
