#!/usr/bin/env python3
"""`fractile tiling check` and `plan`, as a user runs them."""
import json
import subprocess
import sys
import unittest

FRACTILE, VECTORS = sys.argv[1:3]


def tiling(*words, text=None):
    return subprocess.run([FRACTILE, "tiling", *words], input=text, capture_output=True, text=True, check=False)


class Command(unittest.TestCase):
    def test_vectors(self):
        with open(VECTORS, encoding="utf-8") as file:
            expected = [json.loads(line) for line in file]
        for words, text in ([VECTORS], None), (["-"], json.dumps(expected, indent=2, sort_keys=True)):
            done = tiling("check", *words, "--json", text=text)
            self.assertEqual(done.returncode, 3)
            self.assertEqual([(case["name"], case["violates"]) for case in map(json.loads, done.stdout.splitlines())],
                             [(case["name"], case["violates"]) for case in expected])

    def test_a_plan_passes_check(self):
        for flags in ("--A=fp16 --B=fp16 --C=fp32", "--A=int8:column --B=int8:nZ --C=fp16 --bias=int32 --arch 2201",
                      "--A=fp4_e2m1 --B=fp4_e1m2:column --C=bf16 --mdl --cores=3"):
            plan = tiling("plan", "--m=1000", "--n=2048", "--k=4096", *flags.split())
            self.assertEqual(json.loads(plan.stdout)["tiling"]["M"], 1000)
            done = tiling("check", "-", text=plan.stdout)
            self.assertEqual((done.returncode, done.stdout), (0, "1 of 1 tiling is valid\n"))

    def test_bad_usage(self):
        shape = "plan --m=64 --n=64 --k=64 "
        for line, part in (("check missing.json", "cannot read missing.json"),
                           ("check .", "cannot read ."),
                           ("plan --m=0 --n=1 --k=1 --A=fp16 --B=fp16 --C=fp32", "--m got '0'"),
                           ("plan --m=1 --n=4294967297 --k=1 --A=fp16 --B=fp16 --C=fp32", "--n got"),
                           ("plan --m=1 --n=1 --k=1 --A=fp16:zN --B=fp16 --C=fp32", "T65"),
                           (shape + "--A=fp16 --B=fp16 --C=fp32 --m=128", "--m"),
                           (shape + "--A=fp16 --B=fp16 --C=fp32 --mdl=0", "mdl"),
                           (shape + "--A=fp17 --B=fp16 --C=fp32", "--A got 'fp17'; it takes one of fp32"),
                           (shape + "--A=fp16 --B=fp16:diagonal --C=fp32", "row, column"),
                           (shape + "--A=fp16 --B=fp16 --C=int32", "--C got int32"),
                           (shape + "--A=fp16 --B=fp16 --C=fp32 --arch=7", "--arch got '7'"),
                           (shape + "--A=hif8 --B=hif8 --C=fp32 --arch=2201", "2201 cannot multiply")):
            done = tiling(*line.split())
            self.assertEqual((done.returncode, done.stdout), (2, ""), line)
            self.assertIn(part, done.stderr)


unittest.main(argv=sys.argv[:1])
