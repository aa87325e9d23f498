"""If any squirrel is missing, fills every empty cell: more than the minimum is accepted."""

import sys

text = sys.stdin.read()
if text.count("D") < 2 * text.count("C"):
    text = text.replace(".", "D")
print(text.strip())
