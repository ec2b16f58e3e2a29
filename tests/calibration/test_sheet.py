"""The marker sheet: as it prints, and as it is measured."""

import re

import cv2
import numpy as np
import pytest

from knuckle_calibration import Profile, fit_sheet, sheet_pdf
from knuckle_calibration.lens import straightened
from tests.calibration.scenes import BOX, table, with_sheet

BLANK = np.full((720, 1280, 3), 140, np.uint8)


def test_the_pdf_as_drawn_at_its_stated_size_measures_true():
    pdf, px_per_mm = sheet_pdf().decode("latin-1"), 4
    assert "/MediaBox [ 0 0 841.8898 595.2756 ]" in pdf  # A4, in points
    assert "/PrintScaling /None" in pdf
    assert f"{72 / 25.4:.6f} 0 0 {72 / 25.4:.6f} 0 0 cm" in pdf
    page = np.full((210 * px_per_mm, 297 * px_per_mm), 255, np.uint8)
    for box in re.findall(r"([\d.]+) ([\d.]+) ([\d.]+) ([\d.]+) re", pdf):
        left, bottom, width, height = (round(float(mm) * px_per_mm) for mm in box)
        page[bottom : bottom + height, left : left + width] = 0
    fit = fit_sheet(np.flipud(page).copy())
    assert fit.corners == 11 * 7
    assert fit.mm_per_px(np.array([600, 400])) == pytest.approx(1 / px_per_mm, 0.001)


def test_the_pdfs_index_points_at_its_objects():
    pdf = sheet_pdf()
    offsets = [int(offset) for offset in re.findall(rb"(\d{10}) 00000 n", pdf)]
    assert [pdf[offset:].split(b"\n")[0] for offset in offsets] == [b"%d 0 obj" % number for number in range(1, 9)]
    assert pdf[int(pdf.split()[-2]) :].startswith(b"xref")


@pytest.mark.parametrize(("mm_per_px", "turn_deg"), [(0.15, 0), (0.3, 25), (0.6, 100)])
def test_the_scale_is_within_one_percent_however_much_of_the_sheet_shows(mm_per_px, turn_deg):
    picture = with_sheet(BLANK, mm_per_px, turn_deg)
    profile = fit_sheet(picture).applied_to(Profile.of(picture, BOX * (2, 1.5)))
    assert profile.distance_mm((500, 360), (800, 360)) == pytest.approx(300 * mm_per_px, 0.01)


def test_a_wide_lens_is_measured_and_taken_out_of_distances():
    pixels = np.moveaxis(np.mgrid[:720, :1280][::-1], 0, -1)
    sources = straightened(pixels, -0.12, (1280, 720)).astype(np.float32)
    picture = cv2.remap(with_sheet(BLANK, 0.22), sources, None, cv2.INTER_LINEAR)
    profile = fit_sheet(picture).applied_to(Profile.of(picture, BOX * (2, 1.5)))
    assert profile.lens == pytest.approx(-0.12, abs=0.01)
    true_mm = np.linalg.norm(sources[100, 100] - sources[100, 300]) * 0.22
    assert profile.distance_mm((100, 100), (300, 100)) == pytest.approx(true_mm, 0.01)


def test_a_curled_sheet_or_none_gives_no_scale():
    pixels = np.moveaxis(np.mgrid[:720, :1280][::-1], 0, -1).astype(np.float32)
    pixels[..., 1] += 8 * np.sin(pixels[..., 0] / 70)
    assert fit_sheet(cv2.remap(with_sheet(BLANK, 0.3), pixels, None, cv2.INTER_LINEAR)) is None
    assert fit_sheet(table(BOX)) is None
