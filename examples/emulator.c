/* An emulator's loop that follows the clock of an SDL3 audio device. It plays a tone.
 *
 * Install the library as docs/library.md says, then:
 *   cc examples/emulator.c $(pkg-config --cflags --libs tickscope sdl3) -o emulator
 *   SDL_AUDIO_DRIVER=dummy ./emulator display 30
 *
 * The first argument says who leads: "display", "audio", or "nobody" to see the queue drift.
 * The second is the number of seconds to play.
 */
#include <SDL3/SDL.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tickscope.h>

#define SAMPLE_RATE 48000
/* The console's own rate, and a display that is 0.16% slower. */
#define CONSOLE_FPS 60.0988
#define DISPLAY_HZ 60.0

static void check(TickscopeStatus status) {
    if (status != TICKSCOPE_STATUS_OK) {
        fprintf(stderr, "tickscope: %s\n", tickscope_status_message(status));
        exit(EXIT_FAILURE);
    }
}

static void check_sdl(bool worked) {
    if (!worked) {
        fprintf(stderr, "SDL: %s\n", SDL_GetError());
        exit(EXIT_FAILURE);
    }
}

/* Stands for the console and your resampler: one frame's sound, as `ratio` times as many samples. */
static void queue_frame(SDL_AudioStream *stream, double ratio) {
    static double owed, phase;
    float samples[1024];
    int count = 0;
    for (owed += SAMPLE_RATE / CONSOLE_FPS * ratio; owed >= 1; owed--) {
        phase = SDL_fmod(phase + 440.0 / SAMPLE_RATE / ratio, 1);
        samples[count++] = (float)(0.1 * SDL_sin(2 * SDL_PI_D * phase));
    }
    check_sdl(SDL_PutAudioStreamData(stream, samples, count * (int)sizeof(float)));
}

static void queue_silence(SDL_AudioStream *stream, size_t count) {
    static const float silence[256];
    for (size_t part; (part = SDL_min(count, SDL_arraysize(silence))) > 0; count -= part)
        check_sdl(SDL_PutAudioStreamData(stream, silence, (int)(part * sizeof(float))));
}

int main(int count, char **arguments) {
    const char *lead = count > 1 ? arguments[1] : "display";
    int seconds = count > 2 ? atoi(arguments[2]) : 10;
    bool display_leads = !strcmp(lead, "display"), audio_leads = !strcmp(lead, "audio");
    if (!display_leads && !audio_leads && strcmp(lead, "nobody")) {
        fprintf(stderr, "usage: emulator [display|audio|nobody] [SECONDS]\n");
        return 2;
    }

    SDL_AudioSpec spec = {SDL_AUDIO_F32, 1, SAMPLE_RATE}, device;
    int block;
    /* The dummy device sleeps for whole milliseconds. With this block, that keeps its rate. */
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_SAMPLE_FRAMES, "960");
    check_sdl(SDL_Init(SDL_INIT_AUDIO));
    SDL_AudioStream *stream = SDL_OpenAudioDeviceStream(SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK, &spec, NULL, NULL);
    check_sdl(stream && SDL_GetAudioDeviceFormat(SDL_GetAudioStreamDevice(stream), &device, &block));

    /* Where the display leads, a real emulator waits for vsync. Here a limiter stands for that. */
    double fps = display_leads ? DISPLAY_HZ : CONSOLE_FPS;
    double target = (double)block / device.freq + 2 / fps;
    TickscopeLimiter *limiter;
    TickscopeAudioSync *sync;
    check(tickscope_limiter_new(fps, &limiter));
    check(tickscope_audio_sync_new(fps, SAMPLE_RATE, (int64_t)(target * 1e9), &sync));
    printf("The target is %.1f ms.\n", target * 1e3);

    double queued_in_second = 0;
    int gaps = 0;
    for (int frame = 1; frame <= 60 * seconds; frame++) {
        int64_t elapsed_ns;
        check(tickscope_limiter_wait(limiter, &elapsed_ns));
        int bytes = SDL_GetAudioStreamQueued(stream);
        check_sdl(bytes >= 0);
        size_t queued = (size_t)bytes / sizeof(float);

        TickscopeAudioStep step;
        check(tickscope_audio_sync_update(sync, queued, elapsed_ns, &step));
        if (audio_leads)
            check(tickscope_limiter_set_rate(limiter, step.fps));
        queue_silence(stream, step.silence);
        /* The difference between the two rates is known, so it is resampled away at once. */
        if (!step.skip)
            queue_frame(stream, display_leads ? CONSOLE_FPS / DISPLAY_HZ * step.resample_ratio : 1);

        if (frame == 1)
            check_sdl(SDL_ResumeAudioStreamDevice(stream));
        gaps += frame > 1 && (step.silence > 0 || step.skip);
        queued_in_second += (double)queued;
        if (frame % 60 == 0) {
            printf("%d s: %.1f ms queued, a correction of %+.3f%%, %d gaps so far\n", frame / 60,
                   queued_in_second / 60 / SAMPLE_RATE * 1e3,
                   display_leads || audio_leads ? (step.resample_ratio - 1) * 100 : 0, gaps);
            queued_in_second = 0;
        }
    }
    tickscope_audio_sync_free(sync);
    tickscope_limiter_free(limiter);
    SDL_Quit();
    return 0;
}
