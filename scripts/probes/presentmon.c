// Stands in for PresentMon's console program under Wine. With no arguments, it is the game.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

int main(int count, char **words) {
    if (count == 1) {
        Sleep(getenv("STAND_IN_PLAYS_ON") ? 600000 : 3000);
        return 0;
    }
    // It knows only the options of 1.x, which has a shorter name for this one.
    if (count == 4 && !strcmp(words[3], "--terminate_existing")) return remove("session");
    const char *wanted[] = {"--process_id", NULL, "--output_stdout", "--qpc_time", "--terminate_on_proc_exit",
                            "--stop_existing_session", "--session_name", NULL};
    for (int at = 0; at < 8; at++)
        if (count != 9 || (wanted[at] && strcmp(wanted[at], words[at + 1]))) return 1;
    if (getenv("STAND_IN_IS_BROKEN")) {
        fputs("error: out of order\n", stderr);
        return 1;
    }
    if (getenv("STAND_IN_IS_REFUSED")) {
        fputs("error: failed to start trace session: access denied\n", stderr);
        return 6;
    }
    // This file stands for the trace session, which outlives a PresentMon that is killed.
    fclose(fopen("session", "w"));
    HANDLE game = OpenProcess(SYNCHRONIZE, FALSE, atoi(words[2]));
    puts("Application,ProcessID,SwapChainAddress,PresentMode,MsBetweenPresents,MsBetweenDisplayChange");
    while (WaitForSingleObject(game, 8) == WAIT_TIMEOUT) {
        printf("game.exe,%s,0x1,Hardware: Independent Flip,8.3333,8.3333\n", words[2]);
        fflush(stdout);
    }
    if (getenv("STAND_IN_HANGS")) Sleep(600000);
    return remove("session");
}
