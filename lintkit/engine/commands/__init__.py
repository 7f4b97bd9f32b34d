"""Judges by the tools that run in the private checkout. Other runs import none of this."""
