"""Learned players: what they see, their network, their training and their files."""
