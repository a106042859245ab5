"""torch's Adam step on one vector. torch.optim.Adam would spend a second importing a compiler."""

import torch
from torch.optim.adam import adam


class Adam:
    def __init__(self, vector: torch.Tensor, lr: float) -> None:
        self._vector = vector
        self._lr = lr
        self.state = {
            "exp_avg": torch.zeros_like(vector),
            "exp_avg_sq": torch.zeros_like(vector),
            "step": torch.zeros(()),
        }

    def zero_grad(self) -> None:
        self._vector.grad = None

    def step(self) -> None:
        assert self._vector.grad is not None
        mean, square, step = self.state.values()
        adam(
            [self._vector.detach()], [self._vector.grad], [mean], [square], [], [step],
            fused=True, amsgrad=False, maximize=False,
            lr=self._lr, beta1=0.9, beta2=0.999, eps=1e-8, weight_decay=0,
        )  # fmt: skip
