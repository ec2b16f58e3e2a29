from collections import Counter

from knuckle_training.datasets import By, Label, Picture
from knuckle_training.teach.keeping_back import keep_back


def pictures(values, group=lambda number: ""):
    def picture(number, value):
        labels = (Label("d6", value, (0, 0, 9, 9), By.PERSON),)
        return Picture("", labels, group=group(number), file=f"{number:x}.jpg", width=99, height=99)

    return [picture(number, value) for number, value in enumerate(values)]


def test_every_class_gives_up_its_share_and_a_lone_example_stays():
    some = pictures("a" * 20 + "b" * 10 + "c")
    chosen = keep_back(some, 0.2)
    assert Counter(picture.labels[0].value for picture in some if picture.id in chosen) == {"a": 4, "b": 2}
    assert keep_back(some, 0) == set()


def test_a_group_stays_together_unless_it_is_all_there_is():
    some = pictures("a" * 20, lambda number: str(number // 4))
    assert Counter(picture.group for picture in some if picture.id in keep_back(some, 0.2)) == {"0": 4}
    assert len(keep_back(pictures("a" * 20, lambda _: "one video"), 0.2)) == 4
