// Has a table for each direction. In the one for "up", the 10% and 1% cells changed places.
#include <stdio.h>

// Rows and columns from the tornado; left, down, right, up. The last cell takes the remainder.
static const int DY[4][10] = {{0, -1, 1, -1, 1, -2, 2, -1, 1, 0},
                              {2, 1, 1, 0, 0, 0, 0, -1, -1, 1},
                              {0, -1, 1, -1, 1, -2, 2, -1, 1, 0},
                              {-2, 1, 1, 0, 0, 0, 0, -1, -1, -1}};
static const int DX[4][10] = {{-2, -1, -1, 0, 0, 0, 0, 1, 1, -1},
                              {0, -1, 1, -1, 1, -2, 2, -1, 1, 0},
                              {2, 1, 1, 0, 0, 0, 0, -1, -1, 1},
                              {0, -1, 1, -1, 1, -2, 2, -1, 1, 0}};
static const int PERCENT[9] = {5, 10, 10, 7, 7, 2, 2, 1, 1};

static long long grid[499][499];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
            if (scanf("%lld", &grid[y][x]) != 1) return 1;

    long long answer = 0;
    for (int y = n / 2, x = n / 2, turns = 0, walked = 0; y || x;) {
        int d = turns % 4;
        y += DY[d][9], x += DX[d][9];
        long long all = grid[y][x];
        for (int i = 0; i < 10; i++) {
            long long moved = i < 9 ? all * PERCENT[i] / 100 : grid[y][x];
            int ny = y + DY[d][i], nx = x + DX[d][i];
            grid[y][x] -= moved;
            if (ny < 0 || ny >= n || nx < 0 || nx >= n) answer += moved;
            else grid[ny][nx] += moved;
        }
        if (++walked > turns / 2) turns++, walked = 0;
    }
    printf("%lld\n", answer);
}
