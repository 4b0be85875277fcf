"""Runs an installed `tablecop demo` until the scoreboard shows a card. It uses the standard library alone."""

import json
import subprocess
import sys
import time
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

command = [sys.argv[1], "demo", "--speed", "5", "--host", "127.0.0.1", "--port", "0", "--no-browser"]
with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as demo:
    try:
        link = next(line for line in demo.stdout if line.startswith("http://")).strip()
        address, phone = link.split("?")[0], build_opener(ProxyHandler({}), HTTPCookieProcessor())
        for page in (link, f"{address}static/main.js", f"{address}api/words", f"{address}api/decks/court/guard"):
            assert phone.open(page).read()
        for _ in range(120):
            if any(json.load(phone.open(f"{address}api/state"))["match"]["round"]["piles"]):
                print("The installed demo saw a card.")
                break
            time.sleep(0.5)
        else:
            sys.exit("The installed demo saw no card.")
    finally:
        demo.terminate()
