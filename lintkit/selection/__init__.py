"""Decides what to judge: from options, a push, a hook runner or a CI event."""
