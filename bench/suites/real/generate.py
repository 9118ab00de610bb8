"""Writes seeded inputs. usage: generate.py KIND FILE:SEED:SIZE..."""

import itertools
import json
import math
import struct
import sys
from pathlib import Path
from random import Random


class Language:
    """Invented words with Zipf's frequencies, which compress about as prose does."""

    def __init__(self, random: Random) -> None:
        self._random = random
        onsets = "b c d f g h l m n p r s t v w st tr ch th sh".split()
        rimes = "a e i o u an en in on er ar ou ea ing ed es".split()
        syllables = [onset + rime for onset in onsets for rime in rimes]
        self._words = [
            "".join(random.choices(syllables, k=1 + int(math.log10(rank))))
            for rank in range(1, 4000)
        ]
        self._weights = list(itertools.accumulate(1 / rank for rank in range(1, 4000)))

    def words(self, count: int) -> list[str]:
        return self._random.choices(self._words, cum_weights=self._weights, k=count)

    def phrase(self, fewest: int, most: int) -> str:
        return " ".join(self.words(self._random.randint(fewest, most)))


def mixed(random: Random, kilobytes: int) -> bytes:
    """Prose, log lines, binary records, sampled sound and a little noise, interleaved."""
    language = Language(random)

    def prose() -> bytes:
        return "".join(language.phrase(4, 18).capitalize() + ".\n" for _ in range(90)).encode()

    def log() -> bytes:
        start = random.randrange(10**9)
        return "".join(
            f"{start + 7 * line} worker-{random.randrange(12)} GET /{'/'.join(language.words(2))} "
            f"status={random.choice((200, 200, 200, 304, 404))} "
            f"bytes={int(random.expovariate(1e-4))}\n"
            for line in range(70)
        ).encode()

    def records() -> bytes:
        start = random.randrange(2**24)
        return b"".join(
            struct.pack(
                "<IHHf12s",
                start + row,
                random.randrange(40),
                0,
                random.randrange(999) / 4,
                word.encode(),
            )
            for row, word in enumerate(language.words(200))
        )

    def sound() -> bytes:
        pitch = random.uniform(0.01, 0.2)
        return struct.pack(
            "<1200h", *(int(900 * math.sin(pitch * t) + random.gauss(0, 4)) for t in range(1200))
        )

    def noise() -> bytes:
        return random.randbytes(600)

    data = bytearray()
    parts = itertools.cycle((prose, log, records, prose, sound, noise))
    while len(data) < kilobytes * 1024:
        data += next(parts)()
    return bytes(data[: kilobytes * 1024])


def orders(random: Random, count: int) -> bytes:
    language = Language(random)
    cities = language.words(60)
    rows = [
        {
            "id": number,
            "customer": {"name": language.phrase(2, 2), "city": random.choice(cities)},
            "paid": random.random() < 0.8,
            "note": language.phrase(0, 9),
            "items": [
                {
                    "product": word,
                    "count": random.randint(1, 9),
                    "price": random.randrange(100, 20000) / 100,
                }
                for word in language.words(random.randint(1, 5))
            ],
        }
        for number in range(count)
    ]
    return json.dumps(rows, indent=1).encode()


def shop(random: Random, sales: int) -> bytes:
    """SQL that makes and fills the tables that shop.sql queries."""
    language = Language(random)
    cities, customers = language.words(60), sales // 10
    lines = [
        "CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT, city TEXT);",
        "CREATE TABLE sale(id INTEGER PRIMARY KEY, customer INT, product TEXT, "
        "day INT, cents INT, note TEXT);",
        "BEGIN;",
    ]
    for _ in range(customers):
        lines.append(
            f"INSERT INTO customer VALUES(NULL, '{language.phrase(2, 2)}', "
            f"'{random.choice(cities)}');"
        )
    for _ in range(sales):
        lines.append(
            f"INSERT INTO sale VALUES(NULL, {random.randint(1, customers)}, "
            f"'{language.phrase(1, 1)}', {random.randrange(730)}, "
            f"{random.randrange(100, 50000)}, '{language.phrase(2, 9)}');"
        )
    return "\n".join([*lines, "COMMIT;\n"]).encode()


def formula(random: Random, variables: int) -> bytes:
    """Random 3-SAT a little past the threshold, where hardness varies less from seed to seed."""
    clauses = int(variables * 4.5)
    lines = [f"p cnf {variables} {clauses}"]
    for _ in range(clauses):
        literals = (random.choice((v, -v)) for v in random.sample(range(1, variables + 1), 3))
        lines.append(" ".join(map(str, literals)) + " 0")
    return "\n".join([*lines, ""]).encode()


def main(kind: str, *requests: str) -> None:
    make = {"mixed": mixed, "orders": orders, "shop": shop, "formula": formula}[kind]
    for request in requests:
        name, seed, size = request.split(":")
        Path(name).write_bytes(make(Random(int(seed)), int(size)))


if __name__ == "__main__":
    main(*sys.argv[1:])
