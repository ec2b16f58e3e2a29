"""The printable marker sheet: a ChArUco board, of which any part will do. Printed copies last, so it never changes."""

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
    width, height = (side * _POINTS_PER_MM for side in PAGE_MM)
    drawing = _drawing()
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /ViewerPreferences << /PrintScaling /None >> >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {width:.2f} {height:.2f}] /Contents 4 0 R"
        " /Resources << /Font << /F 5 0 R >> >> >>",
        f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    body, index = "%PDF-1.6\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + index + trailer).encode("ascii")


def _drawing() -> str:
    """PDF operators, in mm from the page's bottom left."""
    left, top = (PAGE_MM[0] - SQUARES[0] * SQUARE_MM) / 2, PAGE_MM[1] - 17
    lines = [f"{_POINTS_PER_MM:.6f} 0 0 {_POINTS_PER_MM:.6f} 0 0 cm"]
    for row, inked in enumerate(pattern()):
        for start, end in np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2) * CELL_MM:
            lines.append(f"{left + start:g} {top - (row + 1) * CELL_MM:g} {end - start:g} {CELL_MM:g} re")
    lines.append(f"{left + 50:g} 15 {RULER_MM} 2 re f")
    lines += [f"BT /F 3.5 Tf {left:g} {y} Td ({words}) Tj ET" for y, words in zip((22, 15), _CAPTION, strict=True)]
    return "\n".join(lines)
