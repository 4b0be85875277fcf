"""The commands for a live table: `play`, `demo` and `doctor`."""

import tempfile
import threading
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from companion.cli import options
from companion.cli.options import DEFAULT_HOST, DEFAULT_PORT
from companion.cli.terminal import say

if TYPE_CHECKING:
    from companion.live.session import Session
    from companion.live.setup import Setup


def _carries_on(session: "Session", wanted: "Setup", recording: str | None) -> bool:
    """Resume the stored match, unless the flags ask for another."""
    from companion.core.errors import RefusalError, StoreError
    from companion.games.catalog import start_referee
    from companion.live.people import index_of

    store = session.store
    if not (current := store.setting("current", 0)) or (recording and recording != store.setting("recording")):
        return False
    try:
        stored = store.match(current)
        players, seated = stored.header.players, start_referee(stored.header, (e.event for e in stored.entries)).seated
    except StoreError:
        raise
    except RefusalError:
        say(RefusalError("damaged", match=current).args[0].capitalize() + ".")
        return False
    same_rules = (wanted.game, wanted.rules, wanted.options) == (
        stored.header.game,
        stored.header.rules,
        stored.header.options or {},
    )
    named = [index_of(name, players) for name in wanted.players]
    same_names = named in (list(range(len(players))), list(seated))
    no_flags = wanted == session.setup
    if not (no_flags or (same_rules and same_names)):
        return False
    session.resume(wanted.deck)
    for player, place in zip(named, wanted.seats, strict=False):
        if player is not None:
            session.seats.places[player] = place
    return True


def play(
    camera: options.Camera = None,
    game: options.Game = None,
    rules: options.Rules = None,
    players: options.Players = None,
    deck: options.Deck = None,
    seats: options.Seats = None,
    house: options.House = None,
    new: Annotated[bool, Option("--new", help="Start a new match instead of resuming the last.")] = False,
    model: options.Model = None,
    host: options.Host = DEFAULT_HOST,
    port: options.Port = DEFAULT_PORT,
    browser: options.Browser = True,
) -> None:
    """Referee a live table. What the flags leave out is set on the page."""
    from companion.core.home import home
    from companion.core.language import Speaker
    from companion.core.salvage import salvage
    from companion.core.store import Store, owning
    from companion.decks.shelf import shelf
    from companion.live.camera_loop import is_file, open_source, plain_name, usual_camera
    from companion.live.session import Session
    from companion.web.network import listen
    from companion.web.server import Scoreboard
    from vision.capture.cameras import without_password
    from vision.cards.finder import Finder

    with owning(home()), ExitStack() as closing_down:
        listening, finder = listen(host, port), Finder(model)
        if losses := salvage(home()):
            say(" ".join(map(Speaker().say, losses)))
        session = Session(store := Store(home()), finder)
        session.losses = losses
        closing_down.callback(session.camera.close)
        if (last := session.setup.deck) and last not in shelf() and not Path(last).is_dir():
            say(f"The deck {last} is gone, so the bundled one is used.")
            session.setup.deck = None
        setup = options.chosen(session.setup, game, rules, players, deck, seats, house)
        setup.files()
        if players is not None or seats:
            setup.header()
        setup.places()
        camera = plain_name(camera) if camera else usual_camera(store.setting("camera", ""))
        recording = str(Path(camera).resolve()) if is_file(camera) else None
        # Opened before anything is stored, so that a mistyped camera cannot cost the match in progress.
        if source := open_source(camera):
            closing_down.callback(source.close)
        if not new and _carries_on(session, setup, recording):
            say("Carrying on with the last match; --new starts another.")
            if recording:
                source = open_source(camera, max((event.t or 0 for event in session.match.events), default=0))
        else:
            session.prepare(setup)  # First, as the deck may yet be refused.
            if players is not None or seats or (recording and len(setup.players) > 1):
                session.start(setup)
            else:
                session.put_away()
        store.remember(recording=recording)
        scoreboard = Scoreboard(session, host, listening)
        if store.damaged:
            say(f"These settings were damaged, and have their defaults again: {', '.join(sorted(store.damaged))}.")
        name = Path(camera).name if recording else without_password(camera)
        session.camera.given = {} if recording or camera in ("none", "phone") else {name: camera}
        session.camera.use_source(name, source)
        # An earlier release kept no summaries, and nobody should wait for them.
        threading.Thread(target=session.past_matches, daemon=True).start()
        scoreboard.serve_table(browser)


def demo(
    game: options.Game = None,
    speed: Annotated[float, Option(min=0.1, max=50, help="How many times faster than life.")] = 1,
    model: options.Model = None,
    host: options.Host = DEFAULT_HOST,
    port: options.Port = DEFAULT_PORT,
    browser: options.Browser = True,
) -> None:
    """Watch the referee at a simulated table; no camera is needed."""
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
    """Check the camera, light, card size, model and network, and say what to change."""
    from companion.cli.doctor import examine

    for fine, text in examine(camera, model, host, port):
        say(f"{'ok    ' if fine else 'CHANGE'} {text}")
