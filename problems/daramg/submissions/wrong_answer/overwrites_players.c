// Breaks rule 2: takes any cell without a squirrel to be empty.
#include <stdio.h>

int main(void) {
    char grid[20][21];
    int n, missing = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int row = 0; row < n; row++) {
        if (scanf("%20s", grid[row]) != 1) return 1;
        for (char *cell = grid[row]; *cell; cell++) missing += 2 * (*cell == 'C') - (*cell == 'D');
    }

    printf("%d\n", n);
    for (int row = 0; row < n; row++) {
        for (char *cell = grid[row]; *cell && missing > 0; cell++)
            if (*cell != 'D') *cell = 'D', missing--;
        puts(grid[row]);
    }
}
