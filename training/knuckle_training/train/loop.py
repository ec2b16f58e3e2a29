"""The training loop, with checkpoints."""

import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor

from knuckle_files import replacing
from knuckle_training.scenes import Array
from knuckle_training.train.muon import Muon
from knuckle_training.train.networks import Net

CHECKPOINT_EVERY_S = 60
WARM_UP_STEPS = 60
COMPILE_FROM_STEPS = 2000  # compiling takes a minute or two, and then saves a fifth of each step in bfloat16


class Trainer:
    """Muon on the inner weights and AdamW on the rest, which gets further than AdamW alone on a CPU's budget."""

    def __init__(self, network: Net, steps: int, rate: float, checkpoint: Path) -> None:
        self.network: Net = network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.step, self.cpu_s = 0, 0.0
        self._steps, self._rate, self._checkpoint = steps, rate, checkpoint
        named = dict(network.named_parameters())
        inner = {
            name for name, weight in named.items() if weight.ndim > 1 and weight.shape[1] > 3 and "head" not in name
        }
        self._matrices = [(weight, _as_matrix(weight.detach())) for name, weight in named.items() if name in inner]
        self._optimisers: list[torch.optim.Optimizer] = [
            Muon([matrix for _, matrix in self._matrices], weight_decay=0.08),
            torch.optim.AdamW([weight for name, weight in named.items() if name not in inner], weight_decay=0.0),
        ]
        if checkpoint.exists():
            self._resume()

    def run(self, batches: Iterator[list[Array]], loss_of: Callable[..., Tensor]) -> Iterator[float]:
        """Train to the last step, yielding each step's loss."""
        # Without the CPU's own instructions, bfloat16 is several times slower than float32.
        fast_bfloat16 = torch.cpu._is_avx512_bf16_supported()
        worth_compiling = fast_bfloat16 and self._steps - self.step >= COMPILE_FROM_STEPS and shutil.which("g++")
        forward = torch.compile(self.network.train()) if worth_compiling else self.network.train()
        saved_at, cpu_before_s = time.monotonic(), time.process_time() - self.cpu_s
        while self.step < self._steps:
            pictures, *targets = map(torch.from_numpy, next(batches))
            with torch.autocast("cpu", torch.bfloat16, enabled=fast_bfloat16):
                outputs = forward(pictures)
            loss = loss_of(outputs, *targets)
            self._descend(loss)
            self.step, self.cpu_s = self.step + 1, time.process_time() - cpu_before_s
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

    def _save(self) -> None:
        optimisers = [optimiser.state_dict() for optimiser in self._optimisers]
        with replacing(self._checkpoint) as stream:
            torch.save((self.step, self.cpu_s, self.network.state_dict(), optimisers), stream)

    def _resume(self) -> None:
        self.step, self.cpu_s, weights, optimisers = torch.load(self._checkpoint, weights_only=True)
        self.network.load_state_dict(weights)
        for optimiser, state in zip(self._optimisers, optimisers, strict=True):
            optimiser.load_state_dict(state)


def _as_matrix(weight: Tensor) -> Tensor:
    """A row an output. For weights laid out channels last this is a view, so that stepping it steps them."""
    return weight.movedim(1, -1).flatten(1)
