"""Times Frontnet 160x32's training step in PyTorch, without augmentation. Prints JSON."""

import argparse
import json
import time

import torch
from torch import nn


def frontnet() -> nn.Sequential:
    def block(inputs: int, outputs: int, kernel: int, stride: int) -> list[nn.Module]:
        convolution = nn.Conv2d(
            inputs, outputs, kernel, stride, kernel // 2, bias=False
        )
        return [convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]

    layers = [*block(1, 32, 5, 2), nn.MaxPool2d(2)]
    for inputs, outputs in (32, 32), (32, 64), (64, 128):
        layers += block(inputs, outputs, 3, 2) + block(outputs, outputs, 3, 1)
    return nn.Sequential(*layers, nn.Flatten(), nn.Dropout(0.5), nn.Linear(1920, 4))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "threads", "batch", "steps":
        parser.add_argument(name, type=int)
    parser.add_argument("layout", choices=["channels_last", "contiguous_format"])
    options = parser.parse_args()

    torch.set_num_threads(options.threads)
    layout = getattr(torch, options.layout)
    network = frontnet().to(memory_format=layout)
    optimiser = torch.optim.Adam(network.parameters())
    images = (255 * torch.rand(options.batch, 1, 96, 160)).to(memory_format=layout)
    labels = torch.randn(options.batch, 4)

    seconds, processor_seconds = [], []
    for _ in range(options.steps):
        start, processor_start = time.perf_counter(), time.process_time()
        optimiser.zero_grad()
        (network(images) - labels).abs().mean(0).sum().backward()
        optimiser.step()
        seconds.append(time.perf_counter() - start)
        processor_seconds.append(time.process_time() - processor_start)
    print(json.dumps({"seconds": seconds, "processor_seconds": processor_seconds}))


if __name__ == "__main__":
    main()
