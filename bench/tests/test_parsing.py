import unittest
from pathlib import Path

from harness import debian, suite, workload
from harness.process import StepFailed

DEFAULTS = '[defaults]\nbuild = "make"\nprogram = "app"\nrun = "./app"\n'


class SuiteTest(unittest.TestCase):
    def test_every_third_name_is_held_out(self) -> None:
        programs = suite.parse(DEFAULTS + "".join(f"[programs.{name}]\n" for name in "gFedcBa"))
        self.assertEqual([program.name for program in programs if program.held_out], ["e", "B"])

    def test_a_program_overrides_defaults_and_trains_on_its_run(self) -> None:
        (program,) = suite.parse(DEFAULTS + '[programs.a]\nrun = "./app 2"')
        self.assertEqual(
            (program.build, program.run, program.train), ("make", "./app 2", "./app 2")
        )

    def test_mistakes_are_named(self) -> None:
        for line, message in (
            ('bugdet = "1s"', "a: unknown key bugdet"),
            ('budget = "soon"', "not a duration"),
            ('outputs = "file"', "outputs has the wrong type"),
            ('metric = "time"', "needs a group"),
            ("repeat = 10\nsecond_repeat = 11", "factor"),
            ('[programs.".."]', "a name may hold"),
        ):
            with self.assertRaisesRegex(suite.SuiteError, message):
                suite.parse(f"{DEFAULTS}[programs.a]\n{line}")

    def test_committed_suites_load(self) -> None:
        for path in (Path(__file__).parent.parent / "suites").glob("*.toml"):
            self.assertTrue(suite.load(path).programs)


class OutputTest(unittest.TestCase):
    def test_printed_times_are_summed(self) -> None:
        self.assertEqual(workload.printed_time(r"took (\S+)", b"took 1.5\ntook 2\n"), 3.5)
        with self.assertRaises(StepFailed):
            workload.printed_time(r"took (\S+)", b"crashed")

    def test_only_masked_text_may_differ(self) -> None:
        first, slower, wrong = (
            workload.digest([text], [r"took \d"]) for text in (b"7 took 1", b"7 took 2", b"8")
        )
        self.assertEqual(first, slower)
        self.assertNotEqual(first, wrong)


class AptSourcesTest(unittest.TestCase):
    def test_both_formats_become_source_entries(self) -> None:
        self.assertEqual(
            debian.as_source_entries("deb file:/m a main\n# deb b"),
            "deb-src file:/m a main\n# deb b",
        )
        self.assertEqual(
            debian.as_source_entries("Types: deb\nSuites: a"), "Types: deb-src\nSuites: a"
        )
