#!/usr/bin/env python3
"""Owners and UB banks in `fractile layout show`. The banks' cases are those of the vendor's guide to bank conflicts."""
import itertools
import random
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

FRACTILE = sys.argv[1]
SVG = "{http://www.w3.org/2000/svg}"


def layout(*words):
    return subprocess.run([FRACTILE, "layout", *map(str, words)], capture_output=True, text=True, check=False)


def grid_of(text):
    return [[int(number) for number in re.findall(r"\d+", row)] for row in re.findall(r"(?m)^ *\d+ \|(.*)", text)]


def banks(shown, arch, *more, dtype="fp16"):
    return layout("show", shown, "--banks", "--dtype", dtype, "--arch", arch, *more).stdout


def conflicts_in(text):
    """Repeats, and conflicts to read and to write."""
    return tuple(map(int, re.search(r"Repeats: (\d+); conflicts: (\d+) to read, (\d+) to write", text).groups()))


def padding_in(text):
    return re.search(r"Padding: .* remove them: (.*)", text)[1]


def group_and_bank(arch, address):
    """From the fields of an address: {bank:2, row:7, group:4, byte:5} and {row:9, bank:1, group:3, byte:5}."""
    return (address >> 5 & 15, address >> 16) if arch == 2201 else (address >> 5 & 7, address >> 8 & 1)


def cycles_for(arch, addresses, places_in_group):
    """Serves the blocks that find a free bank and a free place in its group, cycle after cycle."""
    waiting = [group_and_bank(arch, address) for address in addresses]
    for cycle in itertools.count():
        if not waiting:
            return cycle
        served = []
        for bank in sorted(set(waiting), key=waiting.count, reverse=True):
            if sum(bank[0] == other[0] for other in served) < places_in_group:
                served.append(bank)
                waiting.remove(bank)


class Owners(unittest.TestCase):
    def test_each_worker_owns_what_local_partition_gives_it(self):
        for workers, count in (("(2,3):(3,1)", 6), ("((2,2),2):((1,4),2)", 8), ("4:1", 4)):
            owners = sum(grid_of(layout("show", "(8,6):(6,1)", "--partition", workers).stdout), [])
            for worker in range(count):
                part, start = layout("local_partition", "(8,6):(6,1)", workers, worker).stdout.split(" at ")
                offsets = sorted(int(start) + offset for row in grid_of(layout("show", part).stdout) for offset in row)
                self.assertEqual([offset for offset in range(48) if owners[offset] == worker], offsets)

    def test_with_a_tiler_workers_own_whole_tiles(self):
        text = layout("show", "(6,10):(1,6)", "--tile", "(2,4)", "--partition", "(2,2):(2,1)").stdout
        self.assertEqual(grid_of(text),
                         [[row // 2 % 2 * 2 + column // 4 % 2 for column in range(10)] for row in range(6)])
        self.assertIn("Workers: 4; elements for each: 8 to 24", text)
        text = layout("show", "6:1", "--tile", "2:1", "--partition", "4:1").stdout
        self.assertEqual(grid_of(text), [[0, 0, 1, 1, 2, 2]])
        self.assertIn("for each: 0 to 2", text)


class Banks(unittest.TestCase):
    def test_the_bank_of_an_address(self):
        for arch, address, bank in ((2201, "0x10000", 16), (2201, "0x10020", 17), (2201, "0x10E20", 17),
                                    (2201, "0x20020", 33), (2201, "0x10100", 24), (3510, "0x10000", 0),
                                    (3510, "0x4100", 8), (3510, "288", 9)):
            self.assertEqual(grid_of(banks("16:1", arch, "--address", address)), [[bank]], address)

    def test_the_guides_block_strides(self):
        for stride, cycles in ((16, 8), (8, 4), (1, 1), (0, 1)):
            text = banks(f"(8,16):({16 * stride},1)", 2201, "--access", "column", "--address", "0x1FE00")
            self.assertEqual(conflicts_in(text), (1, cycles - 1, cycles - 1))
        self.assertEqual(conflicts_in(banks("(8,64):(64,1)", 3510, "--access", "row", dtype="fp32")), (8, 0, 0))
        self.assertEqual(conflicts_in(banks("(8,64):(64,1)", 3510, "--access", "column", dtype="fp32")), (8, 24, 56))

    def test_nd_to_nz_wants_a_strip_of_145_lines(self):
        for arch in (2201, 3510):
            text = banks(layout("frame", "NZ", 144, 128).stdout.strip(), arch, "--access", "row")
            self.assertEqual(conflicts_in(text), (144, 7 * 144, 7 * 144))
            self.assertEqual(padding_in(text), f"((16,9),(16,8)):((16,256),(1,{145 * 16}))")

    def test_counts_and_the_least_padding_against_a_queue(self):
        chance = random.Random(14)
        for _ in range(40):
            arch, (dtype, block) = chance.choice((2201, 3510)), chance.choice((("int8", 32), ("fp16", 16), ("fp32", 8)))
            rows, width, start = chance.randint(1, 20), chance.randint(1, 3), 32 * chance.randrange(4096)
            pitch = chance.choice((4, 6, 8, 12, 16, 17, 24, 32))

            def expected(pitch):
                repeats = [[start + 32 * (row * pitch + column) for row in range(first, min(first + 8, rows))]
                           for column in range(width) for first in range(0, rows, 8)]
                return (len(repeats), *(sum(cycles_for(arch, repeat, places) - 1 for repeat in repeats)
                                        for places in (1 if arch == 2201 else 2, 1)))

            shape = f"({rows},{width * block})"
            text = banks(f"{shape}:({pitch * block},1)", arch, "--address", start, "--access",
                         chance.choice(("column", f"({rows},{block})")), dtype=dtype)
            self.assertEqual(conflicts_in(text), expected(pitch), text)
            least = next(more for more in itertools.count(pitch) if expected(more)[1:] == (0, 0))
            if least == pitch:
                self.assertNotIn("Padding", text)
            else:
                self.assertEqual(padding_in(text), f"{shape}:({least * block},1)")

    def test_a_swizzle_counts_and_padding_must_fit(self):
        text = banks("(8,64):(64,1)", 3510, "--access", "column", "--swizzle", "3,3,3", dtype="fp32")
        self.assertEqual(conflicts_in(text), (8, 0, 0))
        self.assertIn("no gap that fits", banks("(8,128):(128,1)", 2201, "--access", "column", "--address", "0x2F800"))

    def test_cells_are_elements_where_blocks_form_no_grid(self):
        self.assertEqual(grid_of(banks("(2,6):(6,1)", 3510, dtype="fp32")), [[0] * 6, [0, 0, 1, 1, 1, 1]])
        self.assertEqual(grid_of(banks("(16,2):(1,16)", 3510, dtype="fp32")), [[0, 2], [1, 3]])


class Both(unittest.TestCase):
    def test_svg_has_a_fill_for_each_number_and_the_notes(self):
        for words in (["(1,16):(0,1)", "--partition", "(1,16):(0,1)"],
                      ["(1,256):(0,1)", "--banks", "--dtype", "fp16", "--access", "row"]):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "picture.svg"
                notes = layout("show", *words, "--svg", path).stdout.splitlines()
                root = ElementTree.parse(path).getroot()
            self.assertEqual([int(text.text) for text in root.findall(SVG + "g")[1]], list(range(16)))
            self.assertEqual(len({rectangle.get("fill") for rectangle in root.findall(SVG + "rect")[1:]}), 16)
            self.assertTrue(notes)
            self.assertEqual([text.text for text in root.findall(SVG + "text")[1:]], notes)

    def test_refusals(self):
        half = "--banks --dtype fp16"
        for line, status, part in (
                ("8:1 --banks", 2, "requires --dtype"), ("8:1 --access row", 2, "requires --banks"),
                (f"8:1 {half} --partition 2:1", 2, "excludes"), (f"8:1 {half} --arch 3002", 2, "2201 or 3510"),
                (f"8:1 {half} --address 48", 2, "multiple of 32"), (f"8:1 {half} --address=-32", 2, "multiple of 32"),
                (f"8:1 {half} --access diagonal", 2, "--access, column 1"),
                (f"17:1 {half} --arch 2201 --address 0x2FFE0", 2, "room for 16 elements"),
                (f"8:1 {half} --address 0x80000", 2, "room for 0"), (f"2:{2**62} {half}", 2, "room for 131072"),
                ("8:1 --partition 2:2", 3, "one-to-one"), ("8:1 --partition (2,2):(1,2)", 3, "has 2 modes")):
            done = layout("show", *line.split())
            self.assertEqual((done.returncode, done.stdout), (status, ""), line)
            self.assertIn(part, done.stderr)


unittest.main(argv=sys.argv[:1])
