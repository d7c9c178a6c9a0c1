"""The service as processes: each role, and the supervisor that runs them all."""
