"""What the checks share. Each is run as: python CHECK.py TAGALONG FRAMES.

FRAMES is a file of raw 128x96 pictures of a person who is ahead and to the left.
"""

import contextlib
import itertools
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cflib.cpx import CPXFunction, CPXPacket, CPXTarget

WIDTH, HEIGHT = 128, 96


def eventually(condition, meanwhile=lambda: None):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        meanwhile()
        time.sleep(0.05)


def in_background(work):
    def until_closed():
        with contextlib.suppress(OSError):
            work()

    threading.Thread(target=until_closed, daemon=True).start()


def run_together(*checks):
    with ThreadPoolExecutor(len(checks)) as pool:
        for result in [pool.submit(*check) for check in checks]:
            result.result()


def free_port(kind):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Tagalong(contextlib.AbstractContextManager):
    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [sys.argv[1], *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.lines = []
        in_background(lambda: [self.lines.append(line) for line in self.process.stdout])

    def __exit__(self, failure, *_):
        self.process.kill()
        if failure:
            print(*(line for line in self.lines if line[0] != "{"), file=sys.stderr)

    def said(self, words):
        return any(words in line for line in self.lines)

    def press(self, keys):
        self.process.stdin.write(keys)
        self.process.stdin.flush()

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait(120) == 0


def follow(deck, link):
    camera = f"aideck+tcp://127.0.0.1:{deck.port}"
    return Tagalong(
        "follow", camera, "--link", link, "--tracker", "pocket", "--distance", "1"
    )


class Deck:
    """An AI-deck on cflib's CPX codec. It hands what it receives to `handle`."""

    def __init__(self, handle=lambda packet: None):
        self.server = socket.create_server(("127.0.0.1", 0))
        self.port = self.server.getsockname()[1]
        self.handle = handle
        self.lock = threading.Lock()
        in_background(self.serve)

    def send(self, source, function, data):
        wire = CPXPacket(function, CPXTarget.HOST, source, bytearray(data)).wireData
        with self.lock:
            self.client.sendall(struct.pack("<H", len(wire)) + wire)

    def serve(self):
        self.client, _ = self.server.accept()
        self.client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        in_background(self.stream)
        reader = self.client.makefile("rb")
        while length := reader.read(2):
            packet = CPXPacket()
            packet.wireData = reader.read(*struct.unpack("<H", length))
            self.handle(packet)

    def stream(self):
        size = WIDTH * HEIGHT
        header = struct.pack("<BHHBBI", 0xBC, WIDTH, HEIGHT, 1, 0, size)
        for picture in itertools.cycle(
            itertools.batched(Path(sys.argv[2]).read_bytes(), size)
        ):
            for data in (header, *itertools.batched(picture, 1020)):
                self.send(CPXTarget.GAP8, CPXFunction.APP, data)
            time.sleep(0.05)
