"""What is to be optimised."""
