"""Speed and memory of the real command: python -m tests.benchmarks.laptop [MEASURE...]

The video is the demo's lively table at 720p.
"""

import asyncio
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, cycle, islice
from pathlib import Path

import cv2
import httpx
import numpy as np
import psutil

from companion.core.store import Store
from companion.games.love_letter.film import LIVELY, LetterFilm, demo_rounds
from companion.live.demo import SEATS
from companion.live.setup import Setup
from tests.helpers import DRAW, run, serving, write_video
from tests.sessions import OpenSession
from vision.assets import FINDER
from vision.capture.frames import Recording
from vision.capture.photos import jpeg
from vision.cards.finder import Finder
from vision.synthetic.stage import FPS, WEBCAM, Stage

TABLE = ["--players", "Ada,Bo,Cy", "--seats", " ".join(f"{x},{y}" for x, y in SEATS)]


def film(rounds):
    """The demo's table, which is lively: what it really shows, and its frames."""
    stage = Stage(WEBCAM, np.random.default_rng(3))
    stage.clutter()
    table = LetterFilm(stage, Setup().load_deck(), SEATS, LIVELY)
    return stage, table, chain(stage.wait(1), *(table.round(game) for game in demo_rounds(3)[1 : 1 + rounds]))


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


def play(rounds=4):
    _, truth, frames = film(rounds)
    packed, lead, shown = [jpeg(frame) for frame, _ in frames], 5 * FPS, {}
    server, address = camera(packed[:FPS] * 5 + packed + packed[-1:] * FPS, FPS)
    with (
        serving("play", "--camera", address, "--new", *TABLE) as table,
        httpx.Client(trust_env=False, timeout=20) as phone,
    ):
        phone.get(table.link)
        (process := psutil.Process(table.pid)).cpu_percent()
        with phone.stream("GET", table.link.split("?")[0] + "api/stream") as stream:
            for line in stream.iter_lines():
                for entry in json.loads(line[6:])["match"]["recent"] if line.startswith("data: {") else []:
                    if (event := entry["event"])["event"] == "card":
                        shown.setdefault(entry["id"], (event["player"], event["card"], time.monotonic()))
                if len(server.sent) >= len(packed) + lead:
                    break
        cpu, memory = process.cpu_percent(), process.memory_info().rss / 1e6
    delays, waiting = [], list(shown.values())
    for laid in (laid for laid in truth.laid if laid.t is not None):
        clear_at = server.sent[lead + round(laid.t * FPS) - 1]
        near = [one for one in waiting if one[:2] == (laid.player, laid.card) and abs(one[2] - clear_at) < 10]
        delays.append(max(0, near[0][2] - clear_at) if near else 10)
        waiting = [one for one in waiting if one not in near[:1]]
    median, late = np.percentile(delays, [50, 95])
    return (
        f"{median:.2f} s to the phone at the median and {late:.2f} s at the 95th percentile of {len(delays)} cards; "
        f"{cpu:.0f}% of one core; {memory:.0f} MB"
    )


def timed(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def watch():
    """It needs ffmpeg and the `train` extra. Ultralytics is timed on the first frames, as its time does not vary."""
    from vision.training.trainer import YOLO  # It keeps Ultralytics from calling home.

    with tempfile.TemporaryDirectory() as scratch:
        stage, _, frames = film(2)
        # Each frame is given two or three times, with fresh noise, as a camera at 30 a second would cost.
        grain = [np.random.default_rng(n).integers(0, 4, (720, 1280, 3), np.uint8) for n in range(3)]
        shots = ((cv2.add(frame, grain[k]), t) for n, (frame, t) in enumerate(frames) for k in range(2 + n % 2))
        video = write_video(Path(scratch) / "table.mp4", shots, 30)
        done, ours = timed(lambda: run("watch", video, *TABLE))
        assert "Round 2" in done.stdout
        _, decoding = timed(
            lambda: subprocess.run(["ffmpeg", "-v", "error", "-i", video, "-f", "null", "-"], check=True)
        )
        results = YOLO(FINDER.with_suffix(".pt")).predict(str(video), stream=True, verbose=False)
        next(results)
        predicting = timed(lambda: list(islice(results, 100)))[1] / 100 * 30 * stage.t
        return (
            f"{stage.t / ours:.1f}x real time, {ours / decoding:.1f}x ffmpeg's time to decode it, "
            f"and {ours / predicting:.2f}x that of Ultralytics' predict on every frame"
        )


def still():
    """Hands and cards lie on the table, and nothing moves but the sensor's noise."""
    stage, _, frames = film(1)
    list(islice(frames, 250))
    for person in stage.people:
        person.step = lambda t: None
    _, address = camera(islice(cycle([jpeg(stage.shoot()[0]) for _ in range(8)]), 1500), 30)
    with serving("play", "--camera", address, "--new", *TABLE) as table:
        time.sleep(10)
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


def film_to(path):
    """Write two rounds as one JPEG after another. Gives each frame's time, offset and size, and the film's length."""
    stage, _, frames = film(2)
    with path.open("wb") as file:
        return [(t, file.tell(), file.write(jpeg(frame, quality=80))) for frame, t in frames], stage.t


def memory(hours=1.5):
    """Ten matches or more, as fast as it goes. Name no other measure with it, since it measures this process."""
    with tempfile.TemporaryDirectory() as scratch:
        film_file, sizes = Path(scratch) / "frames", []
        # The renderer's memory is not the product's.
        with ProcessPoolExecutor(1) as pool:
            times, length = pool.submit(film_to, film_file).result()

        def evening():
            with film_file.open("rb") as file:
                for lap in range(int(hours * 3600 / length) + 1):
                    for t, offset, size in times:
                        file.seek(offset)
                        yield cv2.imdecode(np.frombuffer(file.read(size), np.uint8), cv2.IMREAD_COLOR), lap * length + t
                    sizes.append(psutil.Process().memory_info().rss / 1e6)

        session = OpenSession(Store(Path(scratch)), Finder())
        session.start(Setup(players=["Ada", "Bo", "Cy"], seats=SEATS))
        session.camera.use_source("film", Recording(evening(), speed=1000))
        while session.camera.status != "ended":
            time.sleep(1)
        thirds = (f"{np.median(part):.0f} ({min(part):.0f} to {max(part):.0f})" for part in np.array_split(sizes, 3))
        return f"{', '.join(thirds)} MB at the median of each third of {hours} h ({session.match_id} matches)"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TABLECOP_HOME=home)
        for measure in sys.argv[1:] or ["start", "phones", "still", "play", "watch"]:
            print(f"{measure}: {globals()[measure]()}", flush=True)
