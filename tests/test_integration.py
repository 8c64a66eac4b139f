"""The files for other tools, each read by such a tool, and held to the driver and the RTL."""

import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from litex.build.generic_platform import GenericPlatform
from litex.soc.integration.soc import SoCBusHandler
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from migen import ClockDomain
from support import EXHAUSTIVE, TOY, prime_order_curve, slow, tool
from systemrdl import RDLCompiler

import bincurve
from benchmarks.jobs import LIBERTY
from bincurve.formats import manifest
from bincurve.interface import registers as regmap
from bincurve.litex import add_core
from bincurve.proofs.subject import Subject
from bincurve.simulation import bus
from bincurve.tools import yosys
from examples.litex import run as litex

PEAKRDL = Path(sys.executable).with_name("peakrdl")
CORES = {
    "two curves": ([TOY, EXHAUSTIVE[0]], "fast", {"bus": "apb", "randomize": True}),
    "tiny": (TOY, "tiny", {"bus": "wishbone", "max_m": 70, "operations": "add"}),
    "loadable": (TOY, "microcoded", {"bus": "axi4-lite", "loadable": True}),
    "bare": (prime_order_curve((5, 2, 0), 1, 1), "bit-serial", {"operations": "scalar-mac"}),
}


def folder_of(core, generate, **more):
    curves, preset, options = CORES[core]
    return manifest.load(generate(curves, preset, **options, **more))


@pytest.mark.parametrize("name", list(CORES)[:3])
def test_systemrdl(name, generate, tmp_path):
    folder = folder_of(name, generate)
    rdl = folder.path / "bincurve.rdl"
    compiler = RDLCompiler()
    compiler.compile_file(rdl)
    registers = list(compiler.elaborate().top.children(unroll=True))
    offsets = {each.inst_name: each.raw_address_offset for each in registers}

    tool(PEAKRDL, "ip-xact", rdl, "-o", tmp_path / "map.xml")
    exported = ElementTree.parse(tmp_path / "map.xml").findall(".//{*}register")
    assert offsets == {
        each.findtext("{*}name"): int(each.findtext("{*}addressOffset").removeprefix("'h"), 16)
        for each in exported
    }
    tool(PEAKRDL, "c-header", rdl, "-o", tmp_path / "map.h")
    facts = [f"offsetof(bincurve_top_t, {each}) == BINCURVE_REG_{each}" for each in offsets]
    facts += [
        f"BINCURVE_TOP__STATUS__{bit}_bm == BINCURVE_STATUS_{bit}" for bit in ("BUSY", "DONE")
    ]
    facts.append("BINCURVE_TOP__STATUS__RESULT_bp == BINCURVE_STATUS_RESULT_SHIFT")
    includes = f'#include "map.h"\n#include "{folder.path}/driver/bincurve.h"\n'
    (tmp_path / "same.c").write_text(
        includes + "".join(f'_Static_assert({f}, "");\n' for f in facts)
    )
    tool("gcc", "-c", "same.c", cwd=tmp_path)

    with bus.connected(folder) as top, top.prompt():
        for register in registers:
            fields = list(register.fields())
            top.reset()
            expected = sum((field.get_property("reset") or 0) << field.low for field in fields)
            response = top.read(register.address_offset)
            assert (response.refused, response.data) == (False, expected), register.get_path()
            top.idle(folder.interface.wipe_cycles)
            is_command = register.inst_name == "COMMAND"
            refused = top.write(register.address_offset, 0xFF if is_command else 0).refused
            assert refused == (not register.has_sw_writable), register.get_path()
        starts = {address for address in range(0, 0xA80, 4) if not top.read(address).refused}
        holes = set(range(0, regmap.READABLE_HOLES_END, 4))
        assert {a for a in starts if a < 0x100 or a % 0x80 == 0} == {*offsets.values(), *holes}


def rtl_ports(folder):
    script = [
        yosys.read(folder.rtl()),
        f"hierarchy -top {folder.top}",
        "blackbox =*",
        "write_json p.json",
    ]
    modules = json.loads((Subject(folder).run(script, ["p.json"]) / "p.json").read_text())[
        "modules"
    ]
    ports = modules[folder.top]["ports"]
    return [(name, port["direction"][:-3], len(port["bits"])) for name, port in ports.items()]


@pytest.mark.parametrize(("name", "prefix"), [*((name, "ecc") for name in CORES), ("bare", "odd_")])
def test_the_vhdl_component_binds_to_the_rtls_ports(name, prefix, generate, tmp_path):
    folder = folder_of(name, generate, name=prefix)
    top, package = (f"\\{n}\\" if "__" in n else n for n in (folder.top, f"{prefix}_pkg"))
    ports = [
        (port, direction, f"std_logic_vector({width - 1} downto 0)" if width > 1 else "std_logic")
        for port, direction, width in rtl_ports(folder)
    ]
    (tmp_path / "user.vhd").write_text(f"""
        library ieee; use ieee.std_logic_1164.all;
        entity {top} is port ({"; ".join(f"{p} : {d} {kind}" for p, d, kind in ports)}); end;
        architecture empty of {top} is begin end;
        library ieee; use ieee.std_logic_1164.all; use work.{package}.all;
        entity user is end;
        architecture bench of user is
          {"".join(f"signal {port} : {kind};" for port, _, kind in ports)}
          for core : {top} use entity work.{top};
        begin
          core : {top} port map ({", ".join(port for port, _, _ in ports)});
        end;
    """)
    tool("ghdl", "-a", "--std=93", folder.path / f"{prefix}.vhd", "user.vhd", cwd=tmp_path)
    assert tool("ghdl", "-r", "--std=93", "user", cwd=tmp_path).stderr == ""


@pytest.mark.parametrize("name", ["bare", "two curves", slow("loadable")])
def test_the_constraints_leave_no_path_untimed(name, generate):
    folder = folder_of(name, generate, fabric="gates")
    mapping = [f"synth -flatten -top {folder.top}", f"dfflibmap -liberty {LIBERTY.name}"]
    mapping += [
        f"abc -liberty {LIBERTY.name} -script +strash;amap",
        "splitnets",
        "opt_clean -purge",
    ]
    script = [yosys.read(folder.rtl()), *mapping, "write_verilog -noattr -simple-lhs n.v"]
    script.append("write_json n.json")
    work = Subject(folder).run(script, ["n.v", "n.json"], {LIBERTY.name: LIBERTY.read_bytes()})
    ports = json.loads((work / "n.json").read_text())["modules"][folder.top]["ports"]
    # OpenSTA also lists an output that is tied to a constant, where no path ends.
    tied = {
        f"{port}[{index}]" if len(about["bits"]) > 1 else port
        for port, about in ports.items()
        for index, bit in enumerate(about["bits"])
        if bit in ("0", "1")
    }

    def complaints(constraints):
        commands = [f"read_liberty {LIBERTY}", "read_verilog n.v", f"link_design {folder.top}"]
        commands += [constraints, "check_setup -verbose", "report_wns", "exit"]
        (folder.path / "check.tcl").write_text("\n".join(commands))
        done = tool("sta", "-no_splash", "-no_init", folder.path / "check.tcl", cwd=work)
        assert "wns" in done.stdout
        said = re.findall(r"^(?:Warning|Error).*|^  \S+$", done.stdout + done.stderr, re.M)
        return [line for line in said if line.strip() not in tied and "unconstrained" not in line]

    for kind in ("sdc", "xdc"):
        assert complaints(f"read_sdc {folder.path}/bincurve.{kind}") == []
    assert complaints("create_clock -period 10 [get_ports clk_i]")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["wishbone", "axi4-lite"])
def test_firmware_signs_on_a_litex_system(kind, tmp_path, capsys):
    litex.main(tmp_path, kind)
    assert "OpenSSL agrees" in capsys.readouterr().out


@pytest.mark.slow
def test_firmware_signs_through_a_64_bit_interconnect(tmp_path, capsys, monkeypatch):
    """Its converter reads both words of a pair, so `init` reads the holes beside its registers."""
    add_master = SoCBusHandler.add_master

    # LiteX widens only a bus that counts in words, and PicoRV32's counts in bytes.
    def add_master_in_words(handler, name, master):
        in_words = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        handler.comb += [*master.connect(in_words, omit={"adr"}), in_words.adr.eq(master.adr[2:])]
        add_master(handler, name, in_words)

    monkeypatch.setattr(SoCBusHandler, "add_master", add_master_in_words)
    litex.main(tmp_path, "axi4-lite", bus_standard="axi-lite", bus_data_width=64)
    assert "OpenSSL agrees" in capsys.readouterr().out


@pytest.mark.parametrize("kind", ["wishbone", "axi4-lite"])
def test_litex_names_every_signal_when_the_result_is_dropped(kind, generate):
    options = {"cpu_type": "picorv32", "cpu_reset_address": 0, "integrated_sram_size": 0}
    soc = SoCCore(GenericPlatform("", []), 50_000_000, with_uart=False, **options)
    soc.add_ram("program", 0, 1024)
    add_core(soc, generate(TOY, "tiny", bus=kind))
    soc.cd_sys = ClockDomain("sys")
    soc.finalize()
    text = soc.platform.get_verilog(soc, name="soc").main_source
    assert "bincurve_top" in text
    assert not re.search(r"^(wire|reg) +(\[\d+:0\])? *(_\d+)?( = .*)?;", text, re.M)


def test_litex_has_no_apb(generate):
    with pytest.raises(bincurve.BincurveError, match="--bus wishbone"):
        add_core(None, generate(TOY, "tiny"))
