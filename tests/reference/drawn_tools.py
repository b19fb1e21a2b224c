"""What the drawing of both games' settings needs."""


def sometimes(rng, chance, **values):
    return {key: value for key, value in values.items() if rng.random() < chance}


def grid(width, height):
    return [(x, y) for y in range(height) for x in range(width)]
