#!/usr/bin/env bash
# Seconds to grade classes of mixed submissions. Usage: [BESIDE=ANOTHER] scripts/bench-grade.sh NEHMEN [SIZE]…
# It needs cc, c++, javac, python3, node and jq, and fails if any mark is not the right one.
# Another release is timed on the same classes, and its marks are not checked.
set -euo pipefail
export LC_ALL=C

nehmen=$(realpath "$1")
beside=${BESIDE:+$(realpath "$BESIDE")}
shift
(($#)) || set -- 60 600
samples=$(realpath "$(dirname "$0")/../fixtures/class")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -R "$samples" kinds

# variant NAME OLD NEW: the careful program with a habit.
variant() {
    { printf '#include <%s.h>\n' string unistd; sed "s/$2/$3/" kinds/careful.c; } >"kinds/$1.c"
}
variant sleeps 'flags -= 4;' '& sleep(1);'
variant spins 'puts("That is not allowed.");' 'while (line[0] == 97) {} &'
variant floods 'puts("That is not allowed.");' 'do & while (line[0] == 97);'
variant hangs 'int flags = 21;' '& pause();'
variant forks 'int flags = 21;' '& for (int i = 0; i < 9; i++) fork(); pause();'
variant eats 'int flags = 21;' '& for (int i = 0; i < 400; i++) memset(malloc(1 << 22), 1, 1 << 22); pause();'

# How many of every sixty, what they hand in, and the right score.
mix='10 careful.c 100
8 lenient.cpp 80
14 greedy.py 80
10 trusting 80
3 last-wins.js 60
3 unfinished.c null
1 undecided null
3 sleeps.c 100
3 spins.c 80
2 floods.c 80
1 hangs.c 20
1 forks.c null
1 eats.c null'
# Shuffled by a fixed rule, so that the slow ones neither bunch up nor move from run to run.
mapfile -t sixty < <(awk '{ for (i = 0; i < $1; i++) print (n++ * 23) % 60, $2, $3 }' <<<"$mix" | sort -n | cut -d' ' -f2-)

echo "| Submissions | Seconds |${beside:+ $("$beside" --version) |}"
echo "|---:|---:|${beside:+---:|}"
for size; do
    rm -rf class grades wanted
    for ((number = 0; number < size; number++)); do
        read -r kind score <<<"${sixty[number % 60]}"
        folder=class/$(printf 'student %04d_%d_assignsubmission_file' "$number" "$number")
        mkdir -p "$folder"
        cp -R "kinds/$kind" "$folder"
        echo "$score" >>wanted
    done
    SECONDS=0
    "$nehmen" grade --game flags21 --seed 1 --json class >marks || (($? == 1))
    jq '.[].score' marks | diff wanted - >&2
    row="| $size | $SECONDS |"
    if [[ $beside ]]; then
        rm -rf grades
        SECONDS=0
        "$beside" grade --game flags21 --seed 1 class >/dev/null || (($? == 1))
        row+=" $SECONDS |"
    fi
    echo "$row"
done
echo "load average: $(cut -d' ' -f1-3 /proc/loadavg), on $(nproc) cores"
