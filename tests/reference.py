"""The rules, slowly and obviously, sharing nothing with the core. A point is `(x, y)`."""

import contextlib
import functools

BLACK, WHITE = 1, -1
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (-1, 1))


@functools.cache
def _neighbours(point, direction, reach, width, height):
    along = (
        (point[0] + i * direction[0], point[1] + i * direction[1]) for i in range(-reach, reach + 1)
    )
    return [(x, y) for x, y in along if 0 <= x < width and 0 <= y < height and (x, y) != point]


class Reference:
    def __init__(self, board):
        self.width, self.height = board.size
        self.connect, self.rule = board.connect, str(board.rule)
        self.points = [(x, y) for y in range(self.height) for x in range(self.width)]
        grid = board.to_numpy().tolist()
        # A blocked point is a stone of neither colour, which no line can pass.
        self.stones = {(x, y): grid[y][x] for x, y in self.points if grid[y][x]}

    def empty(self):
        return [point for point in self.points if point not in self.stones]

    @contextlib.contextmanager
    def placed(self, point, color):
        assert point not in self.stones
        self.stones[point] = color
        try:
            yield
        finally:
            del self.stones[point]

    def has_fouls(self, color):
        return self.rule == "renju" and color == BLACK

    def _row(self, point, direction, color):
        """The length of the row that a stone on the point is, or would be, part of, and what
        lies at its ends."""
        length, ends = 1, []
        for dx, dy in (direction, (-direction[0], -direction[1])):
            x, y = point[0] + dx, point[1] + dy
            while self.stones.get((x, y)) == color:
                length, x, y = length + 1, x + dx, y + dy
            ends.append(self.stones.get((x, y)))
        return length, ends

    def run(self, point, direction, color):
        return self._row(point, direction, color)[0]

    def wins_along(self, point, direction, color):
        run, ends = self._row(point, direction, color)
        if run == self.connect:
            return not self.rule.startswith("caro") or ends != [-color, -color]
        exact = self.rule in ("standard", "caro") or self.has_fouls(color)
        return run > self.connect and not exact

    def wins(self, point, color):
        return any(self.wins_along(point, direction, color) for direction in DIRECTIONS)

    def free_along(self, point, direction):
        line = _neighbours(point, direction, self.connect - 1, self.width, self.height)
        return [other for other in line if other not in self.stones]

    def _company(self, point, direction, color):
        line = _neighbours(point, direction, self.connect - 1, self.width, self.height)
        return sum(self.stones.get(other) == color for other in line)

    def completions(self, point, direction, color):
        """The points that would give the stone on `point` a win along this line."""
        found = []
        if self._company(point, direction, color) >= self.connect - 2:
            for other in self.free_along(point, direction):
                self.stones[other] = color
                if self.wins_along(point, direction, color):
                    found.append(other)
                del self.stones[other]
        return found

    def threats(self, point, color):
        return {at for direction in DIRECTIONS for at in self.completions(point, direction, color)}

    def openings(self, point, direction, color):
        """The points that would give the stone on `point` two completions along this line."""
        found = []
        if self._company(point, direction, color) >= self.connect - 3:
            for other in self.free_along(point, direction):
                with self.placed(other, color):
                    ends = self.completions(point, direction, color)
                    if not self.is_open(point, direction, color, ends):
                        continue
                if not self.has_fouls(color) or _is_straight(ends):
                    found.append(other)
        return found

    def is_open(self, point, direction, color, ends):
        """Does a completion survive any reply? In caro, taking one may shut in the other."""
        for end in ends:
            with self.placed(end, -color):
                if not self.completions(point, direction, color):
                    return False
        return bool(ends)

    def is_legal(self, point, color):
        return point not in self.stones and not (self.has_fouls(color) and self._is_foul(point))

    def _is_foul(self, point):
        if self.wins(point, BLACK):
            return False
        if any(self.run(point, direction, BLACK) > 5 for direction in DIRECTIONS):
            return True
        fours = threes = 0
        with self.placed(point, BLACK):
            for direction in DIRECTIONS:
                if ends := self.completions(point, direction, BLACK):
                    fours += 1 if _is_straight(ends) else len(ends)
                else:
                    threes += any(
                        not self.wins(other, BLACK) and not self._is_foul(other)
                        for other in self.openings(point, direction, BLACK)
                    )
        return fours > 1 or threes > 1

    def wins_by_fours(self, color, plies):
        """Can the side to move win within that many plies, by fours alone?"""
        empty = self.empty()
        if any(self.wins(point, color) for point in empty):
            return True
        blocks = [point for point in empty if self.wins(point, -color)]
        if plies < 3 or len(blocks) > 1:
            return False
        for point in blocks or empty:
            with self.placed(point, color):
                threats = self.threats(point, color)
            if not threats or not self.is_legal(point, color):
                continue
            with self.placed(point, color):
                block = threats.pop()
                if threats or not self.is_legal(block, -color):
                    return True
                with self.placed(block, -color):
                    if plies > 3 and self.wins_by_fours(color, plies - 2):
                        return True
        return False


def _is_straight(ends):
    """Two completions at the ends of one unbroken four."""
    return len(ends) == 2 and max(abs(a - b) for a, b in zip(*ends, strict=True)) == 5
