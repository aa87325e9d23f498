#include <cstdio>

// Counts down to 0, and expects each number but that one back.
int main(int, char **args) {
    int count, reply;
    if (std::fscanf(std::fopen(args[1], "r"), "%d", &count) != 1) return 3;
    for (; std::printf("%d\n", count), std::fflush(stdout), count > 0; count--)
        if (std::scanf("%d", &reply) != 1 || reply != count) return 1;
}
