// Finds each step's loss by adding up the whole grid before and after it: N^4 work in all.
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <vector>

// By cells ahead (from -1) and cells to the side.
const int PERCENT[4][3] = {{0, 1, 0}, {0, 7, 2}, {0, 10, 0}, {5, 0, 0}};

int main() {
    int n;
    std::cin >> n;
    std::vector<long long> cells(n * n);
    for (auto &cell : cells) std::cin >> cell;
    auto total = [&] { return std::accumulate(cells.begin(), cells.end(), 0LL); };
    auto add = [&](int r, int c, long long amount) {
        if (0 <= r && r < n && 0 <= c && c < n) cells[r * n + c] += amount;
    };

    long long answer = 0;
    for (int r = n / 2, c = n / 2; r || c;) {
        // The diagonals split the grid into four parts, each with one direction of travel.
        int dr = 0, dc = 0;
        if (r <= c && r + c < n) dc = -1;
        else if (r <= c) dr = -1;
        else if (r + c < n - 1) dr = 1;
        else dc = 1;
        r += dr, c += dc;

        long long before = total(), all = cells[r * n + c];
        for (int ahead = -1; ahead <= 2; ahead++)
            for (int side = -2; side <= 2; side++) {
                long long share = all * PERCENT[ahead + 1][std::abs(side)] / 100;
                add(r + ahead * dr + side * dc, c + ahead * dc + side * dr, share);
                cells[r * n + c] -= share;
            }
        add(r + dr, c + dc, cells[r * n + c]);
        cells[r * n + c] = 0;
        answer += before - total();
    }
    std::cout << answer << '\n';
}
