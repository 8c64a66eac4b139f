"""The built-in curves, with the numbers of SEC 2, FIPS 186-4, DSTU 4145, X9.62, WTLS and Oakley."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any

from bincurve.algebra.curve import KNOWN_GOOD, Curve

NUMBERS = ("a", "b", "gx", "gy", "n", "h")

Row = dict[str, Any]

_WTLS = {"sect163k1": 3, "sect113r1": 4, "c2pnb163v1": 5, "sect233k1": 10, "sect233r1": 11}


@cache
def rows() -> list[Row]:
    table: list[Row] = json.loads(files(__package__).joinpath("catalogue.json").read_text())
    for row in table:
        shape = tuple(row.get("poly") or (row["m"], row["gnb_type"]))
        KNOWN_GOOD.add((shape, *(int(row[key], 16) for key in NUMBERS)))
    return table


def field_row(curve: Curve) -> Row:
    return {"poly": list(curve.poly)} if curve.poly else {"gnb_type": curve.gnb_type}


def to_row(curve: Curve) -> Row:
    """The curve as the catalogue, curve files and manifests hold it."""
    return {
        "name": curve.name,
        "aliases": list(curve.aliases),
        "oid": curve.oid,
        "m": curve.m,
        **field_row(curve),
        **{key: f"{getattr(curve, key):x}" for key in NUMBERS},
    }


def squeeze(name: str) -> str:
    """One spelling for `NIST B-163`, `nistb163` and `b_163`."""
    return re.sub(r"[\s_-]", "", name).lower().removeprefix("nist")


def names(row: Row) -> list[str]:
    """Its own, and those that other standards and libraries give to the same curve."""
    found = [row["name"], *row["aliases"]]
    if number := _WTLS.get(row["name"]):
        found.append(f"wap-wsg-idm-ecid-wtls{number}")
    if row["name"].startswith("dstu") and "gnb_type" in row:
        found.append(f"DSTU_ONB_{row['m']}")
    return found


@cache
def _index_by_name() -> dict[str, int]:
    found: dict[str, int] = {}
    for index, row in enumerate(rows()):
        wtls_oid = f"2.23.43.1.4.{_WTLS[row['name']]}" if row["name"] in _WTLS else None
        found |= {squeeze(name): index for name in (*names(row), row["oid"], wtls_oid) if name}
    return found


def find(name: str) -> Curve | None:
    """The built-in curve with this name, alias or OID."""
    index = _index_by_name().get(squeeze(name))
    return None if index is None else _build(index)


def recognise(curve: Curve) -> Curve:
    """The built-in curve with the same parameters, so that it has its name; else the curve."""
    for index, row in enumerate(rows()):
        if int(row["gx"], 16) == curve.gx and _build(index) == curve:
            return _build(index)
    return curve


@cache
def _build(index: int) -> Curve:
    row = rows()[index]
    parameters: Row = row | {key: int(row[key], 16) for key in NUMBERS}
    return Curve(**parameters)


def is_named(curve: Curve, name: str) -> bool:
    """Whether the name means this curve. A built-in name means its parameters, and no others."""
    if built_in := find(name):
        return built_in == curve
    return squeeze(name) in map(squeeze, (curve.name, *curve.aliases))
