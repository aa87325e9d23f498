#!/bin/sh
# Makes an executable `run` in the folder of each adapted program. One in Python has it already.
set -eu

for role in validator checker interactor; do
    if [ ! -d "$role" ] || [ -f "$role/main.py" ]; then continue; fi
    cd "$role"
    if [ -f main.rs ]; then
        rustc --edition 2021 -O -A warnings -o run main.rs || rustc --edition 2024 -O -A warnings -o run main.rs
    elif ls ./*.cpp >/dev/null 2>&1; then
        c++ -O2 -std=gnu++20 -pthread -DONLINE_JUDGE -o run ./*.cpp
    else
        cc -O2 -std=gnu17 -pthread -DONLINE_JUDGE -o run ./*.c -lm
    fi
    cd ..
done
