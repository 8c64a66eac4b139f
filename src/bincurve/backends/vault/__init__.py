"""The key slots, which the programmed back ends share. Their RTL is in rtl/vault."""
