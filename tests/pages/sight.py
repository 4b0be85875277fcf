"""What a glance at the match must find. It lists whatever is outside the screen, covered, cut off or too small."""

OUT_OF_SIGHT = """(players) => {
  const faults = [], root = document.documentElement, all = (selector) => [...document.querySelectorAll(selector)];
  const smallest = root.matches(".tv") ? innerHeight / 55 : 8;
  const sheet = Math.min(...all("dialog").map((one) => one.getBoundingClientRect().top));
  if (all("#page .points").length !== players) faults.push("a score is missing");
  if (all("#message > *").length !== 1) faults.push("not one message");
  if (root.scrollHeight > innerHeight) faults.push("the page scrolls");
  const parts = all("#page :is(.points, .name, .badge), #message > *, #message :is(h2, p, .answers button)");
  const covers = all("#tool, #message > *, #bar").map((one) => one.getBoundingClientRect());
  for (const one of parts.filter((one) => one.getClientRects().length)) {
    const { top, left, bottom, right } = one.getBoundingClientRect();
    const isUnder = (box) => box.top < bottom - 1 && box.bottom > top + 1 && box.left < right && box.right > left;
    if (top < 0 || left < 0 || bottom > innerHeight + 1 || right > innerWidth + 1) faults.push(["outside", one]);
    if (parseFloat(getComputedStyle(one).fontSize) < smallest) faults.push(["too small", one]);
    if (one.closest(".player") && (bottom > sheet || covers.some(isUnder))) faults.push(["covered", one]);
  }
  const isCut = (one) => one.scrollHeight > one.clientHeight + 1 || one.scrollWidth > one.clientWidth + 1;
  faults.push(...all("main [data-fit]").filter(isCut).map((one) => ["cut off", one]));
  return faults.map((fault) => (fault.map ? `${fault[0]}: ${fault[1].textContent}` : fault));
}"""
