"""`python -m tests.installed CHUNG`: does the installed command serve the tablet and read cards?"""

import json
import re
import sys
from tempfile import NamedTemporaryFile
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from tests.server import Chung
from vision.drawing import draw_hand


def check(program):
    with Chung("--demo", program=[program]) as server:
        browser = build_opener(HTTPCookieProcessor, ProxyHandler({}))

        def get(path, form=None):
            url = f"http://127.0.0.1:{server.port}{path}"
            with browser.open(url, form and urlencode(form).encode()) as response:
                return response.url, response.read()

        door = "/tablet/tables/T1/sign-in/"
        form = {
            "username": "dealer1",
            "pin": re.search(r"dealer1 +(\d+)", server.log)[1],
            "csrfmiddlewaretoken": re.search(rb'csrfmiddlewaretoken" value="(\w+)', get(door)[1])[
                1
            ],
        }
        url, page = get(door, form)
        assert url.endswith("/tablet/tables/T1/"), url
        assert b'id="screen"' in page
        assets = re.findall(r'"(/static/[^"]+)"', page.decode())
        assert {"css", "js"} <= {asset.rpartition(".")[2] for asset in assets}
        for asset in assets:
            assert get(asset)[1], asset
        setting = json.loads(server.run("houseway", "--json", "As Kd 9c 7h 5s 3d 2c"))
        assert setting["low"] == "Kd 9c"
        with NamedTemporaryFile(suffix=".jpg") as picture:
            draw_hand("Kd", "As", seed=1).save(picture.name)
            cards = json.loads(server.run("read_cards", picture.name))["cards"]
        assert {card["card"] for card in cards} == {"Kd", "As"}


if __name__ == "__main__":
    check(sys.argv[1])
