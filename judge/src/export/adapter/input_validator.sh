#!/bin/sh
# An ICPC input validator that asks one which exits with 0 for a valid input, as testlib's do,
# or an ICPC one that must not get the `--group` that is meant for another.
here=$(dirname "$0")
read -r protocol <"$here/validator.protocol"
if [ "$protocol" = icpc ]; then
    exec "$here/validator/run"
fi
"$here/validator/run" "$@" && exit 42
exit 43
