"""Sockets, addresses and terminals. Other systems are mocks."""

import asyncio
import io
import socket
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from companion.cli.doctor import last_frames
from companion.live.camera_loop import plain_name, usual_camera
from companion.web import network, server
from companion.web.state_routes import big_screen
from vision.errors import InputError


def test_an_answer_does_not_wait_for_an_acknowledgement():
    with network.listen("127.0.0.1", 0) as listening, socket.create_connection(listening.getsockname()):
        accepted = listening.accept()[0]
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        accepted.close()


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="needs IPv6")
def test_every_ipv6_address_takes_ipv4_too():
    with network.listen("::", 0) as listening:
        assert not listening.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)


@pytest.mark.parametrize(("name", "address"), [("bridge100", "192.168.64.1"), ("Ethernet 2", "192.168.56.1")])
def test_the_wi_fi_comes_before_a_virtual_machines_bridge(monkeypatch, name, address):
    adapters = [
        SimpleNamespace(nice_name=n, ips=[SimpleNamespace(ip=ip)]) for n, ip in ((name, address), ("en0", "10.0.0.7"))
    ]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    assert network.public_name("0.0.0.0") == "10.0.0.7"


def test_the_code_is_drawn_in_any_encoding(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252", "replace"))
    server._print_code("http://10.0.0.7:8470/")
    assert (b"?" in written.getvalue(), written.getvalue().count(b"\x1b[7m") > 50) == (False, True)


def test_the_server_takes_the_selector_loop_whatever_the_systems_own(session, monkeypatch):
    async def serve(self, sockets):
        loops.append(type(asyncio.get_running_loop()))

    loops = []
    monkeypatch.setattr("asyncio.events.new_event_loop", lambda: pytest.fail("on Windows, this is the Proactor"))
    monkeypatch.setattr(server.Scoreboard, "serve", serve)
    with network.listen("127.0.0.1", 0) as listening:
        server.Scoreboard(session, "127.0.0.1", listening).run([listening])
    assert loops == [asyncio.SelectorEventLoop]


def test_with_no_webcam_play_starts_without_one_and_commands_use_the_remembered_camera(session, monkeypatch):
    monkeypatch.setattr("cv2_enumerate_cameras.enumerate_cameras", lambda backend: [])
    assert (usual_camera("Unplugged"), plain_name("Phone")) == ("none", "phone")
    session.store.remember(camera="phone")
    with pytest.raises(InputError, match="the camera is 'phone'"):
        last_frames(None)


def test_the_display_stays_on_only_while_this_computer_shows_the_big_screen(session, monkeypatch):
    with network.listen("127.0.0.1", 0) as listening:
        board = server.Scoreboard(session, "127.0.0.1", listening)
    modes, steps = [], iter(["192.0.2.7", "127.0.0.1", None, None])

    @contextmanager
    def mode(name):
        modes.append(name)
        yield

    def wait(_):
        if address := next(steps, ""):
            big_screen(SimpleNamespace(client=SimpleNamespace(host=address), app=board.app))
        return address == ""

    for name in ("running", "presenting"):
        monkeypatch.setattr(f"wakepy.keep.{name}", lambda name=name, **_: mode(name))
    monkeypatch.setattr(board._stopped, "wait", wait)
    board._keep_awake()
    assert modes == ["running", "presenting"]
