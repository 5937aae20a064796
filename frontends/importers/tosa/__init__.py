"""Builds TOSA 1.1 graphs, from steps that are the same in every framework."""
