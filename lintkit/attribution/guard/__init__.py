"""The last test of every fix. It shares no logic with the cutting, whose mistakes it is for."""
