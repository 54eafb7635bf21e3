/* The console calls of Turbo C and Microsoft's compiler, on a terminal. */
#ifndef NEHMEN_CONIO_H
#define NEHMEN_CONIO_H
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <time.h>

/* The key does not come from stdin's buffer, so the newline that scanf left there is none, as on DOS. */
static inline int nehmen_getch(int echoes)
{
    struct termios lines, keys;
    FILE *terminal = fopen("/dev/tty", "r");
    if (!terminal || tcgetattr(fileno(terminal), &lines))
        return getchar();
    setvbuf(terminal, NULL, _IONBF, 0);
    fflush(stdout);
    keys = lines;
    keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    keys.c_iflag &= ~(tcflag_t)ICRNL;
    tcsetattr(fileno(terminal), TCSANOW, &keys);
    int key = fgetc(terminal);
    tcsetattr(fileno(terminal), TCSANOW, &lines);
    fclose(terminal);
    return echoes ? putchar(key) : key;
}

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
