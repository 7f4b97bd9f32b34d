"""Tells the problems that a change made from those that its base already had."""
