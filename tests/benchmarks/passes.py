"""How soon a hole card is confirmed, while four phones send passes and the table camera runs.

python -m tests.benchmarks.passes

The phones are HTTP clients that send frames as the page does.
"""

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import httpx
import numpy as np

from companion.games.love_letter.players import CLASSIC
from companion.live.setup import Setup
from tests.benchmarks.laptop import camera, film
from tests.helpers import serving
from vision.capture.photos import jpeg
from vision.synthetic.passes import a_pass, ceiling
from vision.synthetic.stage import FPS

LOOK_EVERY, CONFIRM_AFTER, FRAMES = 0.05, 0.55, 18
"""Seconds, as the page has them; and the looks that a pass lasts."""


def phone(link, player, passes=15):
    rng, deck, delays = np.random.default_rng(player), Setup().load_deck(), []
    above = ceiling(rng)
    films = [list(a_pass(rng, above, deck.pictures[rng.choice(CLASSIC)][0], FRAMES)) for _ in range(passes)]
    with httpx.Client(base_url=link.split("?")[0], trust_env=False, timeout=20) as client:
        client.get(link)
        client.put("api/role", json={"role": str(player)})
        for number, frames in enumerate(films):
            near = [
                jpeg(frame)
                for frame in frames
                if (np.abs(frame[..., 1].astype(int) - above[..., 1]) > 22).mean() > 0.05
            ]
            time.sleep(rng.uniform(1, 4))
            began, read = time.monotonic(), False
            time.sleep(LOOK_EVERY)
            while not read and (look := int((time.monotonic() - began) / LOOK_EVERY)) < len(near):
                read = (
                    client.post(f"api/hand/frame?number={number}", content=near[look]).raise_for_status().json()["read"]
                )
            if not read:
                read = client.post(f"api/hand/frame?number={number}&last=true", content=near[len(near) // 2]).json()[
                    "read"
                ]
            delays.append(max(CONFIRM_AFTER, time.monotonic() - began) if read else np.inf)
    return delays


def main():
    _, address = camera(cycle([jpeg(frame) for frame, _ in islice(film(1)[2], 500)]), FPS)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TABLECOP_HOME=home)
        with serving("play", "--camera", address, "--players", "Ada,Bo,Cy,Di") as table, ThreadPoolExecutor(4) as pool:
            delays = np.concatenate(list(pool.map(phone, [table.link] * 4, range(4))))
    median, late = np.percentile(delays, [50, 95], method="higher")
    print(
        f"{np.isfinite(delays).sum()} of {len(delays)} passes read; "
        f"{median:.2f} s at the median, {late:.2f} s at the 95th percentile"
    )


if __name__ == "__main__":
    main()
