"""Random edits, undos, double taps and kills, from two commands at once, against an account of what was answered."""

import os
import random
from copy import deepcopy
from itertools import count

import pytest

from knuckle.web.changes import ID_HEADER, SEEN_HEADER
from knuckle_training.datasets import DataSet
from tests.labelling.support import Page, propose

STEPS = 150


class Killed(Exception):
    """Nothing in knuckle catches it, and the command that it stops is never used again."""


def account_of(folder):
    """For each picture, whether it is confirmed, and the value of each box and whether that is."""
    dataset = DataSet.open(folder)
    assert dataset.faults == []
    assert all(dataset.path(picture).exists() for picture in dataset)
    return {
        picture.id: [picture.confirmed, [[list(label.box), label.value, label.confirmed] for label in picture.labels]]
        for picture in dataset
    }


class Command:
    """A running `knuckle label`, the pictures as its page last saw them, and what its Undo and Redo should do."""

    def __init__(self, folder):
        self.page, self.seen, self.steps = Page(DataSet.open(folder)), {}, {"undo": [], "redo": []}

    def edit(self, chance, account):
        """A request, what it was meant for, and the account if it is granted."""
        key, after = chance.choice(sorted(account)), deepcopy(account)
        if key not in self.seen or chance.random() < 0.7:
            self.seen[key] = self.page.get(f"pictures/{key}")["picture"]
        seen, labels, value = self.seen[key], after[key][1], chance.choice("123456")
        shown = [seen["confirmed"], [[one["box"], one["value"], one["confirmed"]] for one in seen["labels"]]]
        path, index = f"pictures/{key}", chance.randrange(len(labels) or 1)
        match chance.choice(["accept", "value", "value", "delete", "discard", "grid"]) if labels else "accept":
            case "value":
                body, labels[index][1:] = {"do": "value", "index": index, "kind": "d6", "value": value}, [value, True]
            case "delete":
                body = {"do": "delete", "index": index}
                del labels[index]
            case "discard" if len(account) > 4:
                path, body = f"{path}/discard", {}
                del after[key]
            case "grid":
                marks = []
                for other, row in after.items():
                    for label in [label for label in row[1] if not label[2]][:1]:
                        marks.append({"picture": other, "box": label[0], "seen": label[1], "value": value})
                        label[1:] = value, True
                        row[0] = all(label[2] for label in row[1])
                return "crops", {"marks": marks}, "", after if marks else None
            case _:
                body, after[key] = {"do": "accept"}, [True, [[box, value, True] for box, value, _ in labels]]
        return path, body, seen["revision"], after if shown == account[key] else None

    def reverse(self, way, account):
        before, after = self.steps[way][-1]
        keys = [key for key in before | after if before.get(key) != after.get(key)]
        undone = {key: account[key] for key in account if key not in keys}
        undone |= {key: before[key] for key in keys if key in before}
        is_intact = all(account.get(key) == after.get(key) for key in keys)
        return way, {}, self.page.get("set")["set"][way]["id"], undone if is_intact else None


@pytest.mark.parametrize("seed", range(2))
def test_the_set_equals_the_acknowledged_edits(dataset, monkeypatch, seed):
    def move(*paths, really=os.replace):
        if next(moves) == fatal:
            raise Killed
        really(*paths)

    for number in range(8):
        propose(dataset, number, *"3333")
    chance, folder, happened = random.Random(seed), dataset.folder, set()
    account, commands = account_of(folder), [Command(folder), Command(folder)]
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(os, "replace", move)
    for step in range(STEPS):
        command, way = chance.choice(commands), chance.choice(["undo", "undo", "redo", "redo", None, None, None])
        way, fatal, moves = way if way and command.steps[way] else None, None, count()
        path, body, seen, wanted = command.reverse(way, account) if way else command.edit(chance, account)
        headers = {SEEN_HEADER: seen, ID_HEADER: str(step)}
        fatal = chance.randrange(3) if chance.random() < 0.1 else None
        try:
            answers = [command.page.client.post(f"/api/{path}", json=body, headers=headers)]
        except Killed:
            fatal = None
            commands[commands.index(command)] = Command(folder)
            now = account_of(folder)
            assert now in (account, wanted)  # it was never answered, so either will do
            account = now
            happened.add("kill")
            continue
        fatal = None
        if chance.random() < 0.3:  # sent again by the network, and tapped again by a finger
            answers.append(command.page.client.post(f"/api/{path}", json=body, headers=headers))
            command.page.client.post(f"/api/{path}", json=body, headers=headers | {ID_HEADER: f"{step} again"})
        is_granted = {answer.status_code for answer in answers} == {200}
        assert not is_granted if wanted is None else is_granted or way, answers[0].text
        happened.add((way, is_granted))
        if way:
            before, after = command.steps[way].pop()
            command.steps["redo" if way == "undo" else "undo"] += [(after, before)] * is_granted
        elif is_granted and wanted != account:
            command.steps = {"undo": [*command.steps["undo"], (account, wanted)], "redo": []}
        account = wanted if is_granted else account
        assert account_of(folder) == account
    assert happened >= {"kill", ("undo", True), ("redo", True), (None, True), (None, False)}
