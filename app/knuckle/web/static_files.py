"""Serves a page's own scripts and styles, and those that the pages share."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles


def mount_static(site: FastAPI, own: Path) -> None:
    site.mount("/static/shared", StaticFiles(directory=Path(__file__).with_name("static")))
    site.mount("/static", StaticFiles(directory=own))
