"""What a tally says: against the expected shares, and against another tally."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from knuckle_rules.fairness.evidence import LEVEL, log_evidence, log_evidence_of_difference, p_value
from knuckle_rules.fairness.intervals import Seen, gap_interval, share_interval
from knuckle_rules.fairness.power import blind_range
from knuckle_rules.fairness.tally import Omission, Tally
from knuckle_rules.pieces import face_chances

# Below this many pieces, finding nothing says nothing. Enough evidence is still believed.
LEAST_PIECES = 30


class Verdict(StrEnum):
    TOO_FEW = "too-few"
    NO_EVIDENCE = "no-evidence"
    BIASED = "biased"
    DIFFERENT = "different"  # of two sets


@dataclass(frozen=True)
class Face:
    value: str
    count: int
    share: float | None  # None before the first piece
    expected: float
    low: float
    high: float
    missed_low: float  # a true share from here to `missed_high` could have gone unnoticed
    missed_high: float

    @property
    def stands_out(self) -> bool:
        return not self.low <= self.expected <= self.high


@dataclass(frozen=True)
class Report:
    kind: str
    throws: int
    faces: tuple[Face, ...]
    p_value: float
    verdict: Verdict
    left_out: Mapping[Omission, int]
    verdict_with_guesses: Verdict  # had the unsure throws been counted as they were guessed
    may_repeat: bool

    @property
    def total(self) -> int:
        return sum(face.count for face in self.faces)


@dataclass(frozen=True)
class Gap:
    """The interval for a face's share in the first set, less its share in the second."""

    value: str
    low: float
    high: float

    @property
    def stands_out(self) -> bool:
        return not self.low <= 0 <= self.high


@dataclass(frozen=True)
class Comparison:
    other: Report
    gaps: tuple[Gap, ...]
    p_value: float
    verdict: Verdict


def report_on(tally: Tally) -> Report:
    p, verdict = _test(tally.kind, tally.counts)
    return Report(
        tally.kind,
        tally.throws,
        tuple(_face(value, seen, len(tally.faces)) for value, seen in _seen(tally).items()),
        p,
        verdict,
        {why: tally.left_out[why] for why in Omission if tally.left_out[why]},
        _test(tally.kind, tally.counts + tally.guesses)[1],
        tally.may_repeat,
    )


def compare(first: Tally, second: Tally) -> Comparison:
    """The two are of one kind, and share no throw."""
    ones, others = _seen(first), _seen(second)
    counts, other_counts = ([seen.count for seen in each.values()] for each in (ones, others))
    p = p_value(float(log_evidence_of_difference(counts, other_counts, list(_shares(first.kind).values()))))
    gaps = tuple(Gap(value, *gap_interval(ones[value], others[value], len(ones))) for value in ones)
    fewest = min(first.counts.total(), second.counts.total())
    return Comparison(report_on(second), gaps, p, Verdict.DIFFERENT if p <= LEVEL else _nothing_found(fewest))


def _shares(kind: str) -> dict[str, float]:
    return {str(value): float(chance) for value, chance in face_chances(kind).items()}


def _seen(tally: Tally) -> dict[str, Seen]:
    total = tally.counts.total()
    return {value: Seen(tally.counts[value], total, share) for value, share in _shares(tally.kind).items()}


def _face(value: str, seen: Seen, faces: int) -> Face:
    share = seen.count / seen.total if seen.total else None
    ranges = *share_interval(seen, faces), *blind_range(seen.total, seen.expected, faces)
    return Face(value, seen.count, share, seen.expected, *ranges)


def _test(kind: str, counts: Mapping[str, int]) -> tuple[float, Verdict]:
    shares = _shares(kind)
    p = p_value(float(log_evidence([counts.get(value, 0) for value in shares], list(shares.values()))))
    return p, Verdict.BIASED if p <= LEVEL else _nothing_found(sum(counts.values()))


def _nothing_found(pieces: int) -> Verdict:
    return Verdict.TOO_FEW if pieces < LEAST_PIECES else Verdict.NO_EVIDENCE
