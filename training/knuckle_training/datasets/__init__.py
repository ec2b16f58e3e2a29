"""Data sets: pictures with labelled pieces, in a plain folder. `docs/teach/data-sets.md` has the format.

    dataset = DataSet.open(folder)               # `create=True` starts one
    dataset.kinds                                # {"d20": ("1", "2", ...)}; values are names, so always text
    for picture in dataset.confirmed("d20"):     # leaves out what a model only proposed
        bgr = dataset.load(picture)
        crops = [cut_label(bgr, label) for label in picture.labels]
    teach, kept_back = split(pictures, 0.2)      # near-twins stay on one side

    picture, is_new = dataset.add(path_or_bgr, Picture(name="throw.jpg", labels=(...), confirmed=True))
    with dataset.locked():                       # if another program may be using the set
        dataset.save(replace(dataset.get(picture.id), ...))

    import_labels(source, folder)                # COCO, YOLO, Pascal VOC, class folders or labels.jsonl
    export_labels(dataset, destination, Format.YOLO, val=0.2)

An imported class keeps its spelling, so compare it with a model's values by `known_as`.
Everything here raises DataSetError, which is an InputError, for what a person can mend.
"""

from knuckle_training.datasets.crops import cut_label
from knuckle_training.datasets.errors import DataSetError
from knuckle_training.datasets.exporting import Format, export_labels
from knuckle_training.datasets.folder import DataSet
from knuckle_training.datasets.importing import import_labels
from knuckle_training.datasets.names import known_as
from knuckle_training.datasets.picture import UNNAMED_KIND, By, Face, Label, Picture
from knuckle_training.datasets.twins import split

__all__ = [
    "UNNAMED_KIND",
    "By",
    "DataSet",
    "DataSetError",
    "Face",
    "Format",
    "Label",
    "Picture",
    "cut_label",
    "export_labels",
    "import_labels",
    "known_as",
    "split",
]
