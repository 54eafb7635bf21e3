#!/usr/bin/env bash
# Seconds for each command on a small and a large input. Usage: scripts/bench-commands.sh NEHMEN [ANOTHER]…
# It needs cc, python3, hyperfine and jq. A command that ends with another status than the right one gets no figure.
set -euo pipefail
export LC_ALL=C

mapfile -t binaries < <(realpath "$@")
fixtures=$(realpath "$(dirname "$0")/../fixtures")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cc -O2 -o "$scratch/game" "$fixtures"/games/*.c
# Not a version manager's shim, which would be most of what is timed.
python=$(python3 -c 'import sys; print(sys.executable)')

# row TITLE STATUS RUNS ARGS [PREPARE]: the median time of `nehmen ARGS`, in which @ is nehmen and % a shared folder.
# Each binary has a folder of its own, which keeps what earlier rows wrote. The commands run in its empty `here`.
row() {
    local title=$1 status=$2 runs=$3 binary words number=0
    printf '| %s |' "$title"
    for binary in "${binaries[@]}"; do
        mkdir -p "$scratch/$((++number))/here"
        words=${4//@/$binary}
        (
            cd "$scratch/$number/here"
            hyperfine --shell=none --ignore-failure --runs "$runs" --prepare "${5:-true}" --export-json ../times \
                "$binary ${words//%/$scratch}" >/dev/null 2>&1
            jq -r --argjson status "$status" \
                '.results[0] | if .exit_codes | all(. == $status) then .median else "" end' ../times
        ) | awk '{ printf $1 == "" ? " |" : $1 < 1 ? " %.3f |" : " %.1f |", $1 }'
    done
    echo
}

mkdir "$scratch"/{one,many}
cp "$fixtures/class/careful.c" "$scratch/one/student 1_1_assignsubmission_file_a.c"
for ((number = 1; number <= 200; number++)); do
    cp "$fixtures/class/careful.c" "$scratch/many/student ${number}_${number}_assignsubmission_file_a.c"
done
{
    echo 'Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (grade),Feedback comments'
    seq 200 | sed 's/.*/Participant &,student &,Submitted,,10.00,Yes,-,/'
} >"$scratch/worksheet.csv"
cat >"$scratch/sleeper.py" <<'PYTHON'
import time
left = 22
time.sleep(2)
while left > 0:
    take = int(input(f"{left} left. How many do you take? "))
    if not 1 <= take <= min(3, left):
        print("That is not allowed.")
        continue
    left -= take
    if left == 0:
        print("I win.")
        break
    time.sleep(1)
    take = (left - 1) % 4 or 1
    left -= take
    print(f"I take {take}." + (" You win." if left == 0 else ""))
PYTHON

echo "| Seconds for |$(for binary in "${binaries[@]}"; do printf ' %s |' "$("$binary" --version)"; done)"
echo "|---|$(printf -- '---:|%.0s' "${binaries[@]}")"
row 'play: one game by given rules' 0 40 'play --sticks 23 --max 5 --rule nehmen --out ../told -- %/game'
row 'play: learn and beat a compiled game' 0 9 'play --out ../untold -- %/game' 'sleep 0.37'
row 'play: learn and beat a Python game that sleeps 1 s a move' 0 1 "play --budget 300 --out ../untold -- $python %/sleeper.py"
for heaps in 800,640 8000,6400; do
    row "play: heaps of $heaps" 0 3 "play --heaps $heaps --reply '{heap} {take}' --out ../$heaps -- @ host --heaps $heaps"
    row 'replay: that game' 0 3 "replay ../$heaps"
done
row 'learn: a compiled game' 0 9 'learn -- %/game' 'sleep 0.37'
row 'run: the five stand-ins, with the page' 0 5 'run --seed 1 --jobs 1 --out ../five'
row 'replay: those five' 0 20 'replay ../five'
row 'report: those five' 0 20 'report ../five'
row 'audit: 20 games' 0 10 'audit --game nehmen3 --attempts 20 --out ../audit -- %/game sticks=100 max=20'
row 'audit: 2,000 games' 0 3 'audit --game nehmen3 --attempts 2000 --out ../audit -- %/game sticks=100 max=20'
row 'solve: game 5' 0 40 'solve --game nehmen5'
row 'solve: a pile of 10^18 under last-two' 0 5 'solve --sticks 1e18 --max 30 --rule last-two'
row 'check: one C file' 0 3 "check --game flags21 --seed 1 $fixtures/class/careful.c"
for class in one:1 many:200; do
    grade="grade --game flags21 --seed 1 --out ../${class%:*} %/${class%:*}"
    row "grade: ${class#*:} in C" 0 1 "$grade"
    row 'grade: the same, unchanged' 0 1 "$grade"
    row 'review: a comment there' 0 3 "review ../${class%:*} --student 1 --comment Good"
    row 'export: that class' 0 3 "export ../${class%:*} --moodle %/worksheet.csv"
done
echo "load average: $(cut -d' ' -f1-3 /proc/loadavg), on $(nproc) cores"
