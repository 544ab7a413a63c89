"""Times calls into the module that have next to nothing to do. Prints JSON.

Each time is therefore an upper bound on what Python adds. Argument: the module's folder.
"""

import json
import sys
import time
import timeit

sys.path.insert(0, sys.argv[1])

import numpy as np
import tagalong

CALLS = 20_000

frame = np.zeros((1080, 1920), np.uint8)
tracker = tagalong.Tracker("pocket")
tiny = frame[:8, :8]  # smaller than any window, so there is nothing to search
follower = tagalong.Follower()
state = tagalong.State(0, 0, 0, 0)
world = tagalong.Simulation("empty_room")
hover = tagalong.Command()

calls = {
    "Tracker.update": lambda: tracker.update(tiny),
    "Follower.add_state": lambda: follower.add_state(state),
    "Follower.tick": lambda: follower.tick(1.0),
    "Simulation.step": lambda: world.step(hover, 0.0),
}
seconds = {
    name: min(timeit.repeat(call, timer=time.process_time, number=CALLS)) / CALLS
    for name, call in calls.items()
}
print(json.dumps({name: {"microseconds": 1e6 * s} for name, s in seconds.items()}))
