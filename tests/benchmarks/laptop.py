"""Speed and memory of the real command: python -m tests.benchmarks.laptop [MEASURE...]

The video is the demo's first rounds at 720p and 30 frames a second. `watch` needs the train extra to compare.
"""

import asyncio
import json
import os
import socket
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, cycle, islice
from pathlib import Path

import cv2
import httpx
import numpy as np
import psutil

from companion.core.store import Store
from companion.games.love_letter.film import Habits, LetterFilm, demo_rounds
from companion.live.demo import SEATS
from companion.live.session import Session
from companion.live.setup import Setup
from tests.helpers import DRAW, run, serving, write_video
from vision.assets import CHECKPOINT
from vision.capture.frames import Recording
from vision.capture.photos import jpeg
from vision.cards.finder import Finder
from vision.synthetic.stage import FPS, Setting, Stage

TABLE = ["--players", "Ada,Bo,Cy", "--seats", " ".join(f"{x},{y}" for x, y in SEATS)]


class TimedStage(Stage):
    """Notes when the hand starts to leave each card."""

    def visit(self, seat, to, bring=(), take=(), stay=0.3):
        yield from super().visit(seat, to, bring, take, stay)
        if bring and np.linalg.norm(to - self.middle) > 2 * self.setting.card:
            self.let_go = [*getattr(self, "let_go", []), self.t - 4 / FPS]


def film(rounds):
    stage = TimedStage(Setting(), np.random.default_rng(3))
    stage.clutter()
    table = LetterFilm(stage, Setup().load_deck(), SEATS, Habits(nudge=0.08))
    return stage, chain(stage.wait(1), *(table.round(game) for game in demo_rounds(3)[1 : 1 + rounds]))


def camera(frames, fps):
    """An MJPEG camera on the loopback. `sent[n]` is when frame n went out."""

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            began = time.monotonic()
            for number, frame in enumerate(frames):
                time.sleep(max(0, began + number / fps - time.monotonic()))
                server.sent.append(time.monotonic())
                self.wfile.write(
                    b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(frame), frame)
                )

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Stream)
    server.sent, server.handle_error = [], lambda *arguments: None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server, f"http://127.0.0.1:{server.server_port}/"


def latency():
    stage, frames = film(3)
    packed = [jpeg(frame) for frame, _ in frames]
    server, address = camera(packed[:12] * 5 + packed, FPS)
    shown = {}
    with (
        serving("play", "--camera", address, "--new", *TABLE) as table,
        httpx.Client(trust_env=False, timeout=20) as phone,
    ):
        phone.get(table.link)
        with phone.stream("GET", table.link.split("?")[0] + "api/stream") as stream:
            for line in stream.iter_lines():
                for entry in json.loads(line[6:])["match"]["recent"] if line.startswith("data: {") else []:
                    if entry["event"]["event"] == "card":
                        shown.setdefault(entry["id"], time.monotonic())
                if len(server.sent) >= len(packed) + 60:
                    break
        memory = psutil.Process(table.pid).memory_info().rss / 1e6
    delays = [at - server.sent[60 + round(t * FPS) - 1] for at, t in zip(shown.values(), stage.let_go, strict=True)]
    return f"{np.percentile(delays, 95):.2f} s at the 95th percentile of {len(delays)} cards; {memory:.0f} MB"


def watch():
    from ultralytics import YOLO

    with tempfile.TemporaryDirectory() as scratch:
        stage, frames = film(2)
        video = write_video(
            Path(scratch) / "table.mp4", (shot for n, shot in enumerate(frames) for _ in range(2 + n % 2)), 30
        )
        began = time.perf_counter()
        assert "Round 2" in run("watch", video, *TABLE).stdout
        ours, model, capture = time.perf_counter() - began, YOLO(CHECKPOINT), cv2.VideoCapture(str(video))
        model.predict(capture.read()[1], imgsz=640, verbose=False)
        began = time.perf_counter()
        for _ in range(60):
            model.predict(capture.read()[1], imgsz=640, verbose=False)
        theirs = (time.perf_counter() - began) / 60 * stage.t * 30
    return f"{stage.t / ours:.1f}x real time, and {theirs / ours:.0f}x faster than predict on every frame (timed on 60)"


def still():
    stage, frames = film(1)
    list(islice(frames, 250))
    _, address = camera(islice(cycle([jpeg(stage.shoot()[0]) for _ in range(8)]), 1500), 30)
    with serving("play", "--camera", address, "--new", *TABLE) as table:
        time.sleep(6)
        return f"{psutil.Process(table.pid).cpu_percent(20):.0f}% of one core, with MJPEG at 30 frames a second"


def start():
    times = []
    for _ in range(5):
        began = time.perf_counter()
        with serving("play", "--camera", "none", "--new", *TABLE) as table, httpx.Client(trust_env=False) as phone:
            phone.get(table.link)
            assert phone.get(table.link.split("?")[0] + "api/state").json()["match"]
            times.append(time.perf_counter() - began)
    return f"{max(times):.1f} s, the slowest of 5"


def phones():
    async def crowd(table, events=300):
        base, told, seen = table.link.split("?")[0], {}, [{} for _ in range(19)]
        async with httpx.AsyncClient(trust_env=False, timeout=30) as client:
            await client.get(table.link)
            with socket.socket() as stalled:
                stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
                stalled.connect(("127.0.0.1", table.port))
                cookie = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
                stalled.sendall(f"GET /api/stream HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {cookie}\r\n\r\n".encode())

                async def listen(times):
                    async with client.stream("GET", f"{base}api/stream") as stream:
                        async for line in stream.aiter_lines():
                            if line.startswith("data: {"):
                                for count in range(len(times) + 1, json.loads(line[6:])["match"]["events"] + 1):
                                    times[count] = time.monotonic()
                            if len(times) > events:
                                return

                listening = asyncio.gather(*map(listen, seen))
                await asyncio.sleep(1)
                for count in range(2, events + 2):
                    told[count] = time.monotonic()
                    await client.post(f"{base}api/events", json={"event": DRAW})
                    await asyncio.sleep(0.04)
                await asyncio.wait_for(listening, 10)
                stalled.settimeout(10)
                received = b""
                while b'"events": %d' % (events + 1) not in received:
                    received = received[-100:] + stalled.recv(65536)
        delays = [times[count] - told[count] for times in seen for count in told]
        return f"all {events} events reached all 20; the other 19 within {1000 * max(delays):.0f} ms"

    with serving("play", "--camera", "none", "--new", *TABLE) as table:
        return asyncio.run(crowd(table))


def memory(hours=3):
    """Three hours of play, as fast as it goes. Run it alone, since it measures this process."""
    stage, frames = film(2)
    with tempfile.TemporaryDirectory() as scratch:
        film_file, times = Path(scratch) / "frames", []
        with film_file.open("wb") as file:
            for frame, t in frames:
                times.append((t, file.tell(), file.write(jpeg(frame, quality=80))))
        length, sizes = stage.t, []
        del stage, frames

        def evening():
            with film_file.open("rb") as file:
                for lap in range(int(hours * 3600 / length) + 1):
                    for t, offset, size in times:
                        file.seek(offset)
                        yield cv2.imdecode(np.frombuffer(file.read(size), np.uint8), cv2.IMREAD_COLOR), lap * length + t
                    sizes.append(psutil.Process().memory_info().rss / 1e6)

        session = Session(Store(Path(scratch)), Finder())
        session.start(Setup(players=["Ada", "Bo", "Cy"], seats=SEATS))
        session.camera.use_source("film", Recording(evening(), speed=1000))
        while session.camera.status != "ended":
            time.sleep(1)
        marks = ", ".join(f"{sizes[round(share * (len(sizes) - 1))]:.0f}" for share in (0.1, 1 / 3, 2 / 3, 1))
        return f"{marks} MB after a tenth, a third, two thirds and all of {hours} h ({session.match_id} matches)"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TABLECOP_HOME=home, YOLO_OFFLINE="true")
        for measure in sys.argv[1:] or ["start", "phones", "still", "latency", "watch"]:
            print(f"{measure}: {globals()[measure]()}", flush=True)
