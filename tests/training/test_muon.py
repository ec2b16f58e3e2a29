import torch

from knuckle_training.train.muon import Muon


def test_muon_steps_as_torchs_own_does():
    torch.manual_seed(0)
    ours, theirs = ([torch.ones(8, 20), torch.ones(20, 8)] for _ in range(2))
    optimisers = Muon(ours, 0.08), torch.optim.Muon(theirs, weight_decay=0.08, adjust_lr_fn="match_rms_adamw")
    for _ in range(3):
        for mine, other in zip(ours, theirs, strict=True):
            mine.grad = other.grad = torch.randn_like(mine)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 0.1
            optimiser.step()
    for mine, other in zip(ours, theirs, strict=True):
        assert (mine - other).norm() < 0.05 * (other - 1).norm()
