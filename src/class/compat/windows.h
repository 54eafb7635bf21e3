/* What a console game mostly wants of windows.h and dos.h: a pause, and a code page. */
#ifndef NEHMEN_WINDOWS_H
#define NEHMEN_WINDOWS_H
#include <stdio.h>
#include <time.h>

static inline void nehmen_sleep(long milliseconds)
{
    struct timespec pause = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    fflush(stdout);
    nanosleep(&pause, NULL);
}

#define Sleep(milliseconds) nehmen_sleep(milliseconds)
#define delay(milliseconds) nehmen_sleep(milliseconds)
#define SetConsoleCP(page) ((void)0)
#define SetConsoleOutputCP(page) ((void)0)
#endif
