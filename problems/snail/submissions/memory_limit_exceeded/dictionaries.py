"""Maps cells to numbers and numbers to cells: over 200 bytes for each of a million."""

size, wanted = int(input()), int(input())
y = x = size // 2 + 1
dy, dx = 0, -1
number_at: dict[tuple[int, int], int] = {}
cell_of: dict[int, tuple[int, int]] = {}
for number in range(1, size * size + 1):
    number_at[y, x] = number
    cell_of[number] = (y, x)
    if (y + dx, x - dy) not in number_at:
        dy, dx = dx, -dy
    y, x = y + dy, x + dx

for y in range(1, size + 1):
    print(*(number_at[y, x] for x in range(1, size + 1)))
print(*cell_of[wanted])
