"""The buyer and its twelve suppliers, all invented: what each sells, and how its invoices look."""

from dataclasses import dataclass
from random import Random

from tests.generator.invoices import Party
from tests.generator.invoices.contents import with_digits
from tests.generator.invoices.locales import LOCALES


@dataclass(frozen=True)
class Supplier:
    name: str
    layout_seed: int
    numbers: str  # those of its invoices, in order, parted by spaces
    prices: dict[str, str]
    most_units: int = 24
    locale: str = "en-GB"
    currency: str = "GBP"
    tax_percent: int = 20

    @property
    def party(self) -> Party:
        rng, country = Random(self.name), LOCALES[self.locale]
        return Party(
            self.name,
            tuple(with_digits(rng.choice(part), rng) for part in (country.streets, country.towns)),
            with_digits(country.phone, rng),
            f"accounts@{self.name.split()[0].lower()}.example",
            with_digits(country.tax_id, rng),
            tuple(with_digits(line, rng) for line in country.bank_details),
        )


CUSTOMER = Party("Corvane Rail Works Ltd", ("Eastmoor Sidings", "Wendlemoor WM4 2RW"))

HARBOURLINE = Supplier(
    "Harbourline Plant Services Ltd",
    257,
    "HP-1001 HP-1002 HP-1003 HP-1022 HP-1028 HP-1034 HP-1040",
    {
        "Excavator hire, 13 tonne, per day": "412.50",
        "Total station hire": "86.00",
        "Site engineer, per hour": "74.25",
        "Temporary lighting towers, including fuel, cabling and a weekly inspection": "128.40",
        "Road-rail vehicle with operator, per shift": "1185.00",
        "Welfare cabin, per week": "214.75",
    },
)

SUPPLIERS = (
    HARBOURLINE,
    Supplier(
        "Quorvale Aggregates Ltd",
        38,
        "QA-24117 QA-24306 QA-24588 QA-25041",
        {
            "Track ballast, per tonne": "31.80",
            "Sub-base, per tonne": "24.15",
            "Sharp sand, per tonne": "27.60",
            "Spoil taken away, per tonne": "18.90",
        },
        most_units=180,
    ),
    Supplier(
        "Zelvick Survey Partners LLP",
        89,
        "ZS/0412 ZS/0457 ZS/0503",
        {
            "Total station hire": "92.50",
            "Track survey, per day": "640.00",
            "Setting out, per day": "515.00",
            "Drawings, per sheet": "78.00",
        },
        most_units=9,
    ),
    Supplier(
        "Brindlequay Fuels Ltd",
        94,
        "700318 700942 701577 702260",
        {
            "Site diesel, 200 litre drum": "268.40",
            "Hydraulic oil, 20 litres": "61.75",
            "Bowser hire, per week": "45.00",
            "Spill kit": "38.20",
        },
    ),
    Supplier(
        "Olmstrake Timber Limited",
        7,
        "T-5120 T-5344 T-5609",
        {
            "Hardwood sleeper": "58.30",
            "Crossing timber": "142.00",
            "Shuttering plywood, per sheet": "33.45",
            "Fence post": "9.85",
        },
        most_units=120,
    ),
    Supplier(
        "Nuxley Safety Wear Ltd",
        67,
        "INV-30881 INV-31420 INV-32075",
        {
            "High-visibility jacket": "42.90",
            "Safety boots, per pair": "67.50",
            "Hard hat": "11.25",
            "Gloves, box of twelve": "19.80",
            "Ear defenders": "14.60",
        },
        most_units=40,
    ),
    Supplier(
        "Drovetail Haulage Ltd",
        149,
        "DH00731 DH00802 DH00918",
        {
            "Low-loader, per movement": "780.00",
            "Escort vehicle, per day": "295.00",
            "Crane lorry, per day": "565.00",
            "Waiting time, per hour": "62.00",
        },
        most_units=8,
    ),
    Supplier(
        "Yarrowick Testing Laboratories Ltd",
        49,
        "L-8806 L-8971 L-9134",
        {
            "Plate bearing test": "185.00",
            "Ultrasonic test of a weld": "96.50",
            "Soil sample analysis": "128.00",
            "Concrete cube test": "17.40",
        },
        most_units=16,
    ),
    Supplier(
        "Fizzwick Office Supplies Ltd",
        6,
        "418204 421977 426530",
        {
            "Copier paper, per box": "23.95",
            "Toner cartridge": "84.00",
            "Site diary": "12.49",
            "Plotter roll": "31.20",
        },
        most_units=12,
    ),
    Supplier(
        "Trevumbra Security plc",
        285,
        "TS-2210 TS-2391 TS-2547",
        {
            "Night guard, per shift": "216.00",
            "Camera tower, per week": "175.00",
            "Alarm response, per call": "48.50",
        },
        most_units=30,
    ),
    Supplier(
        "Kelpovia Weichentechnik GmbH",
        148,
        "RE-2025-0144 RE-2025-0231",
        {
            "Weichenantrieb": "3480.00",
            "Zungenprüfer": "912.50",
            "Gleitstuhlplatte": "74.90",
            "Weichenheizung, je Stab": "156.00",
        },
        most_units=6,
        locale="de-DE",
        currency="EUR",
        tax_percent=0,
    ),
    Supplier(
        "Vintoquin Signal Cables Ltd",
        1,
        "VC-6618 VC-6790",
        {
            "Signalling cable, per drum": "1240.00",
            "Cable trough with lid": "36.70",
            "Jointing kit": "88.15",
            "Location cabinet": "1975.00",
        },
        most_units=10,
        currency="EUR",
    ),
)
