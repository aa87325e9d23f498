#include <cstdio>
#include <cstdlib>
#include <unistd.h>

// oj passes no seed.
int main(int count, char **args) {
    std::srand(count > 1 ? std::atoi(args[1]) : getpid());
    std::printf("%d %d\n", std::rand() % 1000000 + 1, std::rand() % 1000000 + 1);
}
