// A game on SDL3's main callbacks, with a window and uneven work. It prints its rate over 120 frames.
#define SDL_MAIN_USE_CALLBACKS
#include <SDL3/SDL_main.h>
#include <stdio.h>

#include "frame_pacing.h"

SDL_AppResult SDL_AppInit(void **state, int count, char **args)
{
    bool ready = set_frame_pacing() && SDL_Init(SDL_INIT_VIDEO) && SDL_CreateWindow("game", 64, 64, 0);
    return ready ? SDL_APP_CONTINUE : SDL_APP_FAILURE;
}

SDL_AppResult SDL_AppIterate(void *state)
{
    static Uint64 frame, first;
    Uint64 now = SDL_GetTicksNS();
    if (frame == 10)
        first = now;
    if (frame == 130) {
        printf("%.3f\n", 120e9 / (double)(now - first));
        return SDL_APP_SUCCESS;
    }
    SDL_Delay(1 + frame++ * 3 % 7);
    return SDL_APP_CONTINUE;
}

SDL_AppResult SDL_AppEvent(void *state, SDL_Event *event)
{
    return SDL_APP_CONTINUE;
}

void SDL_AppQuit(void *state, SDL_AppResult result) {}
