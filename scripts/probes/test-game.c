// A game with no window, whose way of waiting is its first argument. It presents to a library of
// its own (built from this file with -DDRIVER), which it loads privately, as SDL loads OpenGL.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHECK(holds) do { if (!(holds)) { fprintf(stderr, "test-game: not so: %s\n", #holds); exit(9); } } while (0)
typedef void Swap(void *, unsigned long);

#if defined DRIVER
// Window 2 stands for one with vsync.
void glXSwapBuffers(void *display, unsigned long window) {
    (void)display;
    if (window == 2) usleep(10000);
    errno = EDOM;
}
#elif defined OTHER_PRELOAD
// Passes a call on through RTLD_NEXT. A dlsym that hid its caller would lead it back to itself.
int puts(const char *text) {
    int (*next)(const char *) = dlsym(RTLD_NEXT, "puts");
    CHECK(next && next != puts);
    return next("through the other preload") + next(text);
}
#else
static const long MS = 1000000, PERIOD = 10 * 1000000;

static long now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000 * MS + time.tv_nsec;
}

static struct timespec *spec(long nanos) {
    static _Thread_local struct timespec time;
    time = (struct timespec){nanos / (1000 * MS), nanos % (1000 * MS)};
    return &time;
}

static void *sleep_for_ever(void *swap) {
    ((Swap *)swap)(NULL, 9);
    while (sleep(100) < 100) {}
    return NULL;
}

static void wait_for(const char *how, long due) {
    static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static sem_t semaphore;
    static int set;
    struct epoll_event event;
    long left = due - now(CLOCK_MONOTONIC);
#define IS(name) (!strcmp(how, name))
    if (IS("deadline")) clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, spec(due), NULL);
    else if (IS("poll")) poll(NULL, 0, 9);
    else if (IS("epoll")) epoll_wait(set ? set : (set = epoll_create1(0)), &event, 1, 9);
    else if (IS("semaphore")) CHECK(!sem_init(&semaphore, 0, 0) && sem_timedwait(&semaphore, spec(now(CLOCK_REALTIME) + left)) && errno == ETIMEDOUT);
    else if (IS("condition")) {
        pthread_mutex_lock(&lock);
        pthread_cond_timedwait(&condition, &lock, spec(now(CLOCK_REALTIME) + left));
        pthread_mutex_unlock(&lock);
    } else if (IS("sliced")) for (int slice = 0; slice < 8; slice++) usleep(1000);
    else if (IS("raw")) syscall(SYS_nanosleep, spec(9 * MS), NULL);
    else if (IS("hybrid") || IS("spin")) {
        if (IS("hybrid")) usleep(5500);
        for (long end = now(CLOCK_MONOTONIC) + 3 * MS; now(CLOCK_MONOTONIC) < end;) {}
    } else if (IS("none")) for (volatile int work = rand() % 100000; work > 0; work--) {}
    else if (IS("fast")) usleep(50);
    else if (!IS("vsync") && !IS("flood")) usleep(5000);
}

// Prints the nanoseconds that a present takes: the median, over bursts, of each burst's mean.
static int compare(const void *a, const void *b) { return *(const long *)a - *(const long *)b; }
static void time_presents(Swap *swap, int burst, long pause) {
    long means[21];
    for (int round = 0; round < 21; round++) {
        long total = 0;
        for (int present = 0; present < burst; present++) {
            if (pause) usleep(pause / 1000);
            long start = now(CLOCK_MONOTONIC);
            swap(NULL, 1);
            total += now(CLOCK_MONOTONIC) - start;
        }
        means[round] = total / burst;
        // The recorder empties the ring meanwhile, so that no frame takes the cheaper way of a lost one.
        usleep(60000);
    }
    qsort(means, 21, sizeof *means, compare);
    printf("present %ld\n", means[10]);
}

int main(int count, char **words) {
    CHECK(count == 4);
    const char *how = words[1];
    // Before the driver is loaded, no present may seem to exist.
    CHECK(!dlsym(RTLD_DEFAULT, "glXSwapBuffers") && dlerror());
    CHECK(!dlsym(RTLD_NEXT, "eglSwapBuffers") && dlerror());
    CHECK(!dlsym(dlopen(NULL, RTLD_LAZY), "eglGetProcAddress") && dlerror());
    void *driver = dlopen(words[3], RTLD_LAZY | RTLD_LOCAL);
    CHECK(driver && !dlsym(driver, "eglSwapBuffers") && dlerror());
    Swap *swap = (Swap *)dlsym(driver, "glXSwapBuffers");
    CHECK(swap && !dlerror());
    if (IS("fork")) {
        swap(NULL, 1);
        CHECK(fork() >= 0);
    } else if (IS("cancel")) {
        pthread_t thread;
        CHECK(!pthread_create(&thread, NULL, sleep_for_ever, swap));
        usleep(100000);
        CHECK(!pthread_cancel(thread) && !pthread_join(thread, NULL));
    } else if (IS("stubborn")) signal(SIGTERM, SIG_IGN);
    else if (IS("timed")) time_presents(swap, 2100, 0);
    else if (IS("timed-paced")) time_presents(swap, 21, 4 * MS);
    long due = now(CLOCK_MONOTONIC);
    for (int frames = atoi(words[2]); frames > 0; frames--) {
        long started = now(CLOCK_MONOTONIC);
        wait_for(how, due = (due < started - PERIOD / 2 ? started : due) + PERIOD);
        if (IS("two-windows")) swap(NULL, 3);
        errno = 0;
        swap(NULL, IS("vsync") ? 2 : 1);
        CHECK(errno == EDOM);
    }
    while (wait(NULL) > 0) {}
    puts("the game ended by itself");
}
#endif
