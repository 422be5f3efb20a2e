"""The running lab: recordings, models of the heart rate, and the ways to fit them."""
