"""The rules, a module for each chapter. `questions` says which function answers each prompt."""
