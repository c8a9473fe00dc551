"""Damages a CSV file as hands and programs do, only more so."""

from random import Random

PIECES = [
    *',;\t"\n\r\0 -$(.):/#',
    *("", "0", "7", "-1", "yes", "Jk", "1,250", "9" * 400, "1e99", "9.9E+99", "²", "٣", "\u2028"),
    *("0001-01-01 00:00", "2199-12-31 23:59+23:59", "2026-03-08 02:30", "31/2/26", "sep=]"),
    *("seats=9", "fee=x", "house_way=", "name=7", "side_bets=1", "three-card", "\ufeff", "ß"),
]


def damaged(clean, count, seed=1):
    rng = Random(seed)
    for _ in range(count):
        rows = [line.split(",") for line in clean.splitlines()]
        for _ in range(rng.randint(1, 3)):
            row = rng.choice(rows)
            place = rng.randrange(len(row))
            cell, cut = row[place], rng.randint(0, len(row[place]))
            piece, other = rng.choice(PIECES), rng.choice(rng.choice(rows))
            row[place] = rng.choice([piece, other, cell[:cut], cell[:cut] + piece + cell[cut:]])
        encoding = rng.choice(["utf-8"] * 6 + ["utf-16", "cp1252"])
        content = bytearray("\n".join(map(",".join, rows)).encode(encoding, "replace"))
        if rng.random() < 0.1:
            content[rng.randrange(len(content))] = rng.randrange(256)
        yield bytes(content)
