"""Drives headless Chromium or Firefox through WebDriver BiDi, with real keys and clicks.

The browser listens on loopback, so callers give it a network namespace of its own.
"""
import base64
import contextlib
import itertools
import json
import os
import pathlib
import re
import signal
import subprocess
import tempfile
import time
import urllib.request

import websocket

KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "PageUp": "\ue00e",
        "PageDown": "\ue00f", "End": "\ue010", "Home": "\ue011", "Left": "\ue012",
        "Right": "\ue014"}
DESKTOP, PHONE = (1280, 800), (390, 844)

# Runs before each page's own script.
PRELUDE = """() => {
  window.faults = [];
  addEventListener("error", (event) => faults.push(event.message));
  window.all = (selector) => [...document.querySelectorAll(selector)];
  window.texts = (selector) => all(selector).map((element) => element.innerText.trim());
}"""


def wait_for_line(stream, pattern):
    for line in stream:
        if found := re.search(pattern, line):
            return found[1]
    raise RuntimeError(f"the browser ended before it printed {pattern}")


def start(command, folder):
    return subprocess.Popen(command, env={**os.environ, "HOME": folder, "TMPDIR": folder},
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                            start_new_session=True)


def start_chromium(folder, is_dark):
    process = start(["chromedriver", "--port=0"], folder)
    port = wait_for_line(process.stdout, r"successfully on port (\d+)")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--hide-scrollbars",
             f"--blink-settings=preferredColorScheme={0 if is_dark else 1}"]
    wanted = {"webSocketUrl": True, "goog:chromeOptions": {"args": flags}}
    request = json.dumps({"capabilities": {"alwaysMatch": wanted}}).encode()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}/session", request) as reply:
        return process, json.load(reply)["value"]["capabilities"]["webSocketUrl"]


def start_firefox(folder, is_dark):
    pathlib.Path(folder, "user.js").write_text(
        f'user_pref("layout.css.prefers-color-scheme.content-override", {0 if is_dark else 1});\n')
    process = start(["firefox-esr", "--headless", "--profile", folder,
                     "--remote-debugging-port", "0"], folder)
    return process, wait_for_line(process.stdout, r"listening on (ws://\S+)") + "/session"


@contextlib.contextmanager
def launch(name, is_dark=False):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        starter = {"chromium": start_chromium, "firefox": start_firefox}[name]
        process, url = starter(folder, is_dark)
        with process:
            try:
                browser = Browser(url, needs_session=name == "firefox")
                with contextlib.closing(browser.socket.sock):
                    yield browser
            finally:
                os.killpg(process.pid, signal.SIGKILL)


class Browser:
    def __init__(self, url, needs_session):
        self.socket = websocket.create_connection(url, timeout=120, suppress_origin=True,
                                                  http_no_proxy=["*"], skip_utf8_validation=True)
        self.numbers = itertools.count(1)
        if needs_session:
            self.call("session.new", capabilities={})
        self.call("script.addPreloadScript", functionDeclaration=PRELUDE)
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != number:
            pass
        if reply["type"] == "error":
            raise RuntimeError(f"{method}: {reply['message']}")
        return reply["result"]

    def tell(self, method, **params):
        return self.call(method, context=self.context, **params)

    def visit(self, url):
        self.tell("browsingContext.navigate", url=url, wait="complete")

    def open(self, path, state="", screen=DESKTOP):
        self.visit("about:blank")
        self.tell("browsingContext.setViewport", viewport={"width": screen[0], "height": screen[1]})
        self.visit(pathlib.Path(path).resolve().as_uri() + state)

    def value(self, expression):
        """Its value after the next frame, for which it may wait."""
        reply = self.call("script.evaluate", target={"context": self.context}, awaitPromise=True,
                          expression="new Promise(requestAnimationFrame).then(async () => "
                                     f"JSON.stringify(({expression}) ?? null))")
        if reply["type"] == "exception":
            raise RuntimeError(f"{expression}: {reply['exceptionDetails']['text']}")
        return json.loads(reply["result"]["value"])

    def texts(self, selector):
        return self.value(f"texts({json.dumps(selector)})")

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def titles(self, table):
        return self.texts(f"#{table} th")

    def place(self, selector, share=0.5):
        """Scrolls to the element, and gives the point that lies so far along it."""
        x, y = self.value(f"""(([element]) => {{
            element.scrollIntoView({{block: "center"}});
            const box = element.getClientRects()[0];
            return [box.left + {share} * box.width, box.top + box.height / 2];
        }})(all({json.dumps(selector)}))""")
        return {"type": "pointerMove", "x": round(x), "y": round(y)}

    def point(self, *actions):
        self.tell("input.performActions",
                  actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def click(self, selector, share=0.5, release_at=None):
        drag = [] if release_at is None else [self.place(selector, release_at)]
        self.point(self.place(selector, share), {"type": "pointerDown", "button": 0}, *drag,
                   {"type": "pointerUp", "button": 0})

    def press(self, *keys):
        actions = [{"type": kind, "value": KEYS.get(key, key)}
                   for key in keys for kind in ("keyDown", "keyUp")]
        self.tell("input.performActions",
                  actions=[{"type": "key", "id": "keys", "actions": actions}])

    def back(self):
        left = self.value("location.href")
        self.tell("browsingContext.traverseHistory", delta=-1)
        # Chromium answers before the earlier document is back.
        for _ in range(200):
            with contextlib.suppress(RuntimeError):
                if self.value(f"location.href !== {json.dumps(left)} && "
                              "document.readyState === 'complete'"):
                    return
            time.sleep(0.05)
        raise RuntimeError(f"the browser did not go back from {left}")

    def download(self, selector):
        """The name and the text of the file that the link would save."""
        return self.value(f"""await (async ([link]) => {{
            link.dispatchEvent(new Event("contextmenu"));
            return [link.download, await (await fetch(link.href)).text()];
        }})(all({json.dumps(selector)}))""")

    def printed_text(self):
        pdf = base64.b64decode(self.tell("browsingContext.print")["data"])
        return subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, check=True,
                              stdout=subprocess.PIPE).stdout.decode()

    def screenshot(self, path, origin="document"):
        self.value("0")
        reply = self.tell("browsingContext.captureScreenshot", origin=origin)
        pathlib.Path(path).write_bytes(base64.b64decode(reply["data"]))
