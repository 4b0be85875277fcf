"""Sockets, addresses and terminals. Other systems are mocks."""

import asyncio
import io
import os
import re
import signal
import socket
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from companion.cli import launcher, main
from companion.cli.cameras import open_camera
from companion.cli.doctor import last_frames
from companion.core import terminal
from companion.core.language import words
from companion.live.camera_loop import plain_name
from companion.web import closing, network, server
from companion.web.state_routes import big_screen
from tests.helpers import run, serving
from tests.vision.test_cameras import Driver
from vision.capture import webcams
from vision.errors import InputError

ROOT = Path(__file__).parents[2]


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
    assert (open_camera(None, "Unplugged"), plain_name("Phone")) == (("none", None), "phone")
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


def test_the_next_webcam_is_tried_if_the_first_gives_no_picture(monkeypatch):
    driver = Driver(monkeypatch, "linux", ["ipu", "usb"])
    driver.cameras[0].name = "Intel IPU6"
    monkeypatch.setattr(driver, "grab", lambda: driver.opened[-1][0] == 1)
    name, source = open_camera(None, "")
    source.close()
    assert name == "Webcam"


def test_a_webcam_that_was_given_by_its_number_is_opened_once(session, phone, monkeypatch):
    driver = Driver(monkeypatch, "win32", ["usb"])
    session.camera.use_source(*open_camera("0", ""))
    assert phone.get("/api/cameras").json() == ["Webcam"]
    phone.get("/api/cameras/0.jpg")
    phone.put("/api/camera", json={"name": "Webcam"})
    session.camera.close()
    assert len(driver.opened) == 1


def test_on_a_mac_the_main_thread_lets_a_replugged_webcam_be_listed(session, monkeypatch):
    driver = Driver(monkeypatch, "darwin", [])
    loop = SimpleNamespace(runUntilDate_=lambda date: driver.plug("usb"))
    foundation = SimpleNamespace(
        NSDate=SimpleNamespace(date=float), NSRunLoop=SimpleNamespace(mainRunLoop=lambda: loop)
    )
    monkeypatch.setitem(sys.modules, "Foundation", foundation)
    with network.listen("127.0.0.1", 0) as listening:
        asyncio.run(server.Scoreboard(session, "127.0.0.1", listening).on_tick(1))
    assert webcams.index_of("Webcam") == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_closing_the_terminal_lets_the_camera_go(tmp_path, name):
    watched = "import companion.cli, pathlib, signal; from companion.live.camera_loop import CameraLoop; "
    watched += "signal.signal(signal.SIGHUP, signal.SIG_DFL); "  # The tests may be running under nohup.
    watched += "CameraLoop.use_source = lambda *_: None; "
    watched += f"CameraLoop.close = lambda _: pathlib.Path({str(tmp_path / 'closed')!r}).touch(); "
    with serving("play", "--camera", "none", command=[sys.executable, "-c", watched + "companion.cli.main()"]) as table:
        httpx.get(table.link, trust_env=False)
        table.send_signal(getattr(signal, name))
        assert (table.wait(30), (tmp_path / "closed").exists()) == (0, True)


def test_on_windows_the_camera_is_let_go_before_the_window_closes(monkeypatch):
    handlers, closed = [], []
    kernel = SimpleNamespace(
        SetConsoleCtrlHandler=lambda handler, add: handlers.append(handler) if add else handlers.clear()
    )
    windows = SimpleNamespace(
        WINFUNCTYPE=lambda *_: lambda f: f, c_int=int, c_uint=int, windll=SimpleNamespace(kernel32=kernel)
    )
    monkeypatch.setattr(closing, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(closing, "ctypes", windows)
    with closing.closing_gently(lambda *_: None, lambda: closed.append(True)):
        assert [(handlers[0](event), len(closed)) for event in (0, 2)] == [(False, 0), (False, 1)]
    assert handlers == []


def test_windows_with_no_runtime_is_told_what_to_install(monkeypatch, capsys):
    def examine(*_):
        raise ImportError("DLL load failed while importing onnxruntime_pybind11_state: Impossibile trovare il modulo")

    monkeypatch.setattr("companion.cli.doctor.examine", examine)
    monkeypatch.setattr(sys, "argv", ["tablecop", "doctor"])
    with pytest.raises(SystemExit, match="2"):
        main()
    [line] = capsys.readouterr().err.splitlines()
    assert "Visual C++ Redistributable" in line


@pytest.mark.parametrize(
    ("settings", "system", "language"),
    [
        ({"LANG": "it_IT.UTF-8"}, "linux", "it"),
        ({"LANG": "it_CH", "LC_ALL": "C"}, "darwin", "en"),
        ({"LANGUAGE": "de:it", "LANG": "de_DE"}, "linux", "it"),
        ({}, "win32", "it"),
    ],
)
def test_the_terminal_has_the_computers_language(monkeypatch, settings, system, language):
    monkeypatch.setattr(terminal, "os", SimpleNamespace(environ=settings))
    monkeypatch.setattr(terminal, "sys", SimpleNamespace(platform=system))
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: 0x0410)
    monkeypatch.setattr(terminal, "ctypes", SimpleNamespace(windll=SimpleNamespace(kernel32=kernel)))
    assert terminal.language() == language


@pytest.mark.slow
def test_an_italian_computer_is_spoken_to_in_italian_and_json_stays_as_it_is(monkeypatch, tmp_path):
    monkeypatch.setenv("LANGUAGE", "it_IT")
    (record := tmp_path / "a.jsonl").write_text(
        '{"event": "game", "game": "love-letter", "players": ["Ada", "Bo"]}\n'
        '{"event": "card", "player": 0, "card": "princess"}'
    )
    assert ("Ada è fuori" in run("replay", record).stdout, "Ada is out" in run("replay", "--json", record).stdout) == (
        True,
        True,
    )
    assert "non esiste; controlla il nome" in run("scan", tmp_path / "none.jpg").stderr
    with serving("play", "--camera", "none") as table:
        assert table.said[0].startswith("Segnapunti")
        assert "è occupata" in run("demo", "--host", "127.0.0.1", "--port", table.port).stderr


def test_every_sentence_that_the_code_asks_for_exists():
    source = " ".join(
        path.read_text(encoding="utf-8") for name in ("companion", "vision") for path in (ROOT / name).rglob("*.py")
    )
    asked = {f"error.{key}" for key in re.findall(r'(?:Input|Refusal|IllegalEvent|Store)Error\(\s*"([\w.]+)"', source)}
    asked |= {f"terminal.{key}" for key in re.findall(r'\btell\("([\w.]+)"', source)}
    asked |= set(re.findall(r'\btext\("([\w.]+)"', source))
    assert (len(asked) > 150, asked - words("en").keys()) == (True, set())


@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_the_launcher_starts_play_from_an_awkward_path(monkeypatch, capsys, tmp_path, system):
    (python := tmp_path / "Zoë's 100% $HOME" / "python").parent.mkdir()
    python.write_text(f'#!/bin/sh\necho "$TABLECOP_HOME $*" > {tmp_path}/ran\n')
    python.chmod(0o755)
    monkeypatch.setenv("TABLECOP_HOME", str(python.parent))
    monkeypatch.setattr(launcher, "sys", SimpleNamespace(platform=system, executable=str(python)))
    monkeypatch.setattr(launcher, "user_desktop_path", lambda: tmp_path / "Scrivania")
    monkeypatch.setattr(launcher, "user_data_path", lambda: tmp_path / "share")
    launcher.launcher()
    [shortcut] = tmp_path.glob("**/tablecop.*")
    content = shortcut.read_text(encoding="utf-8")
    if system == "win32":
        assert f'"{str(python).replace("%", "%%")}" -P -m companion play || pause' in content
    else:
        # As a desktop reads its entry: the string's escapes, the field codes, and then the quotes.
        line = (
            re.findall("Exec=(.*)", content)[0].replace("\\\\", "\\").replace("%%", "%") if system == "linux" else None
        )
        subprocess.run(["sh", "-c", line] if line else [shortcut], check=True)
        assert (tmp_path / "ran").read_text(encoding="utf-8") == f"{python.parent} -P -m companion play\n"
    launcher.launcher(remove=True)
    assert list(tmp_path.glob("**/tablecop.*")) == []
    launcher.launcher(remove=True)
    assert capsys.readouterr().out.count("Removed") == 1


def test_make_asks_uv_for_a_python_when_the_computers_own_will_not_do(tmp_path):
    for name, script in (("python3", "exit 1"), ("uv", f'echo "$*" > {tmp_path}/asked')):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    subprocess.run(
        ["sh", ROOT / ".ci/make-venv", tmp_path / "venv"], env={"PATH": f"{tmp_path}:{os.defpath}"}, check=True
    )
    allowed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["requires-python"]
    assert f"--python {allowed if sys.platform != 'darwin' else '>=3.11,<3.14'} " in (tmp_path / "asked").read_text()
