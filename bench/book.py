"""Black plays from the shipped proof at 1 ms a move, on every size from 15 to 32.

    python bench/book.py [GAMES for each size]

In every other game, Black sees only the stones. A lost game or a broken promise raises.
"""

import itertools
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from opponents import PROOF_TESTERS, play_from_proof


def main(games: int) -> None:
    for size in range(15, 33):
        kinds = itertools.cycle(itertools.product(PROOF_TESTERS.values(), (False, True)))
        plies = [
            play_from_proof(white, 100 * seed + size, size, bare)
            for seed, (white, bare) in enumerate(itertools.islice(kinds, games))
        ]
        print(f"{size}x{size}: {games} wins, in {min(plies)} to {max(plies)} plies", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
