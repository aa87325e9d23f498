#!/bin/sh
# An ICPC output validator that asks a testlib interactor, a testlib, BOJ or CMS checker, or both.
#
#   run INPUT ANSWER FEEDBACK/ [partial] [worth=POINTS] [full=POINTS] [most=POINTS] [-- CHECKER'S ARGUMENTS]
#
# partial  accept an output that earns a part of the marks
# worth    write score.txt, with these points for full marks, as the legacy format wants
# full     the testlib points that are full marks
# most     without `full`, up to 1 is a share of the marks, and more is held against this
set -u

here=$(dirname "$0") input=$1 answer=$2 feedback=$3
output=$feedback/adapter-output printed=$feedback/adapter-printed said=$feedback/judgemessage.txt
partial='' worth='' full='' most=0
shift 3
for argument; do
    shift
    case $argument in
    --) break ;;
    most=*) most=${argument#*=} ;;
    partial) partial=yes ;;
    worth=*) worth=${argument#*=} ;;
    full=*) full=${argument#*=} ;;
    esac
done
trap 'rm -f "$output" "$printed"' EXIT
# A solution that ends early must not end the interactor before it has given its verdict.
trap '' PIPE

# decide PROTOCOL STATUS sets `verdict` to AC or WA, and `share` of the marks, or ends with a judge error.
decide() {
    decision=$(LC_ALL=C awk -v protocol="$1" -v status="$2" -v full="$full" -v most="$most" '
        function give(part) { printf "%s %.12g", (part >= 1 - 1e-9 ? "AC" : "WA"), (part < 1 ? part : 1) }
        function is_number(text) { return text ~ /^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$/ }
        /^Traceback \(most recent call last\)/ { crashed = 1 }
        /AssertionError/ { asserted = 1 }
        /^points / && points == "" { points = $2 }
        index($0, "partially correct (" status ")") == 1 { is_percent = 1 }
        FILENAME == ARGV[2] && FNR == 1 { sub(/\r$/, ""); outcome = $1 }
        END {
            if (crashed && status != 0 && !(protocol == "boj" && asserted)) exit
            if (protocol == "cms") {
                if (status == 0 && is_number(outcome) && outcome + 0 <= 1) give(outcome + 0)
            } else if (protocol == "boj") {
                # Its checkers reject by `assert`, which is signal 6.
                if (status <= 128 || status == 134 || status > 192) give(status == 0)
            } else if (is_percent) print "WA " (status < 100 ? status / 100 : 1)
            else if (status == 7) {
                if (full == "") full = points + 0 <= 1 ? 1 : most
                if (is_number(points)) give(full + 0 > 0 ? points / full : 1)
            } else if (status ~ /^[01248]$/) give(status == 0)
        }' "$said" "$printed")
    if [ -z "$decision" ]; then
        echo "the $1 program failed, with exit status $2" | tee -a "$said" >&2
        exit 1
    fi
    verdict=${decision% *} share=${decision#* }
}

verdict=AC
: >"$printed"
if [ -d "$here/interactor" ]; then
    : >"$output"
    "$here/interactor/run" "$input" "$output" "$answer" 2>"$said"
    decide testlib $?
else
    cat >"$output"
fi
if [ "$verdict" = AC ] && [ -d "$here/checker" ]; then
    read -r protocol <"$here/checker.protocol"
    case $protocol in
    testlib) set -- "$input" "$output" "$answer" "$@" ;;
    *) set -- "$input" "$answer" "$output" "$@" ;;
    esac
    "$here/checker/run" "$@" </dev/null >"$printed" 2>"$said"
    decide "$protocol" $?
fi

if [ "$verdict" = WA ] && { [ -z "$partial" ] || [ "$share" = 0 ]; }; then
    exit 43
elif [ -n "$worth" ]; then
    LC_ALL=C awk -v share="$share" -v worth="$worth" 'BEGIN { printf "%.9f\n", share * worth }' >"$feedback/score.txt"
elif [ "$verdict" = WA ]; then
    echo "$share" >"$feedback/score_multiplier.txt"
fi
exit 42
