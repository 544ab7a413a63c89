"""Person following for palm-sized drones. Units are SI: x forward, y left, z up."""

from tagalong._native import (
    VERSION,
    Augmenter,
    Command,
    Detector,
    Error,
    Follower,
    Frames,
    Guidance,
    Network,
    Sighting,
    Simulation,
    State,
    Tracker,
    scenarios,
    simulate,
)

__version__ = VERSION
__all__ = [
    "Augmenter",
    "Command",
    "Detector",
    "Error",
    "Follower",
    "Frames",
    "Guidance",
    "Network",
    "Sighting",
    "Simulation",
    "State",
    "Tracker",
    "scenarios",
    "simulate",
]
