/* The console calls of Turbo C and Microsoft's compiler, on a terminal. */
#ifndef NEHMEN_CONIO_H
#define NEHMEN_CONIO_H
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <time.h>

/* Opens the terminal to give single keys. Its settings until now are left in `lines`. */
static inline FILE *nehmen_open_keys(struct termios *lines)
{
    FILE *terminal = fopen("/dev/tty", "r");
    if (!terminal || tcgetattr(fileno(terminal), lines))
        return NULL;
    struct termios keys = *lines;
    setvbuf(terminal, NULL, _IONBF, 0);
    fflush(stdout);
    keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    keys.c_iflag &= ~(tcflag_t)ICRNL;
    tcsetattr(fileno(terminal), TCSANOW, &keys);
    return terminal;
}

static inline void nehmen_close_keys(FILE *terminal, const struct termios *lines)
{
    tcsetattr(fileno(terminal), TCSANOW, lines);
    fclose(terminal);
}

/* The key does not come from stdin's buffer, so the newline that scanf left there is none, as on DOS. */
static inline int nehmen_getch(int echoes)
{
    struct termios lines;
    FILE *terminal = nehmen_open_keys(&lines);
    if (!terminal)
        return getchar();
    int key = fgetc(terminal);
    nehmen_close_keys(terminal, &lines);
    return echoes ? putchar(key) : key;
}

/* A program that keeps asking is waiting for a key. It is then made to wait openly, or it would seem to hang. */
static inline int nehmen_kbhit(void)
{
    static int misses;
    struct termios lines;
    FILE *terminal = nehmen_open_keys(&lines);
    if (!terminal)
        return 0;
    struct pollfd key = {fileno(terminal), POLLIN, 0};
    int is_hit = poll(&key, 1, misses < 200 ? 0 : -1) > 0;
    misses = is_hit ? 0 : misses + 1;
    nehmen_close_keys(terminal, &lines);
    return is_hit;
}

#define kbhit() nehmen_kbhit()
#define _kbhit() nehmen_kbhit()
#define getch() nehmen_getch(0)
#define _getch() nehmen_getch(0)
#define getche() nehmen_getch(1)
#define _getche() nehmen_getch(1)
#define clrscr() ((void)fputs("\033[2J\033[H", stdout))
#define gotoxy(column, row) ((void)printf("\033[%d;%dH", (int)(row), (int)(column)))
#define textcolor(colour) ((void)0)
#define textbackground(colour) ((void)0)
#define cprintf printf
#define randomize() srand((unsigned)time(NULL))
#define random(below) (rand() % (below))
#endif
