#!/usr/bin/env python3
"""Runs `fractile tune` and the timing options as a user would. The argument is the `fractile` command."""

import csv
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

FRACTILE = str(Path(sys.argv.pop(1)).resolve())
PROGRAM = str(Path(__file__).resolve().with_name("steps.asc"))
SHAPES = str(Path(__file__).resolve().with_name("shapes.asc"))
HEADER = "case_id,task_duration(us),device_id,operation,description,m,n,k,A,B,C"
FIRST = "catlass_gemm_00_basic_matmul_fp16xRowMajor_fp16xRowMajor_fp16xRowMajor_32x128x128_32x128x32_swizzle3x0"
SMALL = ["--m=130", "--n=140", "--k=150", "--l1_m=128", "--l1_n=128", "--l1_k=128"]


def fractile(*words, text=None):
    return subprocess.run([FRACTILE, *words], input=text, capture_output=True, text=True, check=False)


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def succeed(self, *words, text=None):
        result = fractile(*words, text=text)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result


class BuiltInKernels(CommandTest):
    def names(self, *flags):
        return self.succeed("tune", "--list", *flags).stdout.splitlines()

    def test_list_prints_names_alone(self):
        names = self.names("--kernels=00_basic")
        self.assertEqual((len(names), names[0]), (1701, FIRST))
        self.assertEqual(len(self.names("--arch=2201", "--A=fp16:column")), 2 * 576)
        self.assertEqual(len(self.names("--C=int32:row")), 1265)
        self.assertEqual(self.names("--B=fp16:nZ"), [])
        self.assertEqual(len(self.names("--kernels=none", " --kernels = 43_ascend ")), 354)

    def test_a_value_may_follow_a_space_and_is_decimal(self):
        result = self.succeed("tune", *SMALL, "--m", "512", "--n", "010", "--kernels", "00_basic", "--l0_k", "64")
        self.assertEqual(result.stdout.splitlines()[-1].split(",")[5:8], ["512", "10", "150"])
        self.assertEqual(self.names("--kernels=", "--C=int32:row"), self.names("--C=int32:row"))

    def test_console_and_csv(self):
        result = self.succeed("tune", "--kernels=32x128x128_", "--A=fp16:row", "--device=3", "--output=new/out")
        lines = result.stdout.splitlines()
        self.assertEqual(lines[:3], ["=" * 32, "", "             case_id : 1"])
        self.assertRegex(lines[3], r"^   task_duration\(us\) : \d+\.\d{3}$")
        self.assertEqual(
            [line.strip() for line in lines[4:16]],
            ["device_id : 3", "operation : Gemm", f"description : {FIRST}", "l0_tile_shape : 32x128x32",
             "l1_tile_shape : 32x128x128", "swizzle : swizzle3x0", "m : 256", "n : 512", "k : 1024", "A : fp16:row",
             "B : fp16:row", "C : fp16:row"])
        rows = rows_of("new/out.csv")
        self.assertEqual(",".join(rows[0]), HEADER)
        self.assertEqual([int(row["case_id"]) for row in rows], list(range(1, 16)))
        for row in rows:
            self.assertEqual(float(row["task_duration(us)"]) > 0, "_matmul_padding" not in row["description"])
        top = lines[lines.index("Top 10:") + 1:]
        times = sorted(float(row["task_duration(us)"]) for row in rows)
        self.assertEqual((top[0], [float(line.split(",")[1]) for line in top[1:]]), (HEADER, times[9:]))
        for part in ("estimate", "[INFO ] timed 15 of 15", "ran the fastest 6 for real"):
            self.assertIn(part, result.stderr)

    def test_kinds_run_in_order_with_their_extras(self):
        self.succeed("tune", *SMALL, "--l0_k=32", "--group_count=300", "--accu_dtype=fp16", "--output=out.csv")
        rows = rows_of("out.csv")
        self.assertEqual(",".join(rows[0]), HEADER + ",element_size,group_count")
        self.assertEqual(
            [(row["description"][13:15], float(row["task_duration(us)"]) > 0, row["element_size"], row["group_count"])
             for row in rows],
            [("00", True, "", ""), ("02", True, "", "300"), ("06", True, "", ""), *[("06", False, "", "")] * 3,
             ("08", False, "", "300"), ("12", True, "", ""), ("43", True, "", ""), ("27", True, "2", "")])

    def test_flags_of_unselected_kinds_are_not_read(self):
        result = self.succeed("tune", "--list", "--kernels=00_basic", "--group_count=0")
        self.assertIn("[WARN ] --group_count", result.stderr)

    def test_bad_flags_are_named_and_keep_the_output(self):
        Path("out.csv").write_text("old")
        Path("link.csv").symlink_to("out.csv")
        Path("folder").mkdir()
        cases = {f"--A={value}": "padding_row_major" for value in ("fp16", "fp16:", "fp16:nz", "fp16:row:row")}
        cases |= {f"--A={value}": "bf16, fp32" for value in (":row", "", "FP16:row")}
        cases |= {"--M=512": "not expected", "--l1m=64": "not expected", "512": "no flag", "-D=X": "FILE"}
        cases |= {f"--m={value}": "1 to 4294967295" for value in ("0", "-1", "4294967296", "0x10", "1.5", "")}
        cases |= {f"--output={value}": "file" for value in ("", "folder", "link.csv")}
        cases |= {"--kernels=a-b": "A-Z", "--group_count=65536": "1 to 65535", "--accu_dtype=half": "fp16",
                  "--device=x": "decimal", "--arch=2002": "2201 or 3510", "--l1_m=20": "multiples of 16",
                  "--k=4294967295": "smaller", "--output=out.csv/x": "cannot be written"}
        for flag, accepted in cases.items():
            with self.subTest(flag):
                result = fractile("tune", "--output=out.csv", flag)
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertRegex(result.stderr, r"\[ERROR\] .*" + flag.split("=")[0])
                self.assertIn(accepted, result.stderr)
        self.assertEqual(Path("out.csv").read_text(), "old")

    def test_an_interrupted_run_keeps_the_output(self):
        Path("out.csv").write_text("old")
        with subprocess.Popen([FRACTILE, "tune", "--kernels=00_basic", "--output=out.csv"],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            process.stdout.readline()
            process.terminate()
            self.assertIn(b"Top 10:", process.stdout.read())
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertEqual({path.name: path.read_text() for path in Path().iterdir()}, {"out.csv": "old"})


class Tilings(CommandTest):
    def estimates(self, *cases):
        result = fractile("tiling", "estimate", "-", "--json", text="".join(cases))
        return result.returncode, [json.loads(line) for line in result.stdout.splitlines()]

    def test_search_gives_a_valid_tiling_that_is_no_slower(self):
        for shape in ("--m=1000 --n=3000 --k=500", "--m=16 --n=128 --k=8192 --split-k --arch=2201"):
            words = ["tiling", "plan", *shape.split(), "--A=fp16", "--B=fp16:column", "--C=fp32"]
            recipe, searched = self.succeed(*words).stdout, self.succeed(*words, "--search").stdout
            self.succeed("tiling", "check", "-", text=searched)
            status, lines = self.estimates(recipe, searched)
            self.assertEqual(status, 0)
            self.assertLessEqual(lines[1]["time_us"], lines[0]["time_us"])

    def test_a_case_that_cannot_run_leaves_the_others_their_times(self):
        def case(name, **tiling):
            return json.dumps({"name": name, "a": "fp16", "b": "fp16", "c": "fp32", "tiling": tiling}) + "\n"

        status, lines = self.estimates(case("big", baseM=1024), case('"small"'), case("large", baseM=256, baseN=256))
        self.assertEqual((status, lines[0]["time_us"], lines[1]["name"]), (3, None, '"small"'))
        cube_alone = 1024**3 / 16**3 / 1650
        self.assertTrue(cube_alone < lines[2]["time_us"] < lines[1]["time_us"], lines)


class LargeProducts(CommandTest):
    def succeed(self, *words, text=None):
        """In 4 GB of address space."""
        result = subprocess.run(["sh", "-c", 'ulimit -v 4000000 && exec "$@"', "sh", FRACTILE, *words], input=text,
                                capture_output=True, text=True, check=False, env={"FRACTILE_THREADS": "2"})
        self.assertEqual(result.returncode, 0, result.stderr)
        return result

    def test_a_million_mmads_take_little_memory(self):
        shape = ["--m=1760", "--n=1760", "--k=1760"]
        cube_alone = 110**3 / 32 / 1650
        plan = self.succeed("tiling", "plan", *shape, "--A=fp16", "--B=fp16", "--C=fp32", "--base-m=16", "--base-n=16",
                            "--base-k=16")
        estimate = self.succeed("tiling", "estimate", "-", "--json", text=plan.stdout)
        self.assertGreater(json.loads(estimate.stdout)["time_us"], cube_alone)
        tuned = self.succeed("tune", "--kernels=00_basic", *shape, "--l1_m=16", "--l1_n=16", "--l1_k=16", "--l0_k=16",
                             "--verify=0")
        self.assertGreater(float(tuned.stdout.splitlines()[-1].split(",")[1]), cube_alone)
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 700 << 10)

    def test_a_search_ends_with_a_valid_tiling(self):
        plan = self.succeed("tiling", "plan", "--m=16384", "--n=16384", "--k=16384", "--A=fp16", "--B=fp16",
                            "--C=fp32", "--search")
        self.succeed("tiling", "check", "-", text=plan.stdout)


class OwnKernel(CommandTest):
    def test_combinations_are_ranked_or_dropped_with_a_reason(self):
        result = self.succeed("tune", PROGRAM, "--param", "ROWS=16,128,48,4096", "--output=out", "--", "1024")
        lines = result.stdout.splitlines()
        self.assertRegex(lines[1], r"1 .* ROWS=128$")
        self.assertRegex(lines[2], r"2 .* ROWS=16$")
        self.assertRegex(lines[3], r"dropped .* ROWS=48: it exits with status 1 after printing '=FAIL, \"ragged\"'")
        self.assertRegex(lines[4], r"dropped .* ROWS=4096: .*steps.asc:\d+: error: .*\[capacity\]")
        rows = rows_of("out.csv")
        self.assertEqual([row["ROWS"] for row in rows], ["128", "16", "48", "4096"])
        self.assertTrue(rows[2]["dropped"].endswith("'=FAIL, \"ragged\"' and '16 rows are left'"))

    @unittest.skipIf("-fsanitize" in os.environ.get("CXX", ""), "UBSan puts each expression's column into the program")
    def test_twins_are_marked(self):
        self.assertRegex(self.succeed("tune", PROGRAM, "--param", "ROWS=16,0x10,128", "--", "1024").stdout,
                         r"ROWS=128\n.*ROWS=16\n.*ROWS=0x10  \(the same program as rank 2\)\n")

    def test_a_profile_is_not_the_programs_output(self):
        result = fractile("tune", PROGRAM, "--param", "ROWS=16,0x10,128", "--expect", "Block Num", "--", "1024")
        self.assertEqual((result.returncode, result.stdout.count("it does not print 'Block Num'")), (3, 3))

    def test_a_name_that_cannot_be_a_macro_is_explained(self):
        result = fractile("tune", SHAPES, "--param", "kListed=2", "--param", "kFactor=2")
        self.assertEqual(result.returncode, 3)
        self.assertIn("kListed was passed as a macro", result.stderr)
        self.assertNotIn("kFactor was", result.stderr)

    def test_a_parameter_that_changes_nothing_is_refused(self):
        for words, complaint in [([PROGRAM, "-DROWS=16", "--param", "ROW=16,32"], "ROW, which .* never uses"),
                                 ([PROGRAM, "-DROWS=16", "--param", "ROW=16"], "ROW, which .* never uses"),
                                 ([SHAPES, "--param", "kSpare=1,2"], "kSpare, which .* never uses"),
                                 ([SHAPES, "--param", "FIXED=1,2"], r"shapes.asc:\d+ defines itself"),
                                 ([SHAPES, "--param", "kTwice=1,2"], r"one of kTwice@\S+:\d+, kTwice@"),
                                 ([SHAPES, "--param", "kTwice@1=1,2"], "names 0 constants"),
                                 ([PROGRAM, "-DROWS=16", "--param", "fails=1,2"], "gives the same program")]:
            result = fractile("tune", "-O0", *words, "--output=out", "--", "96")
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertRegex(result.stderr, complaint)
            self.assertFalse(Path("out.csv").exists())

    def test_types_and_constants_are_tuned_and_the_winners_verified(self):
        # The largest tile does not divide the array, and so leaves work out.
        lines = Path(SHAPES).read_text().splitlines()
        line = next(number for number, text in enumerate(lines, 1) if "kDepth = 1" in text)
        result = self.succeed("tune", SHAPES, "--param", "Tile=Extent<1, 64>, Extent<2,(1<<8)>,Extent<3,1024>",
                              "--param", f"kDepth@{line}=2", "--timing-only", "--verify=1", "--expect", "is right",
                              "-j", "2", "-O0", "--output=out")
        ranking = result.stdout.splitlines()
        self.assertRegex(ranking[1], r"1 .* Tile=Extent<2,\(1<<8\)> kDepth@\d+=2$")
        self.assertRegex(ranking[2], r"2 .* Tile=Extent<1, 64> .*\(not verified\)$")
        self.assertRegex(ranking[3], "dropped .* Tile=Extent<3,1024> .*: it does not print 'is right'")
        self.assertEqual(rows_of("out.csv")[0]["Tile"], "Extent<2,(1<<8)>")
        self.assertEqual([row["verified"] for row in rows_of("out.csv")], ["yes", "no", "no"])

    def hanging_child(self):
        while not (Path("child").exists() and Path("child").read_text()):
            time.sleep(0.02)
        return Path("/proc", Path("child").read_text().strip(), "cmdline")

    def assert_ends(self, child):
        for _ in range(500):
            try:
                if not child.read_text():  # as for a zombie
                    return
            except OSError:
                return
            time.sleep(0.02)
        self.fail("a child of the program still runs")

    def test_an_interrupt_or_the_time_limit_ends_a_candidate_with_its_children(self):
        words = [FRACTILE, "tune", SHAPES, "-O0", "--param", "kFactor=2,0", "--output=out"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            child = self.hanging_child()
            process.terminate()
            self.assertRegex(process.stdout.read(), r"1 .* kFactor=2\n.*kFactor=0: .*interrupted during its turn")
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assert_ends(child)
        self.assertEqual([bool(row["dropped"]) for row in rows_of("out.csv")], [False, True])

        Path("child").unlink()
        result = fractile(*words[1:5], "kFactor=0", "--time-limit=3")
        self.assertEqual(result.returncode, 3)
        self.assertIn("kFactor=0: it takes more than 3 s to run", result.stdout)
        self.assert_ends(self.hanging_child())

    def test_bad_parameters(self):
        for words in (["--param", "ROWS"], ["--param=1X=2"], ["--param=X=1,,2"], ["--param=X=1", "--param=X=2"], [],
                      ["--param=X=1", "-DX=2"], ["--param=X=1", "--m=5"]):
            result = fractile("tune", PROGRAM, *words)
            self.assertEqual(result.returncode, 2)
            self.assertIn("--param", result.stderr)

    def test_traces_are_well_formed_and_a_failed_run_keeps_the_old_one(self):
        run = ["run", PROGRAM, "-DROWS=48"]
        self.assertIn("aiv_mte2_ratio", self.succeed(*run, "--profile", "--trace", "t.json", "--", "96").stderr)
        trace = Path("t.json").read_text()
        copies = [event for event in json.loads(trace)["traceEvents"] if event["name"] == "DataCopy"]
        self.assertEqual(len(copies), 2)
        self.assertRegex(copies[0]["args"]["source"], r"steps.asc:\d+$")
        self.assertEqual(fractile(*run, "--trace", "t.json", "--", "1000").returncode, 1)
        self.assertEqual(Path("t.json").read_text(), trace)
        self.assertIn("traceEvents", json.loads(Path("t.failed.json").read_text()))
        self.succeed(*run, "--timing-only", "--trace", "t.svg", "--", "96")
        self.assertIn("MTE2", "".join(ElementTree.parse("t.svg").getroot().itertext()))
        self.assertEqual(fractile(*run, "--trace", "missing/t.json", "--", "96").returncode, 2)


if __name__ == "__main__":
    unittest.main()
