"""What can be learnt from a run or a problem, without changing either."""
