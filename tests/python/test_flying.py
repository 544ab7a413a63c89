import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tagalong

PATCH = np.kron(np.random.default_rng(1).integers(0, 256, (8, 8)), np.ones((4, 4)))


def scene(left):
    image = np.full((96, 128), 120, np.uint8)
    image[30:62, left : left + 32] = PATCH
    return image


def track(name, form=lambda image: image):
    tracker = tagalong.Tracker(name)
    tracker.init(form(scene(50)), (50, 30, 32, 32))
    answers = [tracker.update(form(scene(left))) for left in range(48, 30, -2)]
    return answers[-1], tracker.box


@pytest.mark.parametrize("name", ["kcf", "kcf-pocket", "struck"])
def test_trackers_answer_as_opencvs_do_whatever_the_arrays_layout(name):
    (found, box), exact = track(name)
    assert found is True and all(type(number) is int for number in box)
    assert box == pytest.approx((32, 30, 32, 32), abs=2)
    for form in [
        np.asfortranarray,
        lambda image: image[::-1, ::-1].copy()[::-1, ::-1],
        lambda image: np.dstack([image] * 3),
        lambda image: np.dstack([image] * 3)[:, :, ::-1],
        lambda image: np.dstack([image] * 4),
        lambda image: np.dstack([image] * 3)[:, :, 1:2],
    ]:
        assert track(name, form)[1] == pytest.approx(exact, abs=0.01)


def test_a_lost_target_gives_false_and_zeros():
    tracker = tagalong.Tracker("kcf")
    tracker.init(scene(50), np.array([50, 30, 32, 32]))
    answers = [tracker.update(np.zeros((96, 128), np.uint8)) for _ in range(10)]
    assert answers[-1] == (False, (0, 0, 0, 0)) and tracker.box is None


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: tagalong.Tracker("csrt"), "not one of the trackers"),
        (lambda: tagalong.Tracker().update(np.zeros((96, 128))), "uint8"),
        (lambda: tagalong.Tracker().update(scene(0)[None]), "shape"),
        (lambda: tagalong.Tracker().update(scene(0)[:0]), "1 to 8192"),
        (lambda: tagalong.Tracker().init(scene(0), (500, 0, 9, 9)), "outside"),
        (lambda: tagalong.Detector(model="no.model"), "no.model"),
        (lambda: tagalong.Follower(distanse=2), "distanse"),
        (lambda: tagalong.Follower(distance=0.1), "distance"),
        (lambda: tagalong.Follower().tick(float("nan")), "not a time"),
        (lambda: tagalong.Follower("pocket").step(scene(0)[:90], 0), "fov"),
        (lambda: tagalong.Simulation("nowhere"), "nowhere"),
        (lambda: tagalong.Frames("no.mp4"), "no.mp4"),
    ],
)
def test_mistakes_are_named(call, cause):
    with pytest.raises(tagalong.Error, match=cause):
        call()


def test_someone_to_the_left_turns_it_left_until_frames_stop():
    follower = tagalong.Follower(
        "kcf", fov=60, box=(50, 30, 32, 32), max_yaw_rate=np.float32(0.25)
    )
    for index in range(15):
        guidance = follower.step(scene(50 - 2 * index), index / 30)
    assert guidance.state == "tracking" and follower.sighting.position[1] > 0
    assert guidance.command.yaw_rate == pytest.approx(0.25)
    stale = follower.tick(1)
    assert (stale.reason, stale.command.yaw_rate) == ("stale_frames", 0)
    follower.disengage()
    for index in range(31, 45):
        assert not follower.step(scene(22 + index % 2), index / 30).engaged


def test_other_threads_run_during_a_call():
    image = np.random.default_rng(1).integers(0, 256, (960, 1280), np.uint8)
    detector, calling, seen = tagalong.Detector("pocket"), threading.Event(), []

    def work():
        calling.set()
        for _ in range(1000):
            if not seen:
                detector.detect(image)
        seen.append("returned")

    # With this interval, only a call that lets go of the GIL lets this thread go on.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        worker = threading.Thread(target=work)
        worker.start()
        calling.wait()
        seen.append("ran")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen == ["ran", "returned"]


def test_threads_may_share_an_object():
    tracker = tagalong.Tracker("struck")
    tracker.init(scene(50), (50, 30, 32, 32))
    with ThreadPoolExecutor(4) as pool:
        assert all(found for found, _ in pool.map(tracker.update, [scene(50)] * 100))


def test_the_simulator_flies_the_command_and_scores_a_flight():
    world = tagalong.Simulation("stroll")
    image, start = world.capture(), world.drone
    assert image.shape == (96, 160) and image.std() > 10
    world.step(tagalong.Command(up=0.3, yaw_rate=0.5), 1)
    assert world.drone[2] > start[2] + 0.1 and world.odometry().yaw > 0.3
    assert "stroll" in tagalong.scenarios() and len(world.heads) == 1
    scores = tagalong.simulate("stroll", "ideal")
    assert scores["contacts"] == 0 and 0 < scores["position_error_median_m"] < 0.5


@pytest.mark.parametrize("name", ["person", "pocket"])
def test_detectors_find_the_stereoboards_walker(data, name):
    frames = [image for image, _ in tagalong.Frames(data / "stereoboard/walk")]
    detector = tagalong.Detector(name, camera="stereoboard")
    box, score = detector.detect(frames[130])[0]
    assert score > 0.5 and 15 < box[2] < 60
    assert detector.detect(np.zeros_like(frames[0])) == []
