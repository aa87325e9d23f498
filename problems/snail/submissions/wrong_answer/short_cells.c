// Keeps the table in 16-bit cells, which overflow from N = 183.
#include <stdio.h>

static short table[999][999];

int main(void) {
    int n, k, found = 0;
    if (scanf("%d %d", &n, &k) != 2) return 1;

    int y = 0, x = 0, dy = 1, dx = 0;
    for (int number = n * n; number > 0; number--) {
        table[y][x] = (short)number;
        if (number == k) found = y * n + x;
        int ny = y + dy, nx = x + dx;
        if (ny < 0 || ny >= n || nx < 0 || nx >= n || table[ny][nx]) {
            int turned = -dx;
            dx = dy, dy = turned;
        }
        y += dy, x += dx;
    }

    for (int i = 0; i < n * n; i++) printf("%d%c", table[i / n][i % n], (i + 1) % n ? ' ' : '\n');
    printf("%d %d\n", found / n + 1, found % n + 1);
}
