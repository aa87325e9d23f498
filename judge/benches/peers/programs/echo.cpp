#include <cstdio>

int main() {
    for (int number; std::scanf("%d", &number) == 1 && number > 0; std::fflush(stdout)) std::printf("%d\n", number);
}
