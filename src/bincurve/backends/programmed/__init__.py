"""One compiler for every machine that runs instructions: lowering, slots, and a symbolic check."""
