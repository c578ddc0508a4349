"""Semantic checks: applies the rules to each row's kernels, checks dispatch, and searches for fixes."""
