"""Breaks rule 1: prints the grid without N."""

grid = "\n".join(input() for _ in range(int(input())))
missing = max(0, 2 * grid.count("C") - grid.count("D"))
print(grid.replace(".", "D", missing))
