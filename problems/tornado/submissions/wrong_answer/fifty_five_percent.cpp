// Gives the cell ahead 55% in place of the remainder, so rounding makes sand vanish.
#include <cstdio>

struct Share {
    int ahead, aside, percent;
};
const Share SHARES[] = {{2, 0, 5}, {1, 0, 55}, {1, -1, 10}, {1, 1, 10},  {0, -1, 7},
                        {0, 1, 7}, {0, -2, 2}, {0, 2, 2},   {-1, -1, 1}, {-1, 1, 1}};
const int DOWN[] = {0, 1, 0, -1}, RIGHT[] = {-1, 0, 1, 0};

long long sand[499][499];

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n * n; i++)
        if (std::scanf("%lld", &sand[i / n][i % n]) != 1) return 1;

    long long lost = 0;
    int y = n / 2, x = n / 2;
    for (int leg = 0; y || x; leg++) {
        int dy = DOWN[leg % 4], dx = RIGHT[leg % 4];
        for (int step = 0; step <= leg / 2 && (y || x); step++) {
            y += dy, x += dx;
            for (Share share : SHARES) {
                int ny = y + share.ahead * dy + share.aside * dx;
                int nx = x + share.ahead * dx + share.aside * dy;
                bool inside = ny >= 0 && ny < n && nx >= 0 && nx < n;
                (inside ? sand[ny][nx] : lost) += sand[y][x] * share.percent / 100;
            }
            sand[y][x] = 0;
        }
    }
    std::printf("%lld\n", lost);
}
