"""Breaks rule 4: leaves a map alone if it has any squirrel, even too few."""

import sys

text = sys.stdin.read().strip()
print(text if "D" in text else text.replace(".", "D", 2 * text.count("C")))
