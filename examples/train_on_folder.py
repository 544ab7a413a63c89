"""Trains Frontnet on a pose data set in PyTorch, and saves it in int8."""

import argparse

import torch
from tagalong import convert, training

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", help="a folder with labels.csv and camera.yaml")
parser.add_argument("--out", default="net.tgnn")
parser.add_argument("--backgrounds", nargs="*", default=[], help="these need masks")
parser.add_argument("--epochs", type=int, default=50)
arguments = parser.parse_args()

torch.manual_seed(0)
samples = training.PoseDataset(arguments.data, backgrounds=arguments.backgrounds)
batches = torch.utils.data.DataLoader(samples, batch_size=32, shuffle=True)
model = training.frontnet(channels=16)
optimiser = torch.optim.Adam(model.parameters(), lr=1e-3)

for epoch in range(arguments.epochs):
    samples.set_epoch(epoch)
    total = 0.0
    for images, labels in batches:
        optimiser.zero_grad()
        loss = torch.nn.functional.l1_loss(model(images), labels)
        loss.backward()
        optimiser.step()
        total += loss.item() * len(images)
    print(f"epoch {epoch + 1}: mean training error {total / len(samples):.3f}")

network = convert.frontnet_from_state(model.state_dict())
network.quantise(convert.calibration_images(arguments.data, network)).save(
    arguments.out
)
