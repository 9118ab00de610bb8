"""The report stage: Markdown tables."""

from statistics import geometric_mean

from .results import Cell, Row

_LEGEND = (
    "Speedups over the baseline, with 95% intervals. `*` held out; `=` the baseline's binary, "
    "byte for byte; `differs` another output than the baseline's; `no scaling` time does not "
    "follow the repeat count. The last two are left out of the means."
)


def render(title: str, rows: list[Row], columns: list[str]) -> str:
    sections = [f"## {title}", _LEGEND, _speedups(rows, columns), _summary(rows, columns)]
    sections += [_tuning_cost(rows), _building_cost(rows), _problems(rows)]
    return "\n\n".join(filter(None, sections))


def _table(header: list[str], lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *lines])


def _name(row: Row) -> str:
    return row.program.name + (" `*`" if row.program.held_out else "")


def _speedups(rows: list[Row], columns: list[str]) -> str:
    lines = []
    for row in rows:
        time = f"{row.baseline_seconds * 1000:.1f}" if row.baseline_seconds else "-"
        lines.append(
            [
                _name(row),
                "**failed**" if row.error else time,
                *(_cell(row.cells[c]) for c in columns),
            ]
        )
    return _table(["Program", "Baseline, ms", *columns], lines)


def _cell(cell: Cell) -> str:
    if cell.error:
        return "**failed**"
    if cell.speedup is None:
        return "-"
    interval = "=" if cell.same_binary else f"[{cell.speedup.low:.2f}, {cell.speedup.high:.2f}]"
    marks = (" differs" if cell.output_differs else "") + ("" if cell.scales else " no scaling")
    return f"{cell.speedup.ratio:.3f} {interval}{marks}"


def _ratios(rows: list[Row], column: str, with_differing: bool = False) -> dict[str, float]:
    ratios = {}
    for row in rows:
        cell = row.cells[column]
        if cell.speedup and cell.scales and (with_differing or not cell.output_differs):
            ratios[row.program.name] = cell.speedup.ratio
    return ratios


def _mean(ratios: dict[str, float], total: int) -> str:
    return f"{geometric_mean(ratios.values()):.3f} ({len(ratios)} of {total})" if ratios else "-"


def _worst(ratios: dict[str, float]) -> str:
    if not ratios:
        return "-"
    name = min(ratios, key=ratios.__getitem__)
    return f"{ratios[name]:.3f} ({name})"


def _summary(rows: list[Row], columns: list[str]) -> str:
    if not columns:
        return ""
    groups = {"all": rows}
    if held_out := [row for row in rows if row.program.held_out]:
        groups |= {
            "not held out": [row for row in rows if not row.program.held_out],
            "held out": held_out,
        }
    lines = []
    for label, group in groups.items():
        ratios = [_ratios(group, column) for column in columns]
        lines.append([f"Geometric mean, {label}", *(_mean(each, len(group)) for each in ratios)])
        lines.append([f"Worst, {label}", *map(_worst, ratios)])
    # FMA changes the last bits of most floating-point programs, leaving such a peer no mean.
    if any(cell.output_differs for row in rows for cell in row.cells.values()):
        means = (_mean(_ratios(rows, column, with_differing=True), len(rows)) for column in columns)
        lines.append(["Geometric mean, all, with differing outputs", *means])
    return _table(["Summary", *columns], lines)


def _tuning_cost(rows: list[Row]) -> str:
    tuned = [(row, row.tuning) for row in rows if row.tuning and row.tuning.seconds]
    if not tuned:
        return ""
    lines = [
        [
            _name(row),
            f"{tuning.claimed_speedup:.3f}" if tuning.accepted else "not accepted",
            str(tuning.evaluations),
            tuning.budget,
            f"{tuning.seconds:.1f}",
            f"{tuning.peak_bytes / 2**20:.0f}",
        ]
        for row, tuning in tuned
    ]
    header = [
        "Program",
        "Tuner's claim",
        "Evaluations",
        "Budget",
        "Tuning, s",
        "Peak memory, MiB",
    ]
    return _table(header, lines)


def _building_cost(rows: list[Row]) -> str:
    builds = {_name(row): row.rebuild for row in rows if row.rebuild}
    if not builds:
        return ""
    again = {name: build.again / build.plain for name, build in builds.items()}
    elsewhere = {name: build.elsewhere / build.plain for name, build in builds.items()}
    lines = [
        [name, f"{build.plain:.1f}", f"{again[name]:.2f}", f"{elsewhere[name]:.2f}"]
        for name, build in builds.items()
    ]
    lines.append(["Geometric mean", "", _mean(again, len(rows)), _mean(elsewhere, len(rows))])
    return _table(["Clean build", "clang, s", "Tuned, times that", "With no state folder"], lines)


def _problems(rows: list[Row]) -> str:
    lines = []
    for row in rows:
        errors = {"baseline": row.error} | {
            column: cell.error for column, cell in row.cells.items()
        }
        lines += [
            f"- {row.program.name}, {side}: {error}" for side, error in errors.items() if error
        ]
    return "\n".join(lines)
