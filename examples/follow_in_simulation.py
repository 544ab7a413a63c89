"""follow_in_simulation.py [SCENARIO]: flies a simulated drone from Python."""

import sys

import tagalong

world = tagalong.Simulation(sys.argv[1] if len(sys.argv) > 1 else "stroll")
follower = tagalong.Follower(camera=world.camera, distance=1.5)
follower.engage()

for frame in range(round(30 * world.duration)):
    follower.add_state(world.odometry())
    if (image := world.capture()) is not None:
        follower.add_frame(image, world.time)
    guidance = follower.tick(world.time)
    if frame % 30 == 0:
        print(
            f"{world.time:2.0f} s: {guidance.state}, {world.nearest_person:.2f} m away"
        )
    world.step(guidance.command, 1 / 30)
