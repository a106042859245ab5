"""Simulated viewers: models that learn a policy from a summary alone. They are not people.

Each is a `Policy`. No summary method may import them: an import contract holds that.
"""
