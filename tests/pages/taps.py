"""What a finger does on the pages."""

from playwright.sync_api import expect

# In place of a voice, which Chromium lacks here. A line takes `pace` milliseconds a letter.
VOICE = """(() => {
  let timer;
  Object.assign(window, { said: [], cut: [], pace: 0 });
  speechSynthesis.speak = (line) => {
    if (!line.text) return;
    said.push(line.text);
    window.speaking = true;
    timer = setTimeout(() => ((window.speaking = false), line.onend()), pace * line.text.length);
  };
  speechSynthesis.cancel = () => (clearTimeout(timer), cut.push(said[said.length - 1]), (window.speaking = false));
})()"""


def said(page):
    """Since the last time, once the voice has fallen silent."""
    while page.evaluate("window.speaking"):
        page.wait_for_timeout(10)
    return page.evaluate("said.splice(0)")


def topmost(page):
    """It is looked for again at each try, as a sheet may close after the board has changed."""
    return page.locator("body, dialog[open]").last


def tap(page, name, exact=True):
    topmost(page).get_by_role("button", name=name, exact=exact).first.click()


def choose(page, name):
    topmost(page).get_by_role("radio", name=name, exact=True).first.check()


def settled(page):
    expect(page.locator("dialog")).to_have_count(0)


def menu(page, name):
    tap(page, "Menu")
    tap(page, name)


def enter(page, player, card):
    edits = "import('/static/api.js').then((module) => module.app.state.edits)"
    before = page.evaluate(edits)
    tap(page, "+ Enter")
    choose(page, player)
    tap(page, card)
    settled(page)
    while page.evaluate(edits) == before:
        page.wait_for_timeout(20)


def seat(page, name):
    return page.get_by_role("region", name=name, exact=True)


def address(page, path):
    return f"{page.url.split('?')[0]}api/{path}"


def state_of(page):
    return page.request.get(address(page, "state")).json()


def caught_up(*pages):
    """Waits until each has drawn the newest state."""
    revision = state_of(pages[0])["revision"]
    for page in pages:
        while page.evaluate("import('/static/api.js').then(({ app }) => app.state?.revision ?? -1)") < revision:
            page.wait_for_timeout(10)


def tell(page, *events, **more):
    """Enter events as another program would, and wait until the page has them."""
    for event in events:
        assert page.request.post(address(page, "events"), data={"event": event, **more}).ok
    caught_up(page)


def to_the_players(page):
    tap(page, "Love Letter, printed from tablecop")
    expect(page.get_by_text("Will a camera watch")).to_be_visible()
    tap(page, "Next")
    expect(page.get_by_text("Who is playing?")).to_be_visible()
