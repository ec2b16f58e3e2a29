"""A report in sentences. None of them clears a piece: throws can show a bias, but never that there is none."""

from collections.abc import Iterator, Mapping

from knuckle_rules.errors import listed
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
    Omission.ERROR: ("file", " that could not be read"),
}
# Smaller p-values all mean the same to a reader.
SMALLEST_SHOWN_P = 1e-6


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def expected_label(kind: str) -> str:
    return "Reference" if kind in REFERENCES else "Expected"


def headline(report: Report) -> str:
    return _named(report.verdict, report.kind)


def summary(report: Report) -> str:
    return f"{_many(report.total, 'piece')} in {_many(report.throws, 'throw')}, {_p(report.p_value)}."


def notes(report: Report) -> Iterator[str]:
    if report.verdict is Verdict.BIASED:
        yield _finding(report)
    elif report.verdict is Verdict.TOO_FEW:
        yield f"It takes {LEAST_PIECES} pieces to say anything, and thousands to show a slight bias."
    if report.total:
        yield _missed(report)
    if report.kind in _CAUTIONS:
        yield _CAUTIONS[report.kind]
    if report.left_out:
        parts = (_many(count, _OMISSIONS[why][0]) + _OMISSIONS[why][1] for why, count in report.left_out.items())
        yield f"Left out: {listed(parts, 'and')}."
    if Omission.UNSURE in report.left_out:
        same = report.verdict_with_guesses is report.verdict
        outcome = "is the same" if same else f"would be: {_named(report.verdict_with_guesses, report.kind).lower()}"
        yield (
            "Leaving out unsure readings can itself bias the counts, if some faces are harder to read. "
            f"With their best guesses counted, the verdict {outcome}."
        )
    if report.may_repeat:
        yield (
            "A piece kept between throws may have been counted again, which looks like bias. "
            "Throw all the pieces each time, or give typed moves with --game."
        )


def comparison_headline(comparison: Comparison) -> str:
    return {
        Verdict.DIFFERENT: "The two sets differ",
        Verdict.NO_EVIDENCE: "No evidence that the two sets differ",
        Verdict.TOO_FEW: "Too few throws to compare the two sets",
    }[comparison.verdict]


def comparison_note(comparison: Comparison) -> str:
    clear = _leanings({gap.value: gap.low > 0 for gap in comparison.gaps if gap.stands_out})
    widest = max(max(-gap.low, gap.high) for gap in comparison.gaps)
    if clear:
        return f"The first set lands {clear} ({_p(comparison.p_value)})."
    return f"A face's share could differ between them by up to {100 * widest:.1f} points ({_p(comparison.p_value)})."


def _named(verdict: Verdict, kind: str) -> str:
    if verdict is Verdict.TOO_FEW:
        return "Too few throws to tell"
    if kind in REFERENCES:
        return "Differs from the reference" if verdict is Verdict.BIASED else "No evidence against the reference"
    return "Biased" if verdict is Verdict.BIASED else "No evidence of bias"


def _finding(report: Report) -> str:
    clear = _leanings({face.value: face.low > face.expected for face in report.faces if face.stands_out})
    if not clear:
        return "The faces are uneven taken together, though no one of them stands out yet."
    return f"Against the {expected_label(report.kind).lower()} shares, it lands {clear}."


def _leanings(is_commoner: Mapping[str, bool]) -> str:
    more, less = ([value for value, up in is_commoner.items() if up is wanted] for wanted in (True, False))
    ways = ("more", more), ("less", less)
    return ", and ".join(f"{way} often on {listed(values, 'and')}" for way, values in ways if values)


def _missed(report: Report) -> str:
    face = max(report.faces, key=lambda face: face.expected)
    which = "a face" if all(each.expected == face.expected for each in report.faces) else f"{face.value}, say,"
    return (
        f"This many throws could have missed {which} landing anywhere from {percent(face.missed_low)} to "
        f"{percent(face.missed_high)} of the time, in place of {percent(face.expected)}."
    )


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _p(p_value: float) -> str:
    if p_value < SMALLEST_SHOWN_P:
        return f"p < {SMALLEST_SHOWN_P:f}"
    return f"p = {p_value:.2g}" if p_value >= 0.001 else f"p = {p_value:f}"
