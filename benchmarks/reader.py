"""The card reader, on drawn tables of 49 cards that have been through JPEG."""

import time
from io import BytesIO
from statistics import median

from tests.vision.tables import as_dealt, as_read, dealt
from vision.drawing import draw_table
from vision.hands import in_boxes
from vision.pictures import open_picture
from vision.reader import find_indices

TABLES = 30
HEADING = (
    "| Index height | Tables read whole | Cards sure and right | Sure and wrong "
    "| Processor time a table |\n|--:|--:|--:|--:|--:|"
)


def row(index_height: int) -> str:
    whole = right = wrong = 0
    times = []
    for seed in range(100, 100 + TABLES):
        drawn, boxes = draw_table(dealt(seed), seed, index_height)
        file = BytesIO()
        drawn.save(file, "JPEG", quality=80)
        start = time.process_time()
        picture = open_picture(file.getvalue())
        read = as_read(in_boxes(find_indices(picture), boxes, picture.size))
        times.append(time.process_time() - start)
        truth = as_dealt(dealt(seed))
        whole += read == truth
        for position, rows in read.items():
            for seen, there in zip(rows, truth.get(position, [set(), set()]), strict=True):
                right += len(seen & there)
                wrong += sum("?" not in card for card in seen - there)
    return (
        f"| {index_height} px | {whole} of {TABLES} | {right / 49 / TABLES:.1%} | {wrong} "
        f"| {median(times):.2f} s |"
    )


def main() -> None:
    print(HEADING)
    for index_height in 40, 28, 20:
        print(row(index_height), flush=True)
