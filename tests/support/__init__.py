"""Oracles and helpers that tests share."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
RULE_CASES = ROOT / "tests" / "rule-cases"
FAULT_CASES = ROOT / "tests" / "fault-cases"
