"""Where a tray lies in a camera's picture: finding it, keeping it in a profile, and following it when nudged."""

from knuckle_calibration.errors import CalibrationError
from knuckle_calibration.finding.tray_finder import Tray, find_tray
from knuckle_calibration.follower import Follower
from knuckle_calibration.profile.file import load_profile, save_profile
from knuckle_calibration.profile.profile import Profile
from knuckle_calibration.sheet.board import sheet_pdf
from knuckle_calibration.sheet.fit import SheetFit, fit_sheet

__all__ = [
    "CalibrationError",
    "Follower",
    "Profile",
    "SheetFit",
    "Tray",
    "find_tray",
    "fit_sheet",
    "load_profile",
    "save_profile",
    "sheet_pdf",
]
