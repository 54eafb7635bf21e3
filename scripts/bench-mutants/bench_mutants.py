#!/usr/bin/env python3
"""Grade four correct programs and their mutants, and count the marks that match the labels.

The programs and the labels in faults.toml are model-written and model-labelled.
Needs Python 3.11, cc, a JDK and Node. Exits with 1 if any mark is wrong.
"""

import argparse
import fnmatch
import json
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
GAME = ["--sticks=22", "--max=3", "--rule=plain", "--misere", "--first=human"]


@dataclass(frozen=True)
class Submission:
    student: str
    file_name: str
    source: str
    costs: frozenset[str]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the nehmen to measure")
    parser.add_argument(
        "--only",
        action="append",
        metavar="GLOB",
        help="grade only such names, as in 'c-*' or '*-correct'; repeatable",
    )
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="a new folder for the class and marks"
    )
    parser.add_argument(
        "--flag",
        action="append",
        default=[],
        help="a word for nehmen grade, as in --flag=--no-sandbox; repeatable",
    )
    parser.add_argument("--seed", type=int, default=1, help="(default: %(default)s)")
    return parser.parse_args()


def submissions() -> list[Submission]:
    faults = tomllib.loads((HERE / "faults.toml").read_text(encoding="utf-8"))
    made = []
    for program in sorted((HERE / "programs").glob("*.*")):
        language, source = program.suffix[1:], program.read_text(encoding="utf-8")
        made.append(Submission(f"{language}-correct", program.name, source, frozenset()))
        for name, fault in faults.items():
            if language not in fault:
                continue
            old, new = fault[language]
            if source.count(old) != 1:
                sys.exit(f"{name}: {program.name} must have {old!r} exactly once")
            mutant, costs = source.replace(old, new), frozenset(fault["costs"])
            made.append(Submission(f"{language}-{name}", program.name, mutant, costs))
    return made


def lay_out(chosen: list[Submission], folder: Path) -> None:
    for submission in chosen:
        own = folder / submission.student
        own.mkdir(parents=True)
        (own / submission.file_name).write_text(submission.source, encoding="utf-8")


def grade(binary: Path, flags: list[str], folder: Path) -> dict[str, Any]:
    command = [str(binary.resolve()), "grade", *GAME, *flags, "--json", "class"]
    ran = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False)
    # Status 1 only says that someone needs a review.
    if ran.returncode not in (0, 1):
        sys.exit(f"nehmen grade ended with status {ran.returncode}")
    return {mark["student"]: mark for mark in json.loads(ran.stdout)}


def is_right(submission: Submission, mark: dict[str, Any]) -> bool:
    failed = {check["name"] for check in mark["checks"] if check["status"] == "failed"}
    return failed == submission.costs and not mark["needs_review"]


def print_wrong(submission: Submission, mark: dict[str, Any]) -> None:
    costs = ", ".join(sorted(submission.costs)) or "nothing"
    print(f"{submission.student} must cost {costs}:")
    for check in mark["checks"]:
        if check["status"] != "passed" or check["name"] in submission.costs:
            print(f"  {check['name']} {check['status']}: {check['detail']}")


def main() -> int:
    arguments = parse_arguments()
    chosen = [
        one
        for one in submissions()
        if any(fnmatch.fnmatch(one.student, glob) for glob in arguments.only or ["*"])
    ]
    if not chosen:
        sys.exit("--only matches no program")
    if arguments.keep and arguments.keep.exists():
        sys.exit(f"{arguments.keep} exists; give --keep a new folder")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        lay_out(chosen, folder / "class")
        flags = [f"--seed={arguments.seed}", *arguments.flag]
        marks = grade(arguments.binary, flags, folder)
    wrong = [one for one in chosen if not is_right(one, marks[one.student])]
    for one in wrong:
        print_wrong(one, marks[one.student])
    mutants = [one for one in chosen if one.costs]
    correct = [marks[one.student] for one in chosen if not one.costs]
    right = sum(one not in wrong for one in mutants)
    lost = sum(
        any(check["status"] == "failed" for check in mark["checks"]) for mark in correct
    )
    reviews = sum(mark["needs_review"] for mark in marks.values())
    print(f"Mutants marked right: {right} of {len(mutants)}")
    print(f"Correct programs that lost a point: {lost} of {len(correct)}")
    print(f"Left for a review, and counted as wrong: {reviews} of {len(chosen)}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
