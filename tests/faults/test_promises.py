import re

from tests.support import ROOT


def test_every_safety_promise_names_tests_that_exist():
    sources = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("tests/**/test_*.py"))
    written = set(re.findall(r"^def (test_\w+)", sources, re.MULTILINE))
    page = (ROOT / "docs/operators/safety.md").read_text(encoding="utf-8")
    promises = re.findall(r"^\| (?!Promise).*", page, re.MULTILINE)
    assert promises
    for promise in promises:
        named = set(re.findall(r"`(test_\w+)`", promise))
        assert named, promise
        assert named <= written, promise
