// A Direct3D 9 game for Wine, which presents on a thread of its own. Usage: d3d9-game WAY FRAMES
//
// Each frame works for 3 ms and then calls `Sleep(16 - elapsed)`. The ways are:
//   main     on the main thread
//   second   on a second thread, while the main one only pumps messages
//   hitches  on the main thread, with 40 ms more work in every 30th frame
#include <d3d9.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static HWND window;
static int frames, has_hitches;

// It reads the clock seldom, as real work does.
static void work(int milliseconds) {
    LARGE_INTEGER rate, start, now;
    QueryPerformanceFrequency(&rate);
    QueryPerformanceCounter(&start);
    do {
        for (volatile int step = 0; step < 200000; step++) {}
        QueryPerformanceCounter(&now);
    } while ((now.QuadPart - start.QuadPart) * 1000 < milliseconds * rate.QuadPart);
}

static void pump(void) {
    for (MSG message; PeekMessageA(&message, NULL, 0, 0, PM_REMOVE);) DispatchMessageA(&message);
}

static DWORD WINAPI play(void *unused) {
    (void)unused;
    D3DPRESENT_PARAMETERS how = {.Windowed = TRUE, .SwapEffect = D3DSWAPEFFECT_DISCARD, .PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE};
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    IDirect3DDevice9 *device;
    if (!direct3d || FAILED(IDirect3D9_CreateDevice(direct3d, 0, D3DDEVTYPE_HAL, window, D3DCREATE_SOFTWARE_VERTEXPROCESSING, &how, &device))) exit(9);
    for (int frame = 1; frame <= frames; frame++) {
        DWORD started = timeGetTime();
        pump();
        work(has_hitches && frame % 30 == 0 ? 43 : 3);
        IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_TARGET, frame, 1, 0);
        IDirect3DDevice9_Present(device, NULL, NULL, NULL, NULL);
        DWORD elapsed = timeGetTime() - started;
        if (elapsed < 16) Sleep(16 - elapsed);
    }
    exit(0);
}

int main(int count, char **words) {
    if (count != 3) return 2;
    frames = atoi(words[2]);
    has_hitches = !strcmp(words[1], "hitches");
    window = CreateWindowA("static", "d3d9-game", WS_POPUP | WS_VISIBLE, 0, 0, 160, 120, NULL, NULL, NULL, NULL);
    if (strcmp(words[1], "second")) play(NULL);
    CreateThread(NULL, 0, play, NULL, 0, NULL);
    for (;; Sleep(1)) pump();
}
