"""A game from above, as the bot knows it."""

import math

import numpy as np
from numpy.typing import NDArray

from .agent import Agent
from .world import Vec

SIZE = 512  # pixels, each way
MARGIN = 64  # in the game's units, around the floor
BODY_RADIUS = 16

Colour = tuple[int, int, int]
WALL, LOW_FLOOR, HIGH_FLOOR = (24, 26, 32), (92, 98, 110), (170, 176, 188)
OWN, ENEMY, REMEMBERED, FRIEND = (70, 160, 255), (255, 70, 60), (150, 70, 70), (130, 210, 255)
PROJECTILE, OTHER_ITEM = (255, 255, 255), (200, 130, 255)
ITEMS = {"health": (70, 220, 110), "armour": (250, 210, 60), "weapon": (255, 150, 50)}
FLAGS = {"red": ENEMY, "blue": OWN}


class Painter:
    """For one level, whose floor it draws once. Higher floor is lighter."""

    def __init__(self, me: Agent) -> None:
        floor = sorted(
            (n for n in me.nodes if n.has_floor and not n.harmful), key=lambda n: n.min.z
        )
        points = [corner for node in floor for corner in (node.min, node.max)] or [me.body.position]
        corners = np.array([tuple(point) for point in points])
        low, high = corners.min(axis=0), corners.max(axis=0)
        self._middle = (low + high) / 2
        self._scale = SIZE / (max(high[:2] - low[:2]) + 2 * MARGIN)
        self._floor = np.full((SIZE, SIZE, 3), WALL, np.uint8)
        body = Vec(BODY_RADIUS, BODY_RADIUS, 0)
        for node in floor:
            share = (node.min.z - low[2]) / max(high[2] - low[2], 1)
            left, bottom = self._pixel(node.min - body)
            right, top = self._pixel(node.max + body)
            colour = np.add(LOW_FLOOR, share * np.subtract(HIGH_FLOOR, LOW_FLOOR))
            self._floor[top:bottom, left:right] = colour

    def _pixel(self, point: Vec) -> tuple[int, int]:
        return (
            round(SIZE / 2 + (point.x - self._middle[0]) * self._scale),
            round(SIZE / 2 - (point.y - self._middle[1]) * self._scale),
        )

    def _dot(self, picture: NDArray[np.uint8], point: Vec, radius: int, colour: Colour) -> None:
        x, y = self._pixel(point)
        rows, columns = np.mgrid[y - radius : y + radius + 1, x - radius : x + radius + 1]
        is_drawn = (rows - y) ** 2 + (columns - x) ** 2 <= radius * (radius + 1)
        is_drawn &= (rows >= 0) & (rows < SIZE) & (columns >= 0) & (columns < SIZE)
        picture[rows[is_drawn], columns[is_drawn]] = colour

    def _body(self, picture: NDArray[np.uint8], point: Vec, yaw: float, colour: Colour) -> None:
        self._dot(picture, point, 6, colour)
        ahead = Vec(math.cos(math.radians(yaw)), math.sin(math.radians(yaw)), 0)
        for pixels in range(7, 18, 2):
            self._dot(picture, point + ahead * (pixels / self._scale), 1, colour)

    def paint(self, me: Agent) -> NDArray[np.uint8]:
        picture, own = self._floor.copy(), me.body
        for item in me.items:
            if item.available:
                self._dot(picture, item.position, 3, ITEMS.get(item.kind.value, OTHER_ITEM))
        for flag in me.flags:
            if flag.located:
                self._dot(picture, flag.position, 9, FLAGS[flag.team.value])
        for player in me.players:
            is_friend = own.team.value != "none" and player.team == own.team
            colour = FRIEND if is_friend else ENEMY if player.visible else REMEMBERED
            self._body(picture, player.position, player.facing.yaw, colour)
        for projectile in me.projectiles:
            self._dot(picture, projectile.position, 2, PROJECTILE)
        if own.alive:
            self._body(picture, own.position, own.facing.yaw, OWN)
        return picture
