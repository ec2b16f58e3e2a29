import mimetypes
from contextlib import closing

from knuckle.table.store import Store
from knuckle.table.table import Table
from tests.table.support import client, served

TYPES = {"/": "html", "/static/shared/dom.js": "javascript", "/static/shared/base.css": "css"}


def test_a_system_that_calls_scripts_plain_text_does_not_blank_the_page(tmp_path):
    for suffix in ".html", ".js", ".css":
        mimetypes.add_type("text/plain", suffix)  # as reading a Windows registry does
    with closing(Store(tmp_path)) as store, served(Table(store)) as url, client(url) as http:
        for path, kind in TYPES.items():
            assert f"/{kind}" in http.get(path).headers["content-type"]
