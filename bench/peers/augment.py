"""The augmenter's steps in OpenCV, with the savings that a careful user would make.

It crops before compositing, merges the three tone steps into one table, and stays in 8 bits where
that is faster.
Arguments: a folder that bench/suites/augment.cpp filled, the samples in a round, and the rounds.
"""

import json
import random
import statistics
import sys
import time
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[np.uint8]
WIDTH, HEIGHT, ROWS = 160, 96, 160
LEVELS = np.arange(256, dtype=np.float32) / 255
ACROSS = (np.arange(WIDTH, dtype=np.float32)[None, :] - (WIDTH - 1) / 2) ** 2
DOWN = (np.arange(HEIGHT, dtype=np.float32)[:, None] - (HEIGHT - 1) / 2) ** 2
NOISE = np.empty((HEIGHT, WIDTH), np.int16)


def half_the_time() -> bool:
    return random.random() < 0.5


def toned(image: Image) -> Image:
    curve = LEVELS
    if half_the_time():
        curve = np.minimum(curve * random.uniform(0.7, 2.0), 1)
    if half_the_time():
        curve = curve ** (1 / random.uniform(0.4, 2.0))
    elif half_the_time():
        curve = np.maximum(curve - random.uniform(0, 0.2), 0) / random.uniform(0.7, 0.9)
    if curve is not LEVELS:
        image = cv2.LUT(image, cv2.convertScaleAbs(curve, alpha=255))
    return image


def sample(frame: Image, mask: Image, background: Image) -> Image:
    top = random.randint(0, ROWS - HEIGHT)
    row = random.randint(0, background.shape[0] - HEIGHT)
    column = random.randint(0, background.shape[1] - WIDTH)
    room = background[row : row + HEIGHT, column : column + WIDTH]
    alpha = mask[top : top + HEIGHT]
    image = toned(
        cv2.add(
            cv2.multiply(frame[top : top + HEIGHT], alpha, scale=1 / 255),
            cv2.multiply(room, ~alpha, scale=1 / 255),
        )
    )
    if half_the_time():
        image = cv2.blur(image, (3, 3))
    if half_the_time():
        cv2.randn(NOISE, 0, random.uniform(0, 10))
        image = cv2.add(image, NOISE, dtype=cv2.CV_8U)
    strength, rate = random.random(), -0.5 / random.uniform(25, 50) ** 2
    gain = strength * np.exp(rate * DOWN) * np.exp(rate * ACROSS) + (1 - strength)
    image = cv2.convertScaleAbs(
        image * gain
    )  # cv2.multiply is 40 times slower on mixed types
    if half_the_time():
        image = cv2.flip(image, 1)
    return image


def main() -> None:
    folder, samples, rounds = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    cv2.setNumThreads(1)
    random.seed(1)
    frames, masks = (
        np.fromfile(folder / "frames.raw", np.uint8)
        .reshape(-1, 2, ROWS, WIDTH)
        .swapaxes(0, 1)
    )
    backgrounds = [
        cv2.imread(str(path), 0) for path in (folder / "backgrounds").iterdir()
    ]
    batch = np.empty((64, HEIGHT, WIDTH), np.uint8)
    seconds = []
    for _ in range(rounds):
        start = time.thread_time()
        for i in range(samples):
            frame = random.randrange(len(frames))
            batch[i % 64] = sample(
                frames[frame], masks[frame], random.choice(backgrounds)
            )
        seconds.append(time.thread_time() - start)
    print(
        json.dumps({"seconds": statistics.median(seconds), "opencv": cv2.__version__})
    )


if __name__ == "__main__":
    main()
