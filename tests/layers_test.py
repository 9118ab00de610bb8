"""Holds every #include to the order of the folders in ARCHITECTURE.md."""

import pathlib
import re
import unittest

ROOT = pathlib.Path(__file__).resolve().parent.parent
LAYERS = re.findall(r"^\| `([a-z/]+/)` \|", (ROOT / "ARCHITECTURE.md").read_text(), re.MULTILINE)

# The folders that may use less than all that is below them.
ONLY = {
    "driver/wrapper/": {"driver/cache/", "driver/project/", "passes/recipe/", "support/"},
    "model/": set(),
    "runtime/": set(),
}


def layer_of(name):
    return next((layer for layer in LAYERS if name.startswith(layer)), None)


def is_allowed(user, used):
    if user is None or used is None:
        return False
    if user in ONLY and used != user:
        return used in ONLY[user]
    return LAYERS.index(user) <= LAYERS.index(used)


class Layers(unittest.TestCase):
    def test_includes_point_only_downwards(self):
        includes = [
            (str(file.relative_to(ROOT)), name)
            for top in ("driver", "passes", "kb", "model", "runtime", "support", "study")
            for file in (ROOT / top).rglob("*")
            if file.suffix in (".cpp", ".h") and "corpus" not in file.parts
            for name in re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)
        ]
        self.assertGreater(len(includes), 300)
        wrong = [pair for pair in includes if not is_allowed(*map(layer_of, pair))]
        self.assertEqual(wrong, [])

    def test_the_rule_refuses_what_it_should(self):
        self.assertFalse(is_allowed("kb/", "driver/cache/"))
        self.assertFalse(is_allowed("driver/wrapper/", "driver/cli/"))
        self.assertFalse(is_allowed("driver/wrapper/", "passes/ir/"))
        self.assertTrue(is_allowed("driver/tune/", "kb/"))


if __name__ == "__main__":
    unittest.main()
