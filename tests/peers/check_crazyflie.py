"""Each command of `follow` must be the packet that cflib makes; and cflib flies `sim --serve`."""

import math
import socket
import struct
import threading
import time
import warnings

from cflib.cpx import CPXFunction, CPXTarget
from cflib.crazyflie import Crazyflie
from cflib.crazyflie.log import LogConfig
from cflib.crazyflie.toccache import TocCache
from cflib.crtp.crtpstack import CRTPPacket, CRTPPort
from cflib.crtp.tcpdriver import TcpDriver
from harness import Deck, Tagalong, eventually, follow, free_port, run_together

warnings.simplefilter("ignore")
ARMED, CAN_FLY, FLYING, PLANNING = 2, 8, 16, 256


class Drone:
    """Answers the version and log services, and keeps every other packet."""

    def __init__(self, version):
        self.version = version
        axes = ("yaw", "pitch", "roll", "vz", "vy", "vx", "z", "y", "x")
        self.values = {f"stateEstimate.{axis}": 0.0 for axis in axes}
        self.values |= {"stateEstimate.x": 1.0, "stateEstimate.yaw": 90.0}
        self.values |= {"supervisor.info": 0, "pm.vbat": 4.0}
        self.blocks = {}
        self.commands = []
        self.bridged = False
        self.start = time.monotonic()
        self.deck = Deck(self.handle)

    def reply(self, port, channel, data):
        self.deck.send(
            CPXTarget.STM32, CPXFunction.CRTP, bytes([port << 4 | channel]) + data
        )

    def handle(self, cpx):
        assert cpx.destination == CPXTarget.STM32
        if cpx.function == CPXFunction.SYSTEM:
            self.bridged = {b"\x21\x01": True, b"\x21\x00": False}[cpx.data]
            return
        assert self.bridged and cpx.function == CPXFunction.CRTP
        packet = CRTPPacket(cpx.data[0], cpx.data[1:])
        data = bytes(packet.data)
        if (packet.port, packet.channel) == (CRTPPort.PLATFORM, 1):
            self.reply(packet.port, 1, struct.pack("<Bi", 0, self.version))
        elif packet.port == CRTPPort.LOGGING:
            self.reply(
                packet.port, packet.channel, self.serve_log(packet.channel, data)
            )
        else:
            self.commands.append(cpx.data)

    def serve_log(self, channel, data):
        names = list(self.values)
        if channel == 0 and data[0] == 3:
            return struct.pack("<BHIBB", 3, len(names), 1, 16, 128)
        if channel == 0:
            name = names[struct.unpack("<H", data[1:])[0]]
            return data + b"\x07" + name.replace(".", "\0").encode() + b"\0"
        if data[0] == 6:
            fields = struct.iter_unpack("<BH", data[2:])
            self.blocks[data[1]] = [
                ({7: "<f", 2: "<H"}[kind], names[i]) for kind, i in fields
            ]
        return data[:2].ljust(3, b"\0")

    def report(self):
        stamp = int(1000 * (time.monotonic() - self.start)).to_bytes(3, "little")
        for block, fields in list(self.blocks.items()):
            values = b"".join(
                struct.pack(kind, self.values[name]) for kind, name in fields
            )
            self.reply(CRTPPort.LOGGING, 2, bytes([block]) + stamp + values)


def client(version):
    crazyflie = Crazyflie()
    crazyflie.platform.get_protocol_version = lambda: version
    return crazyflie


def play_crazyflie(version):
    drone = Drone(version)
    cf = client(version)

    def made_by_cflib(command, *arguments, **options):
        sent = []
        cf.send_packet = sent.append
        command(*arguments, **options)
        return bytes([sent[0].header]) + sent[0].data

    def press_until(key, condition):
        def again():
            drone.report()
            tagalong.press(key)

        eventually(condition, again)

    def expect(key, *call, **options):
        expected = made_by_cflib(*call, **options)
        press_until(key, lambda: expected in drone.commands)

    def waypoints():
        steps = [command for command in drone.commands if command[1] in (4, 12)]
        return [(step, struct.unpack("<5f", step[-20:])) for step in steps]

    def ahead_and_left():  # it faces along y
        return any(
            y > 0.2 and yaw > math.pi / 2 + 0.1 for _, (_, y, _, yaw, _) in waypoints()
        )

    with follow(drone.deck, f"crazyflie+tcp://127.0.0.1:{drone.deck.port}") as tagalong:
        eventually(lambda: tagalong.said("Press Enter"))
        assert tagalong.said("AWAY FROM THE RADIO") and not drone.bridged
        tagalong.press("\n")
        eventually(
            lambda: tagalong.said("Not steering: it is on the ground"), drone.report
        )
        assert not drone.commands

        expect("t", cf.supervisor.send_arming_request, True)
        drone.values["supervisor.info"] = ARMED | CAN_FLY
        expect("t", cf.high_level_commander.takeoff, 1, 2.5, yaw=None)
        drone.values["supervisor.info"] |= FLYING | PLANNING
        drone.values["stateEstimate.z"] = 1.0
        press_until("f", ahead_and_left)
        expect("l", cf.high_level_commander.land, 0, 2.5, yaw=None)
        expect("x", cf.supervisor.send_emergency_stop)
        tagalong.interrupt()
        eventually(lambda: not drone.bridged)

    for step, values in waypoints():
        assert step == made_by_cflib(cf.high_level_commander.go_to, *values)


def fly_stand_in():
    port = free_port(socket.SOCK_STREAM)
    with Tagalong(
        "sim", "--serve", f"crazyflie+tcpin://127.0.0.1:{port}", "--fps", "1"
    ) as sim:
        eventually(lambda: sim.said("Serving"))
        # Its usual way to connect also reads parameters and memories, which the stand-in lacks.
        cf = client(12)
        cf.link = TcpDriver()
        cf.link.connect(f"tcp://127.0.0.1:{port}", None, None)
        eventually(lambda: cf.link.cpx._router._rxQueues)
        cf.incoming.daemon = True
        cf.incoming.start()
        try:
            fly_with_cflib(cf, sim)
        finally:
            cf.link._thread.stop()
            cf.link.cpx._router.transport()


def fly_with_cflib(cf, sim):
    listed = threading.Event()
    cf.log.refresh_toc(listed.set, TocCache())
    eventually(listed.is_set)
    state = {}
    log = LogConfig("state", 50)
    log.add_variable("stateEstimate.z")
    log.add_variable("stateEstimate.yaw")
    cf.log.add_config(log)
    log.data_received_cb.add_callback(lambda _, values, __: state.update(values))
    log.start()

    cf.high_level_commander.takeoff(1, 1, yaw=None)
    eventually(lambda: state.get("stateEstimate.z", 0) > 0.8)
    cf.high_level_commander.go_to(-5, -2, 1, 0.6, 0)
    eventually(lambda: state["stateEstimate.yaw"] > 25)
    cf.commander.send_hover_setpoint(0, 0, 0, 1)
    eventually(lambda: sim.said("locked") and state["stateEstimate.z"] < 0.1)


run_together((play_crazyflie, 7), (play_crazyflie, 12), (fly_stand_in,))
