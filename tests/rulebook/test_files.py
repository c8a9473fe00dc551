import codecs
from collections import Counter
from random import Random

import pytest
import tomli_w
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from paigow import catalog
from paigow.errors import BadInput
from rulebook import compare, files
from rulebook.models import Draft
from tests.refusals import refused
from tests.rulebook.mutations import mutated
from tests.support import ROOT

SMALL = 'name = "cafe"\ntitle = "Café Pai Gow"\ncommission = 4.5\nside_bets = ["fortune"]\n'


def upload(client, content, name="Our Game.toml"):
    file = SimpleUploadedFile(name, content)
    return client.post(reverse("rulebook:import"), {"file": file}, follow=True)


@pytest.mark.parametrize("game", catalog.names())
def test_a_built_in_games_export_and_its_own_file_read_to_its_digest(game):
    rules = catalog.game(game)
    own_file = (ROOT / f"paigow/data/games/{game}.toml").read_bytes()

    assert files.read(files.write(rules).encode()).digest == rules.digest
    assert files.read(own_file, game).digest == rules.digest


def test_an_export_is_laid_out_like_the_built_in_files():
    text = files.write(catalog.game("face-up"))

    assert '\nrounding = "cent"\nprepay = false\nfee = "0.00"\n' in text
    assert '\npush_on = { holds = "pai-gow", top = "A" }\n' in text
    assert '[[side_bets.lines]]\nname = "Flush"\nhand = { holds = "flush" }\npays = 4\n' in text


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + SMALL.encode(),
        SMALL.encode("utf-16"),
        SMALL.encode("utf-16-be"),
        SMALL.encode("cp1252"),
        SMALL.replace("\n", "\r\n").encode(),
        SMALL.replace("\n", "\r").encode(),
        SMALL.replace("\n", " \t\n\n").rstrip().encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    rules = files.read(content)

    assert (rules.title, str(rules.commission)) == ("Café Pai Gow", "4.5")
    assert rules == files.read(SMALL.encode())


@pytest.mark.parametrize(
    ("content", "refusal"),
    [
        ("# nothing\n", ["file-empty"]),
        ("title = “Ours”", ["not-toml", "line 1"]),
        ('title =\u00a0"Ours"', ["not-toml"]),
        (SMALL + "wheel = lowest", ["not-toml", "line 5", "'wheel = lowest'"]),
        (SMALL + 'title = "Twice"', ["not-toml"]),
        (SMALL + "comission = 5", ["unknown-field", "'comission'"]),
        (SMALL + "min_wager = 5.001", ["fraction-of-a-cent", "min_wager", "'5.001'"]),
        (SMALL + "min_wager = nan", ["not-an-amount", "min_wager", "'NaN'"]),
        (SMALL + "seats = 2026-03-14", ["bad-field", "seats"]),
        (SMALL + 'house_way = "ours"', ["unknown-built-in", "house_way", "'ours'"]),
        ('title = "\\u0000"', ["not-text"]),
        ("PK\x03\x04", ["not-toml"]),
        ("seats = 0x" + "f" * 3900, ["not-toml"]),
        ("fee = 1e" + "9" * 30, ["not-toml"]),
        ("a = " + "[" * 1900 + "]" * 1900, ["nested-too-deep", "12"]),
        ("a = " + "[\n" * 20 + "]" * 20, ["nested-too-deep", "12"]),
        ("a." * 1900 + "a = 1", ["nested-too-deep", "12"]),
        ("a = {" + "a." * 100_000 + "a = 1}", ["line-too-long", "line 1", "4,000"]),
        ("#\n" * 140_000, ["file-too-large", "256"]),
    ],
    ids=lambda text: ascii(text[-30:]),
)
def test_a_bad_file_is_refused_with_its_cause(content, refusal):
    with refused(*refusal):
        files.read(content.encode())


def test_fuzzed_bytes_are_refused_or_read_and_never_crash():
    rng, seen = Random(4), Counter()
    samples = [files.write(catalog.game(game)).encode() for game in ("progressive", "three-card")]
    pieces = [*(bytes([n]) for n in b"\"'[]{}=.,#\\\n\r\0\xff-09e "), b"inf", b'"""', b"\\ud800"]
    for _ in range(600):
        content = bytearray(rng.choice(samples))
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(content))
            content[at : at + rng.choice([0, 1, 1, 30])] = rng.choice([b"", *pieces])
        try:
            rules = files.read(bytes(content))
        except BadInput:
            seen["refused"] += 1
        else:
            seen["read"] += 1
            assert files.read(files.write(rules).encode()).digest == rules.digest

    assert min(seen["read"], seen["refused"]) > 40


def test_fuzzed_values_are_refused_or_else_round_trip_and_show_as_a_difference():
    rng, seen = Random(5), Counter()
    for _ in range(700):
        original, data = mutated(rng)
        try:
            rules = files.read(tomli_w.dumps(data).encode())
        except BadInput:
            seen["refused"] += 1
            continue
        changed = rules.digest != original.digest
        seen["changed"] += changed
        assert files.read(files.write(rules).encode()).digest == rules.digest
        assert bool(compare.differences(original, rules)) == changed

    assert min(seen["changed"], seen["refused"]) > 60


def test_a_draft_exports_and_imports_in_the_browser(cast, client_of, draft, edit):
    edit(draft, "settings", title='Ours "♠"', fee="1; 2 over 100")
    client = client_of(cast.admin)

    exported = client.get(reverse("rulebook:export", args=[draft.rules_id]))
    page = upload(client, exported.content)

    assert exported["Content-Disposition"] == 'attachment; filename="house-fortune.toml"'
    assert page.context["draft"] != draft
    assert page.context["draft"].rules_id == draft.rules_id
    assert page.context["draft"].revisions.get().by == "admin"


def test_a_file_without_a_name_takes_its_own(cast, client_of):
    upload(client_of(cast.admin), b'title = "Ours"')
    assert Draft.objects.get().rule_set.name == "our-game"


def test_a_refused_upload_makes_no_draft(cast, client_of):
    client, huge = client_of(cast.admin), catalog.game("standard").to_json()
    huge["house_way"]["rules"] = [huge["house_way"]["rules"][0] | {"say": "é" * 400}] * 100

    assert "This field is required" in client.post(reverse("rulebook:import")).text
    assert "Nothing was imported: title: is missing" in upload(client, b"seats = 5").text
    assert "over the limit of 128 KiB" in upload(client, tomli_w.dumps(huge).encode()).text
    assert not Draft.objects.exists()


def test_a_choice_may_be_typed_in_any_case():
    typed = b'title = "Ours"\nhouse_way = "CLASSIC"\nwheel = "Lowest"\nside_bets = ["Fortune"]'
    assert files.read(typed) == files.read(typed.lower().replace(b"ours", b"Ours"))
