"""Reads what a figure draws out of the gnuplot script that `pb-report plot --script` keeps."""
import math
import re

INK = "#222222"


def margin(text, side):
    return float(re.search(rf"^set {side}margin at screen (\S+)", text, re.M)[1])


class Panel:
    """Its labels, its axes by "x" and "y", its marks, and their share of the figure's area."""

    def __init__(self, text, colours):
        self.colours = colours
        self.labels = re.findall(r'^set label "(.+?)" at screen \S+, [-\d]', text, re.M)
        self.wording = " ".join(self.labels)
        self.share = math.prod(margin(text, high) - margin(text, low) for low, high in ("lr", "bt"))
        self.logarithmic = set(re.findall(r"^set logscale (.)", text, re.M))
        self.ranges = {
            axis: (float(low), float(high))
            for axis, low, high in re.findall(r"^set (.)range \[(.*):(.*)\]", text, re.M)
        }
        self.ticks = {
            axis: {
                label: float(at)
                for label, at in re.findall(f'^set label "(.+?)" at {place}', text, re.M)
            }
            for axis, place in (("x", r"first (\S+),"), ("y", r"screen \S+, first (\S+)"))
        }
        self.texts = [
            (label, self.place("x", float(x)), self.place("y", float(y)))
            for label, x, y in re.findall(r'^set label "(.*)" at graph (\S+), (\S+)', text, re.M)
        ]
        self.text = text
        self.blocks = blocks = dict(re.findall(r"^(\$\w+) << END\n(.*?)^END", text, re.M | re.S))
        self.layers = [
            (style, colour.strip('"'), blocks[name])
            for name, style, colour in re.findall(
                r'(\$\w+) .*?with (\w+).* [lf]c rgb ("#\w+"|variable)', text
            )
        ]

    def place(self, axis, share):
        low, high = self.ranges[axis]
        return low + share * (high - low)

    def strokes(self, style, series):
        """Each unbroken run of marks in that style. The series is a legend's name, or a colour."""
        colour = self.colours.get(series, series)
        return [
            [[float(word) for word in line.split()] for line in stroke.splitlines()]
            for layer_style, layer_colour, data in self.layers
            if (layer_style, layer_colour) == (style, colour)
            for stroke in data.strip().split("\n\n")
        ]

    def lines(self, series):
        return self.strokes("lines", series)

    def ornaments(self, kind):
        """The strokes of each layer's "hatching", "caps" or "cuts", as x, y, dx and dy."""
        return [
            [[float(word) for word in line.split()] for line in data.splitlines()]
            for name, data in self.blocks.items()
            if name.startswith(f"${kind}_")
        ]

    def points(self, series):
        return sum(self.strokes("points", series), [])

    def boxes(self, series):
        """Each as left, right, bottom and top."""
        return [box[:4] for box in sum(self.strokes("boxxyerror", series), [])]


class Figure:
    def __init__(self, path):
        with open(path, encoding="utf-8") as script:
            self.head, *panels = re.split(r"^# Panel \d+$", script.read(), flags=re.M)
        # In the legend, each name follows its sample, and may follow the sample's hatching.
        entries = re.findall(
            r'^set (?:object|arrow).*? [lf]c rgb "(#\w+)".*\n(?:set (?:object|arrow).*\n)*'
            r'set label "(.+)" at screen',
            self.head,
            re.M,
        )
        markers = re.findall(
            r'^set label "(.+)" at screen.*\nset label "" .* rgb "(#\w+)"', self.head, re.M
        )
        self.colours = {name: colour for colour, name in entries} | dict(markers)
        self.notes = " ".join(re.findall(r'^set label "(.+?)" at screen', self.head, re.M))
        self.panels = [Panel(text, self.colours) for text in panels]
