"""Move each weight up and down in turn, and keep a move if it lowers the loss."""

from collections.abc import Callable

STEP = 0.4


def fit(weights: dict[str, float], loss: Callable[[], float], least: float) -> float:
    """Changes the weights in place, prints each change, and returns the loss that is left."""
    for name, weight in list(weights.items()):
        best = weight
        for tried in (weight - STEP, weight + STEP) if least else ():
            weights[name] = tried
            if (found := loss()) < least:
                least, best = found, tried
        weights[name] = best
        if best != weight:
            print(f"{name}: {weight} to {best:.1f}, loss {least}")
    return least
