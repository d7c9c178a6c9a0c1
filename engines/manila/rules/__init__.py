"""The rules, chapter by chapter. `prompts` says which functions offer and play each decision."""
