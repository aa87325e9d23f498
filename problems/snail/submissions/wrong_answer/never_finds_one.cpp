// Looks for K only after a step, so it never records the position of 1.
#include <cstdio>

int table[1000][1000];

int main() {
    int n, k;
    if (std::scanf("%d %d", &n, &k) != 2) return 1;

    const int DOWN[] = {-1, 0, 1, 0}, RIGHT[] = {0, 1, 0, -1};
    int row = n / 2 + 1, column = row, number = 1, found_row = 0, found_column = 0;
    table[row][column] = number;
    for (int leg = 0; number < n * n; leg++)
        for (int step = 0; step <= leg / 2 && number < n * n; step++) {
            row += DOWN[leg % 4], column += RIGHT[leg % 4];
            table[row][column] = ++number;
            if (number == k) found_row = row, found_column = column;
        }

    for (row = 1; row <= n; row++)
        for (column = 1; column <= n; column++)
            std::printf("%d%c", table[row][column], column < n ? ' ' : '\n');
    std::printf("%d %d\n", found_row, found_column);
}
