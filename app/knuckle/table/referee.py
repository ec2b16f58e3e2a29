"""Plays moves and readings into a match, in the order they happened, and writes each one down."""

from collections.abc import Mapping

from knuckle.errors import Conflict
from knuckle.scoring.scorer import Imply, Question, Score, SetAside, implied, plain_decisions, step
from knuckle.scoring.throws import as_move, split_throw, value_of
from knuckle.table.match import Match, is_edit, verb_of
from knuckle.table.store import Arrival, Store
from knuckle_rules import Outcome, RulesError
from knuckle_vision.reading import Reading, Status


class Referee:
    """Works inside its caller's transaction. Arrivals wait in line, and only the first is ever asked about."""

    def __init__(self, store: Store, match: Match) -> None:
        self.store, self.match = store, match
        self.asking: tuple[Arrival, Question] | None = None
        self.said: list[str] = []  # for the caller to announce and clear
        self.played: list[str] = []  # the same moves as Undo names them, such as "Ann's hold"
        self.edited = False  # whether one of those changed an earlier move

    def move(self, line: str) -> None:
        """A typed or tapped move. A throw answers the open question, and a hold waits behind it."""
        move = self.match.game.normalize(line)
        if self.asking and (self.match.is_throw(move) or not self.asking[1].decision_due):
            arrival, question = self.asking
            if self.match.is_throw(move):
                if decision := implied(move, self.match.game.expects()):
                    self._play(decision)
                if not self.match.game.over:
                    self._play(move, arrival)
                    self.store.set_answer(self.match.id, self.match.step, move)
                return
            if move == self.match.game.banking_move and not question.passing:
                self.hold()
                return
            if question.passing:
                self.store.end_wait(arrival.id, None)
        self._play(move)

    def hold(self) -> None:
        """A hold from a button, where nobody reads an error: if it cannot be played, that is announced."""
        if self.asking and self.asking[1].decision_due:
            self._try_hold()
        elif not self.store.hold_waits(self.match.id):
            self.store.add_arrival(self.match.id, None)

    def is_throw(self, reading: Reading) -> bool:
        """Whether a reading could matter to the game."""
        game = self.match.game
        if self.match.paused or game.over or not reading.pieces:
            return False
        return self.asking is not None or step(reading, game) != SetAside()

    def answer(self, arrival_id: int, line: str | None) -> None:
        """Settle the open question with a throw, or with None if it does not count."""
        if self.asking is None or self.asking[0].id != arrival_id:
            raise Conflict("That throw has already been settled.")
        if line is None:
            self.store.end_wait(arrival_id, None)
            self.said.append("That throw doesn't count")
        else:
            self.move(line)

    def amend(self, arrival: int, better: Reading, key: int | None) -> None:
        """Score a throw again from a better look. `key` is the move that it became, or None while it waits."""
        if key is None or key not in self.match.keys:
            return
        number = self.match.number(key)
        before = self.match.game_before(number)
        match step(better, before):
            case Score(move):
                if sorted(before.normalize(move).split()) != sorted(self.match.game.moves[number - 1].split()):
                    self.said.append("A better look at that throw")
                    self._play(f"correct {number} {move}")
                    self.store.set_answer(self.match.id, key, None)  # only players' word is learnt from
            case _ if number == len(self.match.keys):
                self._play(f"delete {number}")
                self.store.wait_again(arrival)
            case _:
                self.said.append(f"Check move {number}: a better look shows {as_move(better.values, better.contact)}")

    def catch_up(self) -> None:
        """Play what waits, as far as the first throw that needs an answer."""
        self.asking = None
        while not self.match.game.over and (line := self.store.waiting(self.match.id, most=2)):
            arrival, followed = line[0], len(line) > 1
            question = self._take(arrival)
            if question and question.passing and followed:
                self.store.end_wait(arrival.id, None)
            elif question:
                self.asking = arrival, question
                return

    def _take(self, arrival: Arrival) -> Question | None:
        if arrival.reading is None:
            self._try_hold()
            self.store.end_wait(arrival.id, None)
            return None
        try:
            match step(arrival.reading, self.match.game):
                case Question() as question:
                    return question
                case SetAside():
                    self.store.end_wait(arrival.id, None)
                case Imply(move):
                    self._play(move)
                case Score(move):
                    self._play(move, arrival)
        except RulesError as error:
            return Question(f"What was thrown? {error}", fault=str(error))
        return None

    def _try_hold(self) -> None:
        if (move := self.match.game.banking_move) is None:
            self.said.append("Nobody holds in this game")
            return
        try:
            self._play(move)
        except RulesError as error:
            self.said.append(f"No hold: {str(error).partition(' Expected ')[0]}")

    def _play(self, move: str, arrival: Arrival | None = None) -> None:
        match, expected = self.match, self.match.game.expects()
        before = match.game.moves
        outcome, key = match.play(move)
        self.played.append(match.name_of(outcome, expected.player, before))
        self.edited |= is_edit(outcome.move)
        self.store.add_line(match.id, match.step, outcome.move)
        self.said += outcome.lines
        if arrival:
            self.store.end_wait(arrival.id, match.step)
        if is_edit(outcome.move):
            now = match.game.moves[outcome.number - 1] if verb_of(outcome.move) == "correct" else None
            self.store.set_answer(match.id, key, now if now and match.is_throw(now) else None)
            self._report("correction", outcome, {"made_illegal": [later.number for later in outcome.made_illegal]})
        elif match.is_throw(outcome.move):
            seen = arrival.reading if arrival else None
            reading = seen.to_dict() if seen else _typed_reading(outcome.move, expected.pieces)
            self._report("throw", outcome, reading | {"typed": seen is None, "player": expected.player})

    def _report(self, kind: str, outcome: Outcome, details: Mapping[str, object]) -> None:
        played = {"move": outcome.move, "move_number": outcome.number, "lines": outcome.lines}
        self.store.add_event(kind, {**details, **played})

    def report_difference(self, before: Match, what: str) -> None:
        """Tell other programs of an Undo or a Redo, as the edits that lead from `before` to the match as it is."""
        was, illegal = dict(zip(before.keys, before.game.history, strict=True)), []
        for key, move in zip(self.match.keys, self.match.game.history, strict=True):
            if move.illegal and not (key in was and was[key].illegal):
                illegal.append(move.number)
        edits = list(before.edits_to(self.match))
        for at, (number, line) in enumerate(edits, 1):
            last = at == len(edits)
            self._report("correction", Outcome(line, number, (what,) * last), {"made_illegal": illegal * last})

    def report_question(self) -> None:
        """Tell other programs of the open question."""
        if self.asking and (reading := self.asking[0].reading):
            (arrival, question), expected = self.asking, self.match.game.expects()
            reason = "decision-due" if question.decision_due else question.reason or "misfit"
            decisions = (question.decisions or plain_decisions(expected)) if question.decision_due else ()
            guesses = [*decisions, *question.guesses]
            asked = {"id": arrival.id, "player": expected.player, "text": question.text, "guesses": guesses}
            self.store.add_event("question", reading.to_dict() | {"status": Status.UNSURE, "reason": reason} | asked)


def _typed_reading(move: str, kind: str) -> dict[str, object]:
    """A typed throw in the shape of a reading. Its pieces lie nowhere, so they have no box."""
    words, contact = split_throw(move, kind)
    pieces = [{"kind": kind, "value": value_of(word, kind), "confidence": 1.0} for word in words]
    return Reading(Status.OK, contact=contact).to_dict() | {"pieces": pieces}
