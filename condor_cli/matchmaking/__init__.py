"""Slots, negotiation and analysis. Pure."""
