"""The manual and the glossary, with no network."""
