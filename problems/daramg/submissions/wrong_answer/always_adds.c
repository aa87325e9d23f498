// Breaks rule 3: adds two squirrels for each player without counting those already there.
#include <stdio.h>

int main(void) {
    static char text[1024];
    size_t length = fread(text, 1, sizeof text - 1, stdin);
    int wanted = 0;
    for (size_t i = 0; i < length; i++)
        if (text[i] == 'C') wanted += 2;
    for (size_t i = 0; i < length; i++)
        if (text[i] == '.' && wanted-- > 0) text[i] = 'D';
    fputs(text, stdout);
}
