"""Measures how masking slows on repetitive text that is eight times as long. A ratio near 8 is linear."""

import timeit

from autopilot.ingest.sealing.mask import mask

UNITS = ["key_", "key a1bc ", "password=a.b/", 'password="', "key=q7Zp2Lx9Vb4Tn8Rc,", "echo a1 "]


def seconds(unit: str, length: int) -> float:
    text = unit * (length // len(unit))
    return min(timeit.repeat(lambda: mask(text), number=1, repeat=3))


if __name__ == "__main__":
    for each in UNITS:
        print(f"{each!r:26} {seconds(each, 80_000) / seconds(each, 10_000):5.1f}")
