"""How an astragalus looks: as bone, fresh, old or dyed, or as a print or casting; plain or engraved."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from knuckle_training.chance import Chance
from knuckle_training.render import material as look
from knuckle_training.render.geometry import Array, unit
from knuckle_training.render.material import Colour, Layer, Markings, Material, texel_points
from knuckle_training.render.mesh import Field, Mesh
from knuckle_training.shapes.engraving import STYLES, Engraving
from knuckle_training.shapes.sculpt import creases, mottle, ramp
from knuckle_vision.reading import Value

TEXELS = 80
_RAYS = unit(texel_points(TEXELS)).reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Texels:
    """The point and the normal of a surface that each texel of its cube maps lands on."""

    points: Array
    normals: Array

    @classmethod
    def of(cls, mesh: Mesh) -> "Texels":
        outward = np.flatnonzero((unit(mesh.points) * mesh.normals).sum(1) > 0)
        gaps, nearest = KDTree(unit(mesh.points[outward])).query(_RAYS, 3)
        weights = 1 / (gaps[..., None] + 0.01)
        near, normals = (
            (values[outward[nearest]] * weights).sum(1) / weights.sum(1) for values in (mesh.points, mesh.normals)
        )
        slide = ((near - _RAYS * np.linalg.norm(near, axis=1, keepdims=True)) * normals).sum(1)
        reach = np.linalg.norm(near, axis=1) + slide / np.maximum((_RAYS * normals).sum(1), 0.3)
        return cls((_RAYS * reach[:, None]).astype(np.float32), unit(normals).astype(np.float32))


def stains(chance: Chance, field: Field, mesh: Mesh) -> Array:
    """Each point's stain, as second ink, which gathers in hollows and in patches; and the shade in its creases."""
    hollows = creases(field, mesh, chance.uniform(3, 6))
    patches = ramp(mottle(chance, mesh.points, chance.spread(10, 35)), chance.uniform(0, 1.8), 2.4)
    stain = (hollows * chance.uniform(0.8, 3) + patches) * (1 + 0.3 * mottle(chance, mesh.points, 3))
    shade = creases(field, mesh, 3) * chance.uniform(0.15, 0.6)
    return np.stack([np.zeros(len(shade)), np.clip(stain, 0, 1), shade], 1)


def _layer_lines(chance: Chance, texels: Texels) -> Array:
    """A print's steps show as contours where it slopes gently, and are too fine to see on its walls."""
    axis = unit(np.eye(3)[chance.choice([0, 0, 1, 2, 2])] + chance.numpy.normal(0, 0.06, 3))
    layer_mm = chance.uniform(0.15, 0.45)
    uphill = axis - texels.normals * (texels.normals @ axis)[:, None]
    spacing_mm = layer_mm / np.maximum(np.linalg.norm(uphill, axis=1), 1e-3)
    steps = np.sin(texels.points @ axis * 2 * np.pi / layer_mm) * ramp(spacing_mm, 0.3, 0.7)
    return np.asarray(uphill * steps[:, None] * chance.uniform(0.3, 1))


def _pitting(chance: Chance, texels: Texels) -> Array:
    """Bone is rough in patches, between its polished joint surfaces."""
    rough = ramp(mottle(chance, texels.points, 16), -0.6, 1.2) * chance.uniform(0.03, 0.22)
    grain_mm = chance.spread(1.2, 4)
    return np.asarray(np.stack([mottle(chance, texels.points, grain_mm) * rough for _ in range(3)], 1))


def markings(chance: Chance, texels: Texels, faces: Mapping[Value, Array], printed: bool, engraved: bool) -> Markings:
    relief = _layer_lines(chance, texels) * chance.flip(0.75) if printed else _pitting(chance, texels)
    ink = np.zeros((len(relief), 2), np.float32)
    if engraved:
        if chance.flip(0.35):  # makers disagree on which narrow face is 1, and a reading goes by the shape
            faces = {**faces, 1: faces[6], 6: faces[1]}
        engraving = Engraving(
            chance.choice([*STYLES]),
            float(np.ptp(texels.points[:, 1])),
            chance.uniform(0.16, 0.25),
            chance.uniform(0.025, 0.04),
            chance.randrange(4) * np.pi / 2,
        )
        points = texels.points - (texels.points.min(0) + texels.points.max(0)) / 2
        outside_mm = engraving.distance(points, faces)
        ink[:, 0] = ramp(outside_mm, 0.1, -0.1)
        groove = outside_mm < 0.1
        nudged = points[groove, None] + np.eye(3) * 0.05
        relief[groove] = (outside_mm[groove, None] - engraving.distance(nudged, faces)) / 0.05 * 0.7
    return Markings(ink.reshape(6, TEXELS, TEXELS, 2), relief.reshape(6, TEXELS, TEXELS, 3).astype(np.float32))


def _ink(chance: Chance, body: Colour) -> Colour:
    """Engraving is left bare, or filled with paint that stands out."""
    if chance.flip(0.45):
        return look.shaded(body, chance.uniform(0.6, 0.9))
    return (
        chance.choice([look.dark, look.dark, look.vivid])(chance) if look.brightness(body) > 0.4 else look.pale(chance)
    )


def bone(chance: Chance, marks: Markings) -> Material:
    hue = chance.uniform(0.085, 0.135)
    body = chance.weighted(
        {
            look.hsv(hue, chance.uniform(0.04, 0.3), chance.uniform(0.78, 0.97)): 4,  # boiled or bleached
            look.hsv(hue, chance.uniform(0.3, 0.68), chance.uniform(0.65, 0.92)): 4,  # greasy, or yellow with handling
            look.timber(chance): 1.5,  # old or dug up
            look.vivid(chance): 1.2,  # dyed
        }
    )
    brown = look.hsv(chance.uniform(0.05, 0.11), chance.uniform(0.45, 0.9), max(body) * chance.uniform(0.3, 0.9))
    stain = brown if chance.flip(0.65) else look.shaded(body, chance.uniform(0.7, 1))
    shine = chance.spread(0.02, 0.5)
    return Material(
        body,
        (
            Layer.random(chance, "clouds", chance.spread(40, 150), look.varied(chance, body, 0.25), chance.random()),
            Layer.random(chance, "grain", chance.spread(40, 120), brown, chance.uniform(0, 0.35)),
            Layer.random(chance, "specks", chance.spread(30, 90), look.shaded(brown, 0.6), chance.flip(0.35) * 0.7),
        ),
        shine=shine,
        sharpness=chance.spread(10, 150),
        glow=chance.uniform(0, 0.45),
        ink=_ink(chance, body),
        second_ink=stain,
        ink_shine=shine,
        markings=marks,
    )


def plastic(chance: Chance, marks: Markings) -> Material:
    """Filament or resin of any colour, matt or silky; the silkiest pass for cast metal."""
    body = chance.weighted({look.pale: 3, look.vivid: 5, look.dull: 2, look.dark: 1, look.timber: 1})(chance)
    silky = chance.flip(0.35)
    shine = chance.spread(0.25, 0.9) if silky else chance.spread(0.02, 0.2)
    return Material(
        body,
        (Layer.random(chance, "clouds", chance.spread(60, 250), look.any_colour(chance), chance.flip(0.12) * 0.8),),
        shine=shine,
        sharpness=chance.spread(6, 60),
        glow=0.0 if silky else chance.uniform(0, 0.35),
        ink=_ink(chance, body),
        second_ink=look.shaded(body, chance.uniform(0.85, 1)),
        ink_shine=shine,
        markings=marks,
    )
