"""What a core promises its users, as data: ports, registers and operations. Private."""
