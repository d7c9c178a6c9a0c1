"""Users, their API tokens and their notices."""
