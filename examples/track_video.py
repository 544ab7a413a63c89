"""track_video.py VIDEO [X,Y,W,H]: prints the box in each frame.

Without a box, it starts on the first head and shoulders that it finds.
"""

import sys

import tagalong

tracker = tagalong.Tracker("kcf")  # in place of cv2.TrackerKCF.create()
for index, (image, time) in enumerate(tagalong.Frames(sys.argv[1])):
    if index == 0 and len(sys.argv) > 2:
        x, y, width, height = map(float, sys.argv[2].split(","))
        tracker.init(image, (x, y, width, height))
    found, box = tracker.update(image)
    print(f"{time:.2f} s:", box if found else "lost")
