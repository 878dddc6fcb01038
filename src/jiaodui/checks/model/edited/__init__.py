"""Checks edited text, where errors are a hundred times rarer than in the benchmarks and terms abound."""
