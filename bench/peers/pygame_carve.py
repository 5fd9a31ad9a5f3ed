"""Prints the milliseconds that pygame.mask takes to erase a circle, for each `width,height,radius,count` given."""

import json
import random
import statistics
import sys
import time

import pygame


def measure(width, height, radius, count):
    disc = pygame.Mask((2 * radius, 2 * radius))
    for y in range(2 * radius):
        for x in range(2 * radius):
            disc.set_at((x, y), (x + 0.5 - radius) ** 2 + (y + 0.5 - radius) ** 2 <= radius**2)
    times = []
    for seed in range(7):
        random.seed(seed)
        erase = pygame.Mask((width, height), fill=True).erase
        places = [(random.randrange(width) - radius, random.randrange(height) - radius) for _ in range(count)]
        start = time.perf_counter()
        for place in places:
            erase(disc, place)
        times.append((time.perf_counter() - start) * 1000 / count)
    return statistics.median(times)


print(json.dumps([measure(*map(int, job.split(","))) for job in sys.argv[1:]]))
