// Surrounds the grid with a margin that catches the lost sand, and goes round ring by ring.
#include <stdio.h>

enum { MARGIN = 2, WIDTH = 499 + 2 * MARGIN };

static long long sand[WIDTH * WIDTH];

// Walks `length` cells from `cell` and returns the last. `ahead` and `side` are index steps.
static int blow(int cell, int ahead, int side, int length) {
    while (length--) {
        cell += ahead;
        long long all = sand[cell];
        long long p1 = all / 100, p2 = all / 50, p5 = all / 20, p7 = all * 7 / 100, p10 = all / 10;
        for (int sign = -1; sign <= 1; sign += 2) {
            sand[cell + sign * side - ahead] += p1;
            sand[cell + sign * side * 2] += p2;
            sand[cell + sign * side] += p7;
            sand[cell + sign * side + ahead] += p10;
        }
        sand[cell + 2 * ahead] += p5;
        sand[cell + ahead] += all - p5 - 2 * (p1 + p2 + p7 + p10);
        sand[cell] = 0;
    }
    return cell;
}

static int index_of(int row, int column) { return (row + MARGIN) * WIDTH + column + MARGIN; }

int main(void) {
    int n;
    long long lost = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n * n; i++) {
        if (scanf("%lld", &sand[index_of(i / n, i % n)]) != 1) return 1;
        lost += sand[index_of(i / n, i % n)];
    }

    int cell = index_of(n / 2, n / 2);
    for (int side = 2; side < n; side += 2) {
        cell = blow(cell, -1, WIDTH, 1);
        cell = blow(cell, WIDTH, 1, side - 1);
        cell = blow(cell, 1, WIDTH, side);
        cell = blow(cell, -WIDTH, 1, side);
        cell = blow(cell, -1, WIDTH, side);
    }

    for (int i = 0; i < n * n; i++) lost -= sand[index_of(i / n, i % n)];
    printf("%lld\n", lost);
}
