"""The networks. All take batches of BGR bytes as OpenCV holds them, and are plain 3x3 convolutions,
which onnxruntime runs best on a Pi."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from knuckle_models.classifier import CROP_PX, STATES
from knuckle_models.contact import GAPS, VIEW_HEIGHT_PX, VIEW_WIDTH_PX
from knuckle_models.segmenter import CENTRE, CHANNELS


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv = _conv(width, width)

    def forward(self, x: Tensor) -> Tensor:
        return x.add(self.conv(x))


def _stage(inputs: int, outputs: int, depth: int) -> nn.Sequential:
    return nn.Sequential(_conv(inputs, outputs, 2), *(_Residual(outputs) for _ in range(depth)))


class Net(nn.Module):
    outputs: ClassVar[list[str]]
    example_hw: ClassVar[tuple[int, int]] = CROP_PX, CROP_PX
    free_axes: ClassVar[dict[int, str]] = {0: "batch"}


class SegmenterNet(Net):
    """A small U-net. `knuckle_models.segmenter` describes its output."""

    outputs: ClassVar = ["maps"]
    free_axes: ClassVar = {0: "batch", 1: "height", 2: "width"}

    def __init__(self) -> None:
        super().__init__()
        self.stem = _conv(3, 16, 2)
        self.down = nn.ModuleList([_stage(16, 32, 1), _stage(32, 48, 2), _stage(48, 80, 2), _stage(80, 112, 1)])
        self.narrow = nn.ModuleList([_conv(112, 80, kernel=1), _conv(80, 48, kernel=1), _conv(48, 32, kernel=1)])
        self.up = nn.ModuleList([_conv(80, 80), _conv(48, 48), _conv(32, 32)])
        self.head = nn.Conv2d(32, CHANNELS, 1)
        assert self.head.bias is not None
        self.head.bias.data[CENTRE] = -4.0  # nearly every cell is not a centre

    def forward(self, bgr: Tensor) -> Tensor:
        return self.decode(self.encode(bgr))

    def encode(self, bgr: Tensor) -> list[Tensor]:
        x = self.stem((bgr.permute(0, 3, 1, 2).float() - 114) / 64)
        skips = []
        for stage in self.down:
            skips.append(x := stage(x))
        return skips

    def decode(self, skips: list[Tensor]) -> Tensor:
        x = skips[-1]
        for narrow, conv, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            x = conv(nn.functional.interpolate(narrow(x), scale_factor=2.0) + skip)
        with torch.autocast("cpu", enabled=False):
            maps: Tensor = self.head(x.float())
        return maps


class _CropNet(Net):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_conv(3, 32, 2), _stage(32, 48, 1), _stage(48, 96, 2), _stage(96, 128, 1))
        self.embed = nn.Sequential(nn.Linear(features, 128, bias=False), nn.BatchNorm1d(128), nn.ReLU())

    def maps(self, bgr: Tensor) -> tuple[Tensor, Tensor]:
        """The last stage's, and the finer ones of the stage before."""
        x = bgr.permute(0, 3, 1, 2).float()
        x = x - x.mean((1, 2, 3), keepdim=True)
        x = x / ((x * x).mean((1, 2, 3), keepdim=True) + 36).sqrt()  # a dim crop then looks like a bright one
        *early, last = self.body
        for stage in early:
            x = stage(x)
        return last(x), x


class ClassifierNet(_CropNet):
    outputs: ClassVar = ["values", "states", "embedding", "slant"]

    def __init__(self, value_count: int, fine_print: bool = False) -> None:
        # The heads see where things are in the crop, which tells the middle piece from its neighbours.
        super().__init__(128 * (CROP_PX // 16) ** 2)
        self.value_head, self.state_head = nn.Linear(128, value_count), nn.Linear(128, len(STATES))
        self.slant_head = nn.Linear(128, 2)
        self.numeral_head = nn.Conv2d(96, value_count + 1, 1) if fine_print else None

    def forward(self, bgr: Tensor) -> tuple[Tensor, ...]:
        """In training, a model of fine print also draws `knuckle_training.train.numerals`' map."""
        maps, finer = self.maps(bgr)
        embedding = self.embed(maps.flatten(1))
        outputs = self.value_head(embedding), self.state_head(embedding), embedding, self.slant_head(embedding)
        return (*outputs, self.numeral_head(finer)) if self.training and self.numeral_head else outputs


class ContactNet(_CropNet):
    outputs: ClassVar = ["gaps"]
    example_hw: ClassVar = VIEW_HEIGHT_PX, VIEW_WIDTH_PX

    def __init__(self) -> None:
        super().__init__(2 * 128 * (VIEW_WIDTH_PX // 16))
        self.gap_head = nn.Linear(128, len(GAPS))

    def forward(self, bgr: Tensor) -> Tensor:
        maps, _ = self.maps(bgr)
        pooled = torch.cat([maps.amax(2), maps.mean(2)], 1)  # the pigs may meet anywhere down the gap
        gaps: Tensor = self.gap_head(self.embed(pooled.flatten(1)))
        return gaps
