// A game with no window that does what its arguments say, one after the other. It presents to a
// library of its own, which is built from this file with -DDRIVER.
//
//   play SECONDS   presents to a new window at up to 500 fps, and prints its usual rate
//   idle SECONDS   presents nothing
//   run COMMAND    runs a shell command, and waits for it
//   say TEXT       prints a line
//   crash          ends with SIGSEGV
//   exit CODE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef DRIVER
void glXSwapBuffers(void *display, unsigned long window) { (void)display, (void)window; }
#else
void glXSwapBuffers(void *display, unsigned long window);

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static int compare(const void *a, const void *b) { return *(const double *)a < *(const double *)b ? -1 : 1; }

static void play(unsigned long window, double seconds) {
    enum { MOST = 4096 };
    static double frames[MOST];
    int count = 0;
    for (double last = now(), end = last + seconds; last < end; count++) {
        usleep(2000);
        glXSwapBuffers(NULL, window);
        double time = now();
        frames[count % MOST] = time - last;
        last = time;
    }
    if (count > MOST) count = MOST;
    qsort(frames, count, sizeof *frames, compare);
    printf("fps %.1f\n", 1 / frames[count / 2]);
}

int main(int count, char **words) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int at = 1; at < count; at += 2) {
        const char *step = words[at], *value = words[at + 1];
        if (!strcmp(step, "crash")) raise(SIGSEGV);
        else if (!value) return 64;
        else if (!strcmp(step, "play")) play(at, atof(value));
        else if (!strcmp(step, "idle")) usleep(atof(value) * 1e6);
        else if (!strcmp(step, "say")) puts(value);
        else if (!strcmp(step, "exit")) return atoi(value);
        else if (strcmp(step, "run") || system(value)) return 64;
    }
}
#endif
