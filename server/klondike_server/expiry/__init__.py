"""Keeping the store from growing: what is compacted or erased once it is old enough."""
