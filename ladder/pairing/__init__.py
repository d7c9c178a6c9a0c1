"""Who plays whom, as pure functions: time and chance are arguments."""
