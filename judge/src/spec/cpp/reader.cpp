#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <vector>
using std::string;
using std::vector;

// Every value: a number, a real scaled to a whole number, or the place of a word or a character in its list.
using Int = __int128;
const Int GREATEST = Int(1000000000000000000) * 1000000000000000000;

string input;
size_t at, blamed;

[[noreturn]] void reject(const string &why) {
    long line = 1 + std::count(input.begin(), input.begin() + blamed, '\n');
    std::fprintf(stderr, "line %ld: %s\n", line, why.c_str());
    std::exit(INVALID);
}

void require(bool holds, const char *otherwise) {
    if (!holds) reject(otherwise);
}

// The arithmetic of bounds.

const char *const NO_RESULT = "a bound divides by zero, has a negative power or goes past 10^36";

Int magnitude(Int a) { return a < 0 ? -a : a; }
Int min(Int a, Int b) { return a < b ? a : b; }
Int max(Int a, Int b) { return a < b ? b : a; }
Int add(Int a, Int b) { return require(magnitude(a + b) <= GREATEST, NO_RESULT), a + b; }
Int subtract(Int a, Int b) { return add(a, -b); }
Int multiply(Int a, Int b) { return require(!b || magnitude(a) <= GREATEST / magnitude(b), NO_RESULT), a * b; }
Int divide(Int a, Int b) { return require(b != 0, NO_RESULT), a / b; }

Int power(Int base, Int exponent) {
    require(0 <= exponent && exponent <= 0xffffffff, NO_RESULT);
    if (exponent == 0) return 1;
    Int half = power(base, exponent / 2);
    return multiply(multiply(half, half), exponent % 2 ? base : 1);
}

// Stops growing where no bound can tell the difference.
Int capped(Int a) { return max(-10 * GREATEST, min(a, 10 * GREATEST)); }

bool is_power_of_two(Int a) { return a > 0 && (a & (a - 1)) == 0; }

// With these bases, the test of Miller and Rabin is exact below 2^63.
bool is_prime(Int a) {
    if (a < 2 || a >> 63) return false;
    for (Int base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (a % base == 0) return a == base;
        Int odd = a - 1, x = 1;
        while (odd % 2 == 0) odd /= 2;
        for (Int rest = odd; rest; rest /= 2, base = base * base % a)
            if (rest % 2) x = x * base % a;
        if (x == 1) continue;
        for (; x != a - 1; x = x * x % a)
            if ((odd *= 2) == a - 1) return false;
    }
    return true;
}

// Text.

bool is_digit(char c) { return '0' <= c && c <= '9'; }
string peek(const char *ends = " \n") { return input.substr(at, input.find_first_of(ends, at) - at); }

void expect(const string &text) {
    blamed = at;
    if (input.compare(at, text.size(), text) != 0)
        reject("expected " + (text == "\n" ? "the end of the line" : '"' + text + '"'));
    at += text.size();
}

void end_line() { expect("\n"); }

void separator() {
    if (at > 0 && input[at - 1] != '\n') expect(" ");
}

void word(const string &text) {
    separator(), expect(text);
    require(peek().empty(), "expected a space or the end of the line");
}

bool has_more(const string &last_line) { return at < input.size() && peek("\n") != last_line; }
bool has_more() { return at < input.size(); }
Int rounds(Int count) { return require(count >= 0, "a block has fewer than 0 rounds"), count; }

// Union-find, over vertices that are numbered from 1.
struct Components {
    vector<size_t> above;

    explicit Components(size_t vertices) : above(vertices + 1) { std::iota(above.begin(), above.end(), 0); }

    size_t root(size_t vertex) {
        while (above[vertex] != vertex) vertex = above[vertex] = above[above[vertex]];
        return vertex;
    }

    // Whether they were apart before.
    bool join(size_t a, size_t b) {
        a = root(a), b = root(b);
        return above[a] = b, a != b;
    }
};

// Values that share a range, in reading order. An optional member is a vector of one or none.
struct Field {
    string name;
    Int least, most;
    vector<Int> cells;

    // How a value is spelt. `shift` is added to a vertex, which is kept as numbered from 1.
    string alphabet;
    vector<string> words;
    size_t decimals = 0, width = 0;
    Int shift = 0;
    vector<Int> root;

    // The text that touches a value. If some follows, the value goes on only with `later_bytes`.
    bool is_joined = false;
    string before, later_bytes;
    vector<string> after;

    // A pinned cell is exempt from the range and from these rules.
    int parity = -1;
    bool (*is_in_sequence)(Int) = nullptr;
    vector<Int> except, diagonal;
    std::map<Int, Int> pins;

    Field(const string &name, Int least, Int most) : name(name), least(least), most(most) {}

    void check(bool holds, const char *otherwise) const {
        if (!holds) reject(name + " " + otherwise);
    }

    void pin(Int row, Int rows, Int column, Int columns, Int value) {
        check(1 <= row && row <= rows && 1 <= column && column <= columns, "has no such cell to pin");
        check(pins.emplace(multiply(row - 1, columns) + column - 1, value).first->second == value, "has two pins on a cell");
    }

    string token() {
        if (!is_joined) separator();
        expect(before);
        string text = peek();
        check(!text.empty(), "is missing, or has an extra space before it");
        if (!after.empty()) text = text.substr(0, text.find_first_not_of(later_bytes, 1));
        at += text.size();
        if (!after.empty()) expect(after[0]);
        return text;
    }

    Int number(const string &text) const {
        bool is_negative = text[0] == '-';
        size_t point = text.find('.');
        string whole = text.substr(is_negative, point - is_negative);
        string fraction = point == string::npos ? "" : text.substr(point + 1);
        check(point == string::npos || (!fraction.empty() && fraction.size() <= decimals), "has the wrong number of decimals");
        check(whole.size() >= std::max<size_t>(width, 1), "has too few digits");
        check(whole.size() == std::max<size_t>(width, 1) || whole[0] != '0', "has a leading zero");
        Int value = 0;
        for (char c : whole + fraction + string(decimals - fraction.size(), '0')) {
            check(is_digit(c), "is not a number");
            value = capped(value * 10 + (c - '0'));
        }
        check(!is_negative || (value > 0 && !width), "has a stray minus sign");
        return is_negative ? -value : value;
    }

    Int value_of(const string &text) const {
        if (!alphabet.empty()) {
            check(text.size() == 1 && alphabet.find(text[0]) != string::npos, "has a character that is not allowed");
            return alphabet.find(text[0]);
        }
        if (!words.empty()) {
            auto found = std::find(words.begin(), words.end(), text);
            return check(found != words.end(), "is none of its words"), found - words.begin();
        }
        Int value = number(text);
        if (!root.empty() && value == root[0]) return 0;
        return check(root.empty() || value > shift, "is no vertex"), value - shift;
    }

    void take(const string &text, bool is_on_diagonal) {
        Int value = value_of(text);
        auto pin = pins.find(cells.size());
        cells.push_back(value);
        is_on_diagonal &= !diagonal.empty();
        check(!is_on_diagonal || value == diagonal[0], "has the wrong value on its diagonal");
        check(pin == pins.end() || value == pin->second, "has the wrong value in a pinned cell");
        if (is_on_diagonal || pin != pins.end()) return;
        if (value < least || value > most) reject(name + " has " + text.substr(0, 40) + ", which is out of range");
        check(parity < 0 || (value & 1) == parity, parity ? "must be odd" : "must be even");
        check(!is_in_sequence || is_in_sequence(value), "is not a prime or a power of 2, as it must be");
        check(except.empty() || value != except[0], "has a value that is not allowed");
    }

    void read_values(Int count, Int row = -1) {
        check(count >= 0, "has a negative length");
        for (Int i = 0; i < count; i++) take(token(), i == row);
    }

    void read_string(Int shortest, Int longest, Int row = -1) {
        check(0 <= shortest && shortest <= longest, "has no possible length");
        if (longest == 0 || (shortest == 0 && input[at] == '\n')) return;
        string text = token();
        if (alphabet.back() == ' ') {
            string rest = peek("\n");
            text += rest, at += rest.size();
        }
        check(shortest <= Int(text.size()) && Int(text.size()) <= longest, "has the wrong length");
        for (size_t i = 0; i < text.size(); i++) take(text.substr(i, 1), Int(i) == row);
    }

    void read_matrix(Int rows, Int columns) {
        check(rows >= 0 && columns >= 0, "has a negative size");
        for (Int row = 0; row < rows; row++) {
            alphabet.empty() ? read_values(columns, row) : read_string(columns, columns, row);
            end_line();
        }
    }

    Int sum() const {
        return std::accumulate(cells.begin(), cells.end(), Int(0), [](Int a, Int b) { return capped(a + b); });
    }

    void require_distinct() const {
        vector<Int> sorted = cells;
        std::sort(sorted.begin(), sorted.end());
        check(std::adjacent_find(sorted.begin(), sorted.end()) == sorted.end(), "has a value twice");
    }

    void require_sum_at_most(Int bound) const { check(sum() <= bound, "has too great a sum"); }
    void require_sum_at_least(Int bound) const { check(sum() >= bound, "has too small a sum"); }
    void require_ascending() const { check(std::is_sorted(cells.begin(), cells.end()), "is not sorted"); }
    void require_descending() const { check(std::is_sorted(cells.rbegin(), cells.rend()), "is not descending"); }
    void require_no_leading_zero() const { check(cells.size() < 2 || cells[0] != 0, "starts with a zero"); }

    void require_count(Int value, Int fewest, Int greatest) const {
        Int count = std::count(cells.begin(), cells.end(), value);
        check(fewest <= count && count <= greatest, "has too few or too many of a counted value");
    }

    void require_some(Int from, Int to, int parity) const {
        auto suits = [&](Int value) { return from <= value && value <= to && (parity < 0 || (value & 1) == parity); };
        check(std::any_of(cells.begin(), cells.end(), suits), "lacks what `with some` asks for");
    }

    void require_compared(const Field &other, Int sign, Int gap) const {
        for (size_t i = 0; i < cells.size(); i++)
            check((cells[i] - other.cells[i]) * sign >= gap, "is on the wrong side of the array that it is compared with");
    }

    void require_symmetric() const {
        size_t size = 0;
        while (size * size < cells.size()) size++;
        for (size_t i = 0; i < cells.size(); i++) check(cells[i] == cells[i % size * size + i / size], "is not symmetric");
    }

    void require_balanced() const {
        Int depth = 0;
        for (Int closes : cells) check((depth += closes ? -1 : 1) >= 0, "is not balanced");
        check(depth == 0, "is not balanced");
    }

    void require_earlier_parents() const {
        for (size_t i = 0; i < cells.size(); i++) check(cells[i] <= Int(i + 1), "has a parent that is not less than its child");
    }

    void require_tree() const {
        if (!root.empty()) require_count(0, 1, 1);
        Components parts(cells.size() + 1);
        size_t vertex = root.empty() ? 2 : 1;
        for (Int parent : cells) check(parts.join(vertex++, parent), "has a cycle");
    }
};

// What a field has held in the earlier rounds of its block.
struct Column {
    std::map<Int, std::set<vector<Int>>> taken;
    vector<Int> last;

    void require_unique(const Field &field, Int per) {
        field.check(taken[per].insert(field.cells).second, "is as in an earlier round");
    }

    void require_order(const Field &field, Int sign) {
        field.check(last.empty() || (field.cells[0] - last[0]) * sign >= 0, "is out of order with the round before");
        last = field.cells;
    }
};

struct Graph {
    Int vertices;
    bool is_directed;
    std::set<std::pair<Int, Int>> edges;

    Graph(Int vertices, bool is_directed) : vertices(vertices), is_directed(is_directed) {
        require(vertices >= 0, "a graph has fewer than 0 vertices");
    }

    void add(const Field &edge) {
        Int from = edge.cells[0], to = edge.cells[1];
        if (!is_directed && from > to) std::swap(from, to);
        require(from != to, "the edge is a loop");
        require(edges.emplace(from, to).second, "the edge joins the same vertices as an earlier one");
    }

    void require_connected() const {
        require(vertices <= Int(edges.size() + 1), "the graph is not connected");
        Components parts(vertices);
        Int count = vertices;
        for (auto edge : edges) count -= parts.join(edge.first, edge.second);
        require(count <= 1, "the graph is not connected");
    }

    void require_acyclic() const {
        std::map<Int, size_t> waiting;
        for (auto edge : edges) waiting[edge.first], waiting[edge.second]++;
        vector<Int> done;
        for (auto vertex : waiting)
            if (vertex.second == 0) done.push_back(vertex.first);
        for (size_t i = 0; i < done.size(); i++)
            for (auto edge = edges.lower_bound({done[i], 0}); edge != edges.end() && edge->first == done[i]; ++edge)
                if (--waiting[edge->second] == 0) done.push_back(edge->second);
        require(done.size() == waiting.size(), "the edges form a cycle");
    }
};

void validate(void (*read)()) {
    char buffer[1 << 16];
    while (size_t count = std::fread(buffer, 1, sizeof buffer, stdin)) input.append(buffer, count);
    at = blamed = 0;
    read();
    blamed = at;
    require(at == input.size(), "expected the end of the input");
}

bool is_group(int argc, char **argv, const string &name) {
    for (int i = 1; i + 1 < argc; i++)
        if (string(argv[i]) == "--group" && argv[i + 1] == name) return true;
    return false;
}
