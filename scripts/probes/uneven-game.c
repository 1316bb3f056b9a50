// An OpenGL game whose work is uneven: uneven-game LEAST_MS MOST_MS SECONDS. For each frame it prints
// when it read its input, when its picture went to the X server, and the CPU time that it has used
// outside its work, in nanoseconds.
//
// A limiter waits inside the swap, so the game's own clock cannot tell when a frame was presented.
// Mesa's software driver presents with one of the two functions below, which note the time.
#define _GNU_SOURCE
#include <GL/glx.h>
#include <X11/extensions/XShm.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static long presented;

// A system call, so that no limiter's hooks add to the work.
static long now(clockid_t clock) {
    struct timespec time;
    syscall(SYS_clock_gettime, clock, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

Bool XShmPutImage(Display *display, Drawable to, GC gc, XImage *image, int x, int y, int left, int top,
                  unsigned width, unsigned height, Bool tells) {
    static __typeof__(XShmPutImage) *next;
    if (!next) next = dlsym(dlopen("libXext.so.6", RTLD_LAZY), "XShmPutImage");
    presented = now(CLOCK_MONOTONIC);
    return next(display, to, gc, image, x, y, left, top, width, height, tells);
}

int XPutImage(Display *display, Drawable to, GC gc, XImage *image, int x, int y, int left, int top,
              unsigned width, unsigned height) {
    static __typeof__(XPutImage) *next;
    if (!next) next = dlsym(dlopen("libX11.so.6", RTLD_LAZY), "XPutImage");
    presented = now(CLOCK_MONOTONIC);
    return next(display, to, gc, image, x, y, left, top, width, height);
}

int main(int count, char **words) {
    Display *display = XOpenDisplay(NULL);
    if (count != 4 || !display) return 2;
    XVisualInfo *visual = glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes wanted = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(display, root, 0, 0, 96, 96, 0, visual->depth, InputOutput, visual->visual, CWColormap, &wanted);
    XMapWindow(display, window);
    glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
    double least = atof(words[1]) * 1e6, most = atof(words[2]) * 1e6;
    long worked = 0, end = now(CLOCK_MONOTONIC) + atof(words[3]) * 1e9;
    static char output[1 << 20];
    setvbuf(stdout, output, _IOFBF, sizeof output);
    for (long input; (input = now(CLOCK_MONOTONIC)) < end;) {
        long start = now(CLOCK_THREAD_CPUTIME_ID), work = least + drand48() * (most - least);
        while (now(CLOCK_THREAD_CPUTIME_ID) - start < work)
            for (volatile int step = 0; step < 2000; step++) {}
        worked += now(CLOCK_THREAD_CPUTIME_ID) - start;
        glClear(GL_COLOR_BUFFER_BIT);
        glXSwapBuffers(display, window);
        printf("frame %ld %ld %ld\n", input, presented, now(CLOCK_PROCESS_CPUTIME_ID) - worked);
    }
}
