#include <algorithm>
#include <cstdio>

// The greatest sum of consecutive numbers.
int main() {
    long long best = -1e18, run = 0, value;
    for (std::scanf("%*d"); std::scanf("%lld", &value) == 1;) best = std::max(best, run = std::max(run, 0LL) + value);
    std::printf("%lld\n", best);
}
