#!/usr/bin/env python3
"""The snippet checker must notice each way in which a page can drift."""
import contextlib
import io
import os
import tempfile
import unittest
from pathlib import Path

from snippets import Checker, Shell

SOURCE = "{\n    // [body]\n    first();\n    // [inner]\n    second();\n    // [/inner]\n    // [/body]\n}\n"
QUOTE = "<!-- from: main.cpp#body -->\n```cpp\n{}```\n"
PICTURE = "```console\n$ echo new > drawn.svg\n```\n<!-- drawn: drawn.svg -->\n![A picture](kept.svg)\n"


def console(body):
    return f"```console\n{body}```\n"


class SnippetsTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.root / "page.md"
        (self.root / "main.cpp").write_text(SOURCE)

    def complaints(self, text, update=False):
        self.page.write_text(text)
        checker = Checker(self.root, Shell(self.root, dict(os.environ)), update)
        with contextlib.redirect_stdout(io.StringIO()) as output:
            checker.check(self.page)
        self.assertEqual(checker.faults > 0, output.getvalue() != "")
        return output.getvalue()

    def test_current_pages_pass(self):
        for text in [QUOTE.format("first();\nsecond();\n"), console("$ x=1\n$ echo $x \\\n  2\n1 2\n"),
                     console("$ seq 8 12\n8\n...\n1...\n"), console("$ false\n$ echo $?\n1\n"),
                     console("$ echo error >&2; false\nerror\n"), "```sh\nfalse\n```\n",
                     "1. Step\n\n   ```console\n   $ echo a\n   a\n   ```\n"]:
            self.assertEqual(self.complaints(text), "")

    def test_drift_is_reported_at_its_line(self):
        for text, complaint in [(QUOTE.format("first();\n"), "+second();"), (console("$ echo a\nb\n"), "+a"),
                                (console("$ seq 3\n1...3\n"), "out of date"), (console("$ false\n...\n"), "status 1"),
                                (console("a\n"), "must start"), ("```cpp\nf();\n```\n", "needs"),
                                ("<!-- from: main.cpp#gone -->\n```cpp\n```\n", "[gone]"),
                                ("<!-- from: gone.cpp -->\n```cpp\n```\n", "does not exist"),
                                ("<!-- from: main.cpp -->\ntext\n", "just before")]:
            found = self.complaints("# Title\n" + text)
            self.assertIn("page.md:2: error", found)
            self.assertIn(complaint, found)

    def test_update_fills_blocks_and_keeps_wildcards(self):
        self.assertEqual(self.complaints(QUOTE.format("") + console("$ echo a\n$ echo 5 ms\n... ms\n"), True), "")
        self.assertEqual(self.page.read_text(),
                         QUOTE.format("first();\nsecond();\n") + console("$ echo a\na\n$ echo 5 ms\n... ms\n"))

    def test_pictures(self):
        (self.root / "kept.svg").write_text("old\n")
        self.assertIn("kept.svg is out of date", self.complaints(PICTURE))
        self.assertEqual(self.complaints(PICTURE, True), "")
        self.assertEqual(self.complaints(PICTURE), "")


if __name__ == "__main__":
    unittest.main()
