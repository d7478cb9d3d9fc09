#!/usr/bin/env python3
"""However a run ends, its findings are kept and no file of the user's is lost. Usage: endings_test.py FRACTILE"""
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

FRACTILE = str(Path(sys.argv.pop(1)).resolve())
SOURCE = Path(__file__).resolve().with_name("endings.asc")
STATUSES = {"segfault": -signal.SIGSEGV, "jump": -signal.SIGSEGV, "overflow": -signal.SIGSEGV,
            "assert": -signal.SIGABRT, "throw": -signal.SIGABRT, "exit": 3, "quick_exit": 3, "_exit": 3, "_Exit": 3}
CLEAN = ["none", "host", "return"]


def line_of(mark: str) -> int:
    return next(n for n, line in enumerate(SOURCE.read_text().splitlines(), 1) if line.endswith("// " + mark))


def run(*words: str, **variables: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(words, capture_output=True, text=True, timeout=300, env=os.environ | variables)


def program(*words: str) -> "subprocess.CompletedProcess[str]":
    return run("bin/k", *words, FRACTILE_REPORT="r.json", FRACTILE_THREADS="3")


def reported() -> list[tuple[str, int]]:
    return [(finding["kind"], finding["line"]) for finding in json.loads(Path("r.json").read_text())["findings"]]


class Endings(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass it on as ignored
        os.chdir(cls.enterClassContext(tempfile.TemporaryDirectory()))
        Path("k.asc").write_text(SOURCE.read_text() + '#include "sizes.table"\n')
        Path("sizes.table").write_text("// a header\n")
        built = run(FRACTILE, "run", "k.asc", "--exe-dir", "bin", "--", *CLEAN)
        assert built.returncode == 0, built.stderr

    def check_race(self, errors: str) -> None:
        self.assertRegex(errors, rf"k.asc:{line_of('RACE')}: error: .*\[race\]")
        self.assertEqual(errors.count("[race]"), 1)
        self.assertEqual(reported()[0], ("race", line_of("RACE")))

    def test_a_finding_outlives_every_ending(self) -> None:
        for mistake, place, blocks in [("pipes", "host", "1"), ("pipes", "kernel", "1"), ("pipes", "kernel", "8"),
                                       ("blocks", "last", "8")]:
            for ending, status in STATUSES.items():
                with self.subTest(mistake=mistake, place=place, blocks=blocks, ending=ending):
                    result = program(mistake, place, ending, blocks)
                    self.assertEqual(result.returncode, status, result.stderr)
                    self.check_race(result.stderr)

    def test_a_crash_is_a_finding_at_its_line(self) -> None:
        for place in ["host", "kernel"]:
            for ending in ["segfault", "assert"]:
                self.assertEqual(program("none", place, ending).stdout, "launching\n")
                self.assertEqual(reported(), [("unfinished", line_of(ending.upper()))])

    def test_an_early_exit_with_no_error_keeps_its_status(self) -> None:
        for ending in ["exit", "quick_exit", "_exit", "_Exit"]:
            result = program("none", "host", ending)
            self.assertEqual((result.returncode, result.stderr, reported()), (0, "", []))

    def test_an_interrupted_run_reports(self) -> None:
        for number, place, ending in [(signal.SIGINT, "kernel", "issue"), (signal.SIGTERM, "kernel", "spin"),
                                      (signal.SIGTERM, "last", "issue"), (signal.SIGINT, "host", "spin")]:
            words = [FRACTILE, "run", "k.asc", "--report", "r.json", "--", "pipes", place, ending, "4"]
            with self.subTest(place=place, ending=ending), \
                    subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
                assert process.stdout is not None
                self.assertIn("waiting\n", iter(process.stdout.readline, ""))
                process.send_signal(number)
                self.check_race(process.communicate(timeout=60)[1])
                self.assertEqual(process.returncode, -number)

    def test_a_killed_run_leaves_what_was_printed(self) -> None:
        self.check_race(program("pipes", "host", "kill").stderr)
        program(*CLEAN)
        program("none", "kernel", "kill")
        self.assertEqual(reported(), [("unfinished", 0)])

    def test_a_clean_report_does_not_survive_a_failed_run(self) -> None:
        Path("broken.asc").write_text("#error broken\n")
        for words in [["broken.asc"], ["absent.asc"], ["k.asc", "--isa", "abacus"]]:
            program(*CLEAN)
            self.assertEqual(reported(), [])
            self.assertEqual(run(FRACTILE, "run", *words, "--report", "r.json").returncode, 2)
            self.assertFalse(Path("r.json").exists())

    def test_outputs_replace_neither_sources_nor_each_other(self) -> None:
        Path("soft").symlink_to("k.asc")
        os.link("k.asc", "hard")
        Path("ahead").symlink_to("x.json")
        shutil.copy("k.asc", "other.hpp")
        sources = {name: Path(name).read_text() for name in ["k.asc", "sizes.table", "other.hpp"]}
        cases = [[option, name] for option in ["--report", "--trace"] for name in [*sources, "soft", "hard"]]
        for words in cases + [["--report", "x.json", "--trace", name] for name in ["x.json", "bin/../x.json", "ahead"]]:
            with self.subTest(words=words):
                result = run(FRACTILE, "run", "k.asc", *words, "--", *CLEAN)
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertIn("would replace", result.stderr)
        self.assertEqual(run("bin/k", *CLEAN, FRACTILE_TRACE="k.asc").returncode, 2)
        self.assertEqual({name: Path(name).read_text() for name in sources}, sources)

    def test_a_file_is_replaced_whole_or_not_at_all(self) -> None:
        Path("t.json").write_text("old")
        result = run("sh", "-c", "trap '' XFSZ; ulimit -f 1; bin/k none host return 8", FRACTILE_TRACE="t.json")
        self.assertEqual((result.returncode, Path("t.json").read_text()), (2, "old"))
        self.assertEqual(list(Path().glob(".fractile*")), [])

    def test_a_report_on_standard_output_follows_the_programs_text(self) -> None:
        run("sh", "-c", "bin/k none host return >out.txt", FRACTILE_REPORT="/dev/stdout")
        first, rest = Path("out.txt").read_text().split("\n", 1)
        self.assertEqual((first, json.loads(rest)["findings"]), ("launching", []))

    def test_a_full_standard_error_changes_no_status(self) -> None:
        for mistake, status in [("none", 0), ("pipes", 3)]:
            result = run("sh", "-c", f"bin/k {mistake} host return 2>/dev/full", FRACTILE_PROFILE="1")
            self.assertEqual(result.returncode, status)

    def test_allocations_under_a_limit_end_in_an_error_code_and_leave_room_to_launch(self) -> None:
        result = run("sh", "-c", "ulimit -v 800000; bin/k exhaust host return 2", FRACTILE_REPORT="r.json",
                     FRACTILE_THREADS="2")
        self.assertEqual((result.returncode, result.stdout), (0, "launching\n"), result.stderr)
        self.assertEqual(reported(), [("parameter", line_of("EXHAUST"))])
        self.assertIn("ulimit -v", result.stderr)

    def test_warnings_fail_a_run_on_request(self) -> None:
        words = ["warning", "host", "return"]
        self.assertEqual(program(*words).returncode, 0)
        for result in [run(FRACTILE, "run", "k.asc", "--warnings-as-errors", "--", *words),
                       run("bin/k", *words, FRACTILE_WARNINGS_AS_ERRORS="1")]:
            self.assertEqual(result.returncode, 3)
            self.assertIn(f"k.asc:{line_of('WARNING')}: error: ", result.stderr)

    def test_a_suppressed_finding_is_counted_and_hides_no_early_ending(self) -> None:
        Path("known.txt").write_text("* k.asc\n")
        words = [FRACTILE, "run", "k.asc", "--suppressions", "known.txt", "--report", "r.json", "--", "pipes"]
        result = run(*words, "host", "return")
        self.assertEqual((result.returncode, result.stderr, reported()),
                         (0, "fractile: note: 1 finding was suppressed\n", []))
        run(*words, "host", "segfault")
        self.assertEqual(reported(), [("unfinished", line_of("SEGFAULT"))])
        self.assertEqual(run(*words, "kernel", "exit").returncode, 3)

    def test_a_bad_suppression_file_stops_a_run_and_a_good_one_is_kept(self) -> None:
        Path("known.txt").write_text("\nrase k.asc\n")
        for result in [run(FRACTILE, "run", "k.asc", "--suppressions", "known.txt", "--", *CLEAN),
                       run("bin/k", *CLEAN, FRACTILE_SUPPRESSIONS="known.txt")]:
            self.assertEqual(result.returncode, 2)
            self.assertIn("fractile: error: known.txt:2: 'rase' is no kind", result.stderr)
        Path("known.txt").write_text("race k.asc\n")
        result = run("bin/k", *CLEAN, FRACTILE_SUPPRESSIONS="known.txt", FRACTILE_REPORT="known.txt")
        self.assertEqual((result.returncode, Path("known.txt").read_text()), (2, "race k.asc\n"))

    def test_sarif_counts_paths_from_the_repository_and_tells_of_a_kill(self) -> None:
        Path(".git").mkdir()
        for ending, kinds in [("return", ["race"]), ("kill", ["race", "unfinished"])]:
            run("sh", "-c", f"cd bin; ./k pipes host {ending}", FRACTILE_REPORT="../r.sarif")
            results = json.loads(Path("r.sarif").read_text())["runs"][0]["results"]
            self.assertEqual([result["ruleId"] for result in results], kinds)
            place = results[0]["locations"][0]["physicalLocation"]
            self.assertEqual((place["artifactLocation"]["uri"], place["region"]["startLine"]),
                             ("k.asc", line_of("RACE")))
        run(FRACTILE, "run", "absent.asc", "--report", "r.sarif")
        self.assertFalse(Path("r.sarif").exists())

    def test_a_bad_variable_stops_launches_and_not_the_process(self) -> None:
        result = run("bin/k", "pipes", "host", "return", FRACTILE_THREADS="many")
        self.assertEqual((result.returncode, result.stdout), (2, "launching\n"))
        self.assertRegex(result.stderr, r'\Afractile: error: FRACTILE_THREADS is "many".*\n\Z')


if __name__ == "__main__":
    unittest.main()
