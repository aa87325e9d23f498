// An ICPC output validator for a comparison that the default one lacks: the same tokens, on the
// same lines, with the same spaces between them.
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
using std::string;

// A negative error means that numbers are compared as text.
// RULES

const char *const SPACES = " \t\n\v\f\r";

// Each takes the whitespace between two tokens to a form in which allowed differences are gone.
using Spacing = string (*)(const string &gap, bool is_last);

string without_line_ends(const string &gap, bool is_last) {
    string lines, since;
    for (char c : gap) {
        if (c == '\n') lines += c, since.clear();
        else if (c != '\r') since += c;
    }
    return is_last ? "" : lines + since;
}

string without_one_trailing_space(const string &gap, bool is_last) {
    string kept;
    for (size_t i = 0; i < gap.size(); i++)
        if (gap[i] != ' ' || gap[i + 1] != '\n') kept += gap[i];
    return is_last ? "" : kept;
}

string with_newlines_as_spaces(const string &gap, bool is_last) {
    string kept = gap;
    for (char &c : kept) c = c == '\n' ? ' ' : c;
    return is_last ? "" : kept;
}

bool is_number(const string &token, double &value) {
    char *end;
    value = std::strtod(token.c_str(), &end);
    return token.find_first_not_of("+-.0123456789eE") == string::npos && !*end && std::isfinite(value);
}

bool same_token(string expected, string actual) {
    double wanted, got;
    if (expected == actual) return true;
    if (ABSOLUTE_ERROR >= 0 && is_number(expected, wanted) && is_number(actual, got)) {
        double error = std::fabs(got - wanted) * (1 - 1e-9);
        return error <= ABSOLUTE_ERROR || error <= RELATIVE_ERROR * std::fabs(wanted);
    }
    for (string *token : {&expected, &actual})
        for (char &c : *token) c += IGNORE_CASE && 'A' <= c && c <= 'Z' ? 'a' - 'A' : 0;
    return expected == actual;
}

struct Text {
    const string &all;
    size_t at = 0;
    string gap, token;

    explicit Text(const string &all) : all(all) {}

    string take(size_t end) {
        string taken = all.substr(at, end - at);
        at += taken.size();
        return taken;
    }

    // At the end, the token is empty.
    void advance() {
        gap = take(all.find_first_not_of(SPACES, at));
        token = take(all.find_first_of(SPACES, at));
    }
};

// Empty if there is none.
string difference(const string &answer, const string &output, Spacing spacing) {
    Text expected(answer), actual(output);
    for (long count = 1;; count++) {
        expected.advance(), actual.advance();
        bool is_last = expected.token.empty();
        if (is_last != actual.token.empty() || !same_token(expected.token, actual.token))
            return "token " + std::to_string(count) + " is \"" + actual.token.substr(0, 40) +
                   "\", expected \"" + expected.token.substr(0, 40) + "\"";
        if (spacing(expected.gap, is_last) != spacing(actual.gap, is_last))
            return "the whitespace before token " + std::to_string(count) + " is wrong";
        if (is_last) return "";
    }
}

string read_all(std::istream &stream) {
    std::ostringstream text;
    text << stream.rdbuf();
    return text.str();
}

int main(int argc, char **argv) {
    std::ios::sync_with_stdio(false);
    std::ifstream file(argc > 3 ? argv[2] : "", std::ios::binary);
    if (!file) return std::cerr << "usage: compare INPUT ANSWER FEEDBACK/ < OUTPUT\n", 1;
    string answer = read_all(file), output = read_all(std::cin);
    string why = difference(answer, output, AS_BOJ ? without_one_trailing_space : without_line_ends);
    if (why.empty() || (AS_BOJ && difference(answer, output, with_newlines_as_spaces).empty())) return 42;
    std::ofstream(string(argv[3]) + "/judgemessage.txt") << why << '\n';
    return 43;
}
