"""What hosts read and do across a whole competition: see `docs/hosting-a-competition.md`."""
