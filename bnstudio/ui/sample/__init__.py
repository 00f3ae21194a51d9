"""The Sample workspace: approximate methods that can be watched."""
