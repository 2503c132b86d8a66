"""Two invented registers of the same roadside assets: an inventory in columns, and a ledger in free text.

Assets stand together at sites, so most have near neighbours that differ only in kind, number or size. Ledger entries
drop, shorten, mistype and reorder what they say, and a fifth of them are of assets that the inventory lacks.
"""

import csv
import io
import random
from dataclasses import dataclass
from itertools import accumulate

Table = list[dict[str, str]]

UNMATCHED = 0.2
KINDS = {
    "culvert": ("CV", "culv", "drain pipe"), "signal cabinet": ("SC", "sig cab", "controller box"),
    "retaining wall": ("RW", "ret wall", "wall"), "pump station": ("PS", "pump stn", "lift station"),
    "light mast": ("LM", "lt mast", "luminaire"), "sign gantry": ("SG", "gantry", "overhead sign"),
    "salt shed": ("SS", "shed", "salt store"), "footbridge": ("FB", "ftbr", "pedestrian bridge"),
}  # fmt: skip
WAYS = {"Street": "St", "Road": "Rd", "Avenue": "Ave", "Lane": "Ln", "Drive": "Dr"}
PLACES = ["north side", "south side", "east end", "west end", "median", "ramp", "yard", "junction"]
REMARKS = ["repaired 2019", "see file", "old no. unknown", "fixed installation", "sub-asset", "leased", "none", ""]
_STARTS, _ENDS = "b br c ch d f g h k l m n p r s st t v w", "a e i o ar en il on"
_SYLLABLES = [start + end for start in _STARTS.split() for end in _ENDS.split()]


@dataclass(frozen=True)
class Registers:
    ledger: Table
    inventory: Table
    matches: dict[str, str]  # the inventory's UID for each entry that has one


def generate(size: int, seed: int = 0) -> Registers:
    chance = random.Random(seed)
    assets = _assets(size + int(size * UNMATCHED), chance)
    inventory, entered = assets[:size], assets[-size:]
    chance.shuffle(entered)
    ledger = [{"Entry": f"E{at:06}", **_entry(asset, chance)} for at, asset in enumerate(entered, 1)]
    listed = {it["UID"] for it in inventory}
    matches = {entry["Entry"]: it["UID"] for entry, it in zip(ledger, entered, strict=True) if it["UID"] in listed}
    return Registers(ledger, inventory, matches)


def as_csv(rows: Table) -> bytes:
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def _assets(count: int, chance: random.Random) -> Table:
    def name() -> str:
        return "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 3))).title()

    towns = [(name(), chance.randrange(10_000, 99_990)) for _ in range(count // 200 + 3)]
    streets = [f"{name()} {chance.choice(list(WAYS))}" for _ in range(count // 20 + 10)]
    commonness = list(accumulate(1 / (rank + 10) for rank in range(len(streets))))
    assets: Table = []
    while len(assets) < count:
        (town, postcode), (street,) = chance.choice(towns), chance.choices(streets, cum_weights=commonness)
        site = {
            "Street": f"{chance.randint(1, 400)} {street}",
            "Town": town,
            "Postcode": str(postcode + chance.randrange(4)),
        }
        serial, district = chance.randrange(1, 9990), f"D{postcode % 9 + 1}"
        for at in range(chance.choice([1, 1, 2, 2, 3, 5])):
            kind = chance.choice(list(KINDS))
            code = f"{KINDS[kind][0]}-{town[:3].upper()}-{serial + at:04}"
            length = f"{chance.lognormvariate(2.5, 0.7):.1f}"
            place = chance.choice(PLACES)
            assets.append({"Code": code, "Kind": kind, "Place": place, **site, "District": district, "Length": length})
    chance.shuffle(assets)
    uids = chance.sample(range(10**6, 10**7), count)
    return [{"UID": f"U{uid}", **asset} for uid, asset in zip(uids, assets, strict=False)]


def _entry(asset: dict[str, str], chance: random.Random) -> dict[str, str]:
    def often(share: float, text: str) -> str:
        return text if chance.random() < share else ""

    def typed(text: str) -> str:
        at = chance.randrange(len(text) - 1)
        slips = [text[:at] + text[at + 1 :], text[:at] + text[at + 1] + text[at] + text[at + 2 :]]
        return often(0.12, chance.choice(slips)) or text

    house, street, way = asset["Street"].split()
    prefix, town, serial = asset["Code"].split("-")
    code = chance.choice(["-", "-", " ", "", "/"]).join([prefix, town, chance.choice([serial, serial.lstrip("0")])])
    said = [
        often(0.9, typed(chance.choice([asset["Kind"], *KINDS[asset["Kind"]][1:]]))),
        often(0.85, f"{often(0.7, house)} {typed(street)} {chance.choice([way, WAYS[way], f'{WAYS[way]}.'])}"),
        often(0.5, asset["Place"]),
        often(0.5, often(0.9, code) or typed(code)),
    ]
    noted = [often(0.8, typed(asset["Town"])), often(0.5, asset["Postcode"]), chance.choice(REMARKS)]
    chance.shuffle(said)
    length = float(asset["Length"]) * chance.gauss(1, 0.02)
    description = " ".join(" ".join(said).split())
    return {
        "Description": chance.choice([description, description.upper(), description.lower()]),
        "Notes": " ".join(filter(None, noted)),
        "Cost centre": often(0.95, asset["District"]),
        "Size (m)": often(0.7, f"{length:.{chance.choice([0, 1])}f}"),
    }
