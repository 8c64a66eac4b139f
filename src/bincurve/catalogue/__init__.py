"""The presets and their options. Private."""
