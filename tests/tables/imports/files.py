import csv
import io

ROUNDS = """\
id,table,dealer,at,game,rules,dice,seat,bank,wager,side.fortune,low,high,declared,paid,void
P-1,T1,d1,2026-03-14 21:05,,,3 4 2,0,,,,Kd 9c,As 7h 5s 3d 2c,,,
P-1,,,,,,,1,,13.00,,Ah Qs,8s 8h 8c 4d 2d,,,
P-1,,,,,,,4,,25.00,,,,push,,
P-2,T1,d1,2026-03-14 21:07,,,9,2,yes,,,Kd 9c,As 7h 5s 3d 2c,,,
P-2,,,,,,,0,,50.00,,Qh Td,Ks 9s 7d 4h 2s,,,
P-2,,,,,,,3,,100.00,,,,lose,,
P-2,,,,,,,5,,60.00,,Ah Qs,8s 8h 8c 4d 2d,,60.00,
"""


def rows_of(record):
    """A record as someone would type it from its slip."""
    whole = {name: record[name] for name in ("id", "table", "dealer", "at", "game")}
    whole["dice"] = " ".join(map(str, record["dice"]))
    yield whole | record["bank"] | {"bank": "yes", "behind": ""}
    for pile in (record["bank"], *record["hands"]):
        for number, each in enumerate(pile.get("behind", ()), 1):
            yield whole | each | {"seat": pile["seat"], "behind": number}
    for hand in record["hands"]:
        row = whole | hand | {"behind": ""}
        for field in ("side", "side_paid"):
            row |= {f"{field}.{bet}": amount for bet, amount in row.pop(field, {}).items()}
        yield row


def as_file(rows):
    rows, text = list(rows), io.StringIO()
    names = dict.fromkeys(["wager", *(name for row in rows for name in row)])
    writer = csv.DictWriter(text, list(names))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
