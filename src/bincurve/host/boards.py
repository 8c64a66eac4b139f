"""The boards of `bitstream`. The pins are those of their definitions in litex-boards."""

from collections.abc import Mapping
from dataclasses import dataclass

from bincurve.errors import BadInput, excerpt

TOP = "board"
NETLIST, ROUTED, PINS, BITSTREAM = "netlist.json", "routed", "pins", "bitstream"


@dataclass(frozen=True)
class Board:
    name: str  # openFPGALoader's too, unless it has a `loader_name`
    megahertz: int
    pins: Mapping[str, str]
    constraint: str  # the lines that place one port
    synthesis: tuple[str, ...]
    package: str  # on PyPI, with nextpnr
    routing: str  # nextpnr's arguments
    packing: str  # the program that makes the bitstream, and its arguments
    devices: tuple[str, ...] = ()  # where it is sold with several; the first is the default
    loader_name: str = ""
    file_type: str = ""  # for openFPGALoader, which would go by the name of the file


_BOARDS = (
    Board(
        name="icebreaker",
        loader_name="ice40_generic",
        megahertz=12,
        pins={"clk_i": "35", "uart_rx_i": "6", "uart_tx_o": "9"},
        constraint="set_io {port} {pin}\n",
        synthesis=(f"synth_ice40 -top {TOP}",),
        package="ice40",
        routing=f"--up5k --package sg48 --pcf {PINS} --asc {ROUTED}",
        packing=f"icepack {ROUTED} {BITSTREAM}",
    ),
    Board(
        name="ulx3s",
        file_type="bit",
        megahertz=25,
        pins={"clk_i": "G2", "uart_rx_i": "M1", "uart_tx_o": "L4"},
        constraint='LOCATE COMP "{port}" SITE "{pin}";\nIOBUF PORT "{port}" IO_TYPE=LVCMOS33;\n',
        synthesis=(f"synth_ecp5 -nowidelut -top {TOP}",),
        package="ecp5",
        routing=f"--{{device}} --package CABGA381 --speed 6 --lpf {PINS} --textcfg {ROUTED}",
        packing=f"ecppack --compress {ROUTED} {BITSTREAM}",
        devices=("85k", "45k", "25k", "12k"),
    ),
    Board(
        name="tangnano9k",
        file_type="fs",
        megahertz=27,
        pins={"clk_i": "52", "uart_rx_i": "18", "uart_tx_o": "17"},
        constraint='IO_LOC "{port}" {pin};\nIO_PORT "{port}" IO_TYPE=LVCMOS33;\n',
        # Left to itself, it would put pads inside the modules that are kept apart too.
        synthesis=(
            f"synth_gowin -nowidelut -noiopads -top {TOP}",
            f"iopadmap -bits -inpad IBUF O:I -outpad OBUF I:O {TOP}",
        ),
        package="himbaechel_gowin",
        routing=(
            f"--device GW1NR-LV9QN88PC6/I5 --vopt family=GW1N-9C --vopt cst={PINS} --write {ROUTED}"
        ),
        packing=f"gowin_pack -d GW1N-9C -o {BITSTREAM} {ROUTED}",
    ),
)
BOARDS = {each.name: each for each in _BOARDS}


def board(name: str) -> Board:
    if found := BOARDS.get(name.strip().lower()):
        return found
    raise BadInput(f"there is no board {excerpt(name)}; there are {', '.join(BOARDS)}")
