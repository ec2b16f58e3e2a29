"""Reads tracks as pieces, with the help of what is known of the rig."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knuckle_calibration.geometry import size_of
from knuckle_models.runtime import Array
from knuckle_vision.motion.arrivals import Arrivals
from knuckle_vision.motion.look import Arrival, Find, Hand, Scene
from knuckle_vision.motion.memory import ROLLED
from knuckle_vision.motion.observer import Observer
from knuckle_vision.motion.tracks import LIKELY_SCORE, Track, as_point, as_xy
from knuckle_vision.reading import Piece, Reading, Reason, Status
from knuckle_vision.rig.knowledge import is_familiar, traits_of
from knuckle_vision.still.examiner import Candidate
from knuckle_vision.still.judging import DOUBTFUL_PRESENCE, first_reason

FAMILIAR_ODDS = 3.0  # what it counts for a thing, in log odds, that it is like the rig's pieces; or against, if unlike


class SceneReader:
    """It examines each track once for each frame that shows it."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._examined: dict[int, tuple[Track, Candidate]] = {}
        self._arrived: dict[int, Arrival] = {}
        self._scenes: dict[tuple[tuple[Track, ...], int | None], Scene] = {}

    def read(self, ids: frozenset[int], count: int | None) -> Scene:
        now = self._observer.tracker.tracks
        key = tuple(track for track in now if track.id in ids), count
        if key not in self._scenes:
            self._scenes = {old: scene for old, scene in self._scenes.items() if set(old[0]) <= set(now)}
            self._scenes[key] = self._scene(*key)
        return self._scenes[key]

    def learn(self, scene: Scene) -> None:
        """Tell the rig of a sure throw."""
        observer = self._observer
        if observer.rig is None:
            return
        thrown = [self._examined[piece.id] for piece in scene.pieces if piece.arrival is not Arrival.SET_DOWN]
        traits = [(candidate.card.name, traits_of(track.bgr, track.detection)) for track, candidate in thrown]
        if thrown:
            up = observer.reader.table_up([candidate for _, candidate in thrown], size_of(thrown[0][0].bgr))
            observer.rig = observer.rig.after_throw(traits, up)

    def _scene(self, tracks: Sequence[Track], count: int | None) -> Scene:
        observer, pose = self._observer, self._observer.tracker.pose
        if not tracks:
            return Scene((), Reading(Status.EMPTY))
        places = {track: (pose.undone(track.centre), track.diameter / abs(pose.turn)) for track in tracks}
        arrivals = self._arrivals(tracks)
        tracks = [track for track in tracks if not self._is_tray(track)]
        if not tracks:
            return Scene((), Reading(Status.EMPTY))
        candidates = self._candidates(tracks)
        familiar = self._familiar(candidates, arrivals)
        for track, like in familiar.items():
            # A printed pig and a fingertip have a pig's size and colour too, so likeness counts only for what rolled.
            rolled, tumbled = track.detected and arrivals[track] in ROLLED, arrivals[track] is Arrival.TUMBLED
            odds = FAMILIAR_ODDS * rolled if like else -FAMILIAR_ODDS * (not tumbled)
            candidates[track] = replace(candidates[track], prior=odds)
        bgr = min(tracks, key=lambda track: track.clear_s).bgr
        up = observer.rig.up if observer.rig and observer.fixed else None
        reading = observer.reader.judge(bgr, list(candidates.values()), count, up=up)
        owners = [min(tracks, key=lambda track: _apart(piece, track)) for piece in reading.pieces]
        finds = tuple(
            Find(
                track.id,
                piece.value,
                *places[track],
                arrivals[track],
                track.origin,
                certain=track.detected and _own_presence(candidates[track]) > DOUBTFUL_PRESENCE,
                familiar=familiar.get(track, True),
            )
            for piece, track in zip(reading.pieces, owners, strict=True)
        )
        pieces = tuple(
            replace(piece, doubt=Reason.HIDDEN) if _is_glimpse(track) else piece
            for piece, track in zip(reading.pieces, owners, strict=True)
        )
        reading = doubted(replace(reading, pieces=pieces), Reason.HIDDEN if any(map(_is_glimpse, owners)) else None)
        overlooked = any(like and not track.detected and track not in owners for track, like in familiar.items())
        return Scene(finds, doubted(reading, Reason.LOW_CONFIDENCE if overlooked and count is None else None))

    def _arrivals(self, tracks: Sequence[Track]) -> dict[Track, Arrival]:
        tracker = self._observer.tracker
        arrived = self._arrived = {one.id: self._arrived[one.id] for one in tracker.tracks if one.id in self._arrived}
        new = [track for track in tracks if track.id not in arrived]
        if new:
            likely = [track for track in new if track.detection.score > LIKELY_SCORE] or new
            arrivals = Arrivals(likely, max(likely, key=lambda track: track.detection.score).diameter, tracker.pose)
            arrived |= {track.id: arrivals.of(track) for track in new}
        return {track: arrived[track.id] for track in tracks}

    def _candidates(self, tracks: Sequence[Track]) -> dict[Track, Candidate]:
        present = {track.id for track in self._observer.tracker.tracks}
        examined = self._examined = {key: one for key, one in self._examined.items() if key in present}
        new = [track for track in tracks if track.id not in examined or examined[track.id][0].bgr is not track.bgr]
        for bgr in {id(track.bgr): track.bgr for track in new}.values():
            batch = [track for track in new if track.bgr is bgr]
            found = self._observer.reader.examiner.examine(bgr, [track.detection for track in batch])
            examined |= {track.id: (track, candidate) for track, candidate in zip(batch, found, strict=True)}
        return {track: examined[track.id][1] for track in tracks}

    def _is_tray(self, track: Track) -> bool:
        """One that a hand has taken is not, though the tray now shows where it lay."""
        observer = self._observer
        if track.hand is Hand.COVERS or not (observer.fixed and observer.rig and observer.rig.tray and observer.frame):
            return False
        thumb = observer.frame.thumb
        scale = thumb.shape[1] / observer.frame.bgr.shape[1]
        return observer.rig.tray.shows(thumb, as_xy(track.centre) * scale, track.diameter * scale)

    def _familiar(self, candidates: dict[Track, Candidate], arrivals: dict[Track, Arrival]) -> dict[Track, bool]:
        """Whether each is like the pieces thrown here before, or the others thrown now. Empty if none is known."""
        observer = self._observer
        if observer.rig is None:
            return {}
        traits = {track: traits_of(track.bgr, track.detection) for track in candidates}
        sure = (track for track, candidate in candidates.items() if candidate.presence > DOUBTFUL_PRESENCE)
        thrown = [traits[track] for track in sure if arrivals[track] is Arrival.TUMBLED]
        samples: Array = np.vstack([observer.rig.samples(observer.reader.kinds if observer.fixed else ()), *thrown])
        return {track: is_familiar(traits[track], samples) for track in candidates} if len(samples) else {}


def doubted(reading: Reading, doubt: Reason | None) -> Reading:
    if doubt is None or not reading.pieces:
        return reading
    earlier = Reason(reading.reason) if reading.reason else None
    return replace(reading, status=Status.UNSURE, reason=first_reason([doubt, earlier]))


def _own_presence(candidate: Candidate) -> float:
    """Without what its likeness to the rig's pieces added."""
    return candidate.presence - max(candidate.prior, 0)


def _is_glimpse(track: Track) -> bool:
    return track.hand is Hand.COVERS and track.seen_s == track.since_s


def _apart(piece: Piece, track: Track) -> float:
    left, top, right, bottom = piece.box
    return abs(complex(left + right, top + bottom) / 2 - as_point(track.detection.centre))
