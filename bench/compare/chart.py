"""Draws each kernel's ratio to the better peer, as an SVG bar chart on a logarithmic axis."""

import math
from xml.sax.saxutils import escape

from .drivers import NAMES
from .results import Results, mean_ratio, ratios

WIDTH, HEIGHT = 900, 400
LEFT, RIGHT, TOP, BOTTOM = 56, 16, 56, 116
FASTER, SLOWER, INK, GRID = "#1a7f64", "#c2483d", "#24292f", "#d8dee4"


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(content)}</text>'


def rectangle(x: float, y: float, width: float, height: float, colour: str) -> str:
    size = f'width="{width:.1f}" height="{height:.1f}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{colour}"/>'


def draw(results: Results) -> str:
    kernels, peers = results.groups()["kernels"], results.peers()
    bars = sorted(ratios(kernels, peers).items(), key=lambda bar: -bar[1])
    highest = max(math.ceil(math.log2(bars[0][1])), 1)
    lowest = min(math.floor(math.log2(bars[-1][1])), 0)
    pitch = (WIDTH - LEFT - RIGHT) / len(bars)

    def y_of(ratio: float) -> float:
        return TOP + (highest - math.log2(ratio)) / (highest - lowest) * (HEIGHT - TOP - BOTTOM)

    rival = ("the better of " if len(peers) > 1 else "") + " and ".join(NAMES[p] for p in peers)
    mean = f"Geometric mean {mean_ratio(kernels, peers):.2f}x over {len(bars)} kernels"
    shapes = [
        rectangle(0, 0, WIDTH, HEIGHT, "white"),
        text(LEFT, 22, f"Cruller's speed against {rival}", 'font-size="15" font-weight="bold"'),
        text(LEFT, 40, f"{mean}, on {results.machine}"),
    ]
    for tick in (2.0**power for power in range(lowest, highest + 1)):
        colour = INK if tick == 1 else GRID
        shapes.append(rectangle(LEFT, y_of(tick), WIDTH - LEFT - RIGHT, 1, colour))
        shapes.append(text(LEFT - 6, y_of(tick) + 4, f"{tick:g}x", 'text-anchor="end"'))
    for index, (name, ratio) in enumerate(bars):
        x, y = LEFT + (index + 0.5) * pitch, HEIGHT - BOTTOM + 6
        top, bottom = sorted([y_of(ratio), y_of(1)])
        colour = FASTER if ratio >= 1 else SLOWER
        shapes.append(rectangle(x - 0.4 * pitch, top, 0.8 * pitch, bottom - top, colour))
        turned = f'text-anchor="end" font-size="10" transform="rotate(-90 {x + 3:.1f} {y})"'
        shapes.append(text(x + 3, y, name, turned))
    style = f'font-family="sans-serif" font-size="12" fill="{INK}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" {style}>'
    return "\n".join([opening, *shapes, "</svg>\n"])
