"""A report in sentences. None of them clears a piece: throws can show a bias, but never that there is none."""

from collections.abc import Iterator
from decimal import Decimal

from knuckle_rules.errors import listed
from knuckle_rules.fairness.evidence import LEVEL
from knuckle_rules.fairness.report import LEAST_PIECES, Comparison, Report, Verdict
from knuckle_rules.fairness.tally import Omission

# The kinds whose shares were counted on someone else's set, and do not follow from a shape.
REFERENCES = {
    "pig": "Pigs vary from set to set, so the published shares (11,954 pigs, Kern 2006) are only a reference.",
    "astragalus": "Bones vary from set to set, so the textbook shares are only a reference.",
}
_CAUTIONS = REFERENCES | {"stick": "A stick's two sides differ in shape, so it need not land evenly."}
_OMISSIONS = {
    Omission.UNSURE: ("unsure reading", ""),
    Omission.CONTACT: ("throw", " with pigs in contact"),
    Omission.RETHROW: ("throw", " with kept pieces"),
    Omission.NOT_SCORED: ("throw", " that did not count in the game"),
    Omission.KEPT: ("piece", " kept from the throw before"),
    Omission.OTHER_KIND: ("piece", " of another kind"),
    Omission.COLOUR: ("piece", " of an unclear colour"),
    Omission.ERROR: ("file", " that could not be read"),
}
# Smaller p-values all mean the same to a reader.
SMALLEST_SHOWN_P = 1e-6


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def expected_label(kind: str) -> str:
    return "Reference" if kind in REFERENCES else "Expected"


def headline(report: Report) -> str:
    loaded = [name for name, die in report.dice.items() if die.verdict is Verdict.BIASED]
    if report.is_withheld:
        return "Too many unsure throws to tell"
    return f"{_named(report.verdict, report.kind)}{': ' * bool(loaded)}{listed(loaded, 'and')}"


def summary(report: Report) -> str:
    counted = f"{_many(report.total, 'piece')} in {_many(report.throws, 'throw')}."
    return counted if report.verdict is Verdict.TOO_FEW else f"{counted} {_luck(report.p_value, 'counts this uneven')}"


def notes(report: Report) -> Iterator[str]:
    yield from _findings(report)
    if len(report.dice) > 1:
        yield (
            f"Testing {len(report.dice)} dice gives luck {len(report.dice)} chances to make one look biased, "
            "so each needs stronger evidence than it would alone."
        )
    if report.total and not report.is_withheld:
        yield _missed(min(report.dice.values(), key=lambda die: die.total, default=report))
    if report.kind in _CAUTIONS:
        yield _CAUTIONS[report.kind]
    yield from _omissions(report)
    if report.may_repeat:
        yield (
            "A piece kept between throws may have been counted again, which looks like bias. "
            "Throw all the pieces each time, or give typed moves with --game."
        )
    yield from report.notes


def _findings(report: Report) -> Iterator[str]:
    """What the counts say, of each die where they are told apart."""
    for name, die in report.dice.items():
        if die.verdict is Verdict.BIASED or die.is_withheld:
            yield f"{name}: {' '.join([*_findings(die), *(_omissions(die) if die.is_withheld else ())])}"
        if die.total > 1.5 * die.throws:
            yield f"{name}: this stands for several dice, which are tested together."
    if any(die.verdict is Verdict.BIASED or die.is_withheld for die in report.dice.values()):
        return
    if report.is_withheld:
        yield "The answer depends on what the unsure throws really were. Settle those, or throw more that can be read."
    elif report.verdict is Verdict.BIASED:
        yield from ["No one die stands out, but taken together they do."] * bool(report.dice)
        yield _finding(report)
    elif report.verdict is Verdict.TOO_FEW:
        yield f"It takes {LEAST_PIECES} pieces to say anything, and thousands to show a slight bias."


def comparison_headline(comparison: Comparison) -> str:
    if comparison.is_withheld:
        return "Too many unsure throws to compare the two sets"
    return {
        Verdict.DIFFERENT: "The two sets differ",
        Verdict.NO_EVIDENCE: "No evidence that the two sets differ",
        Verdict.TOO_FEW: "Too few throws to compare the two sets",
    }[comparison.verdict]


def comparison_note(comparison: Comparison) -> str:
    if comparison.is_withheld:
        return "The answer depends on what the unsure throws really were."
    is_commoner = {gap.value: gap.low > 0 for gap in comparison.gaps if gap.stands_out}
    luck = _luck(comparison.p_value, "a gap this wide")
    if not is_commoner:
        widest = max(max(-gap.low, gap.high) for gap in comparison.gaps)
        return f"A face could still come up {100 * widest:.0f} more times in 100 in one set than in the other. {luck}"
    more, less = ([value for value, up in is_commoner.items() if up is wanted] for wanted in (True, False))
    ways = (f"{way} often on {listed(values, 'and')}" for way, values in (("more", more), ("less", less)) if values)
    return f"The first set lands {', and '.join(ways)}. {luck}"


def _named(verdict: Verdict, kind: str) -> str:
    if verdict is Verdict.TOO_FEW:
        return "Too few throws to tell"
    if kind in REFERENCES:
        return "Differs from the reference" if verdict is Verdict.BIASED else "No evidence against the reference"
    return "Biased" if verdict is Verdict.BIASED else "No evidence of bias"


def _luck(p_value: float, what: str) -> str:
    """The p-value, with what it means."""
    if p_value > LEVEL:
        return f"Luck alone can give {what} (p = {p_value:.2g}, and it takes {LEVEL} or less to rule luck out)."
    if p_value < SMALLEST_SHOWN_P:
        return f"Luck alone gives {what} less than once in a million tries (p < {SMALLEST_SHOWN_P:f})."
    tries = int(1 / p_value)
    tries -= tries % 10 ** max(len(str(tries)) - 2, 0)
    return f"Luck alone gives {what} at most once in {tries:,} tries (p = {Decimal(f'{p_value:.2g}'):f})."


def _finding(report: Report) -> str:
    said = [
        f"The {face.value} came up {_many(face.count, 'time')}, where about {usual:,.0f} would be usual."
        for face in report.faces
        if face.stands_out and (usual := face.expected * report.total)
    ]
    return " ".join(said) or "The faces are uneven taken together, though no one of them stands out yet."


def _missed(report: Report) -> str:
    face = max(report.faces, key=lambda face: face.expected)
    which = "a face" if all(each.expected == face.expected for each in report.faces) else f"{face.value}, say,"
    return (
        f"This many throws could have missed {which} landing anywhere from {percent(face.missed_low)} to "
        f"{percent(face.missed_high)} of the time, in place of {percent(face.expected)}."
    )


def _omissions(report: Report) -> Iterator[str]:
    if report.left_out:
        parts = (_many(count, _OMISSIONS[why][0]) + _OMISSIONS[why][1] for why, count in report.left_out.items())
        yield f"Left out: {listed(parts, 'and')}."
    if guessed := [f"{face.left_out:,} as {face.value}" for face in report.faces if face.left_out]:
        yield f"Of the unsure pieces, the camera read {listed(guessed, 'and')}."


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
