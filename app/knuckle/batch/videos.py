"""Plays videos through the watcher, and passes each throw to the score, the screen and any files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from rich.progress import Progress
from typer import format_filename

from knuckle.batch.throw_log import ThrowLog
from knuckle.console.game_options import print_state
from knuckle.console.game_text import score_line
from knuckle.console.reading_options import in_words
from knuckle.console.terminal import complain, out, print_json, progress_bar
from knuckle.console.tray_options import fitted_tray
from knuckle.scoring.scorekeeper import Scorekeeper
from knuckle.scoring.scorer import count_in_view
from knuckle_calibration import Follower, Profile
from knuckle_vision.drawing import annotated
from knuckle_vision.errors import InputError, OutputError
from knuckle_vision.media.frames import Frame
from knuckle_vision.media.recorder import Recorder
from knuckle_vision.media.video import ASSUMED_FPS, Video
from knuckle_vision.motion.watcher import Banked, Watcher
from knuckle_vision.reading import Reading, Status
from knuckle_vision.still.reader import Reader


@dataclass
class Replay:
    """Several videos are one sitting: the game, its decisions' clock and the annotated video run on through them."""

    reader: Reader
    as_json: bool = False
    keeper: Scorekeeper | None = None
    count: int | None = None
    fps: float | None = None
    threads: int | None = None
    log: ThrowLog | None = None
    recorder: Recorder | None = None
    tray: Profile | None = None
    _started_s: float = 0.0  # the current video's start, on the sitting's clock
    _caption: str = "Waiting for a throw"

    def run(self, paths: Sequence[str]) -> bool:
        """Whether every video could be read to its end."""
        whole = True
        with progress_bar() as progress:
            for path in paths:
                if len(paths) > 1:
                    self._say(format_filename(path))
                for problem in self._play(path, progress):
                    whole = False
                    complain(problem)
                    if self.as_json:
                        print_json(Reading(Status.ERROR, reason=problem, file=path).to_dict())
        if self.keeper is not None:
            self._announce(self.keeper.finish())
            if self.as_json:
                print_json(self.keeper.state())
            else:
                out.print()
                print_state(self.keeper.game, self.keeper.state())
        return whole

    def _play(self, path: str, progress: Progress) -> Iterator[str]:
        """Yields what is wrong with the video, if anything."""
        length_s, throws = 0.0, 0
        task = progress.add_task("Watching", total=None)
        try:
            with Video(path, self.fps, self.threads) as video:
                if video.rate_is_assumed:
                    complain(
                        f"{path} has no frame times, so it is read at {ASSUMED_FPS:g} fps; --fps sets another rate"
                    )
                if self.log is not None:
                    self.log.start()
                watcher = Watcher(self.reader, self._expected_count())
                for frame, event in watcher.watch(video, self._tray_follower(path)):
                    if isinstance(event, Reading):
                        throws += 1
                        self._report(replace(event, file=path))
                    elif isinstance(event, Banked) and self.keeper is not None:
                        self._announce(self.keeper.bank(self._started_s + event.time_s))
                    if event is not None:
                        watcher.count = self._expected_count()
                    self._record(frame, watcher)
                    length_s = frame.time_s + 1 / video.fps
                    progress.update(task, completed=length_s, total=video.duration_s)
            if not throws:
                self._say("No throws found.")
        except OutputError:
            raise
        except InputError as error:
            yield str(error)
        progress.remove_task(task)
        self._started_s += length_s

    def _tray_follower(self, path: str) -> Callable[[Frame], Profile | None]:
        """Where the tray lies in each frame of one video. A profile that has no view stays where it is."""
        follower = None

        def tray_in(frame: Frame) -> Profile | None:
            nonlocal follower
            if follower is None:
                if (tray := fitted_tray(self.tray, frame.bgr, path)) is None or tray.view is None:
                    return tray
                follower = Follower(tray)
            if follower.update(frame.thumb, frame.time_s) and follower.lost:
                complain(f"{path}: at {frame.time_s:.0f} s the tray is not where --tray has it; calibrate again")
            return follower.profile

        return tray_in

    def _expected_count(self) -> int | None:
        return count_in_view(self.keeper.game.expects()) if self.keeper and self.count is None else self.count

    def _report(self, reading: Reading) -> None:
        time_s, player = reading.time_s or 0.0, None
        lines: Sequence[str] = ()
        if self.keeper is not None:
            self._announce(self.keeper.advance(self._started_s + time_s))
            scored = self.keeper.update(replace(reading, time_s=self._started_s + time_s))
            reading, lines = replace(scored.reading, time_s=time_s), scored.lines
            if self.log is not None and scored.move_number is not None:
                player = self.keeper.game.history[scored.move_number - 1].player
        if self.as_json:
            print_json(reading.to_dict())
        self._say(f"{time_s:6.1f} s  {in_words(reading)}", "yellow" if reading.status is Status.UNSURE else "bold")
        self._caption = in_words(reading)
        self._announce(lines)
        if self.log is not None:
            self.log.add(reading, player, lines)

    def _record(self, frame: Frame, watcher: Watcher) -> None:
        if self.recorder is None:
            return
        time_s, score = self._started_s + frame.time_s, []
        if self.keeper is not None:
            self._announce(self.keeper.advance(time_s))
            score = [score_line(self.keeper.state())]
        self.recorder.write(annotated(frame.bgr, watcher.showing, [*score, self._caption]), time_s)

    def _announce(self, lines: Sequence[str]) -> None:
        for line in lines:
            self._say(f"{'':10}{line}")
        self._caption = "  |  ".join(lines) or self._caption

    def _say(self, text: str, style: str | None = None) -> None:
        if not self.as_json:
            out.print(text, style=style, soft_wrap=True)
