#!/usr/bin/env python3
"""`fractile layout`, as a user runs it."""
import csv
import resource
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

FRACTILE, DATA = sys.argv[1:3]
SVG = "{http://www.w3.org/2000/svg}"


def layout(*words, **more):
    return subprocess.run([FRACTILE, "layout", *words], capture_output=True, text=True, check=False, **more)


def vectors(name):
    with open(Path(DATA) / name, encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


class Command(unittest.TestCase):
    def check_lines(self, cases):
        with ThreadPoolExecutor(2) as pool:
            for (words, expected), done in zip(cases, pool.map(lambda case: layout(*case[0]), cases)):
                self.assertEqual((done.returncode, done.stdout),
                                 (3, "") if expected == "error" else (0, expected + "\n"), words)

    def test_algebra_vectors(self):
        self.check_lines([([row["op"], row["a"], *filter(None, [row["b"]])], row["expected"])
                          for row in vectors("algebra.tsv")])

    def test_frame_vectors(self):
        self.check_lines([(["frame", row["pattern"], row["rows"], row["cols"], "--c0", row["c0"]], row["expected"])
                          for row in vectors("frames.tsv")])

    def test_other_operations(self):
        self.check_lines([(line.split(), expected) for line, expected in (
            ("flatten (2,(3,4)):(1,(2,6))", "(2,3,4):(1,2,6)"),
            ("FlatDivide (8,6):(1,8) (4,2)", "(4,2,2,3):(1,8,4,16)"),
            ("blocked-product (2,2):(1,2) (2,3):(3,1)", "((2,2),(2,3)):((1,12),(2,4))"),
            ("raked_product (2,2):(1,2) (2,3):(3,1)", "((2,2),(3,2)):((12,1),(4,2))"),
            ("local_tile (8,6):(6,1) (4,2) (1,2)", "(4,2):(6,1) at 28"),
            ("local_tile (8,6):(6,1) (4,2) (2,0)", "error"),
            ("local_partition (8,6):(6,1) (2,3):(3,1) 4", "(4,2):(12,3) at 7"),
            ("local_partition (8,6):(6,1) (2,3):(4,1) 4", "error"),
            ("crd2idx (5,7) ((2,3),(4,5)):((1,8),(2,24))", "47"),
            ("crd2idx (1,1,1) (2,3):(1,2)", "error"),
            ("idx2crd 7 (2,(3,4))", "(1,(0,1))"), ("idx2crd 10 (4,8):(10,1)", "(1,0)"),
            ("idx2crd 9 (4,8):(10,1)", "error"), ("idx2crd 32 (4,8):(8,1)", "error"),
            ("swizzle 2,0,2 13", "14"), ("swizzle 2,0,-2 1", "5"), ("swizzle 3,0,2 1", "error"),
            ("slice (1,_) (4,8):(8,1)", "8:1 at 8"), ("slice (_4,_) (4,8):(8,1)", "error"),
            ("dice (_1,_) (4,8):(8,1)", "4:8"), ("slice (1,1) (4,8):(8,1)", "error"),
            ("append (4,8):(8,1) 2:32", "(4,8,2):(8,1,32)"), ("prepend 8:1 2:32", "(2,8):(32,1)"),
            ("replace (4,8):(8,1) 0 2:32", "(2,8):(32,1)"), ("group (2,3,5):(1,2,6) 1 3", "(2,(3,5)):(1,(2,6))"),
            ("take (2,3,5):(1,2,6) 1 3", "(3,5):(2,6)"), ("take (2,3,5):(1,2,6) 1 4", "error"),
            ("coalesce (2,(1,6)):(1,(6,2)) (1,1)", "(2,6):(1,2)"), ("nullspace (2,3,4):(1,0,2)", "3:2"),
            ("tile_to_shape (2,2):(2,1) (4,6):(1,0)", "((2,2),(2,3)):((2,12),(1,4))"),
            ("make_ordered_layout (2,3,4):(2,0,1)", "(2,3,4):(12,1,3)"), ("domain_distribute (9,10) 6", "(3,2):(1,9)"),
            ("upcast (4,8):(8,1) 2", "(4,4):(4,1)"), ("upcast 6:1 4", "error"), ("downcast 6:1 4", "24:1"),
            ("max_common_vector (4,8):(8,1) (4,8):(16,1)", "8"), ("max_alignment (4,8):(12,1)", "4"),
            ("rank (2,(3,4)):(1,(2,6))", "2"), ("size (2,3):(4,1)", "6"), ("cosize (2,3):(4,1)", "7"),
            ("is_injective (2,3):(4,1)", "true"), ("is_compact (2,3):(4,1)", "false"),
            ("is_congruent (2,3):(4,1) 6:1", "false"),
            ("frame NZ 33 40 --dtype fp16", "((16,3),(16,3)):((16,256),(1,768))"),
            ("frame nz 16 64 --dtype fp4x2_e2m1_t", "((16,1),(64,1)):((64,1024),(1,1024))"),
            ("frame NZ 3 33 40", "(3,((16,3),(16,3))):(2304,((16,256),(1,768)))"),
            ("frame NC1HWC0 2 3 4 5 16", "(2,3,4,5,16):(960,320,80,16,1)"),
            ("frame NN 3 16", "error"), ("frame NN 4 16 --c0 16", "error"),
            ("frame ND 4294967296 4294967296", "error"), ("show 8:1 --tile (2,2)", "error"))])

    def test_bad_usage(self):
        for line, part in (("", "needs an operation"), ("divide 8:1 2", "logical_divide A TILER"),
                           ("composition 8:1", "takes A TILER, but got 1 operand"), ("flatten 8:1 2", "takes A,"),
                           ("composition 8:1 [2:1,", "TILER, column 6"), ("complement 4:1 0", "M, column 1"),
                           ("swizzle 1,2 3", "three numbers"), ("frame XY 1 1", "NZ, ZN"),
                           ("frame NZ 0 1", "got '0'"), ("frame NZ 1 1 --dtype fp17", "fp32, fp16"),
                           ("frame NZ 1 1 1 1", "got 4 extents"), ("frame NCHW 1 1", "takes 4 extents"),
                           ("frame NZ 1 1 --dtype fp16 --c0 8", "excludes"), ("show <b>:1", "LAYOUT, column 1"),
                           ("show (1000000,1000000):(1,1)", "at most 65536 cells"),
                           ("frame NCHW 1 2 3 4 --c0 8", "leave out"), ("size 4:1 show 4:1", "only one"),
                           ("show 4:1 --tile 2 --tile 4", "--tile"), ("show 4:1 --svg= 4:1", "--svg got ''"),
                           ("show 4:1 --color pink", "always or never"), ("show 4:1 --svg missing/a.svg", "missing")):
            done = layout(*line.split())
            self.assertEqual((done.returncode, done.stdout), (2, ""), line)
            self.assertIn(part, done.stderr)

    def test_grid(self):
        self.assertEqual(layout("show", "(3,(2,3)):(2,(1,6))", "--tile", "(2,4)").stdout.splitlines()[1:],
                         ["     0  1    2  3    4  5",
                          "  +---------------+-------+",
                          "0 |  0  1 :  6  7 | 12 13 |",
                          "1 |  2  3 :  8  9 | 14 15 |",
                          "  +---------------+-------+",
                          "2 |  4  5 : 10 11 | 16 17 |",
                          "  +---------------+-------+"])
        self.assertIn("1 | 3 2 |", layout("show", "(2,2):(2,1)", "--swizzle", "1,0,1").stdout)
        self.assertIn("\x1b[", layout("show", "4:1", "--color", "always").stdout)

    def test_a_picture_that_does_not_fit_leaves_the_old_file(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "picture.svg"
            path.write_text("old")
            done = layout("show", "(64,64):(64,1)", "--svg", path, restore_signals=False,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)))
            self.assertEqual((done.returncode, [file.read_text() for file in path.parent.iterdir()]), (2, ["old"]))

    def test_svg_has_each_offset_and_colours_interleaved_tiles(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "picture.svg"
            self.assertEqual(layout("show", "(4,3):(3,1)", "--tile", "[2:2]", "--svg", path).returncode, 0)
            root = ElementTree.parse(path).getroot()
        self.assertEqual([int(text.text) for text in root.findall(SVG + "g")[1]], list(range(12)))
        rows = [rectangle.get("fill") for rectangle in root.findall(SVG + "rect")[1:]]
        self.assertEqual(rows, rows[:2] * 2)
        self.assertNotEqual(rows[0], rows[1])


unittest.main(argv=sys.argv[:1])
