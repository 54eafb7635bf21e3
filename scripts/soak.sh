#!/usr/bin/env bash
# Audits honest and faulty programs side by side at --jobs 32, and fails on a wrong verdict, a leaked descriptor or a
# process that is left behind.
# Usage: scripts/soak.sh NEHMEN [GAMES]
set -euo pipefail

nehmen=$(realpath "$1")
games=${2:-200000}
source=$(realpath "$(dirname "$0")/../fixtures/games")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export SCRATCH=$scratch
cc -O2 -o game "$source"/*.c

# The verdict that each must get, and the C game's options.
programs=(
    'flawless voice=plain'
    'flawless voice=drawn'
    'flawless voice=only-pile'
    'flawless fault=setsid'
    'flawed flaw=12'
    'crash fault=crash'
    'timeout fault=hang every=30'
    'illegal-move fault=repeat'
    'misreport fault=wrong-pile'
    'accepts-illegal fault=lax'
)
paths=()
for index in "${!programs[@]}"; do
    read -r verdict options <<<"${programs[index]}"
    paths+=("./$verdict.$index")
    printf '#!/bin/sh\nexec %s %s\n' "$scratch/game" "$options" >"${paths[index]}"
    chmod +x "${paths[index]}"
done

# Enough for 32 jobs, and too few for a leak of one in a thousand games.
ulimit -n 400
"$nehmen" audit --sticks 23 --max 5 --rule nehmen --jobs 32 --timeout 3 --budget 100000 --json \
    --attempts $((games / ${#programs[@]})) "${paths[@]}" >reports.json &
audit=$!
most_open=0
while open=$(find "/proc/$audit/fd" -mindepth 1 2>/dev/null | wc -l) && ((open > 0)); do
    ((open <= most_open)) || most_open=$open
    sleep 1
done
wait "$audit" || [[ $? == 1 ]]

# Every fault that is listed must be the planted one, and none may have been set aside.
wrong=$(jq -r '.[] | (.game | sub("\\.[0-9]+$"; "")) as $wanted
    | select(.verdict != $wanted or any(.faults[]; .verdict != $wanted) or (.detail | contains("is not counted")))
    | "\(.game): \(.verdict): \(.detail)"' reports.json)
left=$(pgrep -fc "^$scratch/game" || true)
echo "$(jq 'map(.attempts) | add' reports.json) games in $SECONDS s, at most $most_open descriptors open, $left processes left"
echo "${wrong:-No wrong verdict}"
[[ -z $wrong && $left == 0 ]]
