"""Several programs on one data set, and programs that are killed."""

from dataclasses import replace

import pytest

from knuckle_training.datasets import DataSet, folder
from knuckle_training.datasets.classes import Name, renaming
from tests.datasets.support import add, knuckle


class Killed(BaseException):
    pass


def test_a_program_sees_what_another_added_changed_removed_and_renamed(dataset):
    changed, removed, other = add(dataset, 1, "1"), add(dataset, 2, "2"), DataSet.open(dataset.folder)
    add(other, 3, "3")
    other.save(replace(changed, name="new.jpg"))
    other.remove(removed)
    other.apply(renaming(other, Name("d6"), Name("cube")).edit)
    dataset.name_classes("d8", ["8"])
    assert {picture.id: picture for picture in dataset} == {picture.id: picture for picture in other}
    assert DataSet.open(dataset.folder).kinds == {"cube": ("1", "2", "3"), "d8": ("8",)}


@pytest.mark.parametrize("writes", range(5))
def test_a_rename_that_is_killed_is_made_wholly_or_not_at_all(dataset, monkeypatch, writes):
    def write(path, data, left=iter(range(writes)), really=folder.write_atomically):  # noqa: B008
        if next(left, None) is None:
            raise Killed
        really(path, data)

    for seed in range(3):
        add(dataset, seed, "2O")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(folder, "write_atomically", write)
        dataset.apply(renaming(dataset, Name("d6", "2O"), Name("d6", "20")).edit)
    after, value = DataSet.open(dataset.folder), "20" if writes else "2O"
    assert (after.kinds, [picture.labels[0].value for picture in after]) == ({"d6": (value,)}, [value] * 3)


def test_an_export_clears_away_what_a_killed_one_left(dataset, tmp_path):
    add(dataset, 1, "1")
    (tmp_path / "out/.export-killed/images").mkdir(parents=True)
    assert knuckle("dataset", "export", dataset.folder, tmp_path / "out", "--format", "yolo").exit_code == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["data.yaml", "images", "labels"]
