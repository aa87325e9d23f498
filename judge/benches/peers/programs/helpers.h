// Stands in for testlib.h: many standard headers, and functions that are compiled though unused.
#include <bits/stdc++.h>

bool readPair(std::istream &in) {
    long long a, b;
    return bool(in >> a >> b);
}

bool matches(const std::string &text, const std::string &pattern) {
    return std::regex_match(text, std::regex(pattern));
}
