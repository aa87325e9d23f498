"""Makes one call for each cell, which passes Python's recursion limit from N = 33."""

size, wanted = int(input()), int(input())
table = [[0] * size for _ in range(size)]


def fill(number: int, y: int, x: int, dy: int, dx: int) -> None:
    table[y][x] = number
    if not (0 <= y + dy < size and 0 <= x + dx < size) or table[y + dy][x + dx]:
        dy, dx = -dx, dy
    if number > 1:
        fill(number - 1, y + dy, x + dx, dy, dx)


fill(size * size, 0, 0, 1, 0)
for row in table:
    print(*row)
for index, row in enumerate(table):
    if wanted in row:
        print(index + 1, row.index(wanted) + 1)
