"""Keywords as a material. Most are members of clv_material, whose types say how to read them."""

from typing import Any

from . import _arrays, _options
from ._errors import Error
from ._native import NONE, call, context, ffi, lib

_TYPES = {name: member.type.cname.split()[-1] for name, member in ffi.typeof("clv_material").fields}
_SLOTS = [name for name, kind in _TYPES.items() if kind in ("clv_sampler", "clv_texture_ref")]
_CHOICES = {
    "alpha": ("blend", "cutout", "ignore"),
    "blend": ("over", "add", "multiply"),
    "filter": ("auto", "nearest", "linear", "trilinear"),
    "wrap": ("repeat", "clamp", "mirror"),
}
_KEYWORDS = [
    *(name for name, kind in _TYPES.items() if kind in ("float", "_Bool", "clv_color")),
    *_SLOTS,
    *_CHOICES,
    "opacity",
]


def _sampler(material: Any, slot: str) -> Any:
    member = getattr(material, slot)
    return member if _TYPES[slot] == "clv_sampler" else member.sampler


def textures_of(material: Any) -> set[int]:
    return {_sampler(material, slot).texture for slot in _SLOTS} - {NONE}


def _add_texture(scene: Any, slot: str, value: Any) -> int:
    if not _arrays.is_text(value):
        pixels = _arrays.pixels(slot, value)
        return int(call(lib.clv_texture_add, scene, b"", _arrays.image_of(pixels)))
    image = ffi.new("clv_image *")
    call(lib.clv_image_load, context(), _arrays.string(slot, value), image)
    try:
        return int(call(lib.clv_texture_add, scene, b"", image))
    finally:
        lib.clv_image_free(context(), image)


def _choose(key: str, value: Any) -> int:
    if not isinstance(value, str) or value not in _CHOICES[key]:
        raise Error(f"{key}: {value!r:.80} is not one of {', '.join(_CHOICES[key])}")
    return _CHOICES[key].index(value)


def change(scene: Any, material: Any, keywords: dict[str, Any]) -> None:
    """Fills in a `clv_material *`. Its new textures are in the scene, also after a failure."""
    if keywords.get("cutoff") is not None:
        material.alpha = lib.CLV_ALPHA_CUTOUT
    for key, value in keywords.items():
        if key not in _KEYWORDS:
            raise _options.unknown(key, _KEYWORDS)
        if key in _SLOTS:
            texture = NONE if value is None else _add_texture(scene, key, value)
            _sampler(material, key).texture = texture
        elif value is None or key == "opacity":
            continue
        elif key in ("filter", "wrap"):
            for slot in _SLOTS:
                for member in ("filter",) if key == "filter" else ("wrap_u", "wrap_v"):
                    setattr(_sampler(material, slot), member, _choose(key, value))
        elif key in _CHOICES:
            setattr(material, key, _choose(key, value))
        elif _TYPES[key] == "clv_color":
            for channel, level in zip("rgba", _arrays.color(key, value), strict=False):
                setattr(getattr(material, key), channel, level)
        else:
            read = _arrays.flag if _TYPES[key] == "_Bool" else _arrays.number
            setattr(material, key, read(key, value))
    if keywords.get("opacity") is not None:
        material.color.a = _arrays.number("opacity", keywords["opacity"])
