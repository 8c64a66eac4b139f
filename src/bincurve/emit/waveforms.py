"""A write of COMMAND, the interrupt, and a read of RESULT_X, drawn for the datasheet."""

# A character for each cycle: a level, or a letter that stands for a value. A blank is a gap.
_CYCLES = {
    "apb": {
        "s_apb_psel": "011 10 011 10",
        "s_apb_penable": "001 10 001 10",
        "s_apb_pwrite": "-11 1- -00 0-",
        "s_apb_paddr": "-cc c- -xx x-",
        "s_apb_pwdata": "-oo o- --- --",
        "s_apb_pready": "000 10 000 10",
        "s_apb_prdata": "--- -- --- w-",
        "irq_o": "000 00 111 11",
    },
    "wishbone": {
        "wb_cyc_i, stb_i": "01 10 01 10",
        "wb_we_i": "-1 1- -0 0-",
        "wb_adr_i": "-c c- -x x-",
        "wb_dat_i": "-o o- -- --",
        "wb_ack_o": "00 10 00 10",
        "wb_dat_o": "-- -- -- w-",
        "irq_o": "00 00 11 11",
    },
    "axi4-lite": {
        "awvalid, wvalid": "01 100 00 000",
        "s_axi_awaddr": "-c c-- -- ---",
        "s_axi_wdata": "-o o-- -- ---",
        "awready, wready": "00 100 00 000",
        "bvalid, bready": "00 010 00 000",
        "s_axi_arvalid": "00 000 01 100",
        "s_axi_araddr": "-- --- -x x--",
        "s_axi_arready": "00 000 00 100",
        "rvalid, rready": "00 000 00 010",
        "s_axi_rdata": "-- --- -- -w-",
        "irq_o": "00 000 11 111",
    },
}
_DRAWN = {"0": "_______", "1": "~~~~~~~", "-": "-------", " ": " .. "}
_DRAWN |= {"c": "<0x010>", "o": "<code >", "x": "<0x500>", "w": "<word >"}
_EDGES = {"01": "/", "10": "\\"}


def waveform(bus: str) -> dict[str, str]:
    pattern = next(iter(_CYCLES[bus].values()))
    drawn = {"clk_i": "".join(_DRAWN[" "] if cycle == " " else "/~~\\___" for cycle in pattern)}
    for signal, cycles in _CYCLES[bus].items():
        wave, before = "", ""
        for cycle in cycles:
            wave += _EDGES.get(before + cycle, _DRAWN[cycle][0]) + _DRAWN[cycle][1:]
            before = before if cycle == " " else cycle
        drawn[signal] = wave
    return drawn
