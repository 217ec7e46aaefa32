"""Drives the pages that extended/page.bats wrote into the current folder.

Usage: BROWSER=chromium|firefox test_page.py [unittest's arguments]
"""
import contextlib
import csv
import io
import os
import subprocess
import unittest
import urllib.parse

from browser import DESKTOP, PHONE, launch
from stores import HOSTILE, commit

browsers = contextlib.ExitStack()
page = None
PARSE = "benchmark=parse target=gcc wall_time"


def setUpModule():
    global page
    unittest.addModuleCleanup(browsers.close)
    page = browsers.enter_context(launch(os.environ["BROWSER"]))


def state(**values):
    return "#" + urllib.parse.urlencode(values)


def read_csv(text):
    """Numbers become numbers, since 1e-05 and 0.00001 are the same."""
    def read(field):
        try:
            return float(field)
        except ValueError:
            return field
    return [{name: read(field) for name, field in line.items()}
            for line in csv.DictReader(io.StringIO(text))]


def report(*arguments):
    return read_csv(subprocess.run(["pb-report", *arguments, "--format", "csv"], check=True,
                                   capture_output=True, text=True).stdout)


def downloaded(selector):
    return read_csv(page.download(selector)[1])


def heading(table, title):
    return f"#{table} th:nth-child({page.titles(table).index(title) + 1}) button"


def column(table, title):
    """The large print of its cells."""
    place = page.titles(table).index(title) + 1
    return page.value(f"""all("#{table} td:nth-child({place})")
        .map((cell) => cell.firstChild?.textContent ?? "")""")


def distinct(values):
    return list(dict.fromkeys(values))


def focused():
    return page.value("document.activeElement.id || document.activeElement.innerText")


class PageTest(unittest.TestCase):
    def tearDown(self):
        self.assertEqual(page.value("faults"), [])

    def assert_has(self, text, *parts):
        for part in parts:
            self.assertIn(part, text)


class Comparison(PageTest):
    def test_it_opens_with_speed_and_memory_in_plain_words(self):
        page.open("targets.html")
        fat, quick = page.texts(".lead")
        self.assert_has(fat, "fat is as fast as base", "3.00 times as much memory")
        self.assert_has(quick, "2.00 times as fast as base", "Its runs fail at 1 point")
        self.assertEqual(page.texts("#overview figcaption b"),
                         ["Relative speed, against base", "Relative memory, against base"])
        self.assertNotRegex(page.text("body"), r"[a-z]_[a-z]|\s--[a-z]")

    def test_downloads_hold_the_numbers_of_the_other_reports(self):
        page.open("targets.html", state(filter="benchmark=loop"))
        loop = ["targets.h5", "--metric", "wall_time,peak_rss"]
        for table, lines in (("verdicts", report("compare", *loop, "--baseline", "base")),
                             ("measurements", report("summary", *loop))):
            for line in downloaded(f"#{table} .download"):
                # The page adjusts its p-values for the other benchmarks' comparisons too.
                same = {name: line[name] for name in lines[0] if name != "p_adjusted"}
                self.assertEqual(sum(same.items() <= other.items() for other in lines), 1, line)
            self.assertEqual(len(downloaded(f"#{table} .download")), len(lines))
        self.assertEqual({(line["threads"], line["metric"])
                          for line in downloaded("#figures .download")}, {(1, "wall_time")})

    def test_the_overview_has_the_means_of_compare_and_each_benchmark_its_own_figure(self):
        page.open("targets.html")
        self.assert_has(page.texts("#figures figcaption b"), *(f"b{i}: rate{i}" for i in range(5)))
        means = report("compare", "targets.h5", "--baseline", "base", "--overall", "-m", "primary")
        for mean, drawn in zip(means, downloaded("#overview .download")[:2], strict=True):
            self.assertLessEqual(mean.items(), drawn.items())

    def test_each_row_is_tied_to_its_batch(self):
        page.open("targets.html")
        self.assert_has(page.text("#batches"), "pb-collect first.yaml", "pb-collect second.yaml",
                        "2026-01-01 10:00:00 UTC on node1", "2026-02-01 10:00:00 UTC on node2")
        self.assertRegex(page.texts("#measurements tbody tr")[0], r"first\s+2026-01-01 node1")
        page.click("[data-only-batch=second]")
        self.assertEqual(distinct(column("measurements", "batch")), ["second"])
        self.assertNotIn("loop", column("measurements", "benchmark"))

    def test_each_cause_of_failure_has_the_start_and_end_of_its_output(self):
        page.open("targets.html")
        page.click("#failures li:nth-child(2) summary")
        page.click("#failures li:nth-child(1) summary")
        aborted, timed_out = page.texts("#failures li")
        self.assert_has(aborted, "2 of 3 runs, aborted", "./loop --hard", "first words",
                        "bytes left out", "heap corruption at 0x7ffe")
        self.assert_has(timed_out, "1 of 3 runs, timed out", "waiting")

    def test_a_filter_goes_by_key_and_value(self):
        page.open("targets.html")
        for text, title, wanted in (
                ("threads=2 size=4K", "size", ["4K"]), ("threads=2 size=4096", "size", ["4K"]),
                ("threads=2 size=4K", "threads", ["2"]), ("2", "threads", ["2"]),
                ("size>600", "size", ["4K", "1M"]), ("size<=4KiB", "size", ["512", "4K"]),
                ("offset<0", "offset", ["-10", "-2"]), ("offset=0.10", "offset", ["0.1"]),
                ("target!=base,fat", "target", ["quick"]), ("metric~rate[", "metric", []),
                ("benchmark~b? host=node2 qui", "target", ["quick"])):
            page.value(f"location.hash = '{state(filter=text)}'")
            self.assertEqual(distinct(column("measurements", title)), wanted, text)
        page.value(f"location.hash = '{state(filter='thread=2')}'")
        self.assertIn("There is no key “thread”", page.text("#filter-faults"))

    def test_a_typed_filter_lives_in_the_address_and_survives_going_back(self):
        page.open("targets.html")
        page.press("/", *"threads=2")
        self.assertEqual(page.value("location.hash"), state(filter="threads=2"))
        page.visit(page.value("new URL('nightly.html', location).href"))
        page.back()
        self.assertEqual(page.value("all('#filter')[0].value"), "threads=2")
        self.assertEqual(distinct(column("measurements", "threads")), ["2"])

    def test_columns_sort_by_meaning_with_failed_rows_last(self):
        page.open("targets.html", state(filter="target=quick metric=wall_time"))
        page.click(heading("measurements", "size"))
        self.assertEqual(column("measurements", "size"), ["512", "4K", "4K", "1M", "1M", "512"])
        page.click(heading("measurements", "size"))
        self.assertEqual(column("measurements", "size"), ["1M", "1M", "4K", "4K", "512", "512"])
        self.assertEqual(column("measurements", "median")[-1], "failed")
        page.open("targets.html", state(filter="b0 base", **{"sort-measurements": "offset"}))
        self.assertEqual(column("measurements", "offset"), ["-10", "-2", "0.1", "0.25"])

    def test_the_keyboard_keeps_its_place(self):
        page.open("targets.html")
        page.value("all('#verdicts .download')[0].focus()")
        page.press("Tab", "Tab", "Enter")
        self.assertEqual(focused(), "target")
        self.assertEqual(column("verdicts", "target")[0], "fat")
        page.value("all('#verdicts .footer button')[0].focus()")
        page.press("Enter")
        self.assertEqual(page.value("document.activeElement.sectionRowIndex"), 30)

    def test_headings_stay_in_sight(self):
        for screen in (DESKTOP, PHONE):
            page.open("targets.html", screen=screen)
            page.place("#verdicts tbody tr:nth-child(25)")
            self.assertTrue(page.value("""(([button]) => {
                const {x, y} = button.getBoundingClientRect();
                return document.elementFromPoint(x + 4, y + 4) === button;
            })(all("#verdicts th button"))"""))

    def test_printing_gives_every_row(self):
        page.open("targets.html", state(filter="benchmark~b?"))
        self.assertEqual(len(column("measurements", "median")), 30)
        printed = page.printed_text()
        rows = printed[printed.index("Measurements"):printed.index("Failures")]
        self.assertEqual(rows.count("rate"), 60)
        self.assertIn("by benchmark~b?", printed)


class History(PageTest):
    def test_it_opens_with_the_regression_that_stands_and_sorts_commits_in_order(self):
        page.open("nightly.html")
        self.assert_has(page.text(".lead"), "1 regression stands", "parse gcc", "rose by 8.0%",
                        commit(41)[:10], "Change number 41")
        self.assertEqual(page.texts("h2")[:3], ["Regressions that stand", "Accepted regressions",
                                                "Mended regressions"])
        self.assertIn("Checksums were added", page.text("#accepted"))
        self.assertIn(f"mended at commit {commit(30)[:10]}", page.text("#mended"))
        self.assertEqual(page.value("all('.card .spark').length"), 6)
        page.click(heading("changes", "commit"))
        self.assertEqual(distinct(column("changes", "commit")),
                         [commit(number)[:10] for number in (12, 20, 41)])

    def test_a_small_chart_opens_to_a_large_one_whose_points_link_to_commits(self):
        page.open("nightly.html")
        page.click(".card")
        self.assertEqual(page.text("#series-title"), "parse gcc: wall time")
        page.click("#plot .grid", share=15.5 / 60)
        self.assert_has(page.text("#point"), commit(15)[:10], "Change number 15", "of 6 runs")
        self.assertEqual(page.value("all('#point a')[0].href"),
                         f"https://example.org/c/{commit(15)}")
        page.click("#plot .grid", share=10.5 / 60, release_at=20.5 / 60)
        self.assert_has(page.value("location.hash"), f"from={commit(10)}", f"to={commit(20)}")
        page.back()
        self.assertFalse(page.value("all('dialog')[0].open"))

    def test_changes_gaps_failures_and_new_machines_are_marked(self):
        page.open("nightly.html", state(series=PARSE, at=commit(6)))
        counts = [page.value(f"all('#plot .{mark}').length")
                  for mark in ("rule.bad", "gap", "cross", "machine")]
        self.assertEqual(counts, [1, 2, 1, 1])
        self.assertIn("not measured here", page.text("#point"))
        for said in ("Every run failed: exit status 3", "rose by 8.0%", "New conditions"):
            page.press("PageDown")
            self.assertIn(said, page.text("#point"))

    def test_the_keyboard_opens_a_chart_and_returns_to_its_place(self):
        page.open("nightly.html")
        page.value("all('.card')[0].focus()")
        page.press("Tab", "Enter")
        self.assertEqual(focused(), "plot")
        page.press("Home", "Right")
        self.assertIn("Change number 1”", page.text("#point"))
        page.press("Escape")
        self.assertEqual(page.value("all('.card').indexOf(document.activeElement)"), 1)

    def test_downloads_hold_the_numbers_of_the_other_reports(self):
        page.open("nightly.html")
        self.assertCountEqual(downloaded("#changes .download"), report("history", "nightly.h5"))
        medians = {(line["benchmark"], line["target"], line["commit"]): line
                   for line in report("summary", "nightly.h5") if line["n"]}
        lines = downloaded("#series .download")
        self.assertEqual(len(lines), len(medians))
        for line in lines:
            wanted = medians[line["benchmark"], line["target"], line["commit"]]
            for name in ("n", "median", "median_low", "median_high"):
                self.assertAlmostEqual(line[name], wanted[name], places=12)

    def test_the_filter_reaches_regressions_and_series(self):
        page.open("nightly.html", state(filter="benchmark=encode target=gcc"))
        self.assertEqual(page.texts(".card > b"), ["encode gcc"])
        self.assertEqual(len(page.texts(".changes > li")), 1)
        for text, changes in (("size=4K", 2), ("host=new", 0), ("host!=new", 5)):
            page.value(f"location.hash = '{state(filter=text)}'")
            self.assertEqual(len(page.texts(".changes > li")), changes, text)
            self.assertEqual(len(page.texts("#changes tbody tr")), changes, text)
        self.assertEqual({line["commit"] for line in downloaded("#series .download")},
                         {commit(number) for number in range(50)})


class Both(PageTest):
    def test_on_a_phone_all_text_is_on_the_screen_and_can_be_read(self):
        for name, view in (("targets", ""), ("nightly", ""), ("nightly", state(series=PARSE))):
            page.open(f"{name}.html", view, PHONE)
            self.assertEqual(page.value("""all("td, th, p, svg text, .row-label, .row-value")
                .filter((element) => {
                    const box = element.getBoundingClientRect();
                    const isSmall = box.height < 11 && element.textContent.trim();
                    return box.width && (isSmall || box.left < -1 || box.right > innerWidth);
                }).map((element) => element.textContent)"""), [], name)

    def test_dark_mode_includes_the_figures(self):
        def brightness(browser):
            browser.open("targets.html")
            return browser.value("""[["body", "backgroundColor"], [".chart text", "fill"],
                [".chart .line", "stroke"]].map(([selector, property]) =>
                    getComputedStyle(all(selector)[0])[property].match(/\\d+/g)[1] > 128)""")
        self.assertEqual(brightness(page), [True, False, False])
        with launch(os.environ["BROWSER"], is_dark=True) as dark:
            self.assertEqual(brightness(dark), [False, True, True])

    def test_users_text_stays_text_and_nothing_is_fetched(self):
        for name, table in (("hostile-targets", "measurements"), ("hostile", "series")):
            page.open(f"{name}.html")
            self.assertEqual({line["benchmark"] for line in downloaded(f"#{table} .download")},
                             {f"'={HOSTILE}"})
            if table == "series":
                page.click(".card")
                self.assertIn(HOSTILE, page.text("#point"))
            self.assertIn(HOSTILE, page.text("#answer"))
            self.assertEqual(page.value("all('img, [href^=javascript], [src]').length"), 0)
            self.assertEqual(page.value("faults"), [])

    def test_odd_stores_give_whole_pages(self):
        for name, wanted in (("one", "no second target"), ("zeros", "2 differ"), ("tails", "Tails"),
                             ("failed", "no run was good"), ("versions", "version 1.10")):
            page.open(f"{name}.html")
            self.assertIn(wanted, page.text("body"))
            self.assertNotRegex(page.value("all('main')[0].innerHTML.replace(/<script.*?script>/gs"
                                           ", '')"), "NaN|undefined|Infinity|>null", name)
            self.assertEqual(page.value("faults"), [], name)


if __name__ == "__main__":
    unittest.main()
