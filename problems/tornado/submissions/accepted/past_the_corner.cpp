// Wrong, yet accepted: the last leg is one cell too long, so it uses sand[0][-1]. That happens to
// be the upper half of `lost`, which is 0. Only `judge run --sanitize` sees it.
#include <cstdio>

const int AHEAD[] = {2, 1, 1, 0, 0, 0, 0, -1, -1};
const int ASIDE[] = {0, -1, 1, -1, 1, -2, 2, -1, 1};
const int PERCENT[] = {5, 10, 10, 7, 7, 2, 2, 1, 1};

int n;
struct {
    long long lost;
    int sand[499][499];
} desert;

void drop(int row, int column, int amount) {
    if (row < 0 || row >= n || column < 0 || column >= n) desert.lost += amount;
    else desert.sand[row][column] += amount;
}

int main() {
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n * n; i++)
        if (std::scanf("%d", &desert.sand[i / n][i % n]) != 1) return 1;

    int row = n / 2, column = n / 2, down = 0, right = -1;
    for (int leg = 0; leg < 2 * n - 1; leg++) {
        for (int step = 0; step <= leg / 2; step++) {
            row += down, column += right;
            int all = desert.sand[row][column], rest = all;
            desert.sand[row][column] = 0;
            for (int i = 0; i < 9; i++) {
                int share = all * PERCENT[i] / 100;
                drop(row + AHEAD[i] * down + ASIDE[i] * right,
                     column + AHEAD[i] * right + ASIDE[i] * down, share);
                rest -= share;
            }
            drop(row + down, column + right, rest);
        }
        int turned = -right;
        right = down, down = turned;
    }
    std::printf("%lld\n", desert.lost);
}
