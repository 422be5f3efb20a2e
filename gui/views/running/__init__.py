"""The views of the running lab."""
