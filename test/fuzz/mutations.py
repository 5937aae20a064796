"""Changes one place in a tree of dictionaries, lists and objects, and keeps that place's type."""

import copy
import math

import numpy as np

INTEGERS = (-(2**31), -129, -2, -1, 0, 1, 2, 3, 4, 7, 9, 64, 255, 1000, 2**16, 2**31 - 1, 2**40)
REALS = (0.0, -1.0, 0.5, 1e-30, 1e-8, 1e4, 1e30, math.inf, math.nan)


def places_in(tree):
    """Each value with its container and its key."""
    container = vars(tree) if hasattr(tree, "__dict__") else tree
    if isinstance(container, dict | list):
        for key in container if isinstance(container, dict) else range(len(container)):
            if container[key] is not None:
                yield container, key
                yield from places_in(container[key])


def changed_bytes(content, random):
    width = random.choice((1, 4, 8))
    start = random.randrange(len(content) // width + 1) * width
    if random.random() < 0.1:
        return content[:start]
    word = (random.choice(INTEGERS) % 256**width).to_bytes(width, "little")
    return (content[:start] + word + content[start + width :])[: len(content)]


def changed(value, others, random):
    """`others` are values of the same type."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | np.integer):
        return random.choice((int(value) - 1, int(value) + 1, random.choice(INTEGERS)))
    if isinstance(value, float):
        return random.choice(REALS)
    if isinstance(value, np.ndarray):
        content = changed_bytes(value.tobytes(), random)
        return np.frombuffer(content, value.dtype, len(content) // value.itemsize)
    if isinstance(value, bytes) and random.random() < 0.8:
        return changed_bytes(value, random)
    if isinstance(value, list) and value:
        return [*value, copy.deepcopy(random.choice(value))]
    return copy.deepcopy(random.choice(others))


def mutate(tree, donor, random):
    """Names and whole parts come from the same field of `tree` or of `donor`."""
    places = list(places_in(tree))
    container, key = random.choice(places)
    value = container[key]
    if random.random() < 0.1:
        del container[key]
        return
    others = [
        holder[name]
        for holder, name in (*places, *places_in(donor))
        if type(holder[name]) is type(value) and (name == key or isinstance(key, int))
    ]
    container[key] = changed(value, others, random)
