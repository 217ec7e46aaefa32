"""How soon a history's page answers a click in Chromium. Usage: first_click.py PAGE TIMES

The clock starts when the browser is asked for the page, and stops at the first frame after the
large chart was drawn. It takes in the driver's own delays. tests/cli/page must be on PYTHONPATH.
"""
import statistics
import sys

from browser import launch


def measure(browser, path):
    browser.open(path)
    loaded = browser.value("performance.now()")
    browser.click(".card")
    charts, answered = browser.value("[all('#plot svg').length, performance.now()]")
    if not charts:
        sys.exit("the click opened no chart")
    return loaded, answered


with launch("chromium") as chromium:
    times = [measure(chromium, sys.argv[1]) for _ in range(int(sys.argv[2]))]
for name, values in zip(("loaded", "answered a click"), zip(*times)):
    print(f"{sys.argv[1]}: {name} after {statistics.median(values):.0f} ms "
          f"(median; at most {max(values):.0f} ms)")
