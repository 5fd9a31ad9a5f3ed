"""OpenCV's side of bench/suites/islands.mjs: islands.py FOLDER SCENE SEEDS. Times are in milliseconds."""

import json
import statistics
import sys
import time
from pathlib import Path

import cv2
import numpy as np

cv2.setNumThreads(1)
folder = Path(sys.argv[1])
scene = json.loads((folder / "scenes.json").read_text("utf-8"))[int(sys.argv[2])]
seeds = json.loads(sys.argv[3])
start = np.fromfile(folder / scene["file"], np.uint8).reshape(scene["height"], scene["width"])


def timed(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - began) * 1e3


def flood(cells, seed):
    return cv2.floodFill(cells, None, seed, 2, flags=8)[0]


def trace(cells):
    return cv2.findContours(cells, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)


def blasted():
    """The cells after each blast in turn, with its place."""
    cells = start.copy()
    for x, y in scene["blasts"]:
        cv2.circle(cells, (x, y), 15, 0, -1)
        yield cells, x, y


def flood_from_rim(cells, x, y):
    left, top = max(x - 17, 0), max(y - 17, 0)
    rim = np.argwhere(cells[top : y + 18, left : x + 18])
    return timed(flood, cells.copy(), (left + int(rim[-1][1]), top + int(rim[-1][0]))) if len(rim) else 0


def trace_regions(cells, x, y):
    rows, columns = (slice(max(at - 17, 0) // 64 * 64, (at + 17) // 64 * 64 + 64) for at in (y, x))
    return timed(trace, cells[rows, columns])


def flood_pieces(cells):
    return sum(flood(cells, tuple(seed)) for seed in seeds)


def rounds(count, work):
    return statistics.median(work() for _ in range(count))


halved = start.copy()
halved[scene["cut"] : scene["cut"] + 2] = 0
results = {
    "blast": statistics.mean(flood_from_rim(*blast) for blast in blasted()),
    "half": rounds(7, lambda: timed(flood_pieces, halved.copy())),
    "all": rounds(7, lambda: timed(trace, start)),
    "region": rounds(7, lambda: statistics.mean(trace_regions(*blast) for blast in blasted())),
    "looseCells": flood_pieces(halved.copy()),
    "outerLoops": cv2.connectedComponents(start, connectivity=8)[0] - 1,
}
print(json.dumps(results))
