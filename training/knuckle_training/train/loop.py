"""The training loop, with checkpoints."""

import copy
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor

from knuckle_files import replacing
from knuckle_training.scenes import Array
from knuckle_training.train.muon import Muon, has_fast_bfloat16
from knuckle_training.train.networks import Net

CHECKPOINT_EVERY_S = 60
WARM_UP_STEPS = 60
AVERAGED_SHARE, AVERAGE_EVERY = 0.05, 5  # the result is a running mean of the weights, over this share of the steps
COMPILE_FROM_STEPS = 3000  # compiling takes a few minutes, and then saves a fifth of each step in bfloat16


class Trainer:
    """Muon on the inner weights and AdamW on the rest, which gets further than AdamW alone on a CPU's budget."""

    def __init__(self, network: Net, steps: int, rate: float, checkpoint: Path, decay: float = 0.08) -> None:
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network: Net = network.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.averaged = copy.deepcopy(network)
        self.step, self.cpu_s = 0, 0.0
        self._steps, self._rate, self._checkpoint = steps, rate, checkpoint
        named = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        inner = {
            name for name, weight in named.items() if weight.ndim > 1 and weight.shape[1] > 3 and "head" not in name
        }
        self._matrices = [(weight, _as_matrix(weight.detach())) for name, weight in named.items() if name in inner]
        self._optimisers: list[torch.optim.Optimizer] = [
            Muon([matrix for _, matrix in self._matrices], weight_decay=decay),
            torch.optim.AdamW([weight for name, weight in named.items() if name not in inner], weight_decay=0.0),
        ]
        if checkpoint.exists():
            self._resume()

    def run(self, batches: Iterator[list[Array]], loss_of: Callable[..., Tensor]) -> Iterator[float]:
        """Train to the last step, yielding each step's loss."""
        fast_bfloat16 = has_fast_bfloat16(self._device)
        worth_compiling = fast_bfloat16 and self._steps - self.step >= COMPILE_FROM_STEPS and shutil.which("g++")
        forward = torch.compile(self.network.train()) if worth_compiling else self.network.train()
        saved_at, cpu_before_s = time.monotonic(), time.process_time() - self.cpu_s
        while self.step < self._steps:
            pictures, *targets = (torch.from_numpy(part).to(self._device) for part in next(batches))
            with torch.autocast(self._device.type, torch.bfloat16, enabled=fast_bfloat16):
                outputs = forward(pictures)
            loss = loss_of(outputs, *targets)
            self._descend(loss)
            self.step, self.cpu_s = self.step + 1, time.process_time() - cpu_before_s
            if self.step % AVERAGE_EVERY == 0 or self.step == self._steps:
                self._average()
            if time.monotonic() - saved_at > CHECKPOINT_EVERY_S or self.step == self._steps:
                self._save()
                saved_at = time.monotonic()
            yield loss.item()

    def _descend(self, loss: Tensor) -> None:
        self.network.zero_grad()
        loss.backward()
        for weight, matrix in self._matrices:
            assert weight.grad is not None
            matrix.grad = _as_matrix(weight.grad)
        rate = self._rate * min((self.step + 1) / WARM_UP_STEPS, 1, 1.5 * (1 - self.step / self._steps))
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()

    def _average(self) -> None:
        share = AVERAGE_EVERY / max(AVERAGE_EVERY, self.step * AVERAGED_SHARE)
        for mean, latest in zip(self.averaged.state_dict().values(), self.network.state_dict().values(), strict=True):
            if mean.is_floating_point():
                mean.lerp_(latest, share)

    def _save(self) -> None:
        optimisers = [optimiser.state_dict() for optimiser in self._optimisers]
        with replacing(self._checkpoint) as stream:
            torch.save(
                (self.step, self.cpu_s, self.network.state_dict(), self.averaged.state_dict(), optimisers), stream
            )

    def _resume(self) -> None:
        self.step, self.cpu_s, weights, averaged, optimisers = torch.load(self._checkpoint, self._device)
        self.averaged.load_state_dict(averaged)
        self.network.load_state_dict(weights)
        for optimiser, state in zip(self._optimisers, optimisers, strict=True):
            optimiser.load_state_dict(state)


def _as_matrix(weight: Tensor) -> Tensor:
    """A row an output. For weights laid out channels last this is a view, so that stepping it steps them."""
    return weight.movedim(1, -1).flatten(1)
