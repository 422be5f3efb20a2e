"""The stages that a generation passes through."""
