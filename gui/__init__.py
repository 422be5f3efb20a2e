"""The window. It draws what the engine recorded, and computes no genetics."""
