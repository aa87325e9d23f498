#!/bin/sh
# A testlib validator exits with 0 for a valid input, where the ICPC protocol wants 42.
"$(dirname "$0")/validator/run" "$@" && exit 42
exit 43
