"""The printable marker sheet: a ChArUco board, of which any part will do. Printed copies last, so it never changes."""

from io import BytesIO

import cv2
import numpy as np

from knuckle_calibration.geometry import Array

SQUARES = 12, 8
SQUARE_MM, MARKER_MM = 20.0, 15.0
CELL_MM = 2.5  # every edge of the pattern lies on this grid
PAGE_MM = 297, 210  # A4, with margins wide enough for US Letter
RULER_MM = 100
_POINTS_PER_MM = 72 / 25.4
_CAPTION = (
    "knuckle marker sheet. Print at 100%, not 'fit to page'. Cut it down to fit your tray, and lay it flat inside.",
    f"This bar must be {RULER_MM} mm long:",
)


def board() -> cv2.aruco.CharucoBoard:
    return cv2.aruco.CharucoBoard(
        SQUARES, SQUARE_MM, MARKER_MM, cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    )


def pattern() -> Array:
    """The board as cells of CELL_MM, true where there is ink."""
    zoom, cells = 10, round(SQUARE_MM / CELL_MM)
    picture = board().generateImage((SQUARES[0] * cells * zoom, SQUARES[1] * cells * zoom))
    return np.asarray(picture[zoom // 2 :: zoom, zoom // 2 :: zoom] < 128)


def sheet_pdf() -> bytes:
    """One page of vector drawing, which asks the printer not to scale it."""
    from reportlab.pdfgen.canvas import Canvas

    pdf, (width, height) = BytesIO(), (side * _POINTS_PER_MM for side in PAGE_MM)
    page = Canvas(pdf, (width, height), pageCompression=False, invariant=True)
    page.setTitle("knuckle marker sheet")
    page.setViewerPreference("PrintScaling", "None")
    page.scale(_POINTS_PER_MM, _POINTS_PER_MM)
    left, top = (PAGE_MM[0] - SQUARES[0] * SQUARE_MM) / 2, PAGE_MM[1] - 17
    ink = page.beginPath()  # filled as one shape, so that no hairline shows between rows
    for row, inked in enumerate(pattern()):
        for start, end in np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2) * CELL_MM:
            ink.rect(left + start, top - (row + 1) * CELL_MM, end - start, CELL_MM)
    ink.rect(left + 50, 15, RULER_MM, 2)
    page.drawPath(ink, stroke=False, fill=True)
    page.setFont("Helvetica", 3.5)
    for y, words in zip((22, 15), _CAPTION, strict=True):
        page.drawString(left, y, words)
    page.save()
    return pdf.getvalue()
