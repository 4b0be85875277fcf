"""The commands for a live table: `play`, `demo` and `doctor`."""

import tempfile
import threading
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from typer import Option

from companion.cli import options
from companion.cli.options import DEFAULT_HOST, DEFAULT_PORT
from companion.core.terminal import language, say, tell, text


def play(
    camera: options.Camera = None,
    game: options.Game = None,
    rules: options.Rules = None,
    players: options.Players = None,
    deck: options.Deck = None,
    seats: options.Seats = None,
    house: options.House = None,
    new: Annotated[bool, Option("--new", help=text("help.new"))] = False,
    model: options.Model = None,
    host: options.Host = DEFAULT_HOST,
    port: options.Port = DEFAULT_PORT,
    browser: options.Browser = True,
) -> None:
    from companion.cli.cameras import open_camera
    from companion.core.home import home
    from companion.core.language import Speaker
    from companion.core.salvage import salvage
    from companion.core.store import Store, owning
    from companion.decks.shelf import every_deck
    from companion.live import archive, opening
    from companion.live.camera_loop import is_file, open_source
    from companion.live.session import Session
    from companion.web.network import listen
    from companion.web.server import Scoreboard
    from vision.capture.cameras import without_password
    from vision.cards.finder import Finder

    with owning(home()), ExitStack() as closing_down:
        listening, finder = listen(host, port), Finder(model)
        if losses := salvage(home()):
            say(" ".join(map(Speaker(language()).say, losses)))
        session = Session(store := Store(home()), finder)
        closing_down.callback(session.camera.close)
        last_time = session.snapshot.setup
        if (last := last_time.deck) and last not in every_deck() and not Path(last).is_dir():
            tell("deck_gone", name=last)
            last_time = last_time.model_copy(update={"deck": None})
        setup = options.chosen(last_time, game, rules, players, deck, seats, house)
        setup.files()
        if players is not None or seats:
            setup.header()
        setup.places()
        # Opened before anything is stored, so that a mistyped camera cannot cost the match in progress.
        camera, source = open_camera(camera, store.setting("camera", ""))
        if source:
            closing_down.callback(source.close)
        recording = str(Path(camera).resolve()) if is_file(camera) else None
        ready = players is not None or bool(seats) or bool(recording and len(setup.players) > 1)
        for line in session.change(
            opening.begin, opening.Wish(setup, setup == last_time, ready, new, recording), losses
        ):
            say(Speaker(language()).say(line))
        if recording and (playing := session.snapshot.playing) and playing.reached:
            source = open_source(camera, playing.reached)
        scoreboard = Scoreboard(session, host, listening)
        if store.damaged:
            tell("damaged_settings", names=", ".join(sorted(store.damaged)))
        name = Path(camera).name if recording else without_password(camera)
        session.camera.given = {} if camera in ("none", "phone") else {name: recording or camera}
        session.camera.use_source(name, source)
        # Nobody should wait for the summaries that are missing.
        threading.Thread(target=archive.past_matches, args=(session,), daemon=True).start()
        scoreboard.serve_table(browser)


def demo(
    game: options.Game = None,
    speed: Annotated[float, Option(min=0.1, max=50, help=text("help.speed"))] = 1,
    model: options.Model = None,
    host: options.Host = DEFAULT_HOST,
    port: options.Port = DEFAULT_PORT,
    browser: options.Browser = True,
) -> None:
    from companion.core.store import Store
    from companion.games.catalog import game_named
    from companion.live.demo import run_show
    from companion.live.session import Session
    from companion.web.network import listen
    from companion.web.server import Scoreboard
    from vision.cards.finder import Finder

    chosen, listening = game_named(game or "love-letter"), listen(host, port)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, closing(Store(Path(scratch))) as store:
        session, stop = Session(store, Finder(model), demo=True), threading.Event()
        show = run_show(session, chosen, speed, stop)
        try:
            Scoreboard(session, host, listening).serve_table(browser)
        finally:
            stop.set()
            show.join()


def doctor(
    camera: options.Camera = None,
    model: options.Model = None,
    host: options.Host = DEFAULT_HOST,
    port: options.Port = DEFAULT_PORT,
) -> None:
    from companion.cli.doctor import examine

    for fine, finding in examine(camera, model, host, port):
        tell("doctor.fine" if fine else "doctor.change", finding=finding)
