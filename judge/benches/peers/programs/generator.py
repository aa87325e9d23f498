import random
import sys

# oj passes no seed.
random.seed(sys.argv[1] if sys.argv[1:] else None)
print(random.randint(1, 10**6), random.randint(1, 10**6))
