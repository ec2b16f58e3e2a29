"""Learning a kind of piece that knuckle has never seen. This needs the train extra."""

from knuckle_training.teach.new_kind.training import NewKind

__all__ = ["NewKind"]
