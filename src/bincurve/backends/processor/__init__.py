"""The microcoded normal-basis processor, and its software tools. Private."""
