"""What the register-file and direct back ends share: a control table over a datapath. Private."""
