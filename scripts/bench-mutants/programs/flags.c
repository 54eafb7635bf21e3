/* One loop holds both turns. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int flags = 22;
    puts("Take 1 to 3 flags in turn. Whoever takes the last flag loses.");
    for (;;) {
        char line[256], extra;
        int take;
        printf("There are %d flags left.\n", flags);
        printf("How many flags do you take? ");
        if (!fgets(line, sizeof line, stdin)) return 0;
        if (sscanf(line, "%6d %c", &take, &extra) != 1) {
            puts("Invalid input, please type a number.");
            continue;
        }
        if (take < 1 || take > 3) {
            puts("Invalid move, you must take 1, 2 or 3.");
            continue;
        }
        if (take > flags) { puts("Invalid move, there are not that many."); continue; }
        flags -= take;
        if (flags <= 0) { puts("You took the last flag. You lose!"); break; }
        int mine = (flags - 1) % 4;
        if (mine == 0) mine = 1;
        printf("Computer takes %d.\n", mine);
        flags -= mine;
        if (flags <= 0) { puts("Computer took the last flag. You win!"); break; }
    }
    return 0;
}
