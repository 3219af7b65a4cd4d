"""Runs the checks, and applies severities, waivers and the baseline to what they find."""
