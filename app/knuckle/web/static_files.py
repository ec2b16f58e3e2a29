"""Serves a page's own scripts and styles, and those that the pages share."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles


def mount_static(site: FastAPI, own: Path) -> None:
    # Python's own types go before the system's. A Windows registry may call .js plain text, which browsers do not run.
    for suffix, media_type in mimetypes.MimeTypes().types_map[True].items():
        mimetypes.add_type(media_type, suffix)
    site.mount("/static/shared", StaticFiles(directory=Path(__file__).with_name("static")))
    site.mount("/static", StaticFiles(directory=own))
