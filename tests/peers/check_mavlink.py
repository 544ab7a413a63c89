"""pymavlink plays each autopilot for `follow`, and a companion for `sim --serve`."""

import json
import socket
import time

from harness import (
    Deck,
    Tagalong,
    eventually,
    follow,
    free_port,
    in_background,
    run_together,
)
from pymavlink.dialects.v20 import common as mav


class Line:
    def __init__(self, system, component, peer=None):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.peer = peer
        self.codec = mav.MAVLink(self, system, component)
        self.heard = []
        in_background(self.listen)

    def write(self, data):
        if self.peer:
            self.socket.sendto(data, self.peer)

    def listen(self):
        while True:
            data, self.peer = self.socket.recvfrom(4096)
            self.heard += self.codec.parse_buffer(data)

    def all(self, name):
        return [message for message in self.heard if message.get_type() == name]


def moves(target):
    return any((target.vx, target.vy, target.vz, target.yaw_rate))


def play_autopilot(autopilot, our_mode):
    line = Line(7, 1)
    start = time.monotonic()
    landed = mav.MAV_LANDED_STATE_TAKEOFF

    def report():
        stamp = int(1000 * (time.monotonic() - start))
        armed = mav.MAV_MODE_FLAG_SAFETY_ARMED | mav.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED
        line.codec.extended_sys_state_send(0, landed)
        line.codec.heartbeat_send(
            mav.MAV_TYPE_QUADROTOR, autopilot, armed, our_mode, mav.MAV_STATE_ACTIVE
        )
        line.codec.local_position_ned_send(stamp, 3, 4, -1.5, 0, 0, 0)
        line.codec.attitude_send(stamp, 0, 0, 1, 0, 0, 0)

    def targets():
        return line.all("SET_POSITION_TARGET_LOCAL_NED")

    port = line.socket.getsockname()[1]
    with follow(Deck(), f"mavlink+udp://127.0.0.1:{port}?id=7") as tagalong:
        eventually(
            lambda: tagalong.said("Not steering: the drone is on the ground"), report
        )
        assert not any(map(moves, targets()))
        assert autopilot == mav.MAV_AUTOPILOT_PX4 or not targets()

        landed = mav.MAV_LANDED_STATE_IN_AIR
        eventually(
            lambda: any(t.vx > 0.2 and t.yaw_rate < -0.1 for t in targets()), report
        )
        tagalong.interrupt()
        eventually(lambda: not moves(targets()[-1]))
        logged = [json.loads(text) for text in tagalong.lines if text[0] == "{"]
        assert logged[-1]["drone"]["position"] == [3, -4, 1.5]

    for target in targets():
        assert target.coordinate_frame == mav.MAV_FRAME_BODY_NED
        assert target.type_mask == 0x05C7
        assert (target.target_system, target.target_component) == (7, 1)
        assert target.get_srcComponent() == mav.MAV_COMP_ID_ONBOARD_COMPUTER
    assert {beat.type for beat in line.all("HEARTBEAT")} == {
        mav.MAV_TYPE_ONBOARD_CONTROLLER
    }
    # Nothing arms, takes off or changes the mode.
    assert {c.command for c in line.all("COMMAND_LONG")} == {
        mav.MAV_CMD_SET_MESSAGE_INTERVAL
    }
    harmless = {"HEARTBEAT", "COMMAND_LONG", "PARAM_REQUEST_READ", "TIMESYNC"}
    assert {m.get_type() for m in line.heard} - harmless == {
        "SET_POSITION_TARGET_LOCAL_NED"
    }


def steer_stand_in():
    port = free_port(socket.SOCK_DGRAM)
    line = Line(1, 191, ("127.0.0.1", port))

    def forward_and_left():
        line.codec.set_position_target_local_ned_send(
            0,
            1,
            1,
            mav.MAV_FRAME_BODY_NED,
            0x05C7,
            0,
            0,
            0,
            0.3,
            0,
            0,
            0,
            0,
            0,
            0,
            -0.2,
        )

    with Tagalong("sim", "--serve", f"mavlink+udpin://127.0.0.1:{port}") as sim:
        eventually(lambda: sim.said("Serving"))
        eventually(
            lambda: any(a.yaw < -0.3 for a in line.all("ATTITUDE")), forward_and_left
        )
        eventually(
            lambda: any(p.vx > 0.1 and p.z < -1 for p in line.all("LOCAL_POSITION_NED"))
        )
        assert any(beat.custom_mode >> 16 == 6 for beat in line.all("HEARTBEAT"))
        eventually(lambda: line.all("HEARTBEAT")[-1].custom_mode >> 16 == 3)


run_together(
    (play_autopilot, mav.MAV_AUTOPILOT_PX4, 6 << 16),
    (play_autopilot, mav.MAV_AUTOPILOT_ARDUPILOTMEGA, 4),
    (steer_stand_in,),
)
