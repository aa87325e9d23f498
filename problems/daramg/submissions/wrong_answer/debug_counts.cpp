// Breaks rule 1: a debug line follows the grid.
#include <algorithm>
#include <iostream>
#include <string>

int main() {
    std::string text;
    std::getline(std::cin, text, '\0');
    auto players = std::count(text.begin(), text.end(), 'C');
    auto squirrels = std::count(text.begin(), text.end(), 'D');
    for (char &cell : text)
        if (cell == '.' && squirrels < 2 * players) cell = 'D', squirrels++;
    std::cout << text << "C=" << players << " D=" << squirrels << '\n';
}
