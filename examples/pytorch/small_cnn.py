"""Runs a torch.nn.Module on the default NPU, in floats and in int8."""

import torch
import tosim
from torch import nn


def main() -> None:
    torch.manual_seed(0)
    module = nn.Sequential(
        nn.Conv2d(3, 16, 3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(16, 8, 3),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(8 * 14 * 14, 10),
    ).eval()
    image = torch.randn(1, 3, 32, 32)
    for quantize in (False, True):
        model = tosim.from_pytorch(module, image, quantize=quantize)
        result = tosim.run(model, image, compare=True)
        print(f"{result}\n\n{result.comparison}")


if __name__ == "__main__":
    main()
