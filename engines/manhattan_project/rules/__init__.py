"""The rules, a module for each chapter. `prompts` says which functions serve each decision."""
