#!/usr/bin/env bash
# Games and seconds to learn a program from its path alone. Usage: scripts/bench-learn.sh NEHMEN [ROUNDS]
# It needs cc, python3 and jq, and fails if any round learns other rules than the program's.
set -euo pipefail
export LC_ALL=C

nehmen=$(realpath "$1") rounds=${2:-5}
games=$(realpath "$(dirname "$0")/../fixtures/games")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cc -O2 -o game "$games"/*.c
cc -O2 -o parlour "$games/../small-games/parlour.c"
# Not a version manager's shim, which would be most of what is timed.
python=$(python3 -c 'import sys; print(sys.executable)')

# median COLUMN FORMAT: of that column of the rounds, with the range.
median() {
    cut -d' ' -f"$1" rounds | sort -g | awk -v f="$2" '{ all[NR] = $1 }
        END { printf f " (" f " to " f ")", all[int((NR + 1) / 2)], all[1], all[NR] }'
}

# measure RULES ARGS…: adds a line of games and seconds for `nehmen learn ARGS…`.
measure() {
    local TIMEFORMAT=%R rules=$1
    shift
    { time "$nehmen" learn --json --budget 120 "$@" >learnt 2>errors; } 2>spent || true
    if [[ $(jq -r '.plays // [] | join(" ")' learnt) != "$rules" ]]; then
        echo "nehmen learn $* did not find $rules:" >&2
        cat learnt errors >&2
        return 1
    fi
    echo "$(jq .games learnt) $(<spent)" >>rounds
}

# row TITLE PILE RULES COMMAND…: learnt from nothing, and then with the pile given, which spares the wait for the clock.
row() {
    local title=$1 sticks=$2 rules="--sticks $2 $3" told seed
    shift 3
    printf '| %s |' "$title"
    for told in '' "--sticks=$sticks"; do
        rm -f rounds
        for ((seed = 1; seed <= rounds; seed++)); do
            # Or each round would begin just as a second does, and wait the longest.
            [[ $told ]] || sleep "$(awk -v part="$seed" -v of="$rounds" 'BEGIN { print (part - 0.5) / of }')"
            measure "$rules" --seed "$seed" ${told:+"$told"} -- "$@"
        done
        printf ' %s | %s |' "$(median 1 %d)" "$(median 2 %.2f)"
    done
    echo
}

echo '| Program | Games | Seconds | Games, pile given | Seconds, pile given |'
echo '|---|---:|---:|---:|---:|'
for number in 1 2 3 4 5; do
    max=$((5 + 5 * number)) first=computer
    [[ $number != [23] ]] || first=human
    row "C, \`nehmen$number\`" 100 "--max $max --rule nehmen" ./game sticks=100 "max=$max" "first=$first"
done
row "C, \`flags21\`" 21 '--max 3 --rule plain --misere' ./game sticks=21 max=3 ban=no misere=yes
row 'C, two questions first' 23 '--max 5 --rule nehmen' ./game voice=questions
row 'C, three questions first' 21 '--max 3 --rule plain' ./parlour setup=mode,name,seat
row "Python, \`flags21\`" 21 '--max 3 --rule plain --misere' "$python" "$games/../class/greedy.py"
row 'C, sleeping 150 ms a move' 23 '--max 5 --rule nehmen' ./game voice=sleepy
echo "load average: $(cut -d' ' -f1-3 /proc/loadavg), on $(nproc) cores"
