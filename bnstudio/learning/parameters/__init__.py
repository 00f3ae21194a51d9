"""Learns a network's tables from cases: by counting, or by EM where cells are missing."""
