import unittest
from dataclasses import replace

from harness import report
from harness.records import Rebuild
from harness.results import Cell, Row
from harness.stats import Speedup
from harness.suite import Program


def row(name: str, cell: Cell, held_out: bool = False) -> Row:
    return Row(
        Program(name, held_out, "make", "app", "./app", "./app"), "", 0.1, None, {"gcc": cell}
    )


class ReportTest(unittest.TestCase):
    def test_means_leave_out_what_does_not_count(self) -> None:
        rows = [
            row("a", Cell(Speedup(4, 3, 5))),
            row("b", Cell(Speedup(12, 11, 13), scales=False)),
            row("c", Cell(Speedup(1, 1, 1)), held_out=True),
            row("d", Cell(Speedup(16, 15, 17), output_differs=True)),
            row("e", Cell(error="build failed")),
        ]
        text = report.render("suite", rows, ["gcc"])
        self.assertIn("| Geometric mean, all | 2.000 (2 of 5) |", text)
        self.assertIn("| Geometric mean, held out | 1.000 (1 of 1) |", text)
        self.assertIn("| Worst, all | 1.000 (c) |", text)
        self.assertIn("with differing outputs | 4.000 (3 of 5) |", text)
        self.assertIn("- e, gcc: build failed", text)

    def test_clean_builds_are_given_as_multiples_of_clangs_time(self) -> None:
        rows = [
            replace(row("a", Cell()), rebuild=Rebuild(2, 2, 8)),
            replace(row("b", Cell()), rebuild=Rebuild(10, 40, 40)),
        ]
        text = report.render("suite", rows, ["gcc"])
        self.assertIn("| a | 2.0 | 1.00 | 4.00 |", text)
        self.assertIn("| Geometric mean |  | 2.000 (2 of 2) | 4.000 (2 of 2) |", text)
