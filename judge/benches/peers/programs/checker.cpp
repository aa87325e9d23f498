#include <cstdio>
#include <sys/stat.h>

// Speaks the ICPC protocol if its third argument is a folder, and testlib's otherwise.
int main(int, char **args) {
    struct stat third;
    bool icpc = stat(args[3], &third) == 0 && S_ISDIR(third.st_mode);
    long long one, other;
    bool same = std::fscanf(std::fopen(args[2], "r"), "%lld", &one) == 1 &&
                std::fscanf(icpc ? stdin : std::fopen(args[3], "r"), "%lld", &other) == 1 && one == other;
    return icpc ? 43 - same : !same;
}
