"""The bus wrapper: one register block behind a thin adapter."""
