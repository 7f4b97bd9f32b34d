"""Tests every fix last. It shares no logic with the cutting, whose mistakes it must catch."""
