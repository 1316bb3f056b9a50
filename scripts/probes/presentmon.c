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
    const char *wanted[] = {"--process_id", NULL, "--output_stdout", "--no_console_stats", "--qpc_time",
                            "--terminate_on_proc_exit", "--session_name", NULL, "--stop_existing_session"};
    for (int at = 0; at < 9; at++)
        if (count != 10 || (wanted[at] && strcmp(wanted[at], words[at + 1]))) return 2;
    if (getenv("STAND_IN_IS_REFUSED")) {
        fputs("error: failed to start trace session: access denied\n", stderr);
        return 6;
    }
    HANDLE game = OpenProcess(SYNCHRONIZE, FALSE, atoi(words[2]));
    puts("Application,ProcessID,SwapChainAddress,PresentMode,MsBetweenPresents,MsBetweenDisplayChange");
    while (WaitForSingleObject(game, 8) == WAIT_TIMEOUT) {
        printf("game.exe,%s,0x1,Hardware: Independent Flip,8.3333,8.3333\n", words[2]);
        fflush(stdout);
    }
    return 0;
}
