"""`knuckle read` on photos as people bring them."""

import struct
import zlib
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageOps

from knuckle_vision.media.pictures import LONGEST_SIDE_PX, MOST_BYTES, load_picture
from tests.app.footage import THROWS, boxes, is_like, still
from tests.app.memory import peak_mb
from tests.app.running import knuckle

# pytest undoes the filters that knuckle sets, so tests with a process of their own check that nothing is printed.
pytestmark = pytest.mark.filterwarnings("ignore:Corrupt EXIF", "ignore::PIL.Image.DecompressionBombWarning")

pillow_heif.register_heif_opener()
STORED_AS = {6: 8, 8: 6}  # the orientation that undoes each; the others undo themselves


def tagged(orientation):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    return tags.tobytes()


def encoded(image, form, **options):
    image.save(file := BytesIO(), form, **options)
    return file.getvalue()


def turned(image, orientation, form, **options):
    """As a camera that was held that way stores it."""
    image = image.copy()
    image.info["exif"] = tagged(STORED_AS.get(orientation, orientation))
    return encoded(ImageOps.exif_transpose(image), form, exif=tagged(orientation), **options)


def deep(pixels, suffix, bits=16):
    return cv2.imencode(suffix, np.rint(np.asarray(pixels) / 255 * (2**bits - 1)).astype(np.uint16))[1].tobytes()


def floating(image, white):
    """With one pixel that is not a number, and one highlight."""
    pixels = np.asarray(image.convert("L"), np.float32) * np.float32(white / 255)
    pixels[0, :2] = np.nan, 4 if white == 1 else white
    return encoded(Image.fromarray(pixels), "TIFF")


def with_alpha(image, alpha):
    return Image.merge("RGBA" if image.mode == "RGB" else "LA", [*image.split(), Image.new("L", image.size, alpha)])


def with_thumbnail(image):
    return encoded(image, "JPEG", quality=95, comment=encoded(image.resize((32, 24)), "JPEG"))


HEIC = {"quality": 70, "enc_params": {"preset": "ultrafast"}}
FILES = {
    **{f"orientation {n}.jpg": lambda rgb, n=n: turned(rgb, n, "JPEG", quality=95) for n in range(1, 9)},
    "turned.png": lambda rgb: turned(rgb, 6, "PNG", compress_level=1),
    "turned.webp": lambda rgb: turned(rgb, 8, "WEBP", quality=95),
    "turned.tif": lambda rgb: turned(rgb, 6, "TIFF"),
    "turned.heic": lambda rgb: turned(rgb, 6, "HEIF", **HEIC),
    "turned cmyk.jpg": lambda rgb: turned(rgb.convert("CMYK"), 7, "JPEG", quality=95),
    "orientation 0.jpg": lambda rgb: encoded(rgb, "JPEG", exif=tagged(0)),
    "damaged tags.jpg": lambda rgb: encoded(rgb, "JPEG", exif=tagged(6)[:18]),
    "grey.jpg": lambda rgb: encoded(rgb.convert("L"), "JPEG", quality=95),
    "grey 16-bit.png": lambda rgb: deep(rgb.convert("L"), ".png"),
    "grey 16-bit.tiff": lambda rgb: deep(rgb.convert("L"), ".tiff"),
    "16-bit.png": lambda _: deep(still(), ".png"),
    "16-bit.tiff": lambda _: deep(still(), ".tiff"),
    "10 bits in 16.png": lambda _: deep(still(), ".png", 10),
    "12 bits in 16.tiff": lambda _: deep(still(), ".tiff", 12),
    "grey 10 bits in 16.png": lambda rgb: deep(rgb.convert("L"), ".png", 10),
    "float to 1.tiff": lambda rgb: floating(rgb, 1),
    "float to 255.tiff": lambda rgb: floating(rgb, 255),
    "alpha.png": lambda rgb: encoded(with_alpha(rgb, 255), "PNG", compress_level=1),
    "half alpha.webp": lambda rgb: encoded(with_alpha(rgb, 128), "WEBP", quality=95),
    "unset alpha.png": lambda rgb: encoded(with_alpha(rgb, 0), "PNG", compress_level=1),
    "grey alpha.png": lambda rgb: encoded(with_alpha(rgb.convert("L"), 255), "PNG", compress_level=1),
    "palette.png": lambda rgb: encoded(rgb.quantize(), "PNG"),
    "cmyk.jpg": lambda rgb: encoded(rgb.convert("CMYK"), "JPEG", quality=95),
    "progressive.jpeg": lambda rgb: encoded(rgb, "JPEG", progressive=True, quality=95),
    "motion photo.jpg": lambda rgb: with_thumbnail(rgb) + b"\0\0\0\x18ftypmp42" * 100,
    "with a depth map.jpg": lambda rgb: encoded(rgb, "MPO", save_all=True, append_images=[rgb.resize((64, 48))]),
    "IMG_0001.HEIC": lambda rgb: encoded(rgb, "HEIF", **HEIC),
    "tiled.heic": lambda rgb: encoded(rgb, "HEIF", tile_size=256, **HEIC),
    "plain.bmp": lambda rgb: encoded(rgb, "BMP"),
    "Zoë's dés 骰子 100%.JPG": lambda rgb: encoded(rgb, "JPEG", quality=95),
    "really a png.jpg": lambda rgb: encoded(rgb, "PNG", compress_level=1),
}


@pytest.fixture(scope="module")
def rgb():
    return Image.fromarray(cv2.cvtColor(still(), cv2.COLOR_BGR2RGB))


@pytest.fixture(scope="module")
def clean(rgb, tmp_path_factory):
    rgb.save(path := tmp_path_factory.mktemp("clean") / "clean.png", compress_level=1)
    run = knuckle("read --json", path)
    assert run.throws == THROWS[:1]
    return run.rows[0]


@pytest.fixture(scope="module")
def folder_of_all(rgb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fotos de España")
    for name, make in FILES.items():
        (folder / name).write_bytes(make(rgb))
    return {Path(row["file"]).name: row for row in knuckle("read --json", folder).rows}


@pytest.mark.parametrize("name", FILES)
def test_a_photo_reads_as_the_clean_file_however_it_was_saved(name, folder_of_all, clean):
    row = folder_of_all[name]
    assert row["status"] == clean["status"]
    assert is_like(row, clean)
    as_grey = (cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY) for bgr in (load_picture(row["file"]), still()))
    assert cv2.absdiff(*as_grey).mean() < 3


def test_what_is_transparent_in_a_cut_out_is_not_read(rgb, clean, tmp_path):
    left, top, right, bottom = boxes(clean)[1].tolist()
    alpha = Image.new("L", rgb.size, 0)
    alpha.paste(255, (left - 5, top - 5, right + 5, bottom + 5))
    Image.merge("RGBA", [*rgb.split(), alpha]).save(tmp_path / "cut-out.png")
    assert knuckle("read --json", tmp_path / "cut-out.png").throws == [[clean["pieces"][1]["value"]]]


def half(data):
    return data[: len(data) // 2]


def blank_png(width, height):
    """One bit a pixel, so a huge one takes a few kB."""

    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    header, rows = struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0), bytes(height * (1 + -(-width // 8)))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


UNUSABLE = {
    "empty.jpg": (lambda _: b"", "is empty"),
    "notes.jpg": (lambda _: b"3 4\nhold\n", "is not a photo"),
    "header only.jpg": (lambda rgb: encoded(rgb, "JPEG")[:100], "cut short"),
    "cut.jpg": (lambda rgb: half(with_thumbnail(rgb)), "cut short"),
    "cut after a thumbnail.jpg": (lambda rgb: half(encoded(rgb, "JPEG", exif=tagged(1) + b"\xff\xd9")), "cut short"),
    "cut progressive.jpg": (lambda rgb: half(encoded(rgb, "JPEG", progressive=True)), "cut short"),
    "cut.png": (lambda rgb: half(encoded(rgb, "PNG", compress_level=1)), "cut short"),
    "cut.webp": (lambda rgb: half(encoded(rgb, "WEBP")), "cut short"),
    "cut.heic": (lambda rgb: half(encoded(rgb, "HEIF", **HEIC)), "cut short"),
    "cut.tif": (lambda rgb: half(encoded(rgb, "TIFF")), "cut short"),
    "140 megapixels.png": (lambda _: blank_png(14_000, 10_000), "more than 130 megapixels"),
    "200 megapixels.png": (lambda _: blank_png(20_000, 10_000), "more than 130 megapixels"),
    "ribbon.png": (lambda _: blank_png(LONGEST_SIDE_PX + 1, 1), "more than 32,000 pixels"),
}


@pytest.mark.parametrize("name", UNUSABLE)
def test_an_unusable_file_is_named_and_the_others_are_still_read(name, rgb, clean, tmp_path):
    make, words = UNUSABLE[name]
    (tmp_path / name).write_bytes(make(rgb))
    run = knuckle("read --json", tmp_path / name, clean["file"])
    error, other = run.rows
    assert (run.status, error["status"], error["pieces"], other) == (1, "error", [], clean)
    assert error["reason"].startswith(str(tmp_path / name))
    assert words in error["reason"]
    assert run.err == f"knuckle: {error['reason']}\n"


@pytest.mark.parametrize("size_wh", [(1, 1), (LONGEST_SIDE_PX, 2), (3, 5000)])
def test_a_picture_of_any_shape_within_the_limits_is_read(size_wh, tmp_path):
    (tmp_path / "odd.png").write_bytes(blank_png(*size_wh))
    assert knuckle("read --json", tmp_path / "odd.png").rows[0]["status"] == "empty"


def test_files_past_the_limits_are_refused_without_being_unpacked(tmp_path):
    (tmp_path / "bomb.png").write_bytes(blank_png(20_000, 10_000))
    (tmp_path / "near.png").write_bytes(blank_png(14_000, 10_000))
    with (tmp_path / "vast.webp").open("wb") as sparse:
        sparse.truncate(MOST_BYTES + 1)
    run, used_mb = peak_mb("read", tmp_path)
    assert (run.status, len(run.err.splitlines())) == (1, 3)
    assert "larger than 400 MB" in run.err
    assert used_mb < 200


def test_a_108_megapixel_phone_photo_held_upright_reads_within_1_gb(clean, tmp_path):
    stored = np.ascontiguousarray(np.rot90(cv2.resize(still(), (1000, 750))))
    jpeg = cv2.imencode(".jpg", cv2.resize(stored, (9000, 12_000)), [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
    tags = b"\xff\xe1" + struct.pack(">H", len(tagged(6)) + 2) + tagged(6)
    (tmp_path / "phone.jpg").write_bytes(jpeg[:2] + tags + jpeg[2:] + b"the phone's own trailer")
    run, used_mb = peak_mb("read", tmp_path / "phone.jpg", "--json")
    assert (run.status, run.err, run.throws) == (0, "", THROWS[:1])
    assert np.allclose(
        boxes(run.rows[0]) * np.tile(np.divide(still().shape[1::-1], (12_000, 9000)), 2), boxes(clean), atol=6
    )
    assert used_mb < 1000
