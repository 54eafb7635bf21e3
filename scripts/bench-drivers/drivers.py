"""Each driver's run against the game, checked against the game's own log."""

import json
from pathlib import Path

import gamelog
from gamelog import Game
from tools import GNU_TIME, PYTHON, BenchError, Command, compile_c, run

SOURCES = Path(__file__).resolve().parent
FLOOR = "C floor"


class Drivers:
    def __init__(self, nehmen: Path, folder: Path) -> None:
        self._nehmen = nehmen
        self._folder = folder
        self._log = folder / "games.log"
        self._game = compile_c(SOURCES / "game.c", folder)
        self.scripted: dict[str, Command] = {
            FLOOR: [compile_c(SOURCES / "drive_floor.c", folder)],
            "pexpect, tuned": [PYTHON, "-I", SOURCES / "drive_pexpect.py"],
            "Tcl Expect, tuned": ["expect", "-f", SOURCES / "drive_expect.tcl"],
        }

    def hunt(
        self, attempts: int, jobs: int = 1, sleep_ms: int = 0, under: Command = ()
    ) -> list[Game]:
        """With one job, the fixed seed gives the same games every time."""
        flags = f"--game nehmen5 --seed 1 --budget 86400 --json --jobs {jobs} --attempts {attempts}"
        if sleep_ms:
            flags += " --real-time"
        play: Command = [
            self._nehmen,
            "play",
            *flags.split(),
            "--out",
            self._folder / "sessions",
        ]
        self._log.write_text("")
        # The game cannot be beaten, and a lost hunt exits with 1.
        output = run(
            [*under, *play, "--", self._game, self._log, str(sleep_ms)], status=1
        )
        try:
            report = json.loads(output)
        except json.JSONDecodeError as error:
            raise BenchError(f"{self._nehmen} printed no JSON report") from error
        games = gamelog.read(self._log)
        if report["verdict"] != "lost" or len(games) != attempts:
            raise BenchError(
                f"nehmen finished {len(games)} of {attempts} games, with the verdict "
                f"{report['verdict']}: {report['detail']}"
            )
        return games

    def replay(self, driver: str, games: list[Game]) -> list[Game]:
        replies = self._folder / "replies.txt"
        replies.write_text(
            "".join(" ".join(map(str, game.replies)) + "\n" for game in games)
        )
        self._log.write_text("")
        run([*self.scripted[driver], replies, self._game, self._log, "0"])
        return gamelog.read(self._log)

    def peak_kib(self, attempts: int) -> int:
        """A peak survives exec, so GNU time forks nehmen: Python would pass on its own."""
        figure = self._folder / "peak.txt"
        timed: Command = [GNU_TIME, "--quiet", "--format=%M", "--output", figure]
        run([*timed, "true"])
        inherited = int(figure.read_text())
        self.hunt(attempts, under=timed)
        peak = int(figure.read_text())
        if peak < 1.5 * inherited:
            raise BenchError(
                f"a peak of {peak} KiB may not be nehmen's: `true` shows {inherited} KiB"
            )
        return peak
