"""Counts down from the top-left corner, one wall at a time. Every row ends with a space."""


def main() -> None:
    size, wanted = int(input()), int(input())
    table = [1] * (size * size)
    cell, number = 0, size * size
    for wall in range(size - 1, 0, -2):
        for step in (size, 1, -size, -1):
            for _ in range(wall):
                table[cell] = number
                cell += step
                number -= 1
        cell += size + 1

    for start in range(0, size * size, size):
        print("".join([f"{value} " for value in table[start : start + size]]))
    row, column = divmod(table.index(wanted), size)
    print(row + 1, column + 1)


main()
