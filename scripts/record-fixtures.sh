#!/usr/bin/env bash
# Records fixtures/{recordings,profiles,marks}/MAJOR.MINOR and fixtures/dialects/MAJOR.MINOR/printed.toml for the
# version in Cargo.toml.
set -euo pipefail
cd "$(dirname "$0")/.."

# Their folders show that what users already have still opens, so they are never recorded again.
released=(0.1 0.2 0.3)

release=$(cargo pkgid | sed 's/.*[#@]//' | cut -d. -f1,2)
if [[ " ${released[*]} " == *" $release "* ]]; then
    echo "The fixtures of $release are frozen. Raise the version in Cargo.toml first." >&2
    exit 2
fi

cargo build --locked --quiet
# Programs are started by a bare or relative name, so that no absolute path is recorded.
PATH=$(realpath "${CARGO_TARGET_DIR:-target}/debug"):$PATH
fixtures=$PWD/fixtures

draft=$(mktemp -d)
trap 'rm -rf "$draft"' EXIT
cd "$draft"
export SCRATCH=$draft
mkdir verdicts profiles
cc -o game "$fixtures"/games/*.c
for name in parlour quarry; do
    cc -o "$name" "$fixtures/small-games/$name.c"
done
cp "$fixtures/games/full_screen.py" .

# Against a deterministic program, one job, a seed and a budget out of reach give the same games on any machine.
repeatably=(--seed 1 --jobs 1 --budget 600)
rules=(--max 5 --rule nehmen)

# record VERDICT LABEL FILE COMMAND ARGS…: keeps the FILE that `nehmen COMMAND ARGS…` saves, which must replay as VERDICT.
record() {
    local verdict=$1 kept=verdicts/$1${2:+-$2}.cast file=$3 command=$4
    shift 4
    rm -rf sessions
    # Any ending but a win gives status 1.
    nehmen "$command" --name game "${rules[@]}" "${repeatably[@]}" "$@" >/dev/null || [[ $? == 1 ]]
    cp "sessions/$file" "$kept"
    nehmen replay "$kept" --expect "$verdict"
}

# play VERDICT LABEL ARGS…: one game that the human can win.
play() {
    local file=game.$1.cast
    [[ $1 != won ]] || file=game.cast
    record "$1" "$2" "$file" play --sticks 23 --attempts 1 "${@:3}"
}

# finding VERDICT LABEL ARGS…: the audit's finding of that name.
finding() {
    record "$1" "$2" "game.findings/$1-$2.cast" audit --sticks 23 --attempts 40 "${@:3}"
}

nehmen run --stand-ins "${repeatably[@]}" --out .
nehmen run --stand-ins --only nehmen5 "${repeatably[@]}" --attempts 1 --out . || [[ $? == 1 ]]
nehmen replay stand-ins/nehmen?.cast --expect won
nehmen replay stand-ins/nehmen5.lost.cast --expect lost

play won conceded -- ./game
play won by-the-rules -- ./game voice=curt
play won menu -- ./game voice=menu
play won answers --answer Ada --answer 2 --answer spare -- ./game voice=questions
cp "$fixtures/dialects/$release/every-kind.toml" own.toml
play won own-dialect --dialect own.toml --answer 1 -- ./game voice=quaint
play illegal-move '' -- ./game fault=too-many
play misreport '' -- ./game fault=wrong-pile
play crash signal -- ./game fault=crash
play crash status -- ./game fault=quit
play timeout '' --timeout 2 -- ./game fault=hang
play not-understood '' -- ./game voice=cipher
play cannot-start '' -- sh -c 'echo "game: error while loading shared libraries: libpebbles.so.1"; exit 127'

# These are later games, so they hold a profile.
record won answer-dropped game.cast play --sticks 23 --attempts 2 --answer 5 -- ./game
record lost profile game.lost.cast play --sticks 20 --attempts 3 -- ./game sticks=20
finding accepts-illegal negative -- ./game fault=negative
finding accepts-illegal after-a-refusal -- ./game fault=checks-once
finding fragile letters --strict -- ./game junk=crash
finding fragile empty --strict -- ./game junk=crash
# An audit keeps its first sound game, and offers nothing in game 1, so that one is spoilt.
record lost left game.flawless.cast audit --sticks 23 --attempts 3 -- ./game first=computer fault=mumbles once=mumbled

# The pile, the ending and the form of a move are learnt.
record won learnt game.cast play --attempts 1 -- ./parlour sticks=23 moves=1,2,3,4,5 ago=1 typed=left

# The person moves, asks for a hint and moves, and leaves the rest to the solver.
rm -rf sessions
printf '%s\n' 2 '?' 1 auto | nehmen coach --name game --sticks 14 --max 3 --rule plain -- ./game sticks=14 max=3 ban=no >/dev/null
cp sessions/game.cast verdicts/won-coached.cast

rules=(--max 3 --rule plain)
record won full-screen game.cast play --sticks 29 --first human --attempts 1 -- python3 full_screen.py box

# In the other families, all that a line below does not give is learnt.
rules=()
record won half game.cast play --attempts 1 -- ./quarry heaps=20 amounts=half
record won squares game.cast play --attempts 1 -- ./quarry heaps=29 amounts=squares
record won fibonacci game.cast play --attempts 1 -- ./quarry heaps=20 amounts=fibonacci
record won heaps game.cast play --attempts 1 -- ./quarry labels=A
record won heaps-dealt game.cast play --heaps auto --attempts 1 -- ./quarry typed=line bars=yes silent=yes
record lost heaps-profile game.lost.cast play --heaps 1,3,5,7 --attempts 3 -- ./quarry heaps=1,3,5,7 bars=yes
record accepts-illegal heaps game.accepts-illegal.cast audit --heaps 3,4,5 --attempts 40 -- ./quarry lax=empty

# profile NAME ARGS…: tests/e2e/profiles.rs lists the program of each.
profile() {
    nehmen learn "${repeatably[@]}" --save "profiles/$1.profile" "${@:2}" >/dev/null
}

profile questions -- ./game voice=questions
profile own-dialect --dialect own.toml --answer 1 -- ./game voice=quaint
profile set-up -- ./parlour setup=mode,name,pile,limit,seat typed=left misere=yes
profile dealt -- ./parlour sticks=random moves=1,3,4
profile heaps -- ./quarry typed=line labels=A bars=yes
profile half -- ./quarry heaps=20 amounts=half

nehmen dialect >printed.toml

# tests/e2e/grade_merge.rs has the scores.
number=100
for work in careful.c lenient.cpp unfinished.c undecided; do
    folder=class/${work%.*}_$((++number))_assignsubmission_file
    mkdir -p "$folder"
    cp -r "$fixtures/class/$work" "$folder"
done
nehmen grade --game flags21 "${repeatably[@]}" class >/dev/null || [[ $? == 1 ]]
nehmen review --student lenient --fail optimal --comment 'See me.'
nehmen review --student undecided --entry final2.sh --score 95

# Last, so that a failure above leaves the fixtures as they were.
folder=$fixtures/recordings/$release
rm -rf "$folder"
mkdir -p "$folder"
cp -r stand-ins/* verdicts "$folder"
cp printed.toml "$fixtures/dialects/$release"
mkdir -p "$fixtures/marks/$release"
sed "s|$draft|.|" grades/nehmen-marks.json >"$fixtures/marks/$release/nehmen-marks.json"
rm -rf "$fixtures/profiles/$release"
mkdir -p "$fixtures/profiles"
cp -r profiles "$fixtures/profiles/$release"
