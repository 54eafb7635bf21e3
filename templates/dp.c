/* Usage: dp N M BANS [misere]
 * Take 1 to M from a pile of N. Each digit of BANS, from 1 to 3, bans the
 * move made so many turns ago: 1 is Nehmen, 12 the last two, and 0 none.
 * Prints the first moves that win. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The recent moves are one number, `past`, with a digit in base M + 1 for
 * each: the newest is the lowest, and 0 stands for no move yet. */
static long M, pasts = 1;
static const char *bans;
static char *won; /* W(n, past) is won[n * pasts + past]. */

static int is_legal(long past, long t) {
    for (char ago = '1'; ago <= '3'; ago++, past /= M + 1)
        if (strchr(bans, ago) && past % (M + 1) == t) return 0;
    return 1;
}

static int wins_by(long n, long past, long t) {
    return !won[(n - t) * pasts + (past * (M + 1) + t) % pasts];
}

int main(int argc, char **argv) {
    long N = argc > 3 ? atol(argv[1]) : -1;
    if (N < 0 || N > 1000000000 || (M = atol(argv[2])) < 1 || M > 1000000)
        return fputs("usage: dp N M BANS [misere]\n", stderr), 2;
    bans = argv[3];
    int k = strchr(bans, '3') ? 3 : strchr(bans, '2') ? 2 : !!strchr(bans, '1');
    while (k--) pasts *= M + 1;
    if (!(won = calloc(N + 1, pasts))) return perror("dp"), 1;

    for (long n = 0; n <= N; n++)
        for (long past = 0; past < pasts; past++) {
            int can_move = 0, wins = 0;
            for (long t = 1; t <= M && t <= n && !wins; t++)
                if (is_legal(past, t)) can_move = 1, wins = wins_by(n, past, t);
            won[n * pasts + past] = can_move ? wins : argc > 4;
        }

    printf("first player %s", won[N * pasts] ? "wins:" : "loses");
    for (long t = 1; t <= M && t <= N; t++)
        if (wins_by(N, 0, t)) printf(" %ld", t);
    return puts("") < 0;
}
