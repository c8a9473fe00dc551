"""Makes up decks, more varied than the real ones."""

from random import Random
from string import ascii_uppercase

from PIL import Image

from vision.faces import Colour, Deck
from vision.glyphs import curved_suit, stroked_rank
from vision.training.fonts import FOR_RANKS, FOR_SUITS, glyph


def any_deck(rng: Random) -> Deck:
    """Its sizes and inks are fixed, but each card is lettered anew."""
    vary = rng.uniform

    def letter(text: str) -> Image.Image:
        return glyph(text, rng.choice(FOR_RANKS), rng.choice([0, 0, 1, 2]))

    def rank(text: str) -> Image.Image:
        if rng.random() < 0.5:
            return stroked_rank(text, rng, vary(0.075, 0.2), slabs=rng.random() < 0.7)
        return letter("10" if text == "T" else text)

    suit_font, suit_seed = rng.choice(FOR_SUITS) if rng.random() < 0.45 else None, rng.random()

    def suit(number: int) -> Image.Image:
        if suit_font:
            return glyph("♠♥♦♣"[number], suit_font)
        return curved_suit(number, Random(suit_seed))

    def near(*colour: int, by: int = 25) -> Colour:
        red, green, blue = (min(255, max(0, level + rng.randint(-by, by))) for level in colour)
        return red, green, blue

    jumbo = rng.random() < 0.35
    tall = vary(0.145, 0.21) if jumbo else vary(0.08, 0.13)
    wide = tall * vary(0.48, 0.92)
    ten = max(wide, tall * vary(0.62, 1.15))
    suit_tall = tall * vary(0.52, 1.05)
    margin = vary(0.012, 0.045), vary(0.025, 0.065)
    inset = min(0.24, margin[0] + ten + vary(-0.012, 0.035))
    word = "JOKER" if rng.random() < 0.8 else rng.choice(["Joker", "JOKER*"])
    return Deck(
        rank=rank,
        suit=suit,
        letter=lambda text: glyph("★", "DejaVuSans.ttf") if text == "*" else letter(text),
        rank_size=(wide, tall),
        ten_width=ten,
        suit_size=(min(suit_tall * vary(0.72, 1.05), ten * 1.1), suit_tall),
        gap=tall * vary(0.04, 0.36),
        margin=margin,
        width=vary(0.64, 0.73),
        panel=(inset, vary(0.14, 0.24) if jumbo else vary(0.06, 0.13)),
        pip=vary(0.085, 0.13) if jumbo else vary(0.14, 0.2),
        framed=jumbo and rng.random() < 0.7,
        flourishes=rng.choice([0, 8, 30]),
        four_corners=rng.random() < (0.08 if jumbo else 0.28),
        joker_word=word,
        paper=near(244, 241, 234, by=11),
        black=near(*[rng.randint(10, 55)] * 3, by=10),
        red=near(*rng.choice([(205, 25, 35), (230, 55, 40), (165, 25, 40), (230, 35, 75)]), by=20),
        blue=near(45, 65, 140, by=35),
        gold=near(225, 185, 60),
    )


def any_word(rng: Random, least: int, most: int) -> str:
    word = "".join(rng.choices(ascii_uppercase + "0123456789", k=rng.randint(least, most)))
    return word.lower() if rng.random() < 0.55 else word
