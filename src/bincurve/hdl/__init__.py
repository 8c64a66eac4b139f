"""Templates, and the package's plain SystemVerilog. Private."""
